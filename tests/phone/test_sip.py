"""`minutka serve` and `minutka call` against SIPp, in G.711."""

import asyncio
import io
import re
import time
import wave
from contextlib import asynccontextmanager

import aiohttp
import pytest
from support import sipp
from support.api import Answer, never
from support.command import minutka
from support.server import Client, ServerProcess, eventually
from support.sipp import Sipp
from support.speech_services import MU_LAW, ToneSpeech, in_english, in_russian, steady_voice, whisper

from minutka.phone.dialling import open_sip
from minutka.phone.numbers import Dialled
from minutka.phone.seams import NotConnected
from minutka.phone.settings import SipSettings

pytestmark = [pytest.mark.phone, pytest.mark.usefixtures("loopback_only")]

SHOP = """
name: shop
mode: steps
greeting: Your order number?
instruction: |
  1. Get the order.
  2. Get the phone.
  3. Look it up with STATUS.
  4. Say: "Your order is {status}." and end the call.
variables:
  order: {description: Order number, type: digits, length: 6, ask: "Your order number?"}
  phone: {description: Phone, type: phone, ask: "And your phone?"}
requests:
  STATUS: {url: API/status, params: {order: "{order}", phone: "{phone}"}, phrase: One moment., save: {status: s}}
"""
KEYPAD = """
name: NAME
mode: steps
greeting: Your code?
transfer_to: "200"
instruction: |
  1. Get the code.
  2. Send it with SEND.
  3. Say: "It is done." and ENDING.
variables:
  code: {description: Code, type: digits, length: 3, ask: "Your code?"}
requests:
  SEND: {url: API/NAME, method: POST, confirm: false, timeout: SECONDS, phrase: Sending.,
         body: ["{code}", "{call.from}"]}
results:
  code: "{code}"
"""
ACCOUNT = {
    "MINUTKA_SIP_SERVER": f"127.0.0.1:{sipp.PROVIDER_PORT}",
    "MINUTKA_SIP_USER": "100",
    "MINUTKA_SIP_PASSWORD": "s3cret",
    "MINUTKA_SIP_LISTEN": f"127.0.0.1:{sipp.AGENT_PORT}",
}
TRUNK = {"MINUTKA_SIP_REGISTER": "false", "MINUTKA_SIP_ALLOW": "127.0.0.1"}


def keypad(name, ending="end the call", seconds=60):
    return KEYPAD.replace("NAME", name).replace("ENDING", ending).replace("SECONDS", str(seconds))


@pytest.fixture
async def tones(tmp_path):
    async with ToneSpeech() as service:
        service.settings = service.environment | {"XDG_CACHE_HOME": str(tmp_path)}
        yield service


@pytest.fixture
def environment(model, tmp_path):
    own = {"MINUTKA_DATA": str(tmp_path), "MINUTKA_MODEL_URL": f"{model.url}/v1", "MINUTKA_SILENCE_SECONDS": "300"}
    return ACCOUNT | own


@pytest.fixture
def serve(api, tmp_path, environment):
    @asynccontextmanager
    async def serving(*agents, **settings):
        files = [tmp_path / f"{number}.yaml" for number in range(len(agents))]
        for file, agent in zip(files, agents, strict=True):
            file.write_text(agent.replace("API/", f"{api.url}/"))
        async with ServerProcess(*files, **environment | settings) as server, aiohttp.ClientSession() as session:
            client = Client(server.url, session)
            client.server = server
            await client.ok("GET", "/api/agents")
            yield client
            assert "ERROR" not in server.output, server.output

    return serving


async def until(check):
    async def checked():
        return check()

    await eventually(checked, seconds=200)  # the speech models may be loading


async def ended(client, agent):
    async def stored():
        items = (await client.ok("GET", f"/api/conversations?agent={agent}"))["conversations"]
        return items and items[0]["end_reason"] and await client.conversation(items[0]["id"])

    return await eventually(stored)


async def hears(caller, tones, sentence):
    await until(lambda: sentence in tones.sentences_in(caller.audio))


async def latest(client, agent):
    async def listed():
        return (await client.ok("GET", f"/api/conversations?agent={agent}"))["conversations"]

    return (await eventually(listed, seconds=200))[0]["id"]


async def is_asked(caller, client, question, since):
    """The question is stored, and its audio has been heard and is over."""
    id = await latest(client, "shop")

    async def stored():
        return any(question in line["text"] for line in (await client.conversation(id))["transcript"])

    await eventually(stored, seconds=200)
    await until(lambda: any(caller.audio[since:]) and caller.audio.endswith(bytes(8000)))


async def test_an_order_and_a_phone_are_dictated_and_the_status_is_spoken(models, serve, api, tmp_path):
    api.answers["/status"] = {"s": "on its way"}
    order = await in_english("It is four, eight, two, nine, one, five.")
    # The pause in the middle is twice what would end any other turn.
    phone = await in_english("Two zero two, six three one,") + bytes(24000) + await in_english("four eight nine seven.")
    steps = [sipp.say(sipp.recorded(tmp_path / f"{n}.raw", words)) for n, words in enumerate((order, phone))]
    serving = serve(SHOP, MINUTKA_TTS_VOICE=str(steady_voice(tmp_path)))
    registrar = Sipp(tmp_path, sipp.registrar("100", "s3cret"), port=sipp.PROVIDER_PORT, endless=True)
    async with registrar, serving as client:
        await until(lambda: "SIP: registered" in client.server.output)
        async with Sipp(tmp_path, sipp.refused("100", 403), host="127.0.0.2"):
            pass
        async with Sipp(tmp_path, sipp.ring("100"), *steps, sipp.IS_HUNG_UP) as caller:
            asked_at = 0
            for question in ("Your order number?", "And your phone?"):
                await is_asked(caller, client, question, since=asked_at)
                asked_at = len(caller.audio)
                caller.cue()
        stored = await ended(client, "shop")
        waits = await eventually(lambda: noted(client, stored["id"], "wait"))
        assert (await client("GET", f"/api/conversations/{stored['id']}/recording")).status == 404
    assert [dict(got.query) for got in api.received] == [{"order": "482915", "phone": "12026314897"}], stored
    assert (stored["channel"], stored["caller"], stored["end_reason"]) == ("phone", "12025550199", "completed")
    assert len(waits) == 2 and all(wait["hearing"] > 0.1 for wait in waits)
    async with whisper() as recogniser:
        assert "on its way" in await recogniser.recognise(caller.audio[asked_at:][-160_000:], 8000, "en")


async def test_a_russian_caller_is_understood(models, serve, api, tones, tmp_path):
    words = await in_russian("Восемь, девятьсот шестнадцать, сто двадцать три, сорок пять, шестьдесят семь.")
    agent = keypad("ru").replace("type: digits, length: 3", "type: phone") + "language: ru"
    steps = (sipp.ring("100"), sipp.say(sipp.recorded(tmp_path / "phone.raw", words)), sipp.IS_HUNG_UP)
    async with serve(agent, **TRUNK, MINUTKA_TTS_URL=tones.url), Sipp(tmp_path, *steps) as caller:
        await hears(caller, tones, "Your code?")
        caller.cue()
    assert api.received[0].json[0] == "79161234567"


async def noted(client, id, kind):
    turns = (await client.conversation(id))["trace"]
    return [event for turn in turns for event in turn["events"] if event["type"] == kind]


async def test_calls_at_once_to_the_numbers_of_a_trunk(serve, api, tones, tmp_path):
    """One server takes them all, since a start costs as much as a call."""
    routes = "+7 495 123-45-67=late,102=left,103=eager,104=person,105=choppy"
    agents = keypad("late", seconds=4), keypad("person", "transfer the call")
    agents += tuple(map(keypad, ("left", "eager", "choppy", "out")))
    async with serve(*agents, **TRUNK, **tones.settings, MINUTKA_ROUTES=routes, MINUTKA_RECORD_CALLS="true") as client:
        calls = (times_out, hangs_up_mid_request, interrupts_a_write, is_transferred, is_refused, is_held_up, is_busy)
        await asyncio.gather(*(call(client, api, tones, tmp_path) for call in calls))


async def keys_in(caller, tones):
    await hears(caller, tones, "Your code?")
    caller.cue()


async def recorded(client, id):
    (recording,) = await eventually(lambda: noted(client, id, "recording"))
    with wave.open(io.BytesIO((await client("GET", recording["url"])).body)) as file:
        samples = memoryview(file.readframes(10**7)).cast("h")
    return samples[::2].tobytes(), samples[1::2].tobytes()


async def is_cut_off(client, agent):
    """A turn is stored once it is over, and one that awaits a response is over only if it was cut off."""
    id = await latest(client, agent)
    await eventually(lambda: noted(client, id, "request"))


async def times_out(client, api, tones, folder):
    api.answers["/late"] = never()
    async with Sipp(folder, sipp.ring("84951234567"), sipp.press("482"), sipp.IS_HUNG_UP) as caller:
        await keys_in(caller, tones)
    apology = ["Sorry, I could not confirm that your request went through.", "Please contact us again later."]
    assert tones.sentences_in(caller.audio) == ["Your code?", "Sending.", *apology, "Goodbye!"]
    assert api.to("/late")[0].json == ["482", "+12025550199"]
    stored = await ended(client, "late")
    assert stored["end_reason"] == "timeout"

    _, agents_side = await recorded(client, stored["id"])
    assert tones.sentences_in(agents_side) == tones.sentences_in(caller.audio)
    await client.ok("DELETE", f"/api/conversations/{stored['id']}")
    assert (await client("GET", f"/api/conversations/{stored['id']}/recording")).status == 404
    await until(lambda: not (folder / "recordings" / f"{stored['id']}.wav").exists())


async def hangs_up_mid_request(client, api, tones, folder):
    api.answers["/left"] = Answer({}, gate=(gate := asyncio.Event()))
    async with Sipp(folder, sipp.ring("102"), sipp.press("007"), sipp.HANG_UP) as caller:
        await keys_in(caller, tones)
        await hears(caller, tones, "Sending.")
        caller.cue()
    await is_cut_off(client, "left")
    gate.set()
    stored = await ended(client, "left")
    assert (stored["end_reason"], stored["results"]) == ("hangup", {"code": "007"})
    assert [response["ok"] for response in await noted(client, stored["id"], "response")] == [True]


async def interrupts_a_write(client, api, tones, folder):
    api.answers["/eager"] = Answer({}, gate=(gate := asyncio.Event()))
    async with Sipp(folder, sipp.ring("103"), sipp.press("123"), sipp.press("123#"), sipp.IS_HUNG_UP) as caller:
        await keys_in(caller, tones)
        await hears(caller, tones, "Sending.")
        caller.cue()
        await is_cut_off(client, "eager")
        gate.set()
    assert len(api.to("/eager")) == 1 and "It is done." in tones.sentences_in(caller.audio)


async def is_transferred(client, api, tones, folder):
    done = "Event: refer\nSubscription-State: terminated\nContent-Type: message/sipfrag\nContent-Length: [len]\n"
    accepts = sipp.receive("REFER") + sipp.respond("202 Accepted")
    accepts += sipp.request("NOTIFY", 2, f"{done}\nSIP/2.0 200 OK\n") + sipp.receive(200)
    async with Sipp(folder, sipp.ring("104"), sipp.press("555"), accepts, sipp.IS_HUNG_UP) as caller:
        await keys_in(caller, tones)
    assert re.search(r"Refer-To: <?sip:200@127.0.0.1", caller.messages)
    assert (await ended(client, "person"))["end_reason"] == "transfer"


async def is_refused(client, api, tones, folder):
    async with Sipp(folder, sipp.refused("102", 486), host="127.0.0.2"), Sipp(folder, sipp.refused("999", 486)):
        pass
    await until(lambda: all(name in client.server.output for name in ("MINUTKA_SIP_ALLOW", "MINUTKA_ROUTES")))


async def is_held_up(client, api, tones, folder):
    """The network holds half a second of audio back, and then delivers it at once."""
    async with Sipp(folder, sipp.ring("105"), sipp.press("105"), sipp.IS_HUNG_UP) as caller:
        await hears(caller, tones, "Your code?")
        for number in range(30):
            await asyncio.sleep({4: 0.6}.get(number, 0))
            caller.send_audio(number, bytes([number]) * 160)
        caller.cue()
    callers_side, _ = await recorded(client, await latest(client, "choppy"))
    assert set(memoryview(callers_side).cast("h")) >= set(MU_LAW[:30])


async def is_busy(client, api, tones, folder):
    async with Sipp(folder, sipp.IS_BUSY, port=sipp.PROVIDER_PORT):
        await client.ok("POST", "/api/calls", {"agent": "out", "to": "200", "variables": {"code": "321"}})
    stored = await ended(client, "out")
    assert (stored["end_reason"], stored["results"]) == ("busy", {"code": "321"})


async def test_a_wrong_password_and_a_taken_port_are_reported(environment, tmp_path):
    registrar = Sipp(tmp_path, sipp.registrar("100", "another"), port=sipp.PROVIDER_PORT)
    async with registrar, ServerProcess(**environment) as server:
        await until(lambda: "(403 Forbidden); check MINUTKA_SIP_SERVER" in server.output)
        code, output = await minutka("serve", "--port", 0, **environment)
    assert code and "Address already in use" in output and "s3cret" not in server.output + output


async def test_the_api_places_a_call_once_and_gives_up_when_nobody_answers(serve, api, tones, tmp_path):
    agent = keypad("out").replace("requests:", "requests:\n  LOG: {url: API/log, run: on_end}")
    async with serve(agent, **TRUNK, **tones.settings, MINUTKA_SIP_RING_SECONDS="1") as client:
        placing = {"agent": "out", "to": "+1 (202) 555-0143", "variables": {"code": "321"}}
        assert (await client("POST", "/api/calls", placing | {"to": "sip:a@example.com"})).status == 422
        assert "cod;" in (await client("POST", "/api/calls", placing | {"variables": {"cod": 1}})).error
        async with Sipp(tmp_path, sipp.NEVER_ANSWERS, port=sipp.PROVIDER_PORT) as provider:
            key = {"Idempotency-Key": "first"}
            ids = {(await client.ok("POST", "/api/calls", placing, headers=key))["id"] for _ in range(2)}
        stored = await ended(client, "out")
        assert ids == {stored["id"]} and "INVITE sip:+12025550143@127.0.0.1" in provider.messages
        assert (stored["end_reason"], stored["results"]) == ("no_answer", {"code": "321"})
        await api.has_received(1)


async def test_a_busy_signal_that_comes_before_the_dialling_returns_is_not_lost(tmp_path):
    settings = SipSettings(ACCOUNT["MINUTKA_SIP_SERVER"], "100", listen=("127.0.0.1", 0))
    async with open_sip(settings) as sip, Sipp(tmp_path, sipp.IS_BUSY, port=sipp.PROVIDER_PORT):
        dialling = asyncio.create_task(sip.dial(Dialled("200")))
        await asyncio.sleep(0)
        time.sleep(0.5)  # noqa: ASYNC251 (a busy event loop, which the stack's own thread outruns)
        with pytest.raises(NotConnected) as raised:
            await dialling
    assert raised.value.reason == "busy"


async def test_the_command_calls_an_extension_and_fails_when_busy(api, tones, tmp_path, environment):
    agent = re.sub(r'greeting: .*|  1\. .*|, ask: ".*"', "", keypad("out"))
    (file := tmp_path / "agent.yaml").write_text(agent.replace("API/", f"{api.url}/"))
    command, settings = ("call", file, "--to", "5550143,12#", "--var", "code=321"), environment | tones.settings
    async with Sipp(tmp_path, sipp.ANSWERS, sipp.IS_HUNG_UP, port=sipp.PROVIDER_PORT) as callee:
        code, output = await minutka(*command, **settings)
    assert (code, callee.keys, api.received[0].json) == (0, "12#", ["321", "100"]), output
    assert "It is done." in tones.sentences_in(callee.audio)
    async with Sipp(tmp_path, sipp.IS_BUSY, port=sipp.PROVIDER_PORT):
        code, output = await minutka(*command, **settings)
    assert code == 1 and "ended: busy" in output
