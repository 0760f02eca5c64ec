"""From a model's beliefs to the values that are safe to take. A missing value costs a question; a wrong one, a call."""

from collections.abc import Mapping
from dataclasses import dataclass

from minutka.models import Model, Weigher
from minutka.understanding import cues
from minutka.understanding.beliefs import Belief, Value, sorted_into_fields, weighed, weigher_for, written
from minutka.understanding.form import Field
from minutka.understanding.moments import Moment, moments_in
from minutka.understanding.picking import picked
from minutka.understanding.spans import Span
from minutka.understanding.turn import Turn

_WORTH_A_LOOK = 0.05
_CERTAIN = 0.9
_DOUBT = 0.05
"""Added to each of the model's shares, as it is often sure and wrong: a cue must be able to overrule it."""
_CUE = 20
"""How many times likelier a plain cue in the caller's words makes a field."""


@dataclass
class _Candidate:
    """Words that may be a value, with the belief of each field that could take them."""

    span: Span
    shares: dict[Field, float]
    is_moment: bool = False
    sorted_as: dict[Field, float] | None = None


async def decide(model: Model, turn: Turn) -> dict[Field, Value]:
    weigher = weigher_for(model, turn)
    beliefs = await (weighed(weigher, turn, turn.form) if weigher else written(model, turn))
    open_beliefs = {field: _spans(turn, field, belief) for field, belief in beliefs.items() if not field.options}
    moments = moments_in(turn)
    candidates = _candidates(turn, open_beliefs, moments)
    if weigher:
        await _look_again(weigher, turn, [each for each in candidates if _is_doubtful(turn, each)])
    spans = _assign(turn, candidates, trusting=weigher is None)
    picks = picked(turn, beliefs, turn.utterance.without(spans.values()), trusting=weigher is None)
    found: dict[Field, Value] = {**spans, **picks}
    return found


def _spans(turn: Turn, field: Field, belief: Belief) -> dict[Span, float]:
    spans = {value: share for value, share in belief.items() if isinstance(value, Span)}
    return {span: share for span, share in spans.items() if not cues.is_refused(turn.utterance, span)}


def _mass(belief: Mapping[Span, float], span: Span) -> float:
    return sum(share for other, share in belief.items() if other.overlaps(span))


def _candidates(turn: Turn, beliefs: Mapping[Field, dict[Span, float]], moments: list[Moment]) -> list[_Candidate]:
    candidates = []
    moments = [moment for moment in moments if not _is_part_of_a_name(moment, beliefs)]
    for moment in moments:
        shares = {field: _mass(belief, moment.span) for field, belief in beliefs.items() if field.kind == moment.kind}
        if shares and moment.stands:
            candidates.append(_Candidate(moment.span, shares, is_moment=True))
    claimed = [moment.span for moment in moments if any(field.kind == moment.kind for field in beliefs)]
    ranked = [(share, span, field) for field, belief in beliefs.items() for span, share in belief.items()]
    passed_over: list[tuple[Field, Span]] = []
    for _, span, field in sorted(ranked, key=lambda item: -item[0]):
        taken = [*claimed, *(each.span for each in candidates), *(span for f, span in passed_over if f is field)]
        if any(map(span.overlaps, taken)) or _mass(beliefs[field], span) < _WORTH_A_LOOK:
            continue
        if cues.is_vague(turn.utterance, span, field):
            passed_over.append((field, span))
            continue
        shares = {other: _mass(belief, span) for other, belief in beliefs.items()}
        alike = {other: share for other, share in shares.items() if other.kind == field.kind or share > _WORTH_A_LOOK}
        candidates.append(_Candidate(span, alike))
    return candidates


def _is_part_of_a_name(moment: Moment, beliefs: Mapping[Field, dict[Span, float]]) -> bool:
    """As in "Sunday Street"."""
    as_moment = [_mass(belief, moment.span) for field, belief in beliefs.items() if field.kind == moment.kind]
    return max(as_moment, default=0) < 0.5 and any(
        share > 0.7 and span.holds(moment.span) and span != moment.span
        for field, belief in beliefs.items()
        if field.kind == "text"
        for span, share in belief.items()
    )


def _is_doubtful(turn: Turn, candidate: _Candidate) -> bool:
    if candidate.is_moment and len(candidate.shares) == 1:
        return sum(candidate.shares.values()) < 0.5
    best = max(candidate.shares, key=candidate.shares.__getitem__)
    has_rival = any(
        share > 0.02 or cues.side_of_field(field) for field, share in candidate.shares.items() if field is not best
    )
    return candidate.shares[best] < _CERTAIN or has_rival or best.name in turn.known


async def _look_again(model: Weigher, turn: Turn, candidates: list[_Candidate]) -> None:
    if candidates:
        rows = await sorted_into_fields(model, turn, [candidate.span for candidate in candidates])
        for candidate, row in zip(candidates, rows, strict=True):
            candidate.sorted_as = row


def _assign(turn: Turn, candidates: list[_Candidate], trusting: bool) -> dict[Field, Span]:
    """Each span goes to one field and each field gets one span, the surest first."""
    taken: dict[Field, Span] = {}
    waiting = [each for each in candidates if _is_a_value(turn, each)]
    while claims := [claim for each in waiting if (claim := _claim(turn, each, taken, trusting))]:
        _, field, candidate = max(claims, key=lambda claim: claim[0])
        taken[field] = candidate.span
        waiting.remove(candidate)
    return taken


def _is_a_value(turn: Turn, candidate: _Candidate) -> bool:
    """A date, a name or an awaited answer is likely a value before any model reads it, so it needs less belief."""
    forward = max(candidate.shares.values())
    if candidate.sorted_as is None:
        return forward >= 0.5
    backward = sum(candidate.sorted_as[field] for field in candidate.shares)
    is_awaited = any(field.name == turn.asked or field in cues.disowned(turn) for field in candidate.shares)
    if candidate.is_moment:
        bar = 0.03 if is_awaited else 0.1
    elif cues.is_name(turn.utterance, candidate.span) or is_awaited:
        bar = 0.4
    else:
        bar = 0.85 if cues.is_the_topic(turn, candidate.span) else 0.6
    return 0.6 * forward + 0.4 * backward >= bar


def _claim(
    turn: Turn, candidate: _Candidate, taken: Mapping[Field, Span], trusting: bool
) -> tuple[float, Field, _Candidate] | None:
    """The free field that clearly suits the span best, and how sure that is."""
    odds = {field: _odds(turn, candidate, field, trusting) for field in candidate.shares}
    free = {field: value for field, value in odds.items() if field not in taken}
    if not free:
        return None
    best = max(free, key=free.__getitem__)
    is_torn = free[best] < 0.6 * sum(free.values())
    is_a_leftover = free[best] < 0.01 * max(odds.values())
    if is_torn or is_a_leftover or free[best] <= 1.2 * _DOUBT**2:
        return None
    if best.name in turn.known and not (cues.sounds_like_correction(turn) or candidate.shares[best] >= _CERTAIN):
        return None
    return free[best] / sum(odds.values()) + free[best] / 1000, best, candidate


def _odds(turn: Turn, candidate: _Candidate, field: Field, trusting: bool) -> float:
    if trusting:
        return candidate.shares[field]
    odds = candidate.shares[field] + _DOUBT
    if candidate.sorted_as is not None:
        odds *= candidate.sorted_as[field] + _DOUBT
    if field.name == turn.asked:
        odds *= 2
    elif field.name in turn.known:
        odds *= _CUE if field in cues.disowned(turn) else 1 if cues.sounds_like_correction(turn) else 0.1
    said = cues.side_of_span(turn.utterance, candidate.span)
    sides = {cues.side_of_field(other) for other in candidate.shares}
    if said and len(sides) > 1 and (side := cues.side_of_field(field)):
        odds *= _CUE if side == said else 1 / _CUE
    return odds
