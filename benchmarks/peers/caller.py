"""A caller on an 8 kHz line, and the scripted speech services. A sentence's sound is one level that stands for it."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextvars import ContextVar
from enum import IntEnum, auto

import numpy as np

from benchmarks.stand_ins import ORDER, PHONE

RATE = 8000
BYTES_A_SECOND = 2 * RATE
LEAD = 0.16
"""Seconds of audio that the line takes ahead of time, as a SIP line does."""
_LINES = (ORDER, PHONE)
_SECONDS_A_CHARACTER = 0.06
_THINKING = 0.4
_SERVICE_DELAY = 0.1
# A real line is never quite silent, and silence is cheaper to listen to.
_HISS = np.random.default_rng(1).normal(0, 30, 10 * RATE).astype("<i2").tobytes()

current_caller: ContextVar["Caller"] = ContextVar("caller")


class _Level(IntEnum):
    OTHER = auto()
    ASKS_ORDER = auto()
    ASKS_PHONE = auto()
    TELLS_STATUS = auto()
    TELLS_DATE = auto()


_CUES = {
    "order number": _Level.ASKS_ORDER,
    "phone number": _Level.ASKS_PHONE,
    "order is": _Level.TELLS_STATUS,
    "arrive": _Level.TELLS_DATE,
}


async def synthesised(text: str) -> bytes:
    await asyncio.sleep(_SERVICE_DELAY)
    level = next((level for cue, level in _CUES.items() if cue in text), _Level.OTHER)
    return level.to_bytes(2, "little") * round(len(text.strip()) * _SECONDS_A_CHARACTER * RATE)


class Caller:
    """Says each line once the agent has asked for it and fallen silent, and hangs up after the answer."""

    def __init__(self, recordings: Sequence[bytes]) -> None:
        self._recordings = recordings
        self._words = ""
        self._heard_at: dict[int, float] = {}
        self._finished_at: list[float] = []
        self.plays_until = 0.0
        self.gone = asyncio.Event()
        self.seconds = 0.0

    @property
    def wait(self) -> float:
        """From the end of the phone number to the first sound of the answer."""
        return self._heard_at[_Level.TELLS_STATUS] - self._finished_at[1]

    async def frames(self, seconds: float) -> AsyncIterator[bytes]:
        """The line's audio in real time, its hiss included."""
        size, began = round(seconds * BYTES_A_SECOND), time.monotonic()

        async def when_due(frame: bytes) -> bytes:
            self.seconds += seconds
            await asyncio.sleep(began + self.seconds - time.monotonic())
            start = round(self.seconds * BYTES_A_SECOND / 2) * 2 % (len(_HISS) // 2)
            return frame + _HISS[start : start + size - len(frame)]

        for number, awaited in enumerate((_Level.ASKS_ORDER, _Level.ASKS_PHONE, _Level.TELLS_DATE)):
            while awaited not in self._heard_at or time.monotonic() < self.plays_until + _THINKING:
                yield await when_due(b"")
            if number < len(_LINES):
                audio = self._recordings[number]
                self._finished_at.append(began + self.seconds + len(audio) / BYTES_A_SECOND)
                for start in range(0, len(audio), size):
                    yield await when_due(audio[start : start + size])
                self._words = _LINES[number]
        self.gone.set()

    async def recognised(self) -> str:
        """The line just said, once. A recogniser that is asked in the middle of a line gets nothing."""
        words, self._words = self._words, ""
        await asyncio.sleep(_SERVICE_DELAY)
        return words

    def hear(self, audio: bytes) -> None:
        start = max(self.plays_until, time.monotonic())
        self._heard_at.setdefault(audio[-2], start)
        self.plays_until = start + len(audio) / BYTES_A_SECOND
