"""Reads what a condition claims of one variable: "is over 5", "is empty", "is Sunday"."""

import re
from dataclasses import replace

from minutka.agent.definition import Variable
from minutka.agent.plan.moves import Comparison, Operator
from minutka.agent.plan.vocabulary import APPROVAL, DISAPPROVAL, pattern
from minutka.agent.words import stems

FIGURE = r"(-?\d+(?:[.,]\d+)?)"
TODAY = "{now.date}"
_ADVERB = pattern(r"\b(?:still|already|now|currently|уже|(?:вс[её] )?ещ[её]|сейчас) (?![^«]*»)")
_NEGATION = pattern(r"^(?:is not|isn['’]t|does not|doesn['’]t|not|не\b|!(?==)|≠|<>)\s*")
_IS = pattern(r"^(?:(?:is equal to|equals?|is|are|равн[аоы]|равен|это)\b|==?|[—–:-]\s)\s*")
_SIZES: dict[Operator, str] = {
    ">=": r">=|≥|at least\b|от\b",
    "<=": r"<=|≤|at most\b|до\b",
    ">": r">|(?:(?:more|greater|higher|later) than|over|above|exceeds|after|(?:больше|позже)(?:,? чем)?|более|выше"
    r"|превышает|после)\b",
    "<": r"<|(?:(?:less|fewer|lower|earlier) than|under|below|before|(?:меньше|раньше)(?:,? чем)?|менее|ниже)\b",
}
_PLAINLY = [
    (r"negative|отрицательн\w+", "< 0"),
    (r"positive|положительн\w+", "> 0"),
    (r"zero|ноль|нулю|нулев\w+", "0"),
    (r"in the past|has passed|в прошлом|прош[её]ла?|прошла|ист[её]к(?:ла)?", f"< {TODAY}"),
    (r"in the future|в будущем", f"> {TODAY}"),
]
_STATES: list[tuple[str, Operator, bool]] = [
    (r"empty|missing|unknown|blank|пуст\w*|отсутствует|неизвест\w+", "empty", False),
    (
        r"set|known|given|provided|found|exists?|present|есть|(?:задан|указан|найден|заполнен|получен)[аоы]?|извест\w+",
        "empty",
        True,
    ),
    (r"|true|yes|да|истин\w+", "true", False),
    (r"false|no|нет|ложь|ложно", "true", True),
]
_DAYS = {
    "0": "mondays?|понедельник(?:ам)?",
    "1": "tuesdays?|вторник(?:ам)?",
    "2": "wednesdays?|сред(?:а|у|ам)",
    "3": "thursdays?|четверг(?:ам)?",
    "4": "fridays?|пятниц(?:а|у|ам)",
    "5": "saturdays?|суббот(?:а|у|ам)",
    "6": "sundays?|воскресень(?:е|ям)",
    "56": r"weekends?|выходн\w+(?: д\w+)?",
    "01234": r"weekdays?|будн\w+(?: д\w+)?",
}
_CLOCK = pattern(r"(\d\d?)(?::(\d\d))?(?: ?([ap]m|утра|вечера)| часов)?")
_NO_VALUE = pattern(r"different|other|\w+ else|too \w+|(?:the )?same|друг\w+|ин[оа][йя]|\w+(?:лся|лась|лось)")
_VALUE_HAS_NO_WORDS = ("digits", "phone", "email", "date", "time", "integer", "number")
_HAS_NO_SIZE = ("digits", "phone", "email", "boolean")


def read_claim(comparison: Comparison, claim: str, variable: Variable) -> Comparison | None:
    """`comparison` holds only the subject. None if the claim is for the model to judge."""
    claim, negations = _NEGATION.subn("", _ADVERB.sub("", claim))
    claim, verbs = _IS.subn("", claim)
    comparison, operand = replace(comparison, negated=bool(negations)), claim.strip("«»")
    if any(stems(choice) == stems(operand) for choice in [*variable.listed_choices, *variable.spoken.values()]):
        return replace(comparison, operands=(operand,))
    claim = next((plain for worded, plain in _PLAINLY if re.fullmatch(worded, claim, re.IGNORECASE)), claim)
    for operator, sign in _SIZES.items():
        if size := re.fullmatch(rf"(?:{sign})\s*(.+)", claim, re.IGNORECASE):
            bound = _bound(size[1], variable)
            return replace(comparison, operator=operator, operands=(bound,), in_words=operand) if bound else None
    if variable.type == "date" and (days := weekdays(claim)):
        return replace(comparison, operator="weekday", operands=days)
    for worded, operator, negated in _STATES:
        if re.fullmatch(worded, operand if operator == "true" else claim, re.IGNORECASE):
            return replace(comparison, operator=operator, negated=comparison.negated != negated)
    is_a_value = _is_a_value(claim, variable, bool(comparison.ref.fields), is_stated=bool(verbs or negations))
    return replace(comparison, operands=(claim.strip("«»"),)) if is_a_value else None


def weekdays(text: str) -> tuple[str, ...]:
    """Monday is "0"."""
    day = re.sub(r"(?i)^(?:(?:falls|on|an?|the|выпадает|приходится|на|во?|по) )+", "", text)
    return next((tuple(days) for days, name in _DAYS.items() if re.fullmatch(name, day, re.IGNORECASE)), ())


def is_operand(text: str) -> bool:
    return re.fullmatch(r"«[^«»]*»|[\w.:{}-]+(?: [\w-]+)?", text) is not None


def _bound(text: str, variable: Variable) -> str | None:
    if variable.type in _HAS_NO_SIZE or len(text.split()) > 3:
        return None
    if variable.type == "time":
        return _time(text)
    if re.fullmatch(r"(?i)today|сегодня|сегодняшн\w+(?: \w+)?", text):
        return TODAY
    return text.replace(",", ".") if re.fullmatch(FIGURE, text) else text


def _time(text: str) -> str | None:
    """None for "after 6", which may be morning or evening."""
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    hour, minutes, part = int(clock[1]), clock[2], (clock[3] or "").lower()
    if part:
        hour = hour % 12 + 12 * (part in ("pm", "вечера"))
    return f"{hour:02}:{minutes or '00'}" if part or minutes or hour > 12 else None


def _is_a_value(claim: str, variable: Variable, is_a_field: bool, is_stated: bool) -> bool:
    if variable.type == "date" and re.fullmatch(r"(?i)today|tomorrow|сегодня|завтра", claim):
        return True
    # In "if the order is late", `order` holds a number, so the claim is not about its value.
    fits = variable.type not in _VALUE_HAS_NO_WORDS or is_a_field or re.search(r"\d", claim)
    if not (fits and is_operand(claim)) or claim.startswith("«"):
        return bool(fits and is_operand(claim))
    if (
        _NO_VALUE.fullmatch(claim)
        or DISAPPROVAL.fullmatch(claim)
        or (variable.description and APPROVAL.fullmatch(claim))
    ):
        return False
    # With no "is", the first of two words is likely a verb: "status contains late".
    is_one_thing = " " not in claim or re.match(r"(?:в|на) ", claim)
    return is_stated or bool(is_one_thing and not variable.description)
