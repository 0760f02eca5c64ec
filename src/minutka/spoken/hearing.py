"""What every reader takes and gives, and how corrections and refusals thin out the values that were mentioned."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Generic, Literal, TypeVar

from minutka.spoken.lexicon import numbers, talk
from minutka.spoken.utterance import Utterance

T = TypeVar("T")
_LONGEST_REPAIR = 7
_WEIGHTLESS = talk.FILLERS | talk.REPAIR_WORDS


@dataclass(frozen=True)
class Locale:
    language: Literal["ru", "en"]
    country: str
    now: datetime
    """Aware, in the agent's time zone."""


@dataclass(frozen=True)
class Hearing(Generic[T]):
    values: tuple[T, ...] = ()
    """Distinct complete candidates in spoken order: one is found, several are ambiguous."""
    rest: str = ""
    """The utterance without the words of the values."""
    plain: bool = False
    """The utterance holds only this value (or these readings of it, or the partial number) and fillers."""
    partial: str = ""
    """An incomplete number so far. Beside a value: the same words can also be the start of another number."""


@dataclass(frozen=True, slots=True)
class Mention(Generic[T]):
    """Tokens `start` to `end` and all that they can mean."""

    start: int
    end: int
    values: tuple[T, ...]


def stretches(mentions: Sequence[Mention[T]]) -> list[tuple[int, int]]:
    return [(mention.start, mention.end) for mention in mentions]


def corrects(said: Utterance, start: int, end: int) -> bool:
    """Whether the words between two values replace the first with the second."""
    if end - start > _LONGEST_REPAIR:
        return False
    between = said.words[start:end]
    if not talk.ORS.isdisjoint(between) and "rather" not in between:
        return False
    if sum(word not in _WEIGHTLESS for word in between) > 1 or said.words[end - 1] in talk.ANDS:
        return False
    return not (talk.CORRECTIONS.isdisjoint(between) and talk.CORRECTING_PAIRS.isdisjoint(pairwise(between)))


def is_negated(said: Utterance, start: int) -> bool:
    for at in range(start - 1, max(start - 6, -1), -1):
        if said.pauses_before(at + 1):
            return False
        if said.words[at] in talk.NEGATIONS:
            return said.words[at - 1] != "why" and (said.words[at], said.words[at + 1]) != ("instead", "on")
        if said.words[at] == "but" and said.words[at - 1] in talk.EXCEPTING:
            return True
        if said.words[at] not in talk.NEGATION_BRIDGES:
            return False
    return False


def _is_refused_after(said: Utterance, end: int) -> bool:
    words = said.words
    at = end = end + (words[end] in numbers.COUNTED)
    while at < end + 3 and words[at] in talk.LATE_BRIDGES:
        at += 1
    if words[at] in talk.REFUSALS:
        return True
    if words[at] in talk.LATE_NEGATIONS and (words[at + 1] in talk.SUITS or words[at] == "can't"):
        return True
    tail = words[end : min(said.size, end + _LONGEST_REPAIR)]
    ends_here = said.size - end <= _LONGEST_REPAIR and _WEIGHTLESS.issuperset(tail)
    return ends_here and not talk.RETRACTIONS.isdisjoint(tail)


def standing(said: Utterance, mentions: Sequence[Mention[T]]) -> list[Mention[T]]:
    """The mentions that the caller neither refused nor replaced."""
    negated = [is_negated(said, mention.start) for mention in mentions]
    kept = []
    for index, mention in enumerate(mentions):
        if negated[index] or _is_refused_after(said, mention.end):
            continue
        after = index + 1
        is_corrected = after < len(mentions) and corrects(said, mention.end, mentions[after].start)
        # "Friday, no, not Thursday" keeps Friday; "Friday, no, not Friday" does not.
        if not is_corrected or (negated[after] and mentions[after].values != mention.values):
            kept.append(mention)
    return kept


def only_fillers_around(said: Utterance, values: list[tuple[int, int]], also: Container[str] = ()) -> bool:
    taken = {at for start, end in values for at in range(start, end)}
    words = (said.words[at] for at in range(said.size) if at not in taken)
    return all(word in _WEIGHTLESS or word in also for word in words)


def conclude(said: Utterance, mentions: Sequence[Mention[T]], also_plain: Container[str] = ()) -> Hearing[T]:
    kept = standing(said, mentions)
    # "Friday or the thirtieth of February" is not just Friday.
    readable = all(mention.values for mention in kept)
    values = tuple(dict.fromkeys(value for mention in kept for value in mention.values)) if readable else ()
    taken = stretches(mentions)
    just_one = bool(values) and len({mention.values for mention in kept}) == 1
    return Hearing(values, said.without(taken), just_one and only_fillers_around(said, taken, also_plain))
