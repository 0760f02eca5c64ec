"""A line that also keeps what passes over it."""

import asyncio
from collections.abc import AsyncIterator

import numpy as np

from minutka.voice.audio import SAMPLE, as_wav, size_of
from minutka.voice.seams import Line

_JITTER = 0.3


class RecordedLine:
    def __init__(self, line: Line) -> None:
        self._line, self.rate, self.lead = line, line.rate, line.lead
        self._clock = asyncio.get_running_loop().time
        self._began = self._clock()
        self._caller, self._agent = bytearray(), bytearray()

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

    def as_wav(self) -> bytes:
        """The caller is on the left, and the agent on the right."""
        tracks = [np.frombuffer(track, "<i2", len(track) // SAMPLE) for track in (self._caller, self._agent)]
        both = np.zeros((max(map(len, tracks)), 2), "<i2")
        for channel, track in enumerate(tracks):
            both[: len(track), channel] = track
        return as_wav(both.tobytes(), self.rate, channels=2)

    def _now(self) -> int:
        return size_of(self._clock() - self._began, self.rate)

    def _append(self, track: bytearray, audio: bytes) -> None:
        gap = self._now() - len(track)
        track += bytes(gap) + audio if gap > size_of(_JITTER, self.rate) else audio
