"""Turn-taking: decides when the caller has finished, knowing what was asked."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from minutka import spoken
from minutka.errors import MinutkaError
from minutka.voice import cues
from minutka.voice.audio import size_of
from minutka.voice.ear import PAUSE, Detect, Ear, Sound
from minutka.voice.seams import Doubtful, Recogniser, Talk
from minutka.voice.wording import locale_of

# Seconds of silence that end a turn.
AFTER_YES_OR_NO = 0.45
AFTER_ANY_WORDS = 0.7
AFTER_TRAILING_OFF = 1.8
AFTER_PART_OF_A_NUMBER = 3.5
AFTER_A_KEY = 2.5
# Some lines send nothing at all in place of silence.
_NO_AUDIO = 0.3
_MOST_KEYS = 64


@dataclass(frozen=True)
class Utterance:
    words: str
    ended_at: float
    error: str | None = None
    doubtful: bool = False


class Floor(Protocol):
    """Whoever must yield to the caller."""

    def caller_began(self) -> None: ...

    def caller_insists(self) -> None: ...

    def caller_finished(self, utterance: Utterance) -> None: ...


class Listener:
    """Recognition starts at every pause and is dropped if the caller goes on, so it overlaps the wait."""

    def __init__(self, rate: int, detect: Detect, recogniser: Recogniser, talk: Talk, floor: Floor) -> None:
        self._rate, self._recogniser, self._talk, self._floor = rate, recogniser, talk, floor
        self._ear, self._loop = Ear(rate, detect), asyncio.get_running_loop()
        self._keys = ""
        self._part = 0, ""
        """The start of a number that has been heard: the size of its audio, and its words."""
        self._fed_at = 0.0
        self._pending: asyncio.Task[None] | None = None
        self._closed = False
        self.active = False
        """The caller has begun, and the words have not been handed over yet."""

    def hear(self, audio: bytes) -> None:
        self._fed_at = self._loop.time()
        if self._closed:
            return
        for sound in self._ear.feed(audio):
            if sound is Sound.BEGAN:
                self._begin()
                self._replace(self._loop.create_task(self._notice_no_audio()))
            elif sound is Sound.SUSTAINED:
                self._floor.caller_insists()
            elif sound is Sound.PAUSED:
                self._decide(self._fed_at - PAUSE, at_once=False)
            else:
                return self._decide(self._fed_at, at_once=True)

    def press(self, key: str) -> None:
        """`#` ends a number and `*` starts it again."""
        if self._closed or key not in set("0123456789*#") or (key == "#" and not self.active):
            return
        self._begin()
        self._floor.caller_insists()
        if key != "#" or self._keys:  # alone, it ends a number that was spoken
            self._keys = "" if key == "*" else (self._keys + key.strip("#"))[:_MOST_KEYS]
            # A key's tone can pass for a voice, and must not be read as part of the number.
            self._ear.start_afresh()
            self._part = 0, ""
        self._decide(self._loop.time(), at_once=key == "#")

    def close(self) -> None:
        self._closed, self.active = True, False
        self._replace(None)

    def _begin(self) -> None:
        if not self.active:
            self.active = True
            self._floor.caller_began()

    def _replace(self, task: asyncio.Task[None] | None) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = task

    async def _notice_no_audio(self) -> None:
        while True:
            fed_at = self._fed_at
            await asyncio.sleep(_NO_AUDIO)
            if self._fed_at == fed_at:
                self.hear(bytes(size_of(_NO_AUDIO, self._rate)))

    def _decide(self, ended_at: float, at_once: bool) -> None:
        speech = bytes(self._ear.speech)
        if at_once:
            self._ear.start_afresh()
        self._replace(self._loop.create_task(self._wait_out(speech, ended_at, at_once)))
        # This is a whole turn, which further speech must not take back.
        self._closed = at_once and bool(speech)

    async def _wait_out(self, speech: bytes, ended_at: float, at_once: bool) -> None:
        try:
            said = await self._words_in(speech)
        except MinutkaError as error:
            return self._hand_over(Utterance("", ended_at, str(error)))
        words = f"{self._keys} {'' if cues.is_noise(said) else said}".strip()[:2000]
        if not at_once:
            await asyncio.sleep(ended_at + self._patience(words) - self._loop.time())
        self._hand_over(Utterance(words, ended_at, doubtful=isinstance(said, Doubtful) and not self._keys))

    async def _words_in(self, speech: bytes) -> str:
        """The whole turn is heard anew each time, since a word or two alone are often misheard."""
        said = await self._recognise(speech)
        progress, (size, part) = self._talk.expects(said), self._part
        if progress == "unknown" and part:
            # Heard as a whole, a run of like digits across a pause can gain or lose one.
            joined = f"{part} {await self._recognise(speech[size:])}"
            said = joined if self._talk.expects(joined) == "complete" else said
        elif progress == "incomplete":
            self._part = len(speech), said
        return said

    async def _recognise(self, speech: bytes) -> str:
        return await self._recogniser.recognise(speech, self._rate, self._talk.agent.language) if speech else ""

    def _patience(self, words: str) -> float:
        if not words:
            return AFTER_ANY_WORDS
        progress = self._talk.expects(words)
        if progress == "incomplete":
            return AFTER_PART_OF_A_NUMBER
        if cues.trails_off(words):
            return AFTER_TRAILING_OFF
        if progress == "complete" and (self._keys or not cues.ends_in_a_round_number(words)):
            # "Yes, ... but on Friday" must not send a write.
            return AFTER_YES_OR_NO if spoken.hear_yes_no(words, locale_of(self._talk.agent)).plain else 0
        return AFTER_A_KEY if self._keys else AFTER_ANY_WORDS

    def _hand_over(self, utterance: Utterance) -> None:
        self._ear.forget()
        self._part = 0, ""
        self._keys, self._pending, self.active, self._closed = "", None, False, False
        self._floor.caller_finished(utterance)
