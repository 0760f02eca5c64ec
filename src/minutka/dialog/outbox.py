"""Carries events from the tasks of a conversation to whoever iterates over its turn."""

import asyncio
from collections import deque

from minutka.dialog.events import Event, Said


class Outbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Event, asyncio.Future[None] | None]] = deque()
        self._taken: asyncio.Future[None] | None = None
        self._stirred = asyncio.Event()

    def put(self, event: Event) -> None:
        self._waiting.append((event, None))
        self._stirred.set()

    async def deliver(self, event: Event) -> None:
        """Returns once the host has come back for more, so that a turn never runs ahead of its speech."""
        passed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append((event, passed))
        self._stirred.set()
        await passed

    def take(self) -> Event | None:
        if self._taken and not self._taken.done():
            self._taken.set_result(None)
        event, self._taken = self._waiting.popleft() if self._waiting else (None, None)
        return event

    async def wait(self) -> None:
        self._stirred.clear()
        await self._stirred.wait()

    def stir(self, _: object = None) -> None:
        self._stirred.set()

    def drop_speech(self) -> bool:
        """Speech that was cut off is never said; the other events wait for the next turn."""
        kept = [(event, None) for event, _ in self._waiting if not isinstance(event, Said)]
        dropped = len(kept) < len(self._waiting)
        self._waiting, self._taken = deque(kept), None
        return dropped
