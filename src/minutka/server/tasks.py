"""Work that goes on when whoever started it has left, and that a graceful stop waits for."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import TypeVar

from sqlalchemy.exc import OperationalError

from minutka.errors import MinutkaError

T = TypeVar("T")
_log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def spawn(self, work: Coroutine[object, None, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._forget)
        return task

    async def drain(self, seconds: float) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)

    async def cancel(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _forget(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, MinutkaError | OperationalError):
            _log.error("a task failed", exc_info=error)
