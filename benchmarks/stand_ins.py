"""A scripted model and a shop API with set delays, in their own process so that their CPU is not counted."""

import asyncio
import json
import multiprocessing
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from typing import Any

from aiohttp import web

ORDER, PHONE = "482915", "2025550143"
CALLER_LINES = ("Hi, where is my order?", f"It is {ORDER}", "202 555 0143", "Thanks, goodbye")


@dataclass(frozen=True)
class Delays:
    first_token: float = 0
    next_token: float = 0
    api: float = 0


@cache
def _rows(size: int) -> bytes:
    row = {"id": 7615917337495251231, "name": "Чайник электрический", "price": 1490.5, "tags": ["a", "b"]}
    return json.dumps({"data": [row] * (size // len(json.dumps(row)))}).encode()


def _next_move(asked: dict[str, Any]) -> str | list[tuple[str, dict[str, str]]]:
    """What a capable model would do at this point of the order-status call."""
    if not asked.get("tools"):
        return "{}"
    last = asked["messages"][-1]
    if last["role"] == "tool":
        return "Your order is on its way. It will arrive on March 5."
    words = json.dumps(last["content"])
    if "goodbye" in words:
        return "You are welcome. Goodbye!"
    if PHONE in re.sub(r"\D", "", words):
        return [("STATUS_REQUEST", {"order": ORDER}), ("DELIVERY_REQUEST", {"order": ORDER, "phone": PHONE})]
    return "And your phone number?" if ORDER in words else "What is your order number?"


def _deltas(move: str | list[tuple[str, dict[str, str]]]) -> Iterator[dict[str, Any]]:
    """One delta for each token, taking a token as a word or four characters of JSON."""
    if isinstance(move, str):
        yield from ({"role": "assistant", "content": word} for word in re.findall(r"\s*\S+", move))
        return
    for index, (name, arguments) in enumerate(move):
        head = {"index": index, "id": f"call_{index}", "type": "function"}
        yield {"role": "assistant", "tool_calls": [head | {"function": {"name": name, "arguments": ""}}]}
        for piece in re.findall(".{1,4}", json.dumps(arguments)):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


async def _lookup_in(request: web.Request) -> str:
    if request.path == "/shop/status" and ORDER in await request.text():
        return "status"
    if request.path == f"/shop/orders/{ORDER}/delivery" and PHONE in request.query.get("phone", ""):
        return "delivery"
    return "other"


class _StandIns:
    def __init__(self, delays: Delays) -> None:
        self._delays = delays
        self._tally: Counter[str] = Counter()

    async def complete(self, request: web.Request) -> web.StreamResponse:
        move = _next_move(await request.json())
        choices: list[dict[str, Any]] = [{"index": 0, "delta": delta} for delta in _deltas(move)]
        self._tally.update(passes=1, tokens=len(choices))
        choices.append({"index": 0, "delta": {}, "finish_reason": "stop" if isinstance(move, str) else "tool_calls"})
        head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        events = [f"data: {json.dumps(head | {'choices': [choice]})}\n\n".encode() for choice in choices]
        events[-1] += b"data: [DONE]\n\n"
        if not self._delays.first_token:
            return web.Response(body=b"".join(events), content_type="text/event-stream")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for index, event in enumerate(events):
            await asyncio.sleep(self._delays.next_token if index else self._delays.first_token)
            await response.write(event)
        return response

    async def shop(self, request: web.Request) -> web.Response:
        self._tally[await _lookup_in(request)] += 1
        await asyncio.sleep(self._delays.api)
        return web.json_response({"data": [{"status": "in_transit", "status_ru": "в пути"}], "date": "2027-03-05"})

    async def rows(self, request: web.Request) -> web.Response:
        return web.Response(body=_rows(int(request.match_info["size"])))

    async def tally(self, _: web.Request) -> web.Response:
        """The model passes, tokens and lookups since it was last asked."""
        tally, self._tally = self._tally, Counter()
        return web.json_response(tally)


async def _serve(delays: Delays, port_pipe: Connection) -> None:
    app, handlers = web.Application(), _StandIns(delays)
    app.router.add_post("/v1/chat/completions", handlers.complete)
    app.router.add_route("*", "/shop/{rest:.*}", handlers.shop)
    app.router.add_get("/rows/{size}", handlers.rows)
    app.router.add_post("/tally", handlers.tally)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
    port_pipe.send(runner.addresses[0][1])
    await asyncio.Event().wait()


def _run(delays: Delays, port_pipe: Connection) -> None:
    asyncio.run(_serve(delays, port_pipe))


@contextmanager
def stand_ins(delays: Delays | None = None) -> Iterator[int]:
    """Yields their port on loopback."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(delays or Delays(), theirs), daemon=True)
    process.start()
    try:
        yield ours.recv()
    finally:
        process.kill()
        process.join()
