import asyncio

import pytest
from support.api import Answer, never
from support.loop_time import skip
from support.scripted_model import Call
from support.talking import interrupt_at, tell, whole

from minutka import Runtime, UsageError

AGENT = """
name: t
greeting: Hello, {name}! How can I help?
instruction: Use BOOK.
variables:
  phone: {type: phone, default: "{call.from}"}
  city: {description: City}
requests:
  WHO: {run: on_start, url: API/who, params: {phone: "{phone}"}, save: {name: name}, timeout: 60}
  BOOK: {url: API/book, method: POST, save: {ticket: ticket}}
  LOG:
    run: on_end
    method: POST
    url: API/log
    headers: {X-Key: "{secret.TOKEN}"}
    params: {key: "{secret.TOKEN}"}
    body: {why: "{call.end_reason}", city: "{city}", ticket: "{result.ticket}", glad: "{result.glad}"}
results:
  ticket: "{ticket}"
  glad: {prompt: Was the caller glad, type: boolean}
"""


@pytest.fixture
def call(runtime, load, api):
    api.answers["/who"] = {"name": "Ann"}
    return runtime.conversation(load(AGENT), {"call.from": "+1 202 555 0143"})


async def test_on_start_runs_before_the_greeting(call, api):
    assert (await whole(call.start())).text == "Hello, Ann! How can I help?"
    assert api.received[0].query == [("phone", "12025550143")]


@pytest.mark.parametrize("answer", [lambda _: Answer(status=500), lambda _: skip(60) or never()])
async def test_the_call_goes_on_after_on_start_fails(call, api, answer):
    api.answers["/who"] = answer
    turn = await whole(call.start())
    assert (turn.text, turn.end) == ("Hello! How can I help?", None)


async def test_start_can_be_skipped(call, api):
    await tell(call, "hi", "hi")
    assert (len(api.to("/who")), call.variables["name"]) == (1, "Ann")


async def test_an_ending_extracts_computes_and_sends_once(call, api, model):
    model.jobs = {"what the caller said": {"city": "Boston"}, "finished phone call": {"glad": "yes"}}
    await tell(call, "I'm in Boston, thank you")
    turn = await whole(call.finish())
    await whole(call.finish())
    assert (await tell(call, "hello?")).end == turn.end == "hangup"
    assert [request.json for request in api.to("/log")] == [{"why": "hangup", "city": "Boston", "glad": True}]
    assert "zqxj" not in repr(turn) + call.snapshot() + model.all_it_read


async def test_an_unanswered_call_ends_with_no_model(call, api, model):
    await whole(call.finish("no_answer"))
    assert (api.to("/log")[0].json, model.received) == ({"why": "no_answer"}, [])


async def test_a_hang_up_during_a_write_still_records_it(call, api, model):
    gate = asyncio.Event()
    api.answers["/book"], model.script = Answer({"ticket": 7}, gate=gate), [Call("BOOK")]
    await whole(call.start())
    await interrupt_at("request", call.reply("book"))
    ending = asyncio.create_task(whole(call.finish()))
    await api.has_received(2)
    gate.set()
    await ending
    assert api.to("/log")[0].json["ticket"] == call.results["ticket"] == 7


async def test_an_interrupted_farewell_still_ends_the_call(settings, load, api, model):
    model.script = [Call("end_call")]
    async with Runtime(settings) as runtime:
        await interrupt_at("say", runtime.conversation(load(AGENT)).reply("bye"))
    assert api.to("/log")[0].json == {"why": "completed"}


async def test_a_hang_up_that_is_cut_short_still_ends_the_call(settings, load, api, model):
    model.script = [Call("BOOK")]
    async with Runtime(settings) as runtime:
        call = runtime.conversation(load(AGENT))
        await interrupt_at("model", call.reply("book"))
        ending = call.finish()
        await anext(ending)
        await ending.aclose()
    assert len(api.to("/log")) == 1


async def test_heard_with_nothing_said_changes_nothing(call):
    call.heard(-1)
    assert not call.transcript


async def test_a_snapshot_keeps_exact_numbers(runtime, load, api):
    api.answers["/who"] = b'{"name": [12345678901234567890123, 1.10]}'
    call = runtime.conversation(load(AGENT), {"phone": "2025550143"})
    await whole(call.start())
    assert repr(runtime.resume(call.agent, call.snapshot()).variables["name"]) == "[12345678901234567890123, 1.10]"


async def test_misuse_is_named(runtime, load, call):
    for misuse, cause in [
        (lambda: call.reply("x" * 4001), "limit is 4000"),
        (lambda: runtime.conversation(call.agent, {"citi": "x"}), "did you mean city"),
        (lambda: runtime.conversation(call.agent, {"phone": "12"}), "phone number"),
        (lambda: runtime.resume(call.agent, "{}"), "not a conversation's snapshot"),
        (lambda: runtime.resume(load(AGENT.replace("Use", "Call")), call.snapshot()), "another version"),
    ]:
        with pytest.raises(UsageError, match=cause):
            misuse()
