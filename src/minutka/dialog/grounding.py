"""Whether a number that a model gives really came from the caller or from data. The search has a bounded cost."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from minutka.spoken.lexicon import numbers

_LINES_OF_ONE_NUMBER = 4
_LONGEST_PIECE = 150
"""A longer line is not a piece of a number that is being dictated."""
_MOST_READ = 4000
"""Characters of each kind of text. A number that lies beyond is asked for again."""
_PLACES_TO_READ = 200
_LONGEST_FIGURE = 100
_TAIL = 6
"""A phone's first digits may be written in several ways, but its last ones in only one."""
_GAP = r"[() .\u00a0\u2011-]{0,4}"
_FIGURE = re.compile(r"\+?(?:\d{1,4}(?:\.\d{2,4}){2,}(?!\d)|\d[\d() \u00a0\u2011-]*)")
"""Dots join the groups of a phone, but not the parts of a price."""
_NUMBER_WORDS = frozenset([*numbers.CARDINALS, *numbers.DIGIT_NAMES, *numbers.REPEATED_DIGITS, *numbers.OHS])


def is_grounded(number: str, holds_it: Callable[[str], bool], lines: Sequence[str], data: Iterable[str]) -> bool:
    """`holds_it` reads a text with care, which is slow, so it only gets the texts that may have the number."""
    tail = re.compile(_GAP.join(number[-_TAIL:]))
    newest_first = lines[::-1]
    in_figures = (line for line in newest_first if tail.search(line))
    in_words = (line for line in newest_first if _has_numerals(line))
    candidates = (_limited(in_figures), _limited(in_words), _limited(_joined(lines)), _figures(data, number, tail))
    return any(holds_it(text) for texts in candidates for text in texts)


def _has_numerals(line: str) -> bool:
    words = re.findall(r"\w+", line.lower().replace("ё", "е"))
    return bool(re.search(r"\d", line)) or not _NUMBER_WORDS.isdisjoint(words)


def _joined(lines: Sequence[str]) -> Iterator[str]:
    """Short lines in a row, as one text, newest first."""
    is_piece = [len(line) <= _LONGEST_PIECE and _has_numerals(line) for line in lines]
    for last in reversed(range(len(lines))):
        for first in reversed(range(max(last + 1 - _LINES_OF_ONE_NUMBER, 0), last)):
            if is_piece[first] and is_piece[last]:
                yield ", ".join(lines[first : last + 1])


def _limited(texts: Iterable[str]) -> Iterator[str]:
    left = _MOST_READ
    for text in texts:
        yield text
        if (left := left - len(text)) <= 0:
            return


def _figures(data: Iterable[str], number: str, tail: re.Pattern[str]) -> Iterator[str]:
    """The figures that hold the number as it is, and then those that have its tail."""
    texts = list(data)
    as_it_is = re.compile(rf"{number}(?!\d)(?<!\d{number})")  # the literal comes first, which makes the search quick
    for pattern in (as_it_is, tail):
        places = islice((found for text in texts for found in pattern.finditer(text)), _PLACES_TO_READ)
        yield from _limited(sorted(dict.fromkeys(map(_figure_at, places)), key=len))


def _figure_at(place: re.Match[str]) -> str:
    nearby = _FIGURE.finditer(place.string, max(place.start() - _LONGEST_FIGURE, 0), place.end() + _LONGEST_FIGURE)
    return next(figure[0] for figure in nearby if figure.end() >= place.end())
