import asyncio
import json
import socket

import pytest
from aiohttp import web

from minutka.errors import ModelError
from minutka.models import Prompt, ToolCall, Usage
from minutka.models.remote import Limits, RemoteModel

KEY = "sk-very-secret"
ASK = Prompt([{"role": "user", "content": "Привет"}])
TOOLS = [{"type": "function", "function": {"name": "find"}}]


def event(finish=None, **delta):
    return f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': finish}]}, ensure_ascii=False)}\r\n\r\n"


def calling(*fragments):
    return [*(event(tool_calls=[fragment]) for fragment in fragments), event("tool_calls")]


HELLO = [event(content="Да"), event("stop"), "data: [DONE]\n\n"]


class Endpoint:
    """Plays one script for each request: a response, or steps that are text, bytes, a pause or None to hang up."""

    def __init__(self):
        self.scripts, self.bodies, self.peers, self.keys = [], [], [], []

    async def handle(self, request):
        self.bodies.append(await request.json())
        self.peers.append(request.transport.get_extra_info("peername"))
        self.keys.append(request.headers.get("Authorization"))
        script = self.scripts.pop(0)
        if isinstance(script, web.Response):
            return script
        response = web.StreamResponse()
        for step in script:
            if step is None:
                request.transport.close()
            elif isinstance(step, float):
                await asyncio.sleep(step)
            else:
                await response.prepare(request)
                await response.write(step if isinstance(step, bytes) else step.encode())
        return response

    async def ask(self, *scripts, prompt=ASK):
        self.scripts += scripts
        return [piece async for piece in self.model.stream(prompt)]


@pytest.fixture
def limits():
    return {}


@pytest.fixture
async def endpoint(limits):
    endpoint, app = Endpoint(), web.Application()
    app.router.add_post("/v1/chat/completions", endpoint.handle)
    runner = web.AppRunner(app, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    limits = Limits(**{"size": 100_000, "characters": 1000, "retry_pause": 0} | limits)
    endpoint.model = RemoteModel(f"http://127.0.0.1:{runner.addresses[0][1]}/v1", "small", KEY, limits)
    yield endpoint
    await endpoint.model.aclose()
    await runner.cleanup()


async def test_text_and_usage_arrive_even_when_a_letter_is_split(endpoint):
    raw = event(content="Да").encode()
    cut = raw.index("Д".encode()) + 1
    usage = 'data: {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}\n\n'
    script = [": ping\n\n", event(reasoning_content="Hm"), raw[:cut], 0.01, raw[cut:], event("stop"), usage]
    assert await endpoint.ask(script) == ["Да", Usage(7, 2)]
    assert endpoint.keys == [f"Bearer {KEY}"]


async def test_what_is_sent(endpoint):
    await endpoint.ask(
        HELLO, prompt=Prompt(ASK.messages, TOOLS, speak_only=True, schema={"type": "object"}, max_tokens=9)
    )
    [body] = endpoint.bodies
    assert (body["model"], body["tools"], body["tool_choice"], body["max_tokens"]) == ("small", TOOLS, "none", 9)
    assert body["response_format"]["json_schema"]["schema"] == {"type": "object"}


async def test_a_server_that_does_not_stream(endpoint):
    whole = {"choices": [{"message": {"content": "Да"}, "finish_reason": "stop"}]}
    assert await endpoint.ask(web.Response(text=json.dumps(whole, indent=2))) == ["Да"]


async def test_the_connection_is_reused(endpoint):
    await endpoint.ask(HELLO)
    await endpoint.ask(HELLO)
    assert len(set(endpoint.peers)) == 1


def part(name=None, arguments=None, **rest):
    return {"function": {"name": name, "arguments": arguments}, **rest}


@pytest.mark.parametrize(
    ("fragments", "calls"),
    [
        (
            [part("a", index=0, id="x"), part(None, '{"q"', index=0), part("", ":1}", index=0, id="")],
            [("a", '{"q":1}')],
        ),
        ([part("a", ""), part("b", "null"), part("c")], [("a", "{}"), ("b", "{}"), ("c", "{}")]),
        ([part("a", '{"q":1}', id="a"), part("a", '{"q":2}', id="a")], [("a", '{"q":1}'), ("a", '{"q":2}')]),
        ([part("a", "{}", index=0, id="x"), part("a", "{}", index=0, id="y")], [("a", "{}"), ("a", "{}")]),
        (
            [part("a", "{", index=0), part("b", "{}", index=1), part(None, '"q":1}', index=0)],
            [("a", '{"q":1}'), ("b", "{}")],
        ),
        ([part("a", '{"q"', id="x"), part("a", ":1}", id="x")], [("a", '{"q":1}')]),
        ([part("a", {"id": 1234567890123456789})], [("a", '{"id":1234567890123456789}')]),
        ([part("a", '{"q": ')], [("a", '{"q": ')]),
    ],
)
async def test_calls_are_assembled(endpoint, fragments, calls):
    pieces = await endpoint.ask(calling(*fragments))
    assert [(call.name, call.arguments) for call in pieces] == calls
    assert len({call.id for call in pieces if call.id}) == len(calls)


async def test_calls_past_the_limit_are_left_out(endpoint):
    assert len(await endpoint.ask(calling(*(part("a", "{}", index=index) for index in range(50))))) == 20


async def test_an_id_from_an_earlier_pass_is_replaced(endpoint):
    history = Prompt([{"role": "assistant", "tool_calls": [{"id": "call_0"}]}])
    first, second = await endpoint.ask(calling(part("a", id="call_0"), part("b", id="call_1")), prompt=history)
    assert first.id != "call_0"
    assert second.id == "call_1"


async def test_a_call_written_as_text_becomes_a_call(endpoint):
    script = [event(content="Ищу.<tool_"), event(content='call>{"name": "find"}</tool_call>'), event("stop")]
    text, call = await endpoint.ask(script, prompt=Prompt(ASK.messages, TOOLS))
    assert (text, call) == ("Ищу.", ToolCall(call.id, "find", "{}"))


@pytest.mark.parametrize("status", [429, 503, None])
async def test_a_passing_failure_gets_one_retry(endpoint, status):
    def failure():
        return web.Response(status=status) if status else [None]

    assert await endpoint.ask(failure(), HELLO) == ["Да"]
    with pytest.raises(ModelError):
        await endpoint.ask(failure(), failure())
    assert len(endpoint.bodies) == 4


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([event(content="Д"), 0.05, None], "broke off"),
        ([event(content="Д"), "data: [DONE]\n\n"], "before finishing"),
        (["<html>Welcome</html>"], "before finishing"),
        (["data: [1\n\n"], "not a chat completion"),
        (["x" * 200_000], "more than 0.1 MB"),
        ([f'data: {{"error": {{"message": "No credit on {KEY}"}}}}\n\n'], "No credit on"),
    ],
)
async def test_a_bad_stream_is_an_error_that_names_the_cause(endpoint, script, cause):
    with pytest.raises(ModelError, match=f"{cause}.*MINUTKA_MODEL_URL") as caught:
        await endpoint.ask(script)
    assert KEY not in str(caught.value)
    assert len(endpoint.bodies) == 1


@pytest.mark.parametrize(
    ("script", "limits", "cause"),
    [
        ([600.0], {"first_token": 0.2}, "sent nothing in 0.2 s"),
        ([": ping\n\n", 0.05] * 9000, {"first_token": 0.2}, "sent nothing in 0.2 s"),
        ([event(content="Д"), 600.0], {"stall": 0.1}, "stalled for 0.1 s"),
        ([event(content="ля" * 100)] * 6, {}, "more than 1000 characters"),
        (calling(part("a", '{"q":"'), *[part(None, "ля" * 100)] * 6), {}, "more than 1000 characters"),
    ],
)
async def test_a_model_that_is_silent_or_never_stops_is_an_error(endpoint, script, cause):
    with pytest.raises(ModelError, match=cause):
        await endpoint.ask(script)


async def test_a_refused_key_is_not_repeated(endpoint):
    with pytest.raises(ModelError, match=r"401: Wrong key \*\*\*. Check MINUTKA_MODEL_KEY"):
        await endpoint.ask(web.json_response({"error": {"message": f"Wrong key {KEY}"}}, status=401))


async def test_a_finished_reply_counts_though_the_server_lingers(endpoint):
    assert await endpoint.ask([*HELLO, 30.0]) == ["Да"]


async def test_a_dead_endpoint():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        model = RemoteModel(f"http://user:hunter2@127.0.0.1:{unused.getsockname()[1]}/v1", None, None)
        with pytest.raises(ModelError, match=r"can't be reached.*MINUTKA_MODEL_URL") as caught:
            await anext(model.stream(ASK))
    await model.aclose()
    assert "hunter2" not in str(caught.value)
