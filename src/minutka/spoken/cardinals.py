"""Whole numbers said in words."""

from minutka.spoken.lexicon.numbers import CARDINALS, SCALES
from minutka.spoken.utterance import Utterance

Reading = tuple[int, int]
"""A value, and the index of the token after it."""


def _below_hundred(said: Utterance, at: int) -> list[Reading]:
    value = CARDINALS.get(said.words[at], 100)
    if value >= 100:
        return []
    unit = CARDINALS.get(said.words[at + 1], 0)
    if value >= 20 and 0 < unit < 10 and not said.pauses_before(at + 1):
        return [(value, at + 1), (value + unit, at + 2)]
    return [(value, at + 1)]


def _below_thousand(said: Utterance, at: int) -> list[Reading]:
    word = said.words[at]
    readings: list[Reading] = []
    if CARDINALS.get(word, 0) >= 100:
        hundreds = [(CARDINALS[word], at + 1)]
    elif word == "hundred" and said.words[at - 1] not in CARDINALS:
        hundreds = [(100, at + 1)]
    else:
        readings = _below_hundred(said, at)
        hundreds = [(value * 100, end + 1) for value, end in readings if value and said.words[end] == "hundred"]
    for value, end in hundreds:
        readings.append((value, end))
        if not said.pauses_before(end):
            rest = _below_hundred(said, end + (said.words[end] == "and"))
            readings += [(value + more, stop) for more, stop in rest if more]
    return readings


def cardinals(said: Utterance, at: int, below: int = 10**12) -> list[Reading]:
    """Every number that starts at this token: «сто двадцать три» gives 100, 120 and 123."""
    heads = _below_thousand(said, at)
    readings = list(heads)
    if said.words[at] in SCALES and said.words[at - 1] not in CARDINALS:
        heads = [(1, at)]
    for head, end in heads:
        scale = SCALES.get(said.words[end])
        if scale and head and head * scale < below:
            readings.append((head * scale, end + 1))
            # English is written with a comma here: "two thousand, five hundred".
            if not said.pauses_before(end + 1) or said.words[end].isascii():
                rest = cardinals(said, end + 1 + (said.words[end + 1] == "and"), scale)
                readings += [(head * scale + more, stop) for more, stop in rest if 0 < more < scale]
    return readings


def longest_cardinal(said: Utterance, at: int, below: int = 10**12) -> Reading | None:
    return max(cardinals(said, at, below), key=lambda reading: reading[1], default=None)
