"""Seeded mutations of good input for each parser written here. `make faults` runs many more than CI."""

import asyncio
import json
import os
import random
import socket
import struct
from contextlib import suppress

import pytest
import yaml
from support.api import Answer

from minutka import AgentError, ModelError, examples, parse_agent
from minutka.agent.mistakes import Flaw
from minutka.agent.paths import parse_path, prune
from minutka.agent.plan.describe import describe_plan
from minutka.agent.template import split
from minutka.importing import ImportFailed, merge, read_source
from minutka.models import Prompt, open_model
from minutka.models.speakable import SpeakableText
from minutka.phone.audiosocket import AudioSocketLine
from minutka.requests.filling import fill_request
from minutka.requests.outcome import RequestFailed

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 300))
SIGNS = [
    *"{}[]()\"'\\:,.;-*&!#$%@?=/|<>«»` \n\t\0я",
    "{secret.A}",
    "{order}",
    "\u00a0",
    "\ud83d",
    "9" * 30,
    "null",
    "если ",
]
AGENTS = [examples.source(name) for name in examples.NAMES]


def mutations(*samples, rounds=ROUNDS):
    draw = random.Random(1)
    for _ in range(rounds):
        text = draw.choice(samples)
        for _ in range(draw.randint(1, 4)):
            at, other = draw.randint(0, len(text)), draw.choice(samples)
            start = draw.randint(0, len(other))
            inserted = draw.choice(["", draw.choice(SIGNS), other[start : start + draw.randint(1, 30)]])
            text = text[:at] + inserted + text[at + draw.choice([0, 0, 1, 8]) :]
        yield text


def loads_and_fills(text):
    """Returns whether it loaded; the only other way out is an AgentError."""
    try:
        agent = parse_agent(text)
    except AgentError as error:
        assert error.mistakes
        return False
    assert agent.version and describe_plan(agent) is not None
    for request in agent.requests.values():
        with suppress(RequestFailed):
            assert fill_request(request, lambda ref: "a/b").url.startswith(request.address.origin + "/")
    return True


def test_agent_files():
    assert {loads_and_fills(text) for text in mutations(*AGENTS)} == {True, False}


def test_agent_files_with_values_of_the_wrong_kind():
    draw, loaded = random.Random(1), set()
    odd = [None, "", "{x}", 0, -1, 1.5, True, [], [[]], [None], {}, {"prompt": []}, {"a": {"b": None}}, ["a", {}]]
    for _ in range(ROUNDS):
        data = yaml.load(draw.choice(AGENTS), yaml.CSafeLoader)
        for _ in range(draw.randint(1, 3)):
            node = data
            while isinstance(child := node[key := draw.choice(list(node))], dict) and child and draw.random() < 0.8:
                node = child
            node[key] = json.loads(json.dumps(draw.choice(odd)))
        loaded.add(loads_and_fills(json.dumps(data)))
    assert loaded == {True, False}


def test_instructions():
    agents = [yaml.load(text, yaml.CSafeLoader) for text in AGENTS]
    for agent in agents:
        texts = mutations(agent["instruction"], rounds=ROUNDS // len(agents))
        assert True in {loads_and_fills(json.dumps(agent | {"instruction": text})) for text in texts}


def test_templates_lose_nothing():
    for text in mutations('Заказ {номер}: {slot.id} {"a": {b}} {{c}} {secret.KEY}'):
        assert "".join(map(str, split(text))) == text


def test_paths():
    document = {"data": [{"id": 1, "имя": [None, 2]}, 3], "0": {"a": "b"}}
    for text in mutations("data.0.имя[1]", "data.*.id", "$.data[?@.id > 0 && match(@.a, 'b.*')]..имя", "0.a"):
        with suppress(Flaw):
            path = parse_path(text)
            assert all(json.dumps(value) in json.dumps(prune(document, [path])) for _, value in path.find(document))


def test_curl_commands_import_into_agents_that_load():
    commands = mutations(
        "curl -X POST 'https://a.example/o/12?q=1&key=abc' -H 'Authorization: Bearer t0k3n' -d '{\"a\": [1, \"b\"]}'",
        'curl -sG -u user:pass https://a.example/{id} --data-urlencode "q=a b" \\\n --json $\'{"x":"\\n"}\'',
        'curl ^"https://a.example/x^" ^\n -H ^"accept: */*^" --data-raw ^"^{^\\^"a^\\^":1^}^"',
    )
    imported = 0
    for command in commands:
        with suppress(ImportFailed):
            parse_agent(merge(read_source(command)).text)
            imported += 1
    assert imported


def test_speech_does_not_depend_on_how_the_stream_is_cut():
    def spoken(pieces):
        text = SpeakableText(Prompt([], [{"function": {"name": "A"}}]))
        return "".join(map(text.feed, pieces)) + text.finish()

    samples = (
        'Hi <think>hm</think> a < b {x} <tool_call>{"name":"A"}</tool_call>',
        '[TOOL_CALLS] ```{"a":"\\""}``` ok',
    )
    for text in mutations(*samples):
        assert spoken(text) == spoken([text])


async def test_a_broken_model_stream_is_a_model_error(settings, model):
    call = {"tool_calls": [{"index": 0, "id": "a", "function": {"name": "A", "arguments": "{}"}}]}
    choices = [{"delta": {"content": "Hi"}}, {"delta": call}, {"delta": {}, "finish_reason": "stop"}]
    stream = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices) + "data: [DONE]\n\n"
    client, outcomes = open_model(settings), set()
    for text in mutations(stream):
        model.script = [Answer(text.encode(errors="surrogatepass"), headers={"Content-Type": "text/event-stream"})]
        try:
            outcomes.add(bool([piece async for piece in client.stream(Prompt([], [{"function": {"name": "A"}}]))]))
        except ModelError:
            outcomes.add("error")
    await client.aclose()
    assert outcomes >= {True, "error"}


@pytest.mark.parametrize("first_is_sound", [True, False])
async def test_any_bytes_end_an_audiosocket_call_cleanly(first_is_sound):
    messages = [(1, b"\xff" * 16), (0x10, bytes(320)), (3, b"5"), (0x10, b"\1"), (0, b"")]
    packed = [(struct.pack("!BH", kind, len(payload)) + payload).decode("latin-1") for kind, payload in messages]
    for text in mutations("".join(packed[first_is_sound:]), rounds=ROUNDS // 2):
        ours, theirs = socket.socketpair()
        with theirs:
            theirs.sendall((packed[0] * first_is_sound + text).encode("latin-1", "replace"))
            theirs.shutdown(socket.SHUT_WR)
            line = AudioSocketLine(*await asyncio.open_connection(sock=ours))
            introduced = await line.introduce()
            heard = [piece async for piece in line.incoming()]
            await line.hang_up()
        assert introduced or not first_is_sound
        assert sum(map(len, heard)) <= len(text)
