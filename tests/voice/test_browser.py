"""Chromium's fake microphone, the served client, and real recognition and synthesis."""

import shutil

import pytest
from playwright.async_api import async_playwright
from support.programs import require
from support.server import KEY, running_server
from support.speech_services import download_models, in_english

from minutka.server.settings import ServerSettings
from minutka.settings import Settings
from minutka.voice.audio import as_wav

pytestmark = [pytest.mark.browser, pytest.mark.phone]

AGENT = """
name: shop
mode: steps
greeting: Your order number?
instruction: |
  1. Get the order.
  2. Look it up with STATUS.
  3. Say: "It is {status}." and end the call.
variables:
  order: {description: Order number, type: digits, length: 6, ask: "Your order number?"}
requests:
  STATUS: {url: API/status, params: {order: "{order}"}, save: {status: status, cart: cart}}
"""
PAGE = """<button>Call</button><script type="module">
import { startCall } from "/api/voice/client.js";
window.events = [];
window.played = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (at) { played += this.buffer.duration; start.call(this, at); };
// Chromium plays its file as soon as the microphone is opened, so that is put off until the greeting.
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
let wire, opened;
navigator.mediaDevices.getUserMedia = async () => (wire = new AudioContext().createMediaStreamDestination()).stream;
const speak = async () => wire.context.createMediaStreamSource(await open({ audio: true })).connect(wire);
const onEvent = (event) => {
  events.push(event);
  if (event.type === "say") opened ??= speak().catch(fail);
};
const fail = (error) => events.push({ type: "error", message: String(error) }, { type: "closed" });
document.querySelector("button").onclick = () => startCall({ agent: "shop", draft: true, onEvent }).catch(fail);
</script>"""


async def test_a_spoken_conversation(api, model, tmp_path, monkeypatch):
    chromium = require(shutil.which("chromium"), "Chromium is not installed: run .ci/install.")
    await download_models()
    api.answers["/status"] = {"status": "packed", "cart": 7615917337495251231}
    monkeypatch.setenv("MINUTKA_SILENCE_SECONDS", "300")
    silence, words = bytes(32000), await in_english("It is four, eight, two, nine, one, five.", 16000)
    (tmp_path / "caller.wav").write_bytes(as_wav(2 * silence + words + silence, 16000))
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", "--disable-background-networking"]
    flags.append(f"--use-file-for-fake-audio-capture={tmp_path / 'caller.wav'}%noloop")
    library = Settings(f"{model.url}/v1", data=tmp_path, allow_hosts=("127.0.0.1",))
    async with running_server(ServerSettings(library, api_key=KEY)) as client, async_playwright() as playwright:
        await client.service.agents.save_draft("shop", AGENT.replace("API/", f"{api.url}/"))
        browser = await playwright.chromium.launch(executable_path=chromium, args=flags)
        page = await browser.new_page()
        owner = {"token": await client.service.access.setup_token(), "password": "a long enough password"}
        assert (await page.request.post(f"{client.url}/api/setup", data=owner)).ok
        await page.goto(f"{client.url}/docs")
        await page.set_content(PAGE)
        await page.click("button")
        await page.wait_for_function("events.at(-1)?.type === 'closed'", timeout=300_000)
        events, played = await page.evaluate("[events, played]")
        await browser.close()
        assert not any(event["type"] == "error" for event in events), events
        stored = await client.conversation(events[1]["id"])

    assert [request.query for request in api.received] == [[("order", "482915")]], events
    assert stored["transcript"][-1]["text"].startswith("It is packed.") and stored["channel"] == "browser"
    assert {"type": "variable", "name": "cart", "value": "7615917337495251231"} in events
    assert played > 2 and {"caller", "wait", "end"} <= {event["type"] for event in events}
