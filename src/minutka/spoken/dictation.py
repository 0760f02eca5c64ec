"""A number of a known shape, put together from runs of digits, their corrections and earlier turns."""

from dataclasses import replace
from typing import Protocol

from minutka.spoken.hearing import (
    Hearing,
    Mention,
    conclude,
    corrects,
    is_negated,
    only_fillers_around,
    standing,
    stretches,
)
from minutka.spoken.runs import Group, Reading, Run, digits_of
from minutka.spoken.utterance import Utterance


class Shape(Protocol):
    """What is being dictated. Its `digits` start with "+" where the caller said so."""

    def complete(self, digits: str) -> str | None:
        """The value, if these digits are all of one."""

    def can_grow(self, digits: str) -> bool: ...

    def allows_split(self, likely: Reading, split: Reading) -> bool:
        """Whether a caller could have meant the less likely grouping."""

    def within(self, run: Run) -> list[Mention[str]]:
        """Values in a run that holds more than one number."""


def _completed(shape: Shape, before: str, readings: tuple[Reading, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (shape.complete(before + digits_of(each)) for each in readings))))


def _alike(first: str, second: str) -> int:
    return sum(map(str.__eq__, first, second))


def _kept_before_repair(shape: Shape, old: Reading, new: str) -> str | None:
    """The digits that stand when `new` replaces only the end of `old`: "482 915, sorry, 916"."""
    digits = digits_of(old)
    for dropped in range(1, min(len(new), len(digits) - 1) + 1):
        kept, tail = digits[:-dropped], digits[-dropped:]
        if shape.complete(kept + new):
            like_tail, like_start = _alike(tail, new), _alike(digits, new[:dropped] if dropped > 1 else new[:2])
            is_last_group = dropped == len(old[-1].digits) and not like_start
            if is_last_group or (2 * like_tail >= dropped > 1 and like_tail > like_start):
                return kept
    return None


def _continues(said: Utterance, run: Run) -> bool:
    """Whether nothing before the first run takes back the digits of earlier turns."""
    return not run.plus and not corrects(said, 0, run.start) and not is_negated(said, run.start)


def hear_dictated(said: Utterance, runs: list[Run], shape: Shape, so_far: str) -> Hearing[str]:
    mentions: list[Mention[str]] = []
    unfinished: dict[int, str] = {}
    previous: tuple[Reading, int] | None = None
    for run in runs:
        if not run.likely:
            continue
        sign, likely = "+" * run.plus, run.likely[0]
        before, values = sign, _completed(shape, sign, run.likely)
        if not values and (inner := shape.within(run)):
            mentions += inner
            previous = None
            continue
        is_repair = previous is not None and corrects(said, previous[1], run.start)
        if not values and previous and is_repair and not is_negated(said, run.start):
            before = _kept_before_repair(shape, previous[0], digits_of(likely)) or sign
        elif not values and so_far and run is runs[0] and _continues(said, run):
            if shape.complete(so_far + digits_of(likely)) or shape.can_grow(so_far + digits_of(likely)):
                before = so_far
            elif not digits_of(likely).startswith(so_far):
                continue
        values = values or _completed(shape, before, run.likely)
        if not values and shape.can_grow(before + digits_of(likely)):
            unfinished[run.start] = before + digits_of(likely)
            values = _completed(shape, before, tuple(each for each in run.split if shape.allows_split(likely, each)))
        if values or run.start in unfinished or is_repair:
            mentions.append(Mention(run.start, run.end, values))
            previous = ((Group(before, run.start, run.start), *likely), run.end)
    return _conclude(said, mentions, unfinished)


def _conclude(said: Utterance, mentions: list[Mention[str]], unfinished: dict[int, str]) -> Hearing[str]:
    kept = standing(said, mentions)
    if whole := [mention for mention in kept if mention.values and mention.start not in unfinished]:
        # Stray short numbers beside a whole one are left for other readers, unless they change it: "482915 or 16".
        strays = {mention.start for mention in kept} - {mention.start for mention in whole}
        starts = {mention.start for mention in mentions if said.words[mention.start - 1] not in ("or", "или")}
        return conclude(said, [mention for mention in mentions if mention.start not in strays & starts])
    if len(kept) != 1 or kept[0].start not in unfinished:
        return Hearing(rest=said.text)
    partial = unfinished[kept[0].start]
    if kept[0].values:
        return replace(conclude(said, mentions), plain=False, partial=partial)
    return Hearing((), said.text, only_fillers_around(said, stretches(mentions)), partial)
