"""Keeps a repeated request from writing twice, though it may have been taken for a second caller.

The rule is the conversation's own: a write is not sent again for a caller who never got the first one's outcome.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from minutka.errors import MinutkaError
from minutka.store import chat_writes
from minutka.store.database import Database

PATIENCE = 5.0
"""Seconds to wait for the same request to be answered elsewhere, which shows that it was another caller's."""
_PAUSE = 0.1


class AlreadyWritten(MinutkaError):
    """The same request has led to a write in another conversation."""


@dataclass(frozen=True)
class Client:
    is_retrying: bool
    has_left: Callable[[], Awaitable[bool]]


class Repeats:
    def __init__(self, database: Database, requests: Sequence[str], client: Client) -> None:
        self._database, self._requests, self._client = database, requests, client
        self._writer: str | None = None

    async def refuse_if_written(self, conversation: str) -> None:
        if not await self._database.read(chat_writes.is_free, self._requests, conversation, True):
            raise AlreadyWritten

    async def claim(self, conversation: str) -> None:
        """Raises AlreadyWritten unless this conversation may write."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + PATIENCE
        while True:
            # A client that has left may have sent its request again, and had it answered.
            is_repeat = self._client.is_retrying or await self._client.has_left()
            if await self._database.write(chat_writes.claim, self._requests, conversation, is_repeat):
                self._writer = conversation
                return
            if is_repeat or clock() >= deadline:
                raise AlreadyWritten
            await asyncio.sleep(_PAUSE)

    async def note_answer(self) -> None:
        if self._writer and not await self._client.has_left():
            await self._database.write(chat_writes.answer, self._writer)
