"""Values as a chat reader sees them."""

from datetime import date, time

from minutka.spoken.hearing import Locale
from minutka.spoken.lexicon.calendar import EN_MONTHS, RU_MONTHS


def write_phone(phone: str, locale: Locale) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse("+" + phone.removeprefix("+"))
    except phonenumbers.NumberParseException:
        return phone
    formats = phonenumbers.PhoneNumberFormat
    is_local = number.country_code == phonenumbers.country_code_for_region(locale.country) != 7
    return phonenumbers.format_number(number, formats.NATIONAL if is_local else formats.INTERNATIONAL)


def write_date(day: date, locale: Locale) -> str:
    is_this_year = day.year == locale.now.year
    if locale.language == "ru":
        return f"{day.day} {RU_MONTHS[day.month - 1]}" + ("" if is_this_year else f" {day.year} года")
    return f"{EN_MONTHS[day.month - 1]} {day.day}" + ("" if is_this_year else f", {day.year}")


def write_time(moment: time, locale: Locale) -> str:
    if locale.language == "ru":
        return f"{moment:%H:%M}"
    return f"{moment.hour % 12 or 12}:{moment.minute:02} {'AM' if moment.hour < 12 else 'PM'}"
