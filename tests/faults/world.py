"""An API and a model that fail in every way they can, by a seeded draw."""

import asyncio
import json
import random
import re
from collections import Counter

from aiohttp import web

SECRET = "tok-zqxj9c71"
AGENT = """
name: MODE
mode: MODE
greeting: Your order number?
instruction: |
  1. Get order.
  2. Use STATUS.
  3. Say "It is {status}."
  4. Use BOOK.
  5. Say "Booked." and end the call.
variables:
  order: {description: Order number, type: digits, length: 6, ask: "Your order number?"}
requests:
  STATUS:
    url: API/status/{order}
    headers: {X-Key: "{secret.TOKEN}"}
    phrase: One moment.
    timeout: 2
    on_timeout: continue
    save: {status: status}
  BOOK:
    url: API/book
    method: PUT
    body: {call: "{call.id}", order: "{order}"}
    phrase: One moment.
    timeout: 2
    on_timeout: continue
  LOG: {url: API/log, method: POST, run: on_end, timeout: 2, body: {call: "{call.id}"}}
results: {order: "{order}"}
"""
_TOLD = re.compile("Booked|gone through|could not confirm")


class World:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self.bookings, self.logged, self.faults, self.leaks = Counter(), {}, Counter(), []

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/status/{order}", self._status), web.put("/book", self._book)])
        app.add_routes([web.post("/log", self._log), web.post("/v1/chat/completions", self._complete)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    def agent(self, mode):
        return AGENT.replace("MODE", mode).replace("API/", f"{self.url}/")

    def _draw(self, *faults):
        fault = self._random.choice(faults) if self._random.random() < 0.15 else None
        self.faults[fault] += 1
        return fault

    async def _answer(self, request, body, fault):
        await asyncio.sleep(self._random.uniform(0, 0.1))
        if fault in ("hang", "stall"):
            await asyncio.sleep(3)
        if fault in ("trickle", "break"):
            response = web.StreamResponse()
            await response.prepare(request)
            for piece in (body[: len(body) // 4], body[len(body) // 4 : len(body) // 2]):
                await response.write(piece)
                await asyncio.sleep(1.2 if fault == "trickle" else 0.01)
        if fault in ("hang", "stall", "trickle", "break", "reset"):
            request.transport and request.transport.abort()
        if fault == "garbage":
            body = self._random.randbytes(200)
        return web.Response(status=503 if fault == "503" else 200, body=body)

    async def _status(self, request):
        body = {"status": f"packed for {request.match_info['order']}", "you_sent": request.headers["X-Key"]}
        return await self._answer(
            request, json.dumps(body).encode(), self._draw("hang", "reset", "trickle", "garbage", "503")
        )

    async def _book(self, request):
        """No plain refusal here: after hearing one, a caller may rightly book again."""
        self.bookings[(await request.json())["call"]] += 1
        return await self._answer(request, b'{"booked": true}', self._draw("hang", "reset", "trickle", "garbage"))

    async def _log(self, request):
        call, fault = (await request.json())["call"], self._draw("hang", "reset", "503")
        if not fault:
            self.logged.setdefault(call, set()).add(request.headers["Idempotency-Key"])
        return await self._answer(request, b"{}", fault)

    async def _complete(self, request):
        raw, fault = await request.text(), self._draw("stall", "break", "reset", "garbage", "503", "empty")
        orders = set(re.findall(r"\b9\d{5}\b", raw))
        if SECRET in raw or len(orders) > 1:
            self.leaks.append(raw)
        deltas = [] if fault == "empty" else self._lead(json.loads(raw), next(iter(orders), ""))
        choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": "stop"}]
        stream = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices) + "data: [DONE]\n\n"
        return await self._answer(request, stream.encode(), fault)

    def _lead(self, asked, order):
        """A careless model: it books again whenever the caller has not been told the outcome."""
        messages = asked["messages"]
        called = [call["function"]["name"] for message in messages for call in message.get("tool_calls", [])]
        told = any(message["role"] == "assistant" and _TOLD.search(message["content"] or "") for message in messages)
        if not asked.get("tools"):
            return [{"content": "{}"}]
        if told or messages[-1]["role"] == "tool" or messages[-1]["content"].startswith("[system]"):
            text = "Booked. Anything else?" if "BOOK" in called else "It is {status}. Shall I book?"
            return [{"content": word} for word in re.findall(r"\s*\S+", text)]
        function = {"name": "BOOK" if called else "STATUS", "arguments": json.dumps({"order": order})}
        return [{"tool_calls": [{"index": 0, "id": f"c{len(messages)}", "function": function}]}]
