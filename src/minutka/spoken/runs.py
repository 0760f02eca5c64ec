"""Runs of dictated digits, with every way to read their groups."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from minutka.spoken.cardinals import cardinals
from minutka.spoken.hearing import Locale
from minutka.spoken.lexicon import numbers, talk
from minutka.spoken.moments import find_moments
from minutka.spoken.utterance import Utterance

_MOST_GROUPS = 64
_MOST_READINGS = 24


class Group(NamedTuple):
    digits: str
    start: int
    end: int


Reading = tuple[Group, ...]


@dataclass(frozen=True, slots=True)
class Run:
    start: int
    end: int
    likely: tuple[Reading, ...]
    """The readings with the fewest groups: «сто двадцать три» as 123. None for a run too long to be a number."""
    unlikely: tuple[Reading, ...] = ()
    """Those with more: 100 23, 100 20 3."""
    plus: bool = False

    @property
    def split(self) -> tuple[Reading, ...]:
        """The readings with just one more group."""
        return tuple(reading for reading in self.unlikely if len(reading) == len(self.likely[0]) + 1)


def digits_of(reading: Reading) -> str:
    return "".join(group.digits for group in reading)


def is_pronoun(said: Utterance, at: int) -> bool:
    """Whether this is the "one" of "the blue one" or of "one moment"."""
    words = said.words
    if numbers.CARDINALS.get(words[at]) != 1:
        return False
    if words[at + 1] in numbers.AFTER_PRONOUN and not said.pauses_before(at + 1):
        return True
    if said.pauses_before(at) or words[at + 1] in numbers.CARDINALS or words[at + 1] in numbers.COUNTED:
        return False
    described = words[at] == "one" and words[at - 2] in ("the", "that", "this") and words[at - 1] not in talk.FILLERS
    return described or words[at - 1] in numbers.BEFORE_PRONOUN or words[at - 1] in numbers.ORDINALS


def _single_digit(said: Utterance, at: int) -> str:
    word = said.words[at]
    digit = "0" if word in numbers.OHS else word if said.is_figure(at) else str(numbers.CARDINALS.get(word, ""))
    return digit if len(digit) == 1 else ""


def _groups_at(said: Utterance, at: int) -> list[Group]:
    word, following = said.words[at], said.words[at + 1]
    if following in numbers.REPEATED_DIGITS and (count := _single_digit(said, at)):
        return [Group(numbers.REPEATED_DIGITS[following] * int(count), at, at + 2)]
    if following == "раза" and (count := _single_digit(said, at)) and (digit := _single_digit(said, at + 2)):
        return [Group(digit * int(count), at, at + 3)]
    if said.is_figure(at):
        if following in numbers.SCALES and len(word) <= 3:
            return _figure_and_scale(said, at)
        return [Group(word, at, at + 1)]
    if word in numbers.REPEATERS and (digit := _single_digit(said, at + 1)):
        return [Group(digit * numbers.REPEATERS[word], at, at + 2)]
    if word in numbers.DIGIT_NAMES:
        return [Group(numbers.DIGIT_NAMES[word], at, at + 1)]
    if word in numbers.OHS:
        return [Group("0", at, at + 1)] if following not in talk.CORRECTIONS or said.pauses_before(at + 1) else []
    if word in numbers.CARDINALS or word in numbers.SCALES or word == "hundred":
        return [] if is_pronoun(said, at) else [Group(str(value), at, end) for value, end in cardinals(said, at)]
    return []


def _figure_and_scale(said: Utterance, at: int) -> list[Group]:
    """«482 тысячи 915»."""
    value, scale, rest = int(said.words[at]), numbers.SCALES[said.words[at + 1]], said.words[at + 2]
    if said.is_figure(at + 2) and len(rest) <= 3:
        return [Group(str(value * scale + int(rest)), at, at + 3)]
    return [Group(str(value * scale), at, at + 2)]


def _counts_something(said: Utterance, at: int, end: int) -> bool:
    """Whether the number here is «2 штуки», "$50" or "5th"."""
    if len(said.words[at]) > 4 and said.is_figure(at) and said.words[at + 1] in numbers.DURATIONS:
        return False  # «482915, день добрый» with its comma lost
    following = said.words[end]
    if following in numbers.ORDINAL_SUFFIXES and said.gaps[end] in ("", "-"):
        return True
    return (following in numbers.COUNTED and not said.pauses_before(end)) or said.words[at - 1] in ("$", "€", "£")


def _next_group(said: Utterance, at: int, groups: Container[int], joiners: Container[str]) -> int | None:
    for position in range(at, at + 4):
        if position in groups:
            return position
        if said.words[position] not in joiners:
            break
    return None


def _read_run(said: Utterance, steps: dict[int, list[tuple[Group, int | None]]], start: int, end: int) -> Run:
    plus = said.words[start - 1] in numbers.PLUSES
    if len(steps) > _MOST_GROUPS:
        return Run(start, end, ())
    tails: dict[int | None, list[Reading]] = {None: [()]}
    for at in reversed(steps):
        options = [
            (group, *tail)
            for group, following in steps[at]
            if following is not None or group.end == end
            for tail in tails[following]
        ]
        tails[at] = sorted(options, key=len)[:_MOST_READINGS] if len(options) > 1 else options
    readings = tails[start]
    likely = [reading for reading in readings if len(reading) == len(readings[0])]
    unlikely = readings[len(likely) :]
    if said.words[start] in numbers.OHS and not plus:
        # A first "oh" is a zero or a sigh.
        sighed = [reading[1:] for reading in likely if reading[1:]]
        is_set_apart = said.pauses_before(start + 1) and not said.pauses_before(start + 2)
        is_sigh = is_set_apart or not sighed or (said.is_figure(start + 1) and len(said.words[start + 1]) > 1)
        likely, unlikely = (sighed, []) if is_sigh else (likely + sighed, unlikely)
    return Run(start - plus, end, tuple(likely), tuple(unlikely), plus)


def find_runs(said: Utterance, locale: Locale, *, across_and: bool = True) -> list[Run]:
    groups = {at: found for at in range(said.size) if (found := _groups_at(said, at))}
    if not groups:
        return []
    foreign = find_moments(said, locale).tokens()
    groups = {
        at: found
        for at, found in groups.items()
        if at not in foreign and not _counts_something(said, at, max(group.end for group in found))
    }
    joiners = talk.DIGIT_JOINERS | talk.ANDS if across_and else talk.DIGIT_JOINERS
    runs, end = [], 0
    for start in groups:
        if start < end:
            continue
        steps, reached, at = {}, {start}, start
        while reached:
            if at in reached:
                reached.remove(at)
                steps[at] = [(group, _next_group(said, group.end, groups, joiners)) for group in groups[at]]
                reached.update(following for _, following in steps[at] if following is not None)
                end = max(end, *(group.end for group in groups[at]))
            at += 1
        if end - start > 1 or said.words[start] not in numbers.OHS:
            runs.append(_read_run(said, steps, start, end))
    return runs
