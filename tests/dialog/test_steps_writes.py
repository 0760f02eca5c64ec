"""Steps mode around a write: consent, corrections, failures, and what the caller is told."""

import pytest
from support.api import Answer
from support.clock import still_clock  # noqa: F401
from support.talking import interrupt_at, tell, whole

TABLE = """
name: table
mode: steps
instruction: |
  If the caller asks for a person, transfer the call.
  1. Get date.
  2. Get guests.
  3. Use BOOK.
  4. Say "Booked, code {code}."
variables:
  date: {description: Date, type: date, ask: "Which day?"}
  guests: {description: Number of guests, type: integer, ask: "How many guests?"}
requests:
  BOOK: {url: API/book, method: POST, body: {date: "{date}", guests: "{guests}"}, save: {code: code}}
results: {guests: "{guests}"}
"""


@pytest.fixture
def table(runtime, load, api):
    """A call in which the day and four guests have just been given."""
    api.answers["/book"] = {"code": "A"}

    async def started(keys="", old="", new=""):
        source = TABLE.replace("method: POST", f"method: POST, {keys}" if keys else "method: POST")
        call = runtime.conversation(load(source.replace(old, new) if old else source))
        await whole(call.start())
        await tell(call, "tomorrow", "four")
        return call

    return started


def guests(api):
    return [request.json["guests"] for request in api.received]


@pytest.mark.parametrize("lines", [["no, five guests"], ["no", "five"], ["no", "the guests", "five"]])
async def test_a_number_is_corrected_with_no_help_from_the_model(table, api, lines):
    await tell(await table(), *lines, "yes")
    assert guests(api) == [5]


@pytest.mark.parametrize(
    ("words", "sent"), [("yes", 2), ("try again please", 2), ("hmm", 1), ("please don't, I will call later", 1)]
)
async def test_a_failed_write_is_retried_only_on_a_yes(table, api, words, sent):
    api.answers["/book"] = (Answer(status=500), {"code": "A"})
    await tell(await table("confirm: false"), words)
    assert len(api.received) == sent


@pytest.mark.parametrize(("question", "sent"), [("Cancel your table?", 1), ("Book it? You can cancel later.", 0)])
async def test_yes_cancel_it_confirms_only_a_cancellation(table, api, question, sent):
    await tell(await table(f"confirm: '{question}'"), "yes, cancel it")
    assert len(api.received) == sent


async def test_an_outcome_that_was_heard_stays_heard_when_the_rest_is_cut(table, api):
    call = await table("", 'code {code}."', 'code {code}."\n  5. Ask "Is that all?"')
    call.heard(len((await tell(call, "yes")).text) - 5)
    assert "already sent" in (await tell(call, "", "no", "another one", "tomorrow", "four")).text


async def test_a_retry_is_not_confirmed_twice(table, api):
    api.answers["/book"] = (Answer(status=500), {"code": "A"})
    assert (await tell(await table(), "yes", "yes")).text == "Booked, code A."


@pytest.mark.parametrize(
    ("lines", "heard"),
    [
        ('Say "The table is yours."', "Is there anything else I can help with?"),
        ('Thank them.\n  5. Say "We look forward to {date}."', "Thank you!"),
        ('Say "The table is yours. Need a taxi?"', "Need a taxi?"),
        ('If BOOK fails, say "We will call you."\n  5. Say "Come at six."', "We will call you."),
    ],
)
async def test_going_on_after_a_failed_write_claims_no_success(table, api, lines, heard):
    api.answers["/book"] = Answer(status=500)
    call = await table("on_failure: continue", 'Say "Booked, code {code}."', lines)
    assert (await tell(call, "yes")).text == f"Unfortunately, the request didn't go through. {heard}"


async def test_a_line_for_the_failure_is_followed(table, api):
    api.answers["/book"] = Answer(status=500)
    call = await table("", "  4.", "  4. If BOOK fails, transfer.\n  5.")
    assert (await tell(call, "yes")).end == "transfer"


async def test_a_write_is_reported_when_its_sentence_lacks_a_value(table, api):
    api.answers["/book"] = {}
    assert (await tell(await table(), "yes")).text.startswith("Your request has gone through.")


@pytest.mark.parametrize(("answer", "news"), [({"code": "A"}, "has gone through"), (Answer(drop=True), "not confirm")])
async def test_a_caller_who_cuts_in_to_leave_still_hears_the_outcome(table, api, answer, news):
    api.answers["/book"] = answer
    call = await table()
    await interrupt_at("request", call.reply("yes"))
    turn = await tell(call, "bye")
    assert (news in turn.text, turn.end) == (True, "goodbye")


@pytest.mark.parametrize(("status", "drop"), [(409, False), (500, False), (200, True)])
async def test_a_failure_that_was_not_heard_is_told_again(table, api, status, drop):
    api.answers["/book"] = Answer(status=status, drop=drop)
    call = await table()
    first = await tell(call, "yes")
    call.heard(2)
    assert (await tell(call, "yes")).text.startswith(first.text.partition(". ")[0])
    assert len(api.received) == 1


async def test_a_repeat_does_nothing_again(table, api):
    call = await table("answer: Got it.")
    assert (await tell(call, "yes", "could you say the code again for me")).text == "Got it. Booked, code A."
    assert len(api.received) == 1


async def test_results_tell_what_was_sent_when_the_caller_leaves_after_a_correction(table):
    call = await table()
    assert "already sent" in (await tell(call, "yes", "actually, make it five guests")).text
    await whole(call.finish())
    assert call.results == {"guests": 4}


@pytest.mark.parametrize("lines", [["I changed my mind"], ["no", "never mind"]])
async def test_a_caller_can_call_it_off(table, api, lines):
    assert (await tell(await table(), *lines)).text.startswith("All right, I won't go ahead")
    assert not api.received


@pytest.mark.parametrize("lines", [["no", "nothing, it's all correct"], ["hold on"]])
async def test_a_caller_can_hesitate(table, api, lines):
    await tell(await table(), *lines, "yes")
    assert guests(api) == [4]


@pytest.mark.parametrize("lines", [["thanks, see you on Friday then"], ["ok", "great"]])
async def test_parting_words_start_nothing_new(table, lines):
    assert (await tell(await table(), "yes", *lines)).end == "goodbye"


@pytest.mark.parametrize(("rule", "end"), [("transfer the call", "transfer"), ("do not transfer", None)])
async def test_a_caller_reaches_a_person_if_the_instruction_allows(table, rule, end):
    assert (await tell(await table("", "transfer the call", rule), "I want to talk to a human")).end == end
