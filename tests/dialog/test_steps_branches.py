"""Steps mode takes the branch that the caller's answers choose."""

import pytest
from support.talking import tell, whole

VARIABLES = {
    "count": {"description": "Count", "type": "integer", "ask": "How many?"},
    "day": {"description": "Day", "type": "date", "default": ""},
    "fragile": {"description": "Fragile", "type": "boolean", "ask": "Fragile?"},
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
        call = runtime.conversation(load(agent))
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
