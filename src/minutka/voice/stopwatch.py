"""Splits the caller's wait for one reply."""

import asyncio

from minutka.dialog.events import Event, RequestSent, ResponseRead
from minutka.voice.events import Waited


class Stopwatch:
    def __init__(self, caller_stopped: float) -> None:
        self._now = asyncio.get_running_loop().time
        self._mark = self._now()
        self._spent = {"hearing": self._mark - caller_stopped, "model": 0.0, "request": 0.0, "speech": 0.0}
        self._flying: set[str] = set()
        self._has_words = False

    def see(self, event: Event) -> None:
        self._lap()
        if isinstance(event, RequestSent):
            self._flying.add(event.name)
        elif isinstance(event, ResponseRead):
            self._flying.discard(event.name)

    def sentence_ready(self) -> None:
        self._lap()
        self._has_words = True

    def stop(self) -> Waited:
        self._lap()
        hearing, model, request, speech = (round(seconds, 3) for seconds in self._spent.values())
        return Waited(hearing, model, request, speech)

    def _lap(self) -> None:
        now = self._now()
        self._spent["speech" if self._has_words else "request" if self._flying else "model"] += now - self._mark
        self._mark = now
