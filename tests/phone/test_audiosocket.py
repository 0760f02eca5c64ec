"""The server's AudioSocket and browser socket, from clients written against their protocols."""

import asyncio
import struct
from contextlib import asynccontextmanager
from dataclasses import replace
from ipaddress import ip_network
from uuid import UUID

import pytest
from support.server import KEY, eventually, running_server
from support.speech_services import ToneSpeech

from minutka import Runtime
from minutka.errors import SettingsError, UsageError
from minutka.phone.audiosocket import listening
from minutka.phone.numbers import Dialled, agent_for, parse_dialled, sip_address
from minutka.phone.settings import AudioSocketSettings, PhoneSettings
from minutka.server.settings import ServerSettings

AGENT = """
name: code
mode: steps
greeting: Your code?
instruction: |
  1. Get the code.
  2. Say: "Thank you." and end the call.
variables:
  code: {description: Code, type: digits, length: 3, ask: "Your code?"}
results:
  seen: "{code} {call.from} {call.to}"
"""


def message(kind, payload):
    return struct.pack("!BH", kind, len(payload)) + payload


async def messages(reader):
    while head := await reader.read(1):
        yield head[0], await reader.readexactly(int.from_bytes(await reader.readexactly(2)))


@pytest.fixture
def serve(settings, monkeypatch, tmp_path):
    @asynccontextmanager
    async def serving(library=settings, **environment):
        own = {"XDG_CACHE_HOME": tmp_path, "MINUTKA_SILENCE_SECONDS": 300}
        async with ToneSpeech() as tones:
            for name, value in (tones.environment | own | environment).items():
                monkeypatch.setenv(name, str(value))
            async with running_server(ServerSettings(replace(library, secrets={}), api_key=KEY)) as client:
                await client.publish(AGENT)
                yield client, tones

    return serving


async def test_a_call_from_asterisk(serve, unused_tcp_port):
    async with serve(MINUTKA_AUDIOSOCKET_LISTEN=unused_tcp_port, MINUTKA_ROUTES="700=code") as (client, tones):
        reader, writer = await asyncio.open_connection("127.0.0.1", unused_tcp_port)
        writer.write(message(0x01, UUID("fffff791-6123-4567-ffff-fffffffff700").bytes))
        audio, kinds, keys = b"", [], b"482"
        async for kind, payload in messages(reader):
            audio, kinds = audio + payload, [*kinds, (kind, len(payload))]
            # The caller sends nothing, and waits for more silence than ends a sentence: the rest is keep-alive frames.
            if any(audio) and audio.endswith(bytes(8 * 320)):
                writer.write(b"".join(message(0x03, bytes([key])) for key in keys))
                keys = b""
        writer.close()
        assert tones.sentences_in(audio) == ["Your code?", "Thank you."]
        assert set(kinds[:-1]) == {(0x10, 320)} and kinds[-1] == (0x00, 0)
        (listed,) = await eventually(lambda: with_reason(client, "completed"))
    assert listed["results"] == {"seen": "482 79161234567 700"}


async def test_a_call_is_not_answered_while_the_embedded_model_loads(serve, settings, monkeypatch, unused_tcp_port):
    loaded = asyncio.Event()
    monkeypatch.setattr(Runtime, "prepare", lambda *_: loaded.wait())
    async with serve(replace(settings, model_url=None), MINUTKA_AUDIOSOCKET_LISTEN=unused_tcp_port) as (client, _):
        await client.publish("name: code\ngreeting: Hello.\ninstruction: Chat.")  # its end needs no model
        reader, writer = await asyncio.open_connection("127.0.0.1", unused_tcp_port)
        writer.write(message(0x01, bytes(16)))
        frames = messages(reader)
        assert [await anext(frames) for _ in range(2)] == [(0x10, bytes(320))] * 2
        loaded.set()
        assert await anext(True async for _, audio in frames if any(audio))
        writer.close()


async def with_reason(client, reason):
    return (await client.ok("GET", f"/api/conversations?end_reason={reason}"))["conversations"]


@pytest.mark.parametrize(
    ("allowed", "sent"), [("127.0.0.2", b""), ("127.0.0.1", message(0x10, bytes(320)))], ids=["stranger", "no id"]
)
async def test_a_connection_that_is_not_a_call_is_closed(allowed, sent, monkeypatch):
    monkeypatch.setattr("minutka.phone.audiosocket._ID_WITHIN", 300)  # or that would close it too
    rung = []
    async with listening(AudioSocketSettings(("127.0.0.1", 0), (ip_network(allowed),)), rung.append) as port:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(sent)
        assert await asyncio.wait_for(reader.read(), 60) in (b"", message(0x00, b""))
        writer.close()
    assert not rung


async def test_the_browsers_socket_refuses_clearly_and_keeps_results(serve):
    async def opened(client, agent, first):
        headers = {"Authorization": f"Bearer {KEY}"}
        socket = await client.session.ws_connect(f"{client.url}/api/voice?agent={agent}", headers=headers)
        await socket.send_json(first)
        return socket

    async def last_event(socket):
        return [frame.json() async for frame in socket if isinstance(frame.data, str)][-1]

    start = {"type": "start", "variables": {"code": "007"}}
    async with serve(MINUTKA_MAX_CALLS=1) as (client, _):
        assert "no agent" in (await last_event(await opened(client, "other", start)))["message"]
        assert "first message" in (await last_event(await opened(client, "code", {})))["message"]
        call = await opened(client, "code", start)
        assert [(await call.receive_json())["type"] for _ in range(2)] == ["preparing", "ready"]
        assert "MINUTKA_MAX_CALLS" in (await last_event(await opened(client, "code", start)))["message"]
        await call.send_json({"type": "hang_up"})
        assert await last_event(call) == {"type": "end", "reason": "hangup", "results": {"seen": "007  "}}
        assert "SIP" in (await client("POST", "/api/calls", {"agent": "code", "to": "100"})).error


def test_numbers():
    routes = {"+7 (495) 123-45-67": "ru", "+12025550143": "us", "100": "desk"}
    called = ("84951234567", "74951234567", "2025550143", "100", "1000", None)
    assert [agent_for(number, routes) for number in called] == ["ru", "ru", "us", "desk", None, None]
    assert parse_dialled("+1 (202) 555-0143,,10#") == Dialled("+12025550143", ",,10#")
    targets = ("+1 (202) 555-0143", "sip:front-desk@pbx.example", "front-desk@pbx.example")
    assert [sip_address(to, "x") for to in targets] == ["sip:+12025550143@x", *["sip:front-desk@pbx.example"] * 2]
    for text in ("", "sip:1@example.com", "1\r\nTo: x", "1@example.com"):
        with pytest.raises(UsageError):
            parse_dialled(text)


@pytest.mark.parametrize(
    ("name", "value"),
    [("SIP_USER", "100"), ("ROUTES", "shop"), ("AUDIOSOCKET_LISTEN", "here"), ("AUDIOSOCKET_ALLOW", "pbx.example")],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"MINUTKA_{name}", value)
    with pytest.raises(SettingsError, match=name):
        PhoneSettings.from_environment()
