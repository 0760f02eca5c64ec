"""Whether a number that a model gives really came from the caller or from data. The search has a bounded cost."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from minutka.spoken.lexicon import numbers

_LINES_OF_ONE_NUMBER = 4
_LONGEST_PIECE = 150
"""A longer line is not a piece of a number that is being dictated."""
_MOST_READ = 4000
"""Characters of each kind of text. A number that lies beyond is asked for again."""
_FIGURES_TO_READ = 50
_TAIL = 6
"""A phone's first digits may be written in several ways, but its last ones in only one."""
_FIGURE = re.compile(r"\+?\d[\d() -]*")
_NUMBER_WORDS = frozenset([*numbers.CARDINALS, *numbers.DIGIT_NAMES, *numbers.REPEATED_DIGITS, *numbers.OHS])


def is_grounded(number: str, holds_it: Callable[[str], bool], lines: Sequence[str], data: Iterable[str]) -> bool:
    """`holds_it` reads a text with care, which is slow, so it only gets the texts that may have the number."""
    tail = re.compile("[() -]*".join(number[-_TAIL:]))
    newest_first = lines[::-1]
    in_figures = (line for line in newest_first if tail.search(line))
    in_words = (line for line in newest_first if _has_numerals(line))
    candidates = (_limited(in_figures), _limited(in_words), _limited(_joined(lines)), _figures(data, tail))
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


def _figures(data: Iterable[str], tail: re.Pattern[str]) -> Iterator[str]:
    """The figures that have the tail, the shortest first, since those are the likeliest to be the number itself."""
    figures = {found for text in data if tail.search(text) for found in _FIGURE.findall(text)}
    fitting = (figure for figure in figures if len(figure) <= _MOST_READ and tail.search(figure))
    yield from _limited(sorted(fitting, key=len)[:_FIGURES_TO_READ])
