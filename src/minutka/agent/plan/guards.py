"""Finds the condition in one sentence of an instruction, in the many ways that people write one."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from minutka.agent.plan import vocabulary as words
from minutka.agent.plan.outcomes import is_about_an_outcome
from minutka.agent.plan.vocabulary import ANY_VERB, LEAD_IN, PROHIBITION, QUOTE_MARK

_ACTION = rf"{LEAD_IN}(?=(?:{ANY_VERB})\b|{PROHIBITION}|{QUOTE_MARK}|$)"
_CONDITION_ENDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\s*[,:—–→]\s*|\s+-+>?\s+|\s+(?=(?:то|then)\s)){_ACTION}",
        r"\s*(?:[,—–→]|:(?!\d)|\s-+>?\s|\sthen\s)\s*(?:то\s+)?",
        rf"(?:(?<=\w\w)|(?<=[\d{QUOTE_MARK}}}]))(?<!\bto)(?<!\bis)(?<!хочет)(?<!просит)"
        rf"\s+(?=(?:{ANY_VERB})\b.*[\w{QUOTE_MARK}]|(?:{words.PART_VERBS}|{words.SORRY_VERBS}|hang up)\b)",
    )
]
_FOR_A_CASE = words.pattern(r"(?:only |только )?(?:(?:for|to|on|для|чтобы|при)\s+|(?=(?:after|before|в|по|после|до) ))")
_KIND_OF_CALLER = words.pattern(
    r"\w+(?:[ыи]х (?:(?:клиент|пациент|абонент)ов|гостей)|(?<!of) (?:customer|caller|client|patient|guest)s)"
)
_LABEL = re.compile(r"([\w -]{3,40}):(?: |$)")
_OF_THE_CALLER = re.compile(rf"(?:{words.CALLER}|they|он)\b", re.IGNORECASE)
_REPORTED = re.compile(rf"\b(?:{words.TELL_VERBS})\b.*\b(?:что|that|to)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Terms:
    """What an agent's own words mean."""

    is_name: Callable[[str], bool]
    is_choice: Callable[[str], bool]
    is_comparison: Callable[[str], bool]
    is_asked_choice: Callable[[str], bool]


@dataclass(frozen=True)
class Guarded:
    action: str
    condition: str | None = None
    negated: bool = False
    leads: bool = False
    """The condition comes first, so it governs the sentences after it too."""


def split_condition(sentence: str, terms: Terms) -> Guarded:
    if words.NEVER.match(sentence):
        return _exception(sentence, terms) or Guarded(sentence)
    if leading := _leading(sentence, terms):
        trailing = _trailing(leading.action, terms)
        if leading.condition is None:
            return trailing or leading
        if trailing and not (leading.negated or trailing.negated):
            both = f"{leading.condition} {'and' if sentence[0].isascii() else 'и'} {trailing.condition}"
            return Guarded(trailing.action, both, leads=True)
        return leading
    if trailing := _trailing(sentence, terms):
        return trailing
    if words.ON_REQUEST.search(sentence):
        return Guarded(words.ON_REQUEST.sub("", sentence), sentence)
    return Guarded(sentence)


def _exception(sentence: str, terms: Terms) -> Guarded | None:
    """ "Do not use X unless Y" means "use X if Y". Any other prohibition stays one."""
    found = words.NOT_UNLESS.fullmatch(sentence)
    if not found or not (terms.is_name(found["name"]) or found["name"] in ("it", "его")):
        return None
    asks = "the caller asks" if sentence[0].isascii() else "клиент просит"
    condition = found["condition"] or (found["claim"] and found["subject"] + found["claim"]) or asks
    return Guarded(f"use {found['name']}" if terms.is_name(found["name"]) else "", condition)


def _leading(sentence: str, terms: Terms) -> Guarded | None:
    if sentence.endswith("?") and "," not in sentence:
        return None
    if order := words.AFTERWARDS.match(sentence):
        # "When you have the number" only tells the order of steps, which the list does already.
        action = _cut(sentence[order.end() :], terms)[1]
        return Guarded(action) if action else None
    if opening := words.LEADING_IF.match(sentence):
        condition, action = _cut(sentence[opening.end() :], terms)
        return Guarded(action, condition, negated=opening[1].lower() == "unless", leads=True)
    if opening := _FOR_A_CASE.match(sentence):
        case, action = _cut(sentence[opening.end() :], terms)
        if action and (among := _among(case)):
            return Guarded(action, among, leads=True)
        if action and (terms.is_choice(case) or terms.is_comparison(case) or is_about_an_outcome(case)):
            return Guarded(action, case, leads=True)
    # "Booking:" heads the lines for one of the caller's choices.
    if label := _LABEL.match(sentence):
        headed = label[1] if terms.is_asked_choice(label[1]) else _among(label[1])
        return Guarded(sentence[label.end() :], headed, leads=True) if headed else None
    return None


def _among(callers: str) -> str | None:
    """ "New customers" as a claim that a model can judge."""
    if not _KIND_OF_CALLER.fullmatch(callers) or re.match(rf"(?i)(?:all|всех|{ANY_VERB})\b", callers):
        return None
    return f"the caller is among the {callers}" if callers.isascii() else f"клиент из числа {callers}"


def _cut(text: str, terms: Terms) -> tuple[str, str]:
    """A leading condition, and what follows it."""
    # In «если цель — отменить» the dash stands for "is", and does not end the condition.
    subject = re.match(r"(?:переменная )?\{?([\w-]+)\}? [—–-] \S", text)
    start = subject.end() if subject and terms.is_name(subject[1]) else 0
    end = next(filter(None, (pattern.search(text, start) for pattern in _CONDITION_ENDS)), None)
    return (text[: end.start()], text[end.end() :]) if end else (text, "")


def _trailing(sentence: str, terms: Terms) -> Guarded | None:
    for found in words.TRAILING_IF.finditer(sentence):
        action, condition = sentence[: found.start()], sentence[found.end() :]
        if not (words.WHETHER.search(action[-80:]) or _is_part_of_speech(action, condition, terms)):
            is_idle = words.NOT_YET_GIVEN.fullmatch(condition.strip(" .)")) and words.ASKS.match(action)
            return Guarded(action, None if is_idle else condition, negated=(found[1] or "").lower() == "unless")
    when = words.TRAILING_WHEN.search(sentence)
    if when and words.PLAIN_ACTION.fullmatch(sentence[: when.start()]):
        is_order = words.AFTERWARDS.match(sentence[when.start() :].lstrip(" ,"))
        return Guarded(sentence[: when.start()], None if is_order else sentence[when.end() :])
    return None


def _is_part_of_speech(action: str, condition: str, terms: Terms) -> bool:
    """In "tell them to call back if it is late", the condition is for the caller to hear."""
    is_ours = terms.is_comparison(condition.replace(QUOTE_MARK, "").strip(" .")) or _OF_THE_CALLER.match(condition)
    last_clause = re.split(r"\b(?:and|и|then|затем)\b", action)[-1]
    return bool(re.search(r"\b(?:что|that)$", action) or (_REPORTED.search(last_clause) and not is_ours))
