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
_LABEL = re.compile(rf"([\w <>={QUOTE_MARK}]{{2,40}}?)(?::| ?[—–→]| -+>?)(?: |$)")
_YES_OR_NO = words.pattern(r"yes|no|да|нет")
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
        if action and (
            terms.is_choice(case) or terms.is_comparison(_with_plain_quotes(case)) or is_about_an_outcome(case)
        ):
            return Guarded(action, case, leads=True)
    return _headed(sentence, terms)


def _headed(sentence: str, terms: Terms) -> Guarded | None:
    """ "Booking:", "Yes — use BOOK": a case stands before its action with no "if"."""
    if not (label := _LABEL.match(sentence)):
        return None
    case, action = label[1], sentence[label.end() :]
    if _YES_OR_NO.fullmatch(case) or terms.is_asked_choice(case):
        return Guarded(action, case, leads=True)
    # A bare name would pass for "it is true", but is a title: "Phone: ask for it".
    is_a_claim = " " in case and words.ACTS.match(action) and terms.is_comparison(_with_plain_quotes(case))
    condition = case if is_a_claim and re.search(rf"[\d{QUOTE_MARK}]| is ", case) else _among(case)
    return Guarded(action, condition, leads=True) if condition else None


def _with_plain_quotes(text: str) -> str:
    return re.sub(rf"{QUOTE_MARK}(\d+){QUOTE_MARK}", r"«\1»", text)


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
