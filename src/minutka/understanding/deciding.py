"""From a model's beliefs to the values that are safe to take."""

from collections.abc import Mapping, Sequence

from minutka.understanding.beliefs import Belief, Turn, Value
from minutka.understanding.spans import Span


def decide(turn: Turn, beliefs: Sequence[Belief], asked: str | None, known: Mapping[str, str]) -> dict[str, Value]:
    claims = []
    for field, belief in zip(turn.form, beliefs, strict=True):
        if belief:
            best = max(belief, key=belief.__getitem__)
            share = sum(share for value, share in belief.items() if value == best or _overlap(value, best))
            bar = 0.3 if field.name == asked else 0.9 if field.name in known else 0.6
            if share >= bar:
                claims.append((share - bar, field.name, best))
    taken: dict[str, Value] = {}
    for _, name, value in sorted(claims, key=lambda claim: -claim[0]):
        if not any(_overlap(value, other) for other in taken.values()):
            taken[name] = value
    return taken


def _overlap(first: Value, second: Value) -> bool:
    return isinstance(first, Span) and isinstance(second, Span) and first.overlaps(second)
