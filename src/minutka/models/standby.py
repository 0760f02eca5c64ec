"""A second model that answers when the first is down or slow."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing

from minutka.agent.definition import Language
from minutka.errors import ModelError
from minutka.models.seam import OpenedModel, Piece, Prompt

REST = 30
"""Seconds for which the standby is asked first, so that each turn does not wait for a model that is down."""
_log = logging.getLogger(__name__)


class WithStandby:
    embedded = False

    def __init__(self, main: OpenedModel, standby: OpenedModel, patience: float) -> None:
        self._main, self._standby, self._patience = main, standby, patience
        self._resting_until = 0.0

    async def prepare(self, language: Language) -> None:
        await asyncio.gather(self._main.prepare(language), self._standby.prepare(language))

    async def aclose(self) -> None:
        await asyncio.gather(self._main.aclose(), self._standby.aclose())

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        """The whole reply comes from the model that starts first: words once spoken can't be taken back."""
        resting = time.monotonic() < self._resting_until
        models = [self._standby, self._main] if resting else [self._main, self._standby]
        async with AsyncExitStack() as stack:
            streams = [await stack.enter_async_context(aclosing(model.stream(prompt))) for model in models]
            winner, first = await self._race(streams)
            if winner == 1:
                self._resting_until = 0 if resting else time.monotonic() + REST
                _log.warning("The %s model is down or slow, so the other answers.", "standby" if resting else "main")
            if first is not None:
                yield first
            async for piece in streams[winner]:
                yield piece

    async def _race(self, streams: list[AsyncGenerator[Piece]]) -> tuple[int, Piece | None]:
        async def first_piece(index: int) -> tuple[int, Piece | None] | ModelError:
            try:
                return index, await anext(streams[index], None)
            except ModelError as error:
                return error

        tasks, errors = [asyncio.create_task(first_piece(0))], []
        try:
            await asyncio.wait(tasks, timeout=self._patience)
            if not tasks[0].done() or isinstance(tasks[0].result(), ModelError):
                tasks.append(asyncio.create_task(first_piece(1)))
            for finished in asyncio.as_completed(tasks):
                if not isinstance(result := await finished, ModelError):
                    return result
                errors.append(str(result))
            raise ModelError(" ".join(errors))
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
