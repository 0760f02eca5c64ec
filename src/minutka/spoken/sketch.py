"""An utterance as a line of symbols, for the patterns of dates and times: «в 7:30 вечера» is `at 7 : 30 pm `."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from minutka.spoken.lexicon.calendar import SYMBOLS
from minutka.spoken.lexicon.numbers import CARDINAL_SUFFIXES, ORDINAL_SUFFIXES
from minutka.spoken.utterance import Utterance

_NUMBERS = re.compile(r"\d+")
_SUFFIX_SYMBOLS = dict.fromkeys(ORDINAL_SUFFIXES, "tho") | dict.fromkeys(("го", "ого", "его"), "thg")
_SUFFIX_SYMBOLS |= dict.fromkeys(("st", "nd", "rd", "th", "е", "ое", "ье", "му", "ому"), "thn")
_LONGEST_FIGURE = 4

# Pieces of patterns. Every symbol ends with a space.
COUNT = r"(?:w[2-9]0 w[1-9] |w\d\d? |\d\d? )"
# Not a part of a longer chain of figures, such as a phone.
OPENS = r"(?<!\d [-./:] )(?<!glued )(?<!sign )"
CLOSES = r"(?![-./:] \d|glued |th. )"
NO_NOUN = r"(?!unit |day |dnya |nochi |week |month |year |hour |minute |hundred |thousand )"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(rf"(?<= )(?:{source})")


def total(symbols: str) -> int:
    """`w20 w5 ` is 25."""
    return sum(map(int, _NUMBERS.findall(symbols)))


def _symbol(said: Utterance, at: int) -> str:
    word, gap = said.words[at], said.gaps[at]
    after_figure = said.is_figure(at - 1)
    if said.is_figure(at):
        symbol = word if len(word) <= _LONGEST_FIGURE else "long"
        if after_figure and gap in ("-", ".", "/", ":", "–"):
            return f"{gap.replace('–', '-')} {symbol} "
    elif after_figure and gap in ("", "-") and word in _SUFFIX_SYMBOLS:
        return _SUFFIX_SYMBOLS[word] + " "
    elif after_figure and gap in ("", "-") and word in CARDINAL_SUFFIXES:
        return ""
    elif word == "am" and said.words[at - 1] == "i":
        symbol = "~"
    else:
        symbol = SYMBOLS.get(word, "_")
        if after_figure and not gap and symbol == "_":
            symbol = "iso" if word == "t" else "glued"
    shortened = gap == ". " and SYMBOLS.get(said.words[at - 1], "").startswith(("en", "ru"))
    return f", {symbol} " if at and said.pauses_before(at) and not shortened else f"{symbol} "


class Sketch:
    def __init__(self, said: Utterance) -> None:
        symbols = [_symbol(said, at) for at in range(said.size)]
        self.line = " " + "".join(symbols)
        self._starts = [1]
        for symbol in symbols:
            self._starts.append(self._starts[-1] + len(symbol))

    def find(self, wanted: re.Pattern[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
        """Each match, with its first token and the token after its last."""
        for match in wanted.finditer(self.line):
            start = bisect_right(self._starts, match.start()) - 1
            yield start, bisect_right(self._starts, match.end()) - 1, match

    def take(self, wanted: re.Pattern[str]) -> list[tuple[int, int, re.Match[str]]]:
        """As `find`, and later patterns see `###` in place of what was found."""
        found = list(self.find(wanted))
        if found:
            self.line = wanted.sub(lambda match: "#" * (len(match[0]) - 1) + " ", self.line)
        return found
