"""Where the dates and times stand in a turn. A reader finds their edges better than a small model does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from minutka.spoken.hearing import Mention, standing
from minutka.spoken.lexicon.calendar import PARTS_OF_DAY
from minutka.spoken.moments import find_moments
from minutka.spoken.utterance import read
from minutka.understanding.spans import Span, Utterance
from minutka.understanding.turn import Turn

_LEADING = frozenset({"at", "on", "in", "by", "around", "about", "for", "from", "в", "во", "на", "к", "с"})


@dataclass(frozen=True)
class Moment:
    kind: str
    span: Span
    stands: bool
    """False when the caller refused it, replaced it or offered another beside it."""


def moments_in(turn: Turn) -> list[Moment]:
    said = read(turn.utterance.text)
    found = find_moments(said, turn.locale)
    kinds: dict[str, Sequence[Mention[Any]]] = {"date": found.dates, "time": found.times}
    moments = []
    for kind, mentions in kinds.items():
        kept = standing(said, mentions)
        for mention in mentions:
            span = turn.utterance.between(said.spans[mention.start][0], said.spans[mention.end - 1][1])
            span = _trimmed(turn.utterance, span, kind)
            is_one_of_two = not {"or", "или"}.isdisjoint((said.words[mention.start - 1], said.words[mention.end]))
            moments.append(Moment(kind, span, mention in kept and not is_one_of_two))
    return moments


def _trimmed(utterance: Utterance, span: Span, kind: str) -> Span:
    """Without its preposition. A time keeps the part of the day beside it, as 7:30 alone is two times."""
    first, last, words = span.first, span.last, utterance.words
    if kind == "time" and PARTS_OF_DAY.isdisjoint(words[first : last + 1]):
        around = range(max(first - 2, 0), min(last + 4, len(words)))
        if near := [at for at in around if words[at] in PARTS_OF_DAY and words[at - 1] not in ("i", "good")]:
            first, last = min(first, near[0]), max(last, near[0])
    while first < last and words[first] in _LEADING:
        first += 1
    return utterance.span(first, last)
