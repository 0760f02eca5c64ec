"""The playground's microphone button, with Chromium's fake microphone and stand-ins for the speech services."""

import pytest
from playwright.async_api import expect
from support.api import Answer
from support.console import chromium, press, running_console, watched_page
from support.speech_services import ToneSpeech, in_english

from minutka.voice.audio import as_wav

pytestmark = [pytest.mark.browser, pytest.mark.phone]


class HearsAnOrder(ToneSpeech):
    def answer(self, request):
        return super().answer(request) if request.path == "/audio/speech" else Answer({"text": "482915"})


async def test_a_spoken_call_shows_its_wait_and_its_recording(server_settings, shop, tmp_path, monkeypatch):
    second = bytes(32000)
    (tmp_path / "caller.wav").write_bytes(as_wav(2 * second + await in_english("Four, eight.", 16000) + second, 16000))
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags.append(f"--use-file-for-fake-audio-capture={tmp_path / 'caller.wav'}")
    async with HearsAnOrder() as speech:
        for name, value in (speech.environment | {"MINUTKA_RECORD_CALLS": "true"}).items():
            monkeypatch.setenv(name, value)
        async with (
            running_console(server_settings) as client,
            chromium(*flags) as browser,
            watched_page(browser, client) as page,
        ):
            await client.publish(shop)
            await page.goto("/agents/shop/try")
            await press(page, "Call by microphone")
            await expect(page.locator(".bubble.agent").last).to_contain_text("Your order is packed.")
            await expect(page.locator("aside")).to_contain_text("7615917337495251237")
            await page.get_by_role("link", name="Open in the history").click()
            await expect(page.locator("aside")).to_contain_text("Microphone")
            await expect(page.locator(".legend.hearing").first).to_be_attached()
            await expect(page.locator("audio")).not_to_have_js_property("readyState", 0)
