"""Stretches of the caller's own words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_WORD = re.compile(r"[+#№$€£]?\w+(?:(?:[-'’:/@+]|\.(?![A-ZА-Я][a-zа-я]))\w+)*(?:(?<=\b[^\W\d]\.[^\W\d])\.|[+%]+)?")
_SENTENCE_END = re.compile(r"[.!?]")
_LONGEST = 9


@dataclass(frozen=True)
class Span:
    """Words `first` to `last` of an utterance, both included."""

    first: int
    last: int
    text: str

    def overlaps(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last

    def holds(self, other: "Span") -> bool:
        return self.first <= other.first and other.last <= self.last


class Utterance:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found = list(_WORD.finditer(text))
        self.words = [_plain(word[0]) for word in self._found]

    def span(self, first: int, last: int) -> Span:
        return Span(first, last, self.text[self._found[first].start() : self._found[last].end()])

    def between(self, start: int, end: int) -> Span:
        """The words that touch these characters."""
        touched = [index for index, word in enumerate(self._found) if word.start() < end and start < word.end()]
        return self.span(touched[0], touched[-1])

    def without(self, spans: Iterable[Span]) -> str:
        text = self.text
        for span in spans:
            start, end = self._found[span.first].start(), self._found[span.last].end()
            text = text[:start] + ";".ljust(end - start) + text[end:]
        return text

    def gap_after(self, index: int) -> str:
        end = self._found[index + 1].start() if index + 1 < len(self.words) else len(self.text)
        return self.text[self._found[index].end() : end].strip()

    def spans(self) -> Iterator[Span]:
        """Every short span, and the long ones that run to the end of a sentence."""
        count = len(self.words)
        ends = {count - 1} | {index for index in range(count) if _SENTENCE_END.search(self.gap_after(index))}
        for first in range(count):
            for last in range(first, count):
                if last - first < _LONGEST or last in ends:
                    yield self.span(first, last)

    def find(self, text: str) -> Span | None:
        """The last place where these words stand, whatever their case and punctuation."""
        sought = Utterance(text).words
        starts = range(len(self.words) - len(sought), -1, -1) if sought else ()
        first = next((at for at in starts if self.words[at : at + len(sought)] == sought), None)
        return None if first is None else self.span(first, first + len(sought) - 1)


def _plain(word: str) -> str:
    return word.lower().replace("ё", "е").replace("’", "'")
