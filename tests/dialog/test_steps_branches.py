"""Steps mode takes the branch that the caller's answers choose."""

import pytest
from support.api import Answer
from support.clock import still_clock  # noqa: F401
from support.talking import tell, whole

VARIABLES = {
    "count": {"description": "Count", "type": "integer", "ask": "How many?"},
    "day": {"description": "Day", "type": "date", "default": ""},
    "fragile": {"description": "Fragile", "type": "boolean", "ask": "Fragile?"},
    "mark": {"description": "Rating from 1 to 5", "type": "integer", "ask": "Your rating?"},
    "note": {},
}
REQUESTS = {
    "SEND": {"url": "API/send", "method": "POST", "confirm": False},
    "BOOK": {"url": "API/book", "method": "POST", "body": {"count": "{count}", "day": "{day}"}},
    "POLL": {"url": "API/poll", "save": {"state": "state"}},
}


@pytest.fixture
def start(runtime, load):
    async def started(*lines):
        instruction = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
        agent = {"name": "t", "mode": "steps", "instruction": instruction, "variables": VARIABLES, "requests": REQUESTS}
        call = runtime.conversation(load(agent | {"timezone": "Europe/Moscow"}))
        await whole(call.start())
        return call

    return started


async def test_a_reply_that_is_neither_yes_nor_no_brings_the_question_back(start, api):
    call = await start('Ask "Shall I send it?"', "If no, end the call.", "Use SEND.")
    assert (await tell(call, "what does it cost?")).text.endswith("Shall I send it?")
    assert ((await tell(call, "no")).end, api.received) == ("completed", [])


async def test_if_no_is_not_about_a_question_inside_another_branch(start):
    call = await start('Ask "A courier?"', 'If yes:\n   - Get fragile.\n   - Say "Fine."', 'If no, say "Collect it."')
    assert (await tell(call, "yes", "no")).text == "Fine."


@pytest.mark.parametrize(("answer", "sent"), [("yes", 1), ("no", 0)])
@pytest.mark.parametrize("line", ["If the caller agrees, use SEND.", "Use SEND only after the caller confirms."])
@pytest.mark.parametrize("terms", ['Say "It costs 5."', "Confirm the details with the caller."])
async def test_a_caller_is_given_the_chance_to_agree(start, api, terms, line, answer, sent):
    call = await start("Get count.", terms, line)
    await tell(call, "two")
    assert not api.received
    await tell(call, answer)
    assert len(api.received) == sent


@pytest.mark.parametrize(("words", "said"), [("no, make it tomorrow", "Noted."), ("no, bye", "Goodbye!")])
async def test_a_no_counts_when_more_follows_it(start, words, said):
    call = await start("Get fragile.", "Get day.", 'Say "Noted."')
    assert ((await tell(call, words)).text, call.variables["fragile"]) == (said, False)


async def test_details_that_are_wrong_are_changed_before_anything_is_sent(start, api):
    call = await start("Get count.", "If count is 9, get day.", "Confirm the details.", "Use SEND.")
    assert (await tell(call, "two", "no")).text == "What would you like to change?"
    assert ((await tell(call, "three", "hmm")).text, api.received) == ("Let me check: count — 3. Is that right?", [])
    await tell(call, "yes")
    assert len(api.received) == 1


async def test_details_are_not_confirmed_twice(start, api):
    await tell(await start("Get count.", "Confirm the details.", "Use BOOK."), "two", "yes")
    assert len(api.received) == 1


async def test_a_writes_own_confirmation_can_be_that_chance(start, api):
    await tell(await start("Get count.", "If the caller agrees, use BOOK."), "two", "yes")
    assert len(api.received) == 1


async def test_a_branch_that_no_longer_applies_leaves_no_value(start, api):
    call = await start("Get count.", "If count is more than 5, get day.", "Use BOOK.")
    await tell(call, "seven", "tomorrow", "no, the count is two", "yes")
    assert api.received[0].json == {"count": 2, "day": ""}


@pytest.mark.parametrize(("count", "said"), [("one", "A. C."), ("two", "A. B. C.")])
async def test_a_later_step_can_be_skipped(start, count, said):
    call = await start("Get count.", "If count is 1, skip step 4.", 'Say "A."', 'Say "B."', 'Say "C."')
    assert (await tell(call, count)).text == said


@pytest.mark.parametrize(("states", "end"), [(["busy", "busy", "ready"], None), (["busy"], "failed")])
async def test_a_plan_can_poll_a_few_times(start, api, states, end):
    api.answers["/poll"] = tuple({"state": state} for state in states)
    assert (await start("Use POLL.", "If state is busy, go to step 1.", 'Say "Ready."')).end_reason == end


@pytest.mark.parametrize(
    ("condition", "holds", "fails"),
    [
        ("state is over 5 thousand", 5001, 6),
        ("state больше нуля", 1, 0),
        ("state is negative", -0.5, 3),
        ("state is positive", "positive", "negative"),
        ("state is under review", "under review", "paid"),
        ("state is between 2 and 6", 6, 7),
        ("state is before today", "2030-05-17T10:00:00", "2030-05-18"),
        ("state прошёл", "2029-12-31", "2030-06-01"),
        ("state is still pending", "pending", "done"),
    ],
)
async def test_a_claim_about_a_value_is_settled_with_no_model(start, api, model, condition, holds, fails):
    api.answers["/poll"] = ({"state": holds}, {"state": fails})
    calls = [await start("Use POLL.", f"If {condition}, transfer.") for _ in range(2)]
    assert ([call.end_reason for call in calls], model.received) == (["transfer", None], [])


@pytest.mark.parametrize(
    ("opening", "end"),
    [("On weekends", "transfer"), ("On Mondays", None), ("After 6 pm", "transfer"), ("After 19:30", None)],
)
async def test_a_step_can_depend_on_the_day_or_the_hour(start, opening, end):
    assert (await start(f"{opening}, transfer the call.")).end_reason == end


async def test_a_value_that_will_not_do_is_asked_for_again(start):
    call = await start("Get day.", 'If day is Sunday or Monday, say "Closed." and ask for another day.', 'Say "Fine."')
    assert (await tell(call, "tomorrow")).text == "Closed. Could you tell me the day?"
    assert (await tell(call, "Tuesday")).text == "Fine."


@pytest.mark.parametrize(
    ("question", "condition"),
    [
        ('Ask "Are you ready to pay?"', "If they aren't ready"),
        ("Ask whether they want a courier.", "If they don't"),
        ("Спроси, готов ли клиент оплатить.", "Если не готов"),
        ("Спроси, удобно ли говорить.", "Если неудобно"),
        ("Скажи «Улица Лесная» и спроси, верно ли.", "Если улица неверная"),
    ],
)
async def test_a_condition_that_echoes_the_question_is_about_its_answer(start, question, condition):
    ends = [(await tell(await start(question, f"{condition}, transfer."), reply)).end for reply in ("no", "yes")]
    assert ends == ["transfer", None]


@pytest.mark.parametrize("condition", ["nothing is found", "there is no state", "the parcel is not found"])
@pytest.mark.parametrize(("answer", "end"), [({}, "transfer"), (Answer(status=500), None), ({"state": "a"}, None)])
async def test_not_found_is_about_the_request_before_and_not_about_an_api_that_is_down(
    start, api, condition, answer, end
):
    api.answers["/poll"] = answer
    assert (await start("Use POLL.", f"If {condition}, transfer.", 'Say "{state}"')).end_reason == end


async def test_a_step_can_set_a_variable_and_a_correction_takes_that_back(start):
    call = await start("Get count.", 'If count is over 5, set note to "party of {count}".', "Use BOOK.")
    await tell(call, "seven")
    assert call.variables["note"] == "party of 7"
    await tell(call, "no, the count is two")
    assert "note" not in call.variables


async def test_a_request_to_the_caller_before_the_end_awaits_no_reply(start):
    assert (await start("Ask them to call back and hang up.")).end_reason == "completed"


async def test_a_rating_off_its_scale_is_not_taken(start):
    call = await start("Get mark.", 'Say "Got {mark}."')
    assert (await tell(call, "ten")).text == "It has to be a number from 1 to 5. Your rating?"
    assert (await tell(call, "four")).text == "Got 4."


@pytest.mark.parametrize(("reply", "said"), [("готова", "А."), ("не готов", "Б."), ("пожалуйста", "оплатить?")])
async def test_a_caller_can_answer_in_the_questions_own_words(start, reply, said):
    call = await start("Спроси, готов ли клиент оплатить.", "Если да, скажи «А.»", "Если нет, скажи «Б.»")
    assert (await tell(call, reply)).text.endswith(said)


async def test_going_back_to_the_start_says_hello_only_once(start):
    call = await start("Greet the caller and get count.", "If count is 9, go to step 1.")
    assert (await tell(call, "nine")).text == "How many?"
