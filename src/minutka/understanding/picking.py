"""Which listed options are safe to take. Offered a list, a small model picks one even when nothing was said of it."""

import math
import re
from collections.abc import Mapping

from minutka.agent.plan.vocabulary import FUNCTION_WORDS
from minutka.agent.words import stem, stems, words
from minutka.spoken import hear_choice
from minutka.spoken.amounts import find_amounts
from minutka.spoken.utterance import read
from minutka.understanding import cues
from minutka.understanding.beliefs import Belief
from minutka.understanding.form import Field
from minutka.understanding.labels import is_said
from minutka.understanding.turn import Turn

_CERTAIN = 0.9
_PRIMED = 0.99
"""For a label that only shares a stem with the caller's words, which sways the model."""
_IDLE = frozenset(words(f"{FUNCTION_WORDS} boolean flag indicating number has have not other число количество"))
_ONE_AS_A_PRONOUN = re.compile(
    r"\b(?:find(?: me| us)?|the|that|this|which|another|an? \w+|good|nice) one\b(?=\s*(?:[.,?!;]|$|will|is|would|for))"
    r"|(?<!just )(?<!only )(?<!for )\bone(?=[ -](?:in|near|with|that|which|around|way)\b)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:no[tn]?|never|without|skip|нет?|без)\b|n['’]t\b", re.IGNORECASE)
_IMPLIES_A_COUNT = re.compile(
    r"\b(?:(?:just|only) (?:for )?me|myself|alone|my own|solo|single|couple|pair|both|(?:me and|with) (?:my|a)"
    r"|and (?:I|me|my)|од(?:ин|на)|сама?|\w+о[её]м|\w+ером|(?:мы с|со? мо\w+|я и|я с)|пар[ау])\b",
    re.IGNORECASE,
)


def picked(turn: Turn, beliefs: Mapping[Field, Belief], rest: str, trusting: bool) -> dict[Field, str]:
    """`rest` is the turn without other fields' values. A large model's picks are taken with fewer checks."""
    rest = _ONE_AS_A_PRONOUN.sub(";", rest)
    picks: dict[Field, str] = {}
    for field in (field for field in turn.form if field.options):
        best = max(field.options, key=lambda option: beliefs[field].get(option, 0))
        named = _named(turn, field, rest)
        is_grounded = trusting or best in named or _may_be_implied(turn, field, best, rest)
        if is_grounded and beliefs[field].get(best, 0) >= _bar(turn, field, best, named, rest):
            picks[field] = best
    return picks if trusting else _one_field_a_number(turn, picks, beliefs, rest)


def _bar(turn: Turn, field: Field, best: str, named: list[str], rest: str) -> float:
    """An option needs less belief when the caller was asked for it or named it, and more when it replaces one."""
    is_asked = field.name == turn.asked
    if field.name in turn.known and not cues.sounds_like_correction(turn):
        return _CERTAIN if best in named else math.inf
    if named == [best]:
        return 0.1 if is_asked else 0.25
    if best in named or (is_asked and not named):
        return 0.5
    return _PRIMED if field.kind != "boolean" and set(stems(best)) <= set(stems(rest)) else 0.8


def _named(turn: Turn, field: Field, rest: str) -> list[str]:
    if field.kind == "boolean":
        return []
    if _is_a_count(field):
        return list(dict.fromkeys(number for number, _ in _counts(turn, field, rest) if number in field.options))
    options = list(field.options)
    heard = [options[index] for index in hear_choice(rest, options, turn.locale, by_position=False).values]
    return [option for option in heard if field.name == turn.asked or is_said(option, rest)]


def _is_a_count(field: Field) -> bool:
    return all(map(str.isdecimal, field.options))


def _counts(turn: Turn, field: Field, rest: str) -> list[tuple[str, bool]]:
    """The numbers that are not plainly another field's, and whether each is plainly this one's: "two screens"."""
    said, counts = read(rest), []
    for mention, _ in find_amounts(said, turn.locale):
        noun = "" if said.pauses_before(mention.end) else said.words[mention.end]
        owners = [other for other in turn.form if other.kind in ("choice", "integer") and _speaks_of(turn, other, noun)]
        owners = [other for other in owners if _is_a_count(other)]
        if field in owners or not owners:
            counts.append((f"{mention.values[0].normalize():f}", field in owners))
    return counts


def _may_be_implied(turn: Turn, field: Field, option: str, rest: str) -> bool:
    if _is_a_count(field):
        is_all_there_is = field.name == turn.asked and rest == turn.utterance.text and not _has_a_number(turn, rest)
        return is_all_there_is or _IMPLIES_A_COUNT.search(rest) is not None
    if field.kind != "boolean" or field.name == turn.asked:
        return True
    # The model takes silence for a no.
    return _speaks_of(turn, field, rest) and (option == "yes" or _DENIAL.search(rest) is not None)


def _has_a_number(turn: Turn, text: str) -> bool:
    return any(find_amounts(read(text), turn.locale))


def _speaks_of(turn: Turn, field: Field, text: str) -> bool:
    """Whether the text has a word that describes this field and no other."""
    shared = {root for other in turn.form if other is not field for root in _roots(f"{other.name} {other.label}")}
    own = _roots(f"{field.name} {field.label}") - shared
    return any(root.startswith(mine) or mine.startswith(root) for root in _roots(text) for mine in own)


def _roots(text: str) -> set[str]:
    return {root[:5] for word in words(text) if word not in _IDLE and len(root := stem(word)) > 2}


def _one_field_a_number(
    turn: Turn, picks: dict[Field, str], beliefs: Mapping[Field, Belief], rest: str
) -> dict[Field, str]:
    """A number that was said once, with no noun to place it, goes only to the field that was asked or is likeliest."""
    loose = [field for field in picks if _is_a_count(field) and (picks[field], True) not in _counts(turn, field, rest)]
    loose.sort(key=lambda field: (field.name != turn.asked, field.name in turn.known, -beliefs[field][picks[field]]))
    kept, used = dict(picks), list[str]()
    for field in loose:
        used.append(picks[field])
        if used.count(picks[field]) > max(1, _counts(turn, field, rest).count((picks[field], False))):
            del kept[field]
    return kept
