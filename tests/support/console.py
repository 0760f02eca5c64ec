"""The server with its console in this process, and Chromium pages that watch for what must never happen.

With SLOW_BROWSER=4 the pages run four times slower and every request is delayed at random, which brings out races.
"""

import asyncio
import os
import random
import re
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect
from support.programs import require
from support.server import running_server

from minutka.console.app import console_on
from minutka.server.gate import SESSION_COOKIE

PATIENCE = 30_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
_SLOWNESS = float(os.environ.get("SLOW_BROWSER", 0))
expect.set_options(timeout=PATIENCE)


def running_console(settings):
    def with_console(app):
        if _SLOWNESS:
            app.add_middleware(_delayed)
        return console_on(app, example_port=0)

    return running_server(settings, with_console)


def _delayed(app):
    async def pause():
        await asyncio.sleep(random.choice([0, 0, 0.02, 0.2]) * random.uniform(0, _SLOWNESS))

    async def handle(scope, receive, send):
        async def send_late(message):
            if message["type"] == "http.response.start":
                await pause()
            await send(message)

        await pause()
        await app(scope, receive, send_late)

    return handle


@asynccontextmanager
async def chromium(*flags):
    program = require(shutil.which("chromium"), "Chromium is not installed: run `apt-get install chromium`.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=[*_QUIET, *flags])
        try:
            yield browser
        finally:
            await browser.close()


@asynccontextmanager
async def watched_page(browser, client, signed_in=True, **options):
    """Fails on a script's error, a broken content policy, or a request to any other host."""
    context = await browser.new_context(base_url=client.url, **{"locale": "en-US"} | options)
    context.set_default_timeout(PATIENCE)
    if signed_in:
        session = await client.service.access.open_session()
        await context.add_cookies([{"name": SESSION_COOKIE, "value": session, "url": client.url}])
    page, faults = await context.new_page(), []
    if _SLOWNESS:
        await (await context.new_cdp_session(page)).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWNESS})
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith((client.url, "data:", "blob:")) or faults.append(sent.url))
    try:
        yield page
    finally:
        await context.close()
        assert not faults


async def press(page, name):
    """The button of this name, in the open dialog if there is one."""
    within = page.locator("dialog[open], body:not(:has(dialog[open]))")
    await within.get_by_role("button", name=name, exact=True).first.click()


async def answer_dialog(page, text):
    await page.get_by_role("dialog").get_by_role("textbox").first.fill(text)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def type_keys(page, keys):
    """A tab character stands for the Tab key, and a line break for Enter."""
    for part in re.split("(\t)", keys):
        await (page.keyboard.press("Tab") if part == "\t" else page.keyboard.type(part))


async def saved(page):
    await expect(page.locator("#saving")).to_have_text("Saved" if await _is_english(page) else "Сохранено")


async def say(page, line, reply):
    await page.locator("#line").fill(line)
    await page.keyboard.press("Enter")
    await expect(page.locator(".bubble.agent").last).to_contain_text(reply)


async def _is_english(page):
    return await page.locator("html").get_attribute("lang") == "en"
