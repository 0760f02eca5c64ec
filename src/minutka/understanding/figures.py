"""Numbers in figures, for variables with no type whose description plainly wants a number."""

import re

from minutka.agent.words import words
from minutka.exact_json import as_text
from minutka.spoken import Hearing, Locale, hear_digits, hear_integer, hear_number, hear_phone
from minutka.spoken.amounts import AMOUNT_WORDS
from minutka.understanding.form import Field

NUMBER_KINDS = ("digits", "phone", "integer")

_SIZES = {
    3: "three|тр[её]х",
    4: "four|четыр[её]х",
    5: "five|пяти",
    6: "six|шести",
    7: "seven|семи",
    8: "eight|восьми",
    9: "nine|девяти",
    10: "ten|десяти",
    12: "twelve|двенадцати",
}
_PHONE_SIZES = range(7, 16)
_WHOLE_PHONE = 10


def in_figures(field: Field, text: str, locale: Locale, whole: str = "") -> str | None:
    """None if the text holds no such number. `whole` is the turn, in which a number may go on beyond the text."""
    if field.kind == "integer":
        counts = hear_integer(text, locale).values
        return str(counts[0]) if len(counts) == 1 else None
    length = stated_length(field)
    if field.kind == "phone":  # or its groups would be heard as a list of numbers
        text = re.sub(r"(?<=\d) (?=\d)", "-", text)
    hearing = hear_digits(text, locale, length=length)
    is_code = field.kind == "digits" and not length and re.search(r"\d", text) and re.search(r"[A-ZА-Я]", text)
    if is_code and " " not in text:
        return text
    if len(hearing.values) != 1:
        return None
    digits = hearing.values[0]
    if field.kind == "phone":
        return digits if len(digits) in _PHONE_SIZES else None
    longer = [number for number in hear_digits(whole, locale).values if digits in number] if not length else []
    return text if is_code else digits if not longer or digits in longer else None


def spelled_number(text: str, locale: Locale) -> str | None:
    """No API wants «сто двадцать пять», whatever the description. One English word may be a name: "Seven"."""
    hearing = hear_number(text, locale)
    is_spelled = AMOUNT_WORDS.issuperset(words(text)) and (" " in text or not text.isascii())
    return as_text(hearing.values[0]) if is_spelled and len(hearing.values) == 1 else None


def dictated(field: Field, text: str, locale: Locale, so_far: str) -> Hearing[str]:
    """A phone or a number of a stated length, whole or begun, when the text holds nothing else."""
    if field.kind == "digits" and (length := stated_length(field)):
        hearing = hear_digits(text, locale, length=length, so_far=so_far)
        return hearing if hearing.plain else Hearing()
    if field.kind != "phone":
        return Hearing()
    phone, said = hear_phone(text, locale, so_far=so_far), hear_digits(text, locale)
    if not phone.plain:
        # With no type, a number need not be one of this country's, and its end must never stand for the whole.
        is_the_end = so_far and said.plain and len(said.values) == 1 and len(said.values[0]) < _WHOLE_PHONE
        digits = so_far.lstrip("+") + said.values[0] if is_the_end else ""
        is_whole = len(digits) >= _WHOLE_PHONE
        return Hearing((digits,), plain=True) if is_whole else Hearing(plain=bool(digits), partial=digits)
    if phone.partial:
        return Hearing(plain=True, partial=phone.partial) if len(phone.partial) < _WHOLE_PHONE else Hearing()
    # The description's rules are about the digits as they were said, not about the phone's stored form.
    readings = [start + digits for digits in said.values for start in dict.fromkeys([so_far.lstrip("+"), ""])]
    whole = [digits for digits in readings if len(phone.values) == 1 and _is_a_form_of(digits, phone.values[0])]
    return Hearing((whole[0],), plain=True) if whole else Hearing()


def _is_a_form_of(digits: str, phone: str) -> bool:
    return _WHOLE_PHONE <= len(digits) <= len(phone) and digits[-_WHOLE_PHONE:] == phone[-_WHOLE_PHONE:]


def stated_length(field: Field) -> int | None:
    label = field.label.lower()
    if figure := re.search(r"\b(\d\d?)[- ]?(?:\w{1,3}[- ])?(?:digit|значн|цифр)", label):
        return int(figure[1]) or None
    sizes = (size for size, name in _SIZES.items() if re.search(rf"\b(?:{name})[- ]?(?:digit|значн|цифр)", label))
    return field.variable.length or next(sizes, None)
