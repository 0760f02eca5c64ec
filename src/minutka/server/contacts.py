"""Recognises one caller's phone or e-mail address in a stored conversation, written or dictated."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import phonenumbers

from minutka import spoken
from minutka.exact_json import Json, as_text
from minutka.server.refusals import Refusal
from minutka.spoken import Locale
from minutka.spoken.lexicon import letters, numbers

_USUAL_COUNTRIES = ("RU", "US")
_DIGIT_WORDS = frozenset({*numbers.CARDINALS, *numbers.DIGIT_NAMES, *numbers.REPEATERS, *numbers.OHS})


class Contact:
    def __init__(self, text: str) -> None:
        self._text = text = text.strip()
        self._is_email = bool(re.fullmatch(r"[^\s@]+@\S+", text))
        self._phone = next(filter(None, (spoken.normalise_phone(text, code) for code in _USUAL_COUNTRIES)), None)
        is_extension = text.isdecimal() and len(text) > 2
        if not (self._is_email or self._phone or is_extension):
            raise Refusal(422, "give the caller's phone or e-mail address")

    def is_in(self, conversation: dict[str, Json], locale: Locale) -> bool:
        """Whether it is the line's number, or the values or the caller's words hold it."""
        said = [line["text"] for line in conversation["transcript"] if line["role"] == "caller"]
        values = list(map(as_text, (*conversation["variables"].values(), *conversation["results"].values())))
        written = "\n".join([*said, *values])
        if conversation["caller"] == self._text:
            return True
        if self._is_email:
            return bool(_written_email(self._text).search(written)) or _was_spelled(self._text.lower(), said, locale)
        if not (phone := _phone_in(self._text, locale.country) or self._phone):
            return False
        is_written = conversation["caller"] == phone or _written_phone(phone).search(written)
        return bool(is_written) or _was_dictated(phone, said, locale)


_phone_in = lru_cache(maxsize=16)(spoken.normalise_phone)


@lru_cache(maxsize=16)
def _written_email(address: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)


@lru_cache(maxsize=16)
def _written_phone(phone: str) -> re.Pattern[str]:
    """Finds it however it is spaced, over several messages too, but not as a part of a longer number."""
    gap, number = r"[\s().,-]{0,3}", phonenumbers.parse(f"+{phone}")
    digits = gap.join(phonenumbers.national_significant_number(number))
    return re.compile(rf"(?<!\w)(?:{number.country_code}|[08])?{gap}{digits}(?!\d)")


def _was_spelled(address: str, said: Sequence[str], locale: Locale) -> bool:
    spelled = (line for line in said if "@" in line or _has_any(letters.AT_SIGNS, line))
    return any(address in spoken.hear_email(line, locale).values for line in spelled)


def _was_dictated(phone: str, said: Sequence[str], locale: Locale) -> bool:
    if not _has_any(_DIGIT_WORDS, " ".join(said)):  # reading them all would take a minute for 100,000
        return False
    so_far = ""
    for line in said:
        hearing = spoken.hear_phone(line, locale, so_far=so_far)
        if phone in hearing.values or spoken.phone_was_said(phone, line, locale):
            return True
        so_far = hearing.partial
    return False


def _has_any(words: Collection[str], text: str) -> bool:
    return any(word in words for word in re.findall(r"\w+", text.lower().replace("ё", "е")))
