"""Single values as a person would say them."""

from minutka.spoken.hearing import Locale
from minutka.spoken.lexicon.calendar import EN_MONTHS, RU_MONTHS
from minutka.spoken.lexicon.units import HOUR, ORDINAL_ENDINGS, Case, Unit
from minutka.spoken.number_names import agreeing, english, english_ordinal, english_year, russian, russian_ordinal

_RU_DENOMINATORS = ("десят", "сот", "тысячн")


def _group(digits: str, locale: Locale) -> str:
    if locale.language == "en":
        return " ".join(english(int(digit)) for digit in digits)
    significant = digits.lstrip("0")
    return " ".join(["ноль"] * (len(digits) - len(significant)) + ([russian(int(significant))] if significant else []))


def _groups(digits: str, locale: Locale) -> list[str]:
    """Threes, ending in pairs where needed, so that no digit is left alone."""
    pairs = {0: 0, 1: 2, 2: 1}[len(digits) % 3] if len(digits) > 1 else 0
    cut = len(digits) - 2 * pairs
    threes = [digits[at : at + 3] for at in range(0, cut, 3)]
    if locale.language == "en" and pairs == 2:
        return [*threes, digits[cut:]]
    return threes + [digits[at : at + 2] for at in range(cut, len(digits), 2)]


def pronounce_digits(digits: str, locale: Locale) -> str:
    figures = "".join(filter(str.isdecimal, digits))
    return ", ".join(_group(group, locale) for group in _groups(figures, locale))


def pronounce_phone(phone: str, locale: Locale) -> str:
    """`phone` is digits with the country code."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    digits = "".join(filter(str.isdecimal, phone))
    code = next((digits[:size] for size in (1, 2, 3) if int(digits[:size] or 0) in COUNTRY_CODE_TO_REGION_CODE), "")
    national = pronounce_digits(digits[len(code) :], locale)
    if not code or (code == "1" and locale.country in COUNTRY_CODE_TO_REGION_CODE[1]):
        return national
    return f"{'плюс' if locale.language == 'ru' else 'plus'} {_group(code, locale)}, {national}"


def utter_date(day: int, month: int, year: int | None, locale: Locale, case: Case = Case.GENITIVE) -> str:
    if locale.language == "en":
        return f"{EN_MONTHS[month - 1]} {english_ordinal(day)}" + (f", {english_year(year)}" if year else "")
    words = f"{russian_ordinal(day, ORDINAL_ENDINGS['n'][case])} {RU_MONTHS[month - 1]}"
    return f"{words} {russian_ordinal(year, 'ого')} года" if year else words


def utter_time(hour: int, minute: int, half: str, locale: Locale, case: Case = Case.NOMINATIVE) -> str:
    """`half` is AM, PM or empty."""
    if locale.language == "ru":
        if not minute:
            return f"{russian(hour, case)} {agreeing(HOUR, hour, case)}".removeprefix("один ")
        return f"{russian(hour, case)} {'ноль ' * (minute < 10)}{russian(minute, case)}"
    if not half and not 1 <= hour <= 12:
        half = "PM" if 12 < hour < 24 else "AM"
    minutes = f"{'oh ' * (minute < 10)}{english(minute)}" if minute else "" if half else "o'clock"
    return " ".join(filter(None, (english(hour % 12 or 12), minutes, half)))


def utter_number(whole: int, fraction: str, locale: Locale, case: Case = Case.NOMINATIVE, gender: str = "m") -> str:
    fraction = fraction.rstrip("0")
    if locale.language == "en":
        return english(whole) + (f" point {_group(fraction, locale)}" if fraction else "")
    if not fraction:
        return russian(whole, case, gender)
    if len(fraction) > len(_RU_DENOMINATORS):
        return f"{russian(whole, case)} запятая {pronounce_digits(fraction, locale)}"
    return f"{_parts(whole, 'цел', case)} {_parts(int(fraction), _RU_DENOMINATORS[len(fraction) - 1], case)}"


def _parts(count: int, stem: str, case: Case) -> str:
    is_one = count % 10 == 1 and count % 100 != 11
    ending = ORDINAL_ENDINGS["f"][case] if is_one else {Case.DATIVE: "ым", Case.INSTRUMENTAL: "ыми"}.get(case, "ых")
    return f"{russian(count, case, 'f')} {stem}{ending}"


def utter_measure(whole: int, fraction: str, unit: Unit, locale: Locale, case: Case = Case.NOMINATIVE) -> str:
    has_fraction = bool(fraction.strip("0"))
    if has_fraction and unit.hundredth and len(fraction) <= 2:
        small = utter_measure(int(fraction.ljust(2, "0")), "", unit.hundredth, locale, case)
        joint = " and " if locale.language == "en" else " "
        return utter_measure(whole, "", unit, locale, case) + joint + small if whole else small
    if locale.language == "en":
        name = unit.en[has_fraction or whole != 1]
    else:
        name = unit.ru.singular[Case.GENITIVE] if has_fraction else agreeing(unit.ru, whole, case)
    return f"{utter_number(whole, fraction, locale, case, unit.ru.gender)} {name}"
