"""The playground's microphone button, with stand-ins for the microphone and the speech services."""

from base64 import b64encode

import pytest
from playwright.async_api import expect
from support.api import Answer
from support.console import press, running_console, watched_page
from support.speech_services import ToneSpeech, in_english

from minutka.voice.audio import as_wav

pytestmark = [pytest.mark.browser, pytest.mark.phone]


class HearsAnOrder(ToneSpeech):
    def answer(self, request):
        return super().answer(request) if request.path == "/audio/speech" else Answer({"text": "482915"})


# Chromium's own fake microphone plays its file over and over by the clock, and would talk over a slow reply.
MICROPHONE = """
navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext();
  const microphone = context.createMediaStreamDestination();
  const silence = new ConstantSourceNode(context, { offset: 0 });
  silence.connect(microphone);
  silence.start();
  window.speak = async (wav) => {
    const bytes = Uint8Array.from(atob(wav), (letter) => letter.charCodeAt(0));
    const speech = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(bytes.buffer) });
    speech.connect(microphone);
    speech.start();
  };
  return microphone.stream;
};
"""


async def test_a_spoken_call_shows_its_wait_and_its_recording(server_settings, shop, browser, monkeypatch):
    line = b64encode(as_wav(await in_english("Four, eight.", 16000), 16000)).decode()
    async with HearsAnOrder() as speech:
        for name, value in (speech.environment | {"MINUTKA_RECORD_CALLS": "true"}).items():
            monkeypatch.setenv(name, value)
        async with running_console(server_settings) as client, watched_page(browser, client) as page:
            await client.publish(shop)
            await page.add_init_script(MICROPHONE)
            await page.goto("/agents/shop/try")
            await press(page, "Call by microphone")
            await expect(page.get_by_text("The microphone is on")).to_be_visible()
            await expect(page.locator(".bubble.agent")).to_contain_text("order number")
            await page.evaluate("(wav) => speak(wav)", line)
            await expect(page.locator(".bubble.agent").last).to_contain_text("Your order is packed.")
            await expect(page.locator("aside")).to_contain_text("7615917337495251237")
            await page.get_by_role("link", name="Open in the history").click()
            await expect(page.locator("aside")).to_contain_text("Microphone")
            await expect(page.locator(".legend.hearing").first).to_be_attached()
            await expect(page.locator("audio")).not_to_have_js_property("readyState", 0)
