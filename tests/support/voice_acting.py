"""Stand-ins for a caller and the speech services. A sound is one sample value, which stands for its text."""

import asyncio
from itertools import groupby

import numpy as np

from minutka.errors import ModelError
from minutka.voice.audio import size_of
from minutka.voice.detector import WINDOW
from minutka.voice.seams import Doubtful

RATE, FRAME = 8000, 0.02
SECONDS_A_CHARACTER = 0.06
_texts = [""]


def sound_of(text, seconds, rate=RATE):
    if text not in _texts:
        _texts.append(text)
    return np.full(round(seconds * rate), _texts.index(text), "<i2").tobytes()


def texts_in(audio):
    return [_texts[value] for value, _ in groupby(np.frombuffer(audio, "<i2").tolist()) if value]


class AnySoundIsSpeech:
    def __init__(self, rate):
        self._window = size_of(WINDOW, rate)

    def __call__(self, audio):
        return [float(any(audio[start : start + self._window])) for start in range(0, len(audio), self._window)]


class ActedSpeech:
    identity = "acted"

    def __init__(self):
        self.recognising = self.synthesising = 0
        self.deaf = self.mute = False
        self.synthesised = []

    async def prepare(self):
        pass

    async def recognise(self, audio, rate, language):
        await asyncio.sleep(self.recognising)
        if self.deaf:
            raise ModelError("The recogniser is down.")
        words = " ".join(text for text in texts_in(audio) if text != "(cough)")
        return Doubtful(words.removeprefix("(mumbles) ")) if words.startswith("(mumbles)") else words

    async def synthesise(self, text, rate, language):
        await asyncio.sleep(self.synthesising)
        if self.mute:
            raise ModelError("The synthesiser is down.")
        self.synthesised.append(text)
        return sound_of(text, len(text) * SECONDS_A_CHARACTER, rate)


class ActedLine:
    """The caller's end. `heard` lists each stretch of the agent's speech as [text, start, end]."""

    rate = RATE

    def __init__(self, lead):
        self.lead, self.now = lead, asyncio.get_running_loop().time
        self.heard, self.hung_up_at, self.transfers, self.can_transfer = [], None, [], True
        self.sends_silence = True
        self._voice, self._keys, self._gone, self._plays_until = bytearray(), [], False, 0

    async def incoming(self):
        size = len(sound_of("", FRAME))
        while not self._gone:
            await asyncio.sleep(FRAME)
            if self._voice or self.sends_silence:
                frame, self._voice[:size] = bytes(self._voice[:size]), b""
                yield frame.ljust(size, b"\0")
            while self._keys:
                yield self._keys.pop(0)

    def play(self, audio):
        start = max(self._plays_until, self.now())
        self._plays_until = start + len(audio) / 2 / RATE
        for text in texts_in(audio):
            if self.heard and self.heard[-1][0] == text and start - self.heard[-1][2] < 0.001:
                self.heard[-1][2] = self._plays_until
            else:
                self.heard.append([text, start, self._plays_until])

    def clear(self):
        self._plays_until = self.now()
        self.heard = [[text, start, min(end, self.now())] for text, start, end in self.heard if start < self.now()]

    async def transfer(self, target):
        self.transfers.append(target)
        return self.can_transfer

    async def hang_up(self):
        self.clear()
        self.hung_up_at = self.now()

    @property
    def texts(self):
        return [text for text, _, _ in self.heard]

    @property
    def whole(self):
        """The sentences that were played from their start to their end."""
        return [text for text, start, end in self.heard if end - start > len(text) * SECONDS_A_CHARACTER - 0.001]

    async def say(self, text, seconds=1.0):
        """Returns the time at which the words end."""
        self._voice += sound_of(text, seconds)
        await asyncio.sleep(seconds)
        return self.now()

    async def press(self, keys):
        for key in keys:
            await asyncio.sleep(0.4)
            self._keys.append(key)
        return self.now()

    def leave(self):
        self._gone = True

    async def starts(self, text):
        """Wait for a sentence that holds this text. Returns the time at which it began."""
        return await self._until(lambda: next((start for said, start, _ in self.heard if text in said), None))

    async def hears(self, text):
        await self._until(lambda: any(text in said for said in self.whole) or None)
        await asyncio.sleep(max(self._plays_until - self.now(), 0) + 0.3)

    async def _until(self, found):
        for _ in range(3000):
            if (result := found()) is not None:
                return result
            await asyncio.sleep(FRAME)
        raise AssertionError(f"the caller heard only {self.heard}")
