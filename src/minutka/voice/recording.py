"""A line that also writes what passes over it to a WAV file, with the caller on the left and the agent on the right."""

import asyncio
import logging
import wave
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from minutka.voice.audio import SAMPLE, size_of
from minutka.voice.seams import Line

# In seconds. Audio that is later than the jitter follows a silence; a line that far outruns the clock is not a call.
_JITTER, _MOST_AHEAD = 0.3, 30
_WRITE_EVERY = 5
_log = logging.getLogger(__name__)


class RecordedLine:
    """Only the last few seconds are in memory. The file gets its name once it is whole."""

    def __init__(self, line: Line, file: Path) -> None:
        self._line, self.rate, self.lead, self._file = line, line.rate, line.lead, file
        self._clock = asyncio.get_running_loop().time
        self._began = self._clock()
        self._caller, self._agent = bytearray(), bytearray()
        self._written = 0
        self._ended = asyncio.Event()
        self.failed = False

    async def __aenter__(self) -> Self:
        self._writing = asyncio.create_task(self._write())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._ended.set()
        await asyncio.shield(self._writing)

    async def incoming(self) -> AsyncIterator[bytes | str]:
        async for arrived in self._line.incoming():
            if isinstance(arrived, bytes):
                self._append(self._caller, arrived)
            yield arrived

    def play(self, audio: bytes) -> None:
        self._append(self._agent, audio)
        self._line.play(audio)

    def clear(self) -> None:
        del self._agent[self._now() :]
        self._line.clear()

    async def transfer(self, target: str) -> bool:
        return await self._line.transfer(target)

    async def hang_up(self) -> None:
        await self._line.hang_up()

    def _now(self) -> int:
        """As a place in a track."""
        return size_of(self._clock() - self._began, self.rate) - self._written

    def _append(self, track: bytearray, audio: bytes) -> None:
        gap = self._now() - len(track)
        if not self.failed and gap > -size_of(_MOST_AHEAD, self.rate):
            track += bytes(gap) + audio if gap > size_of(_JITTER, self.rate) else audio

    async def _write(self) -> None:
        draft = self._file.with_suffix(".partial")
        try:
            writer = await asyncio.to_thread(_open, draft, self.rate)
            try:
                while not await self._ends_soon():
                    await asyncio.to_thread(writer.writeframes, self._take(self._now() - size_of(_JITTER, self.rate)))
                await asyncio.to_thread(writer.writeframes, self._take(max(len(self._caller), len(self._agent))))
            finally:
                await asyncio.to_thread(writer.close)
            await asyncio.to_thread(draft.replace, self._file)
        except OSError as error:
            self.failed = True
            _log.error("A call could not be recorded: %s", error)

    async def _ends_soon(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), _WRITE_EVERY)
        return self._ended.is_set()

    def _take(self, size: int) -> bytes:
        """The start of both tracks, side by side."""
        both = np.zeros((size // SAMPLE, 2), "<i2")
        for channel, track in enumerate((self._caller, self._agent)):
            count = min(size, len(track)) // SAMPLE
            both[:count, channel] = np.frombuffer(track[:size], "<i2", count)
            del track[:size]
        self._written += size
        return both.tobytes()


def _open(file: Path, rate: int) -> wave.Wave_write:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    writer = wave.open(str(file), "wb")  # noqa: SIM115 (it is closed in another thread)
    writer.setparams((2, SAMPLE, rate, 0, "NONE", ""))
    return writer
