"""Plays a reply sentence by sentence, in real time, and knows how much of it was heard."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from minutka.voice.audio import seconds_of, size_of
from minutka.voice.phrasebook import Phrasebook
from minutka.voice.seams import Line

FRAME = 0.02
_GAP = 0.14
# A line with room is given a few frames at each waking, since a waking costs more than a frame.
_TOP_UP = 1.3
_CHARACTERS_A_SECOND = 15


@dataclass
class _Sentence:
    text: str
    audio: asyncio.Task[bytes]
    restarted: bool = False

    @property
    def size(self) -> int | None:
        return len(self.audio.result()) if self.audio.done() and not self.audio.exception() else None


class Mouth:
    def __init__(self, line: Line, phrasebook: Phrasebook, began: Callable[[], None], stopped: Callable[[], None]):
        self._line, self._phrasebook, self._began, self._stopped = line, phrasebook, began, stopped
        self._loop, self._synthesising = asyncio.get_running_loop(), asyncio.Lock()
        self._sentences: list[_Sentence] = []
        self._index = self._sent = 0
        self._sent_until = 0.0
        self._playing: asyncio.Task[None] | None = None
        self._paused = False
        self._more = asyncio.Event()
        self.error: Exception | None = None

    @property
    def busy(self) -> bool:
        return self._index < len(self._sentences) or self._playing is not None

    @property
    def audible(self) -> bool:
        return self._playing is not None and (self._sent > 0 or self._sent_until > self._loop.time())

    @property
    def seconds_left(self) -> float:
        rate, unsent = self._line.rate, self._sentences[self._index :]
        sizes = (sentence.size or size_of(len(sentence.text) / _CHARACTERS_A_SECOND, rate) for sentence in unsent)
        return seconds_of(sum(sizes) - self._sent, rate) + max(self._sent_until - self._loop.time(), 0)

    def add(self, text: str, pronounced: str) -> None:
        self._sentences.append(_Sentence(text, self._loop.create_task(self._synthesise(pronounced))))
        self._more.set()
        self._start()

    def pause(self) -> None:
        self._paused = True
        if not self._playing:
            return
        self._playing.cancel()
        self._playing = None
        self._sent -= size_of(max(self._sent_until - self._loop.time(), 0), self._line.rate)
        while self._sent < 0 < self._index:
            self._index -= 1
            self._sent += self._sentences[self._index].size or 0
        self._sent, self._sent_until = max(self._sent, 0), 0
        self._line.clear()

    def resume(self) -> None:
        """A sentence that was broken into starts again, but only once, so that a noisy line gets to its end."""
        if self._paused and self._sent and not self._sentences[self._index].restarted:
            self._sentences[self._index].restarted, self._sent = True, 0
        self._paused = False
        self._start()

    def drop(self) -> str:
        """Forget the reply. Returns the part that was played, in whole words."""
        self.pause()
        heard = "".join(sentence.text for sentence in self._sentences[: self._index])
        if self._sent and (size := self._sentences[self._index].size):
            text, voiced = self._sentences[self._index].text, max(size - size_of(_GAP, self._line.rate), 1)
            heard += f"{text} "[: len(text) * self._sent // voiced + 1].rpartition(" ")[0]
        for sentence in self._sentences:
            if not sentence.audio.cancel():
                sentence.audio.exception()  # a failure is of no interest any more
        self._sentences, self._index, self._sent, self._paused, self.error = [], 0, 0, False, None
        return heard

    async def finish(self) -> None:
        self.resume()
        while self._playing:
            await asyncio.wait([self._playing])

    def _start(self) -> None:
        if self.busy and not (self._paused or self._playing or self.error):
            self._playing = self._loop.create_task(self._play())

    async def _synthesise(self, text: str) -> bytes:
        async with self._synthesising:
            audio = await self._phrasebook.say(text)
        frame = size_of(FRAME, self._line.rate)
        return audio and audio + bytes(size_of(_GAP, self._line.rate) + -len(audio) % frame)

    async def _play(self) -> None:
        try:
            while self._index < len(self._sentences) or await self._more_came():
                await self._send(await asyncio.shield(self._sentences[self._index].audio))
                self._index, self._sent = self._index + 1, 0
        except Exception as error:  # the call decides what to do about it
            self.error = error
        self._playing = None
        self._stopped()

    async def _more_came(self) -> bool:
        """Wait for the line to play what it holds, or for another sentence."""
        self._more.clear()
        timer = self._loop.call_at(self._sent_until, self._more.set)
        await self._more.wait()
        timer.cancel()
        return self._index < len(self._sentences)

    async def _send(self, audio: bytes) -> None:
        line, frame = self._line, size_of(FRAME, self._line.rate)
        while self._sent < len(audio):
            now = self._loop.time()
            # A short delay is made up for; after a long one, a burst would overrun the far end's buffer.
            if now > self._sent_until + (3 * FRAME if self._sent else FRAME):
                self._sent_until = now
            if (ahead := self._sent_until - now) > line.lead * _TOP_UP:
                await asyncio.sleep(ahead - line.lead)
            line.play(audio[self._sent : self._sent + frame])
            self._sent, self._sent_until = min(self._sent + frame, len(audio)), self._sent_until + FRAME
            self._began()
