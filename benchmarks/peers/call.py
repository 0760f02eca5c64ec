"""The call that every contender holds, and what it takes to be one."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol, TypeAlias

import aiohttp

from benchmarks.peers.caller import Caller

GREETING = "Hello, this is the shop. What is your order number?"
FILLER = "One moment."
ANSWER = "Your order is on its way. It will arrive on"
INSTRUCTION = """\
You answer calls for an online shop.
We are open from 9 am to 9 pm every day. Delivery is free for orders over 50 dollars.
1. Get the order number.
2. Get the caller's phone number.
3. Look up the status with STATUS_REQUEST.
4. Look up the delivery date with DELIVERY_REQUEST.
5. Tell the caller the status and the date.
"""

Hear: TypeAlias = Callable[[str], None]
Say: TypeAlias = Callable[[str], Awaitable[None]]


class Contender(Protocol):
    """One set-up of one product. It holds what calls can share, such as pools of connections."""

    def text_call(self, hear: Hear) -> AbstractAsyncContextManager[Say]:
        """Greets on entry. `hear` gets each piece of the agent's words, and `Say` returns when the turn is over."""

    def voice_call(self, caller: Caller) -> Awaitable[None]:
        """Loads the call's models at once, which is not timed. Awaiting the result holds the call to its end."""


class Lookups:
    """The two requests as a peer's tools send them, for one call."""

    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http
        self._found: dict[str, str] = {}

    async def status(self, order: str) -> dict[str, Any]:
        async with self._http.post("/shop/status", json={"orders": [order]}) as response:
            self._found["status"] = (await response.json())["data"][0]["status"]
        return {"status": self._found["status"]}

    async def delivery(self, order: str, phone: str) -> dict[str, Any]:
        async with self._http.get(f"/shop/orders/{order}/delivery", params={"phone": phone}) as response:
            self._found["date"] = (await response.json())["date"]
        return {"date": self._found["date"]}

    def coded_answer(self) -> str | None:
        """What a programmer could write in place of the last model pass, once both responses are in."""
        if len(self._found) < 2:
            return None
        status = {"in_transit": "on its way"}[self._found["status"]]
        return f"Your order is {status}. It will arrive on {self._found['date']}."


def pooled_http(port: int) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(f"http://127.0.0.1:{port}", raise_for_status=True)
