"""Finds the stretches of speech in a stream of audio, and keeps them."""

from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import TypeAlias

from minutka.voice.audio import size_of
from minutka.voice.detector import WINDOW

# In windows of 32 ms.
_ONSET, _SUSTAINED, _PAUSE, _RUN_UP = 2, 8, 5, 12
PAUSE = _PAUSE * WINDOW
LONGEST = 28
"""Seconds of speech in one turn. Recognisers take 30 at most."""
Detect: TypeAlias = Callable[[bytes], list[float]]


class Sound(Enum):
    BEGAN = auto()
    SUSTAINED = auto()
    """It is longer than a click or a breath."""
    PAUSED = auto()
    OVERFLOWED = auto()


class Ear:
    def __init__(self, rate: int, detect: Detect) -> None:
        self._detect, self._window, self._longest = detect, size_of(WINDOW, rate), size_of(LONGEST, rate)
        self._unread = bytearray()
        self._run_up: deque[bytes] = deque(maxlen=_RUN_UP)
        self._against = self._voiced = 0
        self._speaking = False
        self.speech = bytearray()
        """All that was said since `forget`, with long pauses cut short."""

    def forget(self) -> None:
        self.speech.clear()
        self._voiced = 0

    def start_afresh(self) -> None:
        self.forget()
        self._speaking, self._against = False, 0

    def feed(self, audio: bytes) -> Iterator[Sound]:
        self._unread += audio
        while len(self._unread) >= (size := self._window * self._windows_to_decide()):
            stretch = bytes(self._unread[:size])
            del self._unread[:size]
            for start, likelihood in zip(range(0, size, self._window), self._detect(stretch), strict=True):
                take = self._in_speech if self._speaking else self._in_silence
                if sound := take(stretch[start : start + self._window], likelihood):
                    yield sound

    def _windows_to_decide(self) -> int:
        """Fewer could change nothing, so they wait and are judged together, which is cheaper and no later."""
        if not self._speaking:
            return _ONSET - self._against
        to_sustain = _SUSTAINED - self._voiced
        return min(_PAUSE - self._against, to_sustain if to_sustain > 0 else _PAUSE)

    def _in_silence(self, window: bytes, likelihood: float) -> Sound | None:
        self._run_up.append(window)
        self._against = self._against + 1 if likelihood >= 0.5 else 0
        if self._against < _ONSET:
            return None
        self._speaking, self._against = True, 0
        self._voiced += 1
        self.speech += b"".join(self._run_up)
        self._run_up.clear()
        return Sound.BEGAN

    def _in_speech(self, window: bytes, likelihood: float) -> Sound | None:
        self.speech += window
        self._against = 0 if likelihood >= 0.35 else self._against + 1
        is_full = len(self.speech) >= self._longest
        if is_full or self._against == _PAUSE:
            self._speaking, self._against = False, 0
            return Sound.OVERFLOWED if is_full else Sound.PAUSED
        self._voiced += not self._against
        return Sound.SUSTAINED if self._voiced >= _SUSTAINED and not self._against else None
