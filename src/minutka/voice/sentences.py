"""Gathers the pieces of a streamed reply into sentences."""

import asyncio
import re
from collections.abc import Callable

from minutka.dialog.speech import SENTENCE_END

# How long to wait for more, after a stop that may be the point of "3.50", and after no stop at all.
_AFTER_A_STOP, _AFTER_A_WORD = 0.15, 1.0
_LONGEST = 300
_STOP = re.compile(r"[.!?…][\"»)]?\s*$")
_BREAK = re.compile(rf"(?s).{{40,{_LONGEST}}}[,;:](?=\s)|.{{1,{_LONGEST}}}(?=\s)|.{{{_LONGEST}}}")


class Sentences:
    """The sentences that it gives to `say` concatenate to the very text that it was given."""

    def __init__(self, say: Callable[[str], None], is_fixed: Callable[[str], bool]) -> None:
        self._say, self._is_fixed = say, is_fixed
        self._held = ""
        self._timer: asyncio.TimerHandle | None = None

    def add(self, piece: str) -> None:
        *whole, rest = SENTENCE_END.split(self.drop() + piece)
        for sentence in filter(None, whole):
            self._say(self._shortened(sentence))
        self._held = self._shortened(rest)
        if (self._held.endswith(("!", "?")) and "://" not in self._held) or self._is_fixed(self._held):
            self.flush()
        elif self._held:
            wait = _AFTER_A_STOP if _STOP.search(self._held) else _AFTER_A_WORD
            self._timer = asyncio.get_running_loop().call_later(wait, self.flush)

    def flush(self) -> None:
        if text := self.drop():
            self._say(text)

    def drop(self) -> str:
        if self._timer:
            self._timer.cancel()
        text, self._held, self._timer = self._held, "", None
        return text

    def _shortened(self, text: str) -> str:
        while len(text) > _LONGEST and (head := _BREAK.match(text)):
            self._say(head[0])
            text = text[head.end() :]
        return text
