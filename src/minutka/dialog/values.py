"""Typed values: from a caller's words, a model's arguments, the host or a response, to their stored form."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from minutka import exact_json, spoken
from minutka.agent import formats
from minutka.agent.definition import Variable
from minutka.exact_json import Json, as_text
from minutka.spoken import Hearing, Locale

MAX_NESTING = 100
_ENDS = r"(?:from |от )?(\d{1,6})(?: to | до | ?[-–] ?)(\d{1,6})"
# Any other range may be of something else: "Number of children from 2 to 12".
_SCALE = re.compile(
    rf"\b(?:rat(?:e|ing)|score|scale|оцен|балл|шкал)[^.\d]{{0,80}}?{_ENDS}|\((?=(?:from |от )?1\b){_ENDS}\)",
    re.IGNORECASE,
)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:?\d\d)")


class Invalid(ValueError):
    """Its text says what was expected."""


def hear(variable: Variable, words: str, locale: Locale, so_far: str = "") -> Hearing[Json]:
    """The values of this variable's type in the words, with no model. Nothing for a type that needs one."""
    match variable.type:
        case "digits":
            return spoken.hear_digits(words, locale, length=variable.length, so_far=so_far)
        case "phone":
            return spoken.hear_phone(words, locale, so_far=so_far)
        case "integer":
            return _on_the_scale(variable, spoken.hear_integer(words, locale))
        case "number":
            return spoken.hear_number(words, locale)
        case "boolean":
            return spoken.hear_yes_no(words, locale)
        case "email":
            return spoken.hear_email(words, locale)
        case "date":
            return converted(spoken.hear_date(words, locale), date.isoformat)
        case "time":
            return converted(spoken.hear_time(words, locale), _iso_time)
        case "choice" if choices := variable.listed_choices:
            labels = [variable.spoken.get(choice, choice) for choice in choices]
            return converted(spoken.hear_choice(words, labels, locale, by_position=False), choices.__getitem__)
    return Hearing(rest=words)


def scale(variable: Variable) -> tuple[int, int] | None:
    """The ends that an integer's description states: "Rating from 1 to 5", "Weeks (1 to 8)"."""
    found = _SCALE.search(variable.description) if variable.type == "integer" else None
    low, high = (int(end) for end in found.groups() if end) if found else (0, 0)
    return (low, high) if low < high else None


def _fits_the_scale(variable: Variable, number: int) -> bool:
    ends = scale(variable)
    return not ends or ends[0] <= number <= ends[1]


def _on_the_scale(variable: Variable, hearing: Hearing[Json]) -> Hearing[Json]:
    if all(_fits_the_scale(variable, number) for number in hearing.values):
        return hearing
    return Hearing(rest=hearing.rest, plain=hearing.plain)


def converted(hearing: Hearing[Json], convert: Callable[[Json], Json]) -> Hearing[Json]:
    return replace(hearing, values=tuple(map(convert, hearing.values)))


def validated(variable: Variable, value: Json, locale: Locale, *, is_span: bool = False) -> Json:
    """Raises Invalid. A span of the caller's words may have other words around the value."""
    try:
        if exact_json.deeper_than(MAX_NESTING, value):
            raise Invalid(f"a value nested no deeper than {MAX_NESTING} levels")
        exact_json.encode(value)
    except (TypeError, UnicodeError, OverflowError):
        raise Invalid("a JSON value") from None
    if (typed := in_stored_form(variable, value, locale)) is not None:
        return typed
    if isinstance(value, str):
        hearing = hear(variable, value, locale)
        if len(hearing.values) == 1 and not hearing.partial and (hearing.plain or is_span):
            return hearing.values[0]
    raise Invalid(expectation(variable))


def expectation(variable: Variable) -> str:
    kinds = {
        "digits": f"exactly {variable.length} digits" if variable.length else "digits only",
        "phone": "a whole phone number",
        "integer": "a whole number" + (" from {} to {}".format(*ends) if (ends := scale(variable)) else ""),
        "number": "a number",
        "boolean": "true or false",
        "email": "an e-mail address",
        "date": "a date as YYYY-MM-DD",
        "time": "a time as HH:MM, 24-hour",
        "choice": f"one of: {', '.join(variable.listed_choices)}",
    }
    return kinds.get(variable.type or "", "text")


def in_stored_form(variable: Variable, value: Json, locale: Locale) -> Json:
    """A value that is already written as data, not as speech, in its type's stored form; else None."""
    kind = variable.type
    if kind is None or (kind == "choice" and not variable.listed_choices):
        return value
    if kind == "list":
        return value if isinstance(value, list) else [value]
    text = as_text(value)
    if kind == "text":
        return text
    text = text.strip()
    match kind:
        case "digits" if re.fullmatch(r"[0-9][0-9 -]*", text):
            digits = re.sub("[ -]", "", text)
            return digits if variable.length in (None, len(digits)) else None
        case "phone" if re.fullmatch(r"[0-9+() .-]+", text):
            return spoken.normalise_phone(text, locale.country)
        case "integer" if whole := re.fullmatch(r"(-?[0-9]{1,1000})(\.0+)?", text):
            return int(whole[1]) if _fits_the_scale(variable, int(whole[1])) else None
        case "number" if isinstance(value, float) or re.fullmatch(r"-?(0|[1-9][0-9]{0,999})(\.[0-9]+)?", text):
            return exact_json.decode(text)
        case "boolean":
            return {"true": True, "false": False, "1": True, "0": False}.get(text.lower())
        case "email" if re.fullmatch(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+", text):
            return text
        case "choice":
            same = (choice for choice in variable.listed_choices if choice.casefold() == text.casefold())
            return text if text in variable.listed_choices else next(same, None)
        case "date" | "time":
            return _iso_moment(text, kind, variable.format, locale)
    return None


def local_moment(text: str, locale: Locale) -> datetime | None:
    """An ISO date or moment, on the clock of the agent's `timezone` if it has one."""
    with suppress(ValueError, OverflowError):
        if _ISO_DAY.match(text):
            moment, zone = datetime.fromisoformat(text), locale.now.tzinfo
            return moment.astimezone(zone) if moment.tzinfo and isinstance(zone, ZoneInfo) else moment
    return None


def bare_day(text: str) -> date | None:
    """Many APIs write a day as its midnight, which no time zone should move."""
    with suppress(ValueError):
        if _ISO_DAY.match(text) and (moment := datetime.fromisoformat(text)).time() == time.min:
            return moment.date()
    return None


def _iso_moment(text: str, kind: str, pattern: str | None, locale: Locale) -> str | None:
    written = formats.read(text, pattern, kind) if pattern else None
    moment = written or local_moment(text, locale)
    if kind == "date":
        day = (None if written else bare_day(text)) or (moment.date() if moment else None)
        return day.isoformat() if day else None
    with suppress(ValueError):
        if moment is None and re.fullmatch(r"\d\d:\d\d(:\d\d)?", text):
            return _iso_time(time.fromisoformat(text))
    return _iso_time(moment.time()) if moment and not is_only_a_day(text) else None


def is_only_a_day(text: str) -> bool:
    return re.fullmatch(r"\d{4}-\d\d-\d\d", text) is not None


def _iso_time(moment: time) -> str:
    return moment.isoformat("seconds" if moment.second else "minutes")


def for_request(variable: Variable, value: Json) -> Json:
    if variable.format and isinstance(value, str):
        with suppress(ValueError):  # a default such as "" is not a date
            return formats.write((date if variable.type == "date" else time).fromisoformat(value), variable.format)
    return value
