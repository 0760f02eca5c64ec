"""Strings of digits, such as an order number."""

from dataclasses import dataclass, replace

from minutka.spoken.dictation import hear_dictated
from minutka.spoken.hearing import Hearing, Locale, Mention, conclude, corrects
from minutka.spoken.phones import PhoneShape
from minutka.spoken.runs import Reading, Run, digits_of, find_runs
from minutka.spoken.utterance import Utterance, read

_SHORTEST_STANDING_ALONE = 4


@dataclass(frozen=True)
class _FixedLength:
    length: int
    phone: PhoneShape

    def complete(self, digits: str) -> str | None:
        return digits if len(digits) == self.length and not digits.startswith("+") else None

    def can_grow(self, digits: str) -> bool:
        return len(digits) < self.length and not digits.startswith("+")

    def allows_split(self, split: Reading) -> bool:
        return True

    def within(self, run: Run) -> list[Mention[str]]:
        reading = run.likely[0]
        if len(digits_of(reading)) <= self.length or self.phone.complete("+" * run.plus + digits_of(reading)):
            return []
        pieces = self._beside_a_phone(run) or ([] if run.plus else self._in_a_row(reading) or self._alone(reading))
        return [Mention(piece[0].start, piece[-1].end, (digits_of(piece),)) for piece in pieces]

    def _beside_a_phone(self, run: Run) -> list[Reading]:
        reading, pieces = run.likely[0], []
        for cut in range(1, len(reading)):
            head, tail = digits_of(reading[:cut]), digits_of(reading[cut:])
            if len(head) == self.length and not run.plus and self.phone.complete(tail):
                pieces.append(reading[:cut])
            if len(tail) == self.length and self.phone.complete("+" * run.plus + head):
                pieces.append(reading[cut:])
        return [piece for piece in pieces if len(piece) == 1] or pieces

    def _in_a_row(self, reading: Reading) -> list[Reading]:
        """Several numbers of this length, or one said twice."""
        pieces, start = [], 0
        for end in range(1, len(reading) + 1):
            if len(digits_of(reading[start:end])) == self.length:
                pieces.append(reading[start:end])
                start = end
        return pieces if start == len(reading) else []

    def _alone(self, reading: Reading) -> list[Reading]:
        """Unbroken figures that commas part from the other numbers: "482915, 2"."""
        gaps, first, last = self.phone.said.gaps, reading[0], reading[-1]
        return [
            (group,)
            for group in reading
            if len(group.digits) == self.length >= _SHORTEST_STANDING_ALONE
            and (group is first or gaps[group.start] in (", ", ". ", "\n"))
            and (group is last or gaps[group.end] in (", ", ". ", "\n"))
        ]


def _any_length(said: Utterance, locale: Locale, so_far: str) -> Hearing[str]:
    mentions: list[Mention[str]] = []
    for run in find_runs(said, locale, across_and=False):
        values = tuple(map(digits_of, run.likely))
        if len(values) == 1 and _is_a_list(said, run):
            mentions += [Mention(group.start, group.end, (group.digits,)) for group in run.likely[0]]
            continue
        if values and mentions and mentions[-1].values and corrects(said, mentions[-1].end, run.start):
            old, new = mentions[-1].values[0], values[0]
            if len(new) < len(old):  # the whole number again, or only its end
                values = (new, old[: -len(new)] + new)
        elif not mentions and not corrects(said, 0, run.start):
            values = tuple(so_far + value for value in values)
        mentions.append(Mention(run.start, run.end, values))
    return conclude(said, mentions)


def _is_a_list(said: Utterance, run: Run) -> bool:
    """Whether a group is too long to be only a part of a dictated number: "482915, 482916"."""
    return any(len(group.digits) > 4 for group in run.likely[0]) and all(
        said.gaps[group.start] != "-" for group in run.likely[0][1:]
    )


def hear_digits(text: str, locale: Locale, *, length: int | None = None, so_far: str = "") -> Hearing[str]:
    said = read(text)
    if length is None:
        hearing = _any_length(said, locale, so_far)
        return replace(hearing, plain=hearing.plain and len(hearing.values) == 1)
    return hear_dictated(said, find_runs(said, locale), _FixedLength(length, PhoneShape(said, locale.country)), so_far)


def digits_were_said(digits: str, text: str, locale: Locale) -> bool:
    said = read(text)
    shape = _FixedLength(len(digits), PhoneShape(said, locale.country))
    for run in find_runs(said, locale) + find_runs(said, locale, across_and=False):
        if digits in map(digits_of, run.likely + run.split):
            return True
        if run.likely and _is_a_list(said, run) and digits in (group.digits for group in run.likely[0]):
            return True
        if run.likely and len(digits) >= _SHORTEST_STANDING_ALONE:
            pieces = [mention.values[0] for mention in shape.within(run)]
            if digits in pieces and (len(set(pieces)) == 1 or digits in said.words):
                return True
    return bool(digits) and hear_digits(text, locale, length=len(digits)).values == (digits,)
