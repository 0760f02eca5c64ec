"""How soon the console's pages are usable with large data, and what they do to a live conversation meanwhile.

python -m benchmarks.console [--conversations 100000]

Each page is timed in Chromium, from the click or the navigation until its content is on screen. All the while a caller
holds conversations through the API, and every turn that sends two requests is timed.
"""

import asyncio
import json
import os
import shutil
import statistics
import time
from argparse import ArgumentParser
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import Page, async_playwright

from benchmarks.seeding import seed_history
from benchmarks.server_process import KEY, Server, server_process
from minutka import examples
from minutka.agent.writing import write_yaml
from minutka.examples.serving import example_apis
from minutka.server.settings import ServerSettings
from minutka.settings import Settings

REQUESTS = 200
RUNS = 5
_ROW = {"id": 7615917337495251231, "status": "в пути", "address": {"city": "Самара", "street": "Садовая"}, "tags": [1]}
_LARGE_BODY = json.dumps({"orders": [_ROW] * 35_000}, ensure_ascii=False).encode().ljust(5_000_000)
Action = Callable[[], Awaitable[object]]


def large_agent(url: str) -> str:
    numbers = range(REQUESTS)
    steps = "".join(f'{n + 1}. Look it up with REQUEST_{n} and say: "It is {{status_{n}}}."\n' for n in numbers)
    variables = {f"order_{n}": {"description": f"Order number {n}", "type": "digits", "default": "1"} for n in numbers}
    requests = {
        f"REQUEST_{n}": {
            "prompt": "Find the order's status.",
            "url": f"{url}?order={{order_{n}}}",
            "headers": {"Accept": "application/json"},
            "phrase": "One moment.",
            "save": {f"status_{n}": "orders.0.status"},
        }
        for n in numbers
    }
    return write_yaml({"name": "large", "instruction": steps, "variables": variables, "requests": requests})


def actions(page: Page) -> dict[str, Action]:
    serial = count()

    async def shown(selector: str, text: str = "", present: bool = True) -> None:
        script = (
            "([css, text, present]) => (document.querySelector(css)?.textContent.includes(text) ?? false) === present"
        )
        await page.wait_for_function(script, arg=[selector, text, present])

    async def opened(path: str, selector: str) -> None:
        await page.goto(path, wait_until="commit")
        await shown(selector)

    async def typed() -> None:
        name = f"unknown{next(serial)}"
        await page.fill("#field-prompt", f"{{{name}}}")
        await shown("[data-key=prompt] .note", name)

    async def tried() -> None:
        await page.evaluate("document.querySelector('.tree')?.remove()")
        await page.click("#send-trial")
        await shown(".tree")

    async def picked() -> None:
        shows = next(serial_picks) % 2 == 0
        await page.click(".node[title='orders.0.status']")
        await page.get_by_label("Show to the model").set_checked(shows)
        await page.keyboard.press("Enter")
        await shown(".shown", "[cut:", present=not shows)

    serial_picks = count()
    return {
        f"The instruction, with {REQUESTS} requests": lambda: opened("/agents/large", ".steps li"),
        f"One of {REQUESTS} requests": lambda: opened("/agents/large/requests/REQUEST_150", "#field-url"),
        "From typing a mistake to seeing it": typed,
        "A 5 MB trial response, as a tree": tried,
        "Picking its field, to the new preview": picked,
        "The history": lambda: opened("/history", "tbody tr"),
        "A search that reads it all": lambda: opened("/history?search=nowhere", ".empty"),
        "One conversation": lambda: opened(f"/history/{7:032x}", ".bubble"),
        "Charts of 30 days": lambda: opened("/charts", ".bars"),
        "Charts of 90 days": lambda: opened("/charts?days=90", ".bars"),
    }


async def keep_calling(server: Server, turns: list[float]) -> None:
    while True:
        id = (await server.ask("POST", "/api/conversations", json={"agent": "order-status"}))["id"]
        await server.ask("POST", f"/api/conversations/{id}/messages", json={"text": "482915"})
        started = time.perf_counter()
        answer = await server.ask("POST", f"/api/conversations/{id}/messages", json={"text": "202 555 0143"})
        turns.append(time.perf_counter() - started)
        assert "on its way" in answer["text"], answer
        await asyncio.sleep(0.03)


async def measure(server: Server, page: Page) -> None:
    turns: list[float] = []
    calling = asyncio.create_task(keep_calling(server, turns))
    await page.goto("/agents/large/yaml")  # the worker process starts once, with the first page
    await page.wait_for_selector("#source")
    print("| Page | Median, ms | Slowest, ms | Live turn: median, ms | Live turn: slowest, ms |\n|---|--:|--:|--:|--:|")
    for name, action in {"The console idle": lambda: asyncio.sleep(0.6), **actions(page)}.items():
        turns.clear()
        times = []
        for _ in range(RUNS):
            started = time.perf_counter()
            await action()
            times.append(time.perf_counter() - started)
        figures = [f"{figure(values) * 1000:.0f}" for values in (times, turns) for figure in (statistics.median, max)]
        print(f"| {name} | {' | '.join(['', '', *figures[2:]] if 'idle' in name else figures)} |", flush=True)
    assert not calling.done(), calling.exception()
    calling.cancel()


async def main(conversations: int) -> None:
    async def large_response(_: web.Request) -> web.Response:
        return web.Response(body=_LARGE_BODY)

    api = web.Application()
    api.router.add_get("/", large_response)
    with TemporaryDirectory() as data:
        library = Settings("http://127.0.0.1:9/v1", data=Path(data), allow_hosts=("127.0.0.1",))
        await seed_history(ServerSettings(library), conversations)
        async with (
            TestServer(api) as large,
            example_apis() as port,
            server_process(data, port) as server,
            async_playwright() as playwright,
        ):
            await server.ask("POST", "/api/agents", data=f"mode: steps\n{examples.source('order-status', port)}")
            await server.ask("POST", "/api/agents", data=large_agent(str(large.make_url("/"))))
            quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
            headers = {"Authorization": f"Bearer {KEY}"}
            page = await browser.new_page(base_url=server.url, extra_http_headers=headers, bypass_csp=True)
            print(
                f"{conversations:,} stored conversations; {RUNS} runs of each; {os.cpu_count()} cores for everything\n"
            )
            await measure(server, page)
            await browser.close()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100_000)
    asyncio.run(main(parser.parse_args().conversations))
