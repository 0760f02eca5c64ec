"""One pass of the model: its words are spoken, and each call is handed on while it still writes the next."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from minutka.dialog.call import Call
from minutka.dialog.tool_calling.voicing import Voicing
from minutka.models import Piece, Prompt, ToolCall


class ModelPass:
    def __init__(self, call: Call, prompt: Prompt) -> None:
        self._call, self._voicing, self._pieces = call, Voicing(call), self._stream(prompt)
        self._calls = asyncio.Queue[ToolCall | None]()
        self._reader: asyncio.Task[None] | None = None
        self._afterword: list[str] = []
        self.is_whole = False

    @property
    def spoke(self) -> bool:
        return self._voicing.spoke

    async def speak(self) -> bool:
        """Speak the words that come before any call. Returns whether there is a call."""
        async for piece in self._pieces:
            if isinstance(piece, str):
                await self._voicing.add(piece)
            elif isinstance(piece, ToolCall):
                await self._voicing.close()
                self._reader = asyncio.create_task(self._read_on(piece))
                return True
        if self.is_whole:
            await self._voicing.close()
        return False

    async def next_call(self) -> ToolCall | None:
        tool_call = await self._calls.get()
        if tool_call is None and self._reader:
            await self._reader
        return tool_call

    async def speak_afterword(self) -> None:
        """Speak the words that came after the first call."""
        await self._voicing.add("".join(self._afterword))
        await self._voicing.close()

    async def aclose(self) -> None:
        if self._reader and self._reader.cancel():
            await asyncio.wait([self._reader])
        await self._pieces.aclose()

    async def _stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        with self._call.consulting("lead the turn"):
            async with aclosing(self._call.model.stream(prompt)) as pieces:
                async for piece in pieces:
                    yield piece
            self.is_whole = True

    async def _read_on(self, first: ToolCall) -> None:
        """In a task of its own, so that waiting for a request is not counted as the model's time."""
        try:
            self._calls.put_nowait(first)
            async for piece in self._pieces:
                if isinstance(piece, str):
                    self._afterword.append(piece)
                elif isinstance(piece, ToolCall):
                    self._calls.put_nowait(piece)
        finally:
            self._calls.put_nowait(None)
