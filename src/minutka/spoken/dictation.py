"""A number of a known shape, put together from runs of digits, their corrections and earlier turns."""

from dataclasses import dataclass, field, replace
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
from minutka.spoken.lexicon import talk
from minutka.spoken.runs import Reading, Run, digits_of
from minutka.spoken.utterance import Utterance


class Shape(Protocol):
    """What is being dictated. Its `digits` start with "+" where the caller said so."""

    def complete(self, digits: str) -> str | None:
        """The value, if these digits are all of one."""

    def can_grow(self, digits: str) -> bool: ...

    def allows_split(self, split: Reading) -> bool:
        """Whether a caller could have meant this less likely grouping."""

    def within(self, run: Run) -> list[Mention[str]]:
        """Values in a run that holds more than one number."""


def _alike(first: str, second: str) -> int:
    return sum(map(str.__eq__, first, second))


def _kept_before_repair(shape: Shape, old: list[str], new: str) -> str:
    """The digits that stand when `new` replaces only the end of the `old` groups: "482 915, sorry, 916"."""
    digits = "".join(old)
    for dropped in range(1, min(len(new), len(digits) - 1) + 1):
        kept, tail = digits[:-dropped], digits[-dropped:]
        if shape.complete(kept + new):
            like_tail = _alike(tail, new)
            rivals = [group for group in old[:-1] if len(group) == len(new) > 1]
            like_other = max(_alike(group, new) for group in (digits[:1], digits * (digits[0] == new[0]), *rivals))
            is_last_group = dropped == len(old[-1]) and not like_other
            if is_last_group or (2 * like_tail >= dropped > 1 and like_tail > like_other):
                return kept
    return ""


@dataclass
class _Dictation:
    said: Utterance
    shape: Shape
    so_far: str
    mentions: list[Mention[str]] = field(default_factory=list)
    unfinished: dict[int, str] = field(default_factory=dict)
    """The digits of incomplete numbers, by the token where each starts."""
    last_groups: list[str] = field(default_factory=list)

    def _completed(self, before: str, readings: tuple[Reading, ...]) -> tuple[str, ...]:
        values = (self.shape.complete(before + digits_of(reading)) for reading in readings)
        return tuple(dict.fromkeys(filter(None, values)))

    def _digits_before(self, run: Run, digits: str) -> str | None:
        """What an incomplete run carries on from. None when it fits neither as a continuation nor as a new start."""
        said, shape = self.said, self.shape
        if run.plus or is_negated(said, run.start):
            return "+" * run.plus
        if not self.mentions:
            if not self.so_far or not talk.CORRECTIONS.isdisjoint(said.words[: run.start]):
                return ""
            if shape.complete(self.so_far + digits) or shape.can_grow(self.so_far + digits):
                return self.so_far
            return "" if digits.startswith(self.so_far) else None
        last = self.mentions[-1]
        if self.last_groups and corrects(said, last.end, run.start):
            return _kept_before_repair(shape, self.last_groups, digits)
        # «Код 916, номер 123 45 67».
        begun = self.unfinished.get(last.start, "")
        if said.words[last.end : run.start] in (["number"], ["номер"]) and shape.complete(begun + digits):
            del self.unfinished[self.mentions.pop().start]
            return begun
        return ""

    def _by_splitting(self, run: Run, before: str, digits: str) -> tuple[str, ...]:
        """Reads «сто двадцать три» as 120 3 or 100 23 where only that makes the number whole."""
        # With two digits missing, a pause before the last group is likelier, unless the caller shows otherwise.
        has_finished = self.said.words[run.end] in talk.POLITENESS or self.so_far == before + digits
        splits = tuple(
            split
            for split in run.split
            if self.shape.allows_split(split) and (has_finished or len(digits_of(split)) == len(digits) + 1)
        )
        if not self._completed(before, splits):
            return ()
        return self._completed(before, tuple(filter(self.shape.allows_split, run.unlikely)))

    def add(self, run: Run) -> None:
        likely, before = run.likely[0], "+" * run.plus
        digits, values = digits_of(likely), self._completed(before, run.likely)
        if not values and (inner := self.shape.within(run)):
            self.mentions += inner
            self.last_groups = []
            return
        is_repeated = self.so_far == before + digits and not self.shape.complete(self.so_far + digits)
        if not values and not (is_repeated and self._by_splitting(run, before, digits)):
            if (carried := self._digits_before(run, digits)) is None:
                return
            before, values = carried, self._completed(carried, run.likely)
        if not values and self.shape.can_grow(before + digits):
            values = self._by_splitting(run, before, digits)
            if not (values and is_repeated):
                self.unfinished[run.start] = before + digits
        is_repair = self.mentions and corrects(self.said, self.mentions[-1].end, run.start)
        if values or run.start in self.unfinished or is_repair:
            self.mentions.append(Mention(run.start, run.end, values))
            self.last_groups = [before, *(group.digits for group in likely)]

    def hearing(self) -> Hearing[str]:
        said, mentions = self.said, self.mentions
        kept = standing(said, mentions)
        if whole := [mention for mention in kept if mention.values and mention.start not in self.unfinished]:
            # Short numbers are left for other readers, unless they may change it: «482915, не 29, а 28».
            last = mentions[-1]
            if last.start in self.unfinished and not talk.DOUBTS.isdisjoint(said.words[whole[-1].end : last.start]):
                return Hearing(rest=said.text)
            strays = {mention.start for mention in kept} & self.unfinished.keys()
            return conclude(said, [mention for mention in mentions if mention.start not in strays])
        if len(kept) != 1 or kept[0].start not in self.unfinished:
            return Hearing(rest=said.text)
        partial = self.unfinished[kept[0].start]
        if kept[0].values:
            return replace(conclude(said, mentions), plain=False, partial=partial)
        return Hearing((), said.text, only_fillers_around(said, stretches(mentions)), partial)


def hear_dictated(said: Utterance, runs: list[Run], shape: Shape, so_far: str) -> Hearing[str]:
    dictation = _Dictation(said, shape, so_far)
    for run in runs:
        if run.likely:
            dictation.add(run)
    return dictation.hearing()
