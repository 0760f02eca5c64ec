"""Phone numbers."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from minutka.spoken.dictation import hear_dictated
from minutka.spoken.hearing import Hearing, Locale, Mention
from minutka.spoken.runs import Reading, Run, digits_of, find_runs
from minutka.spoken.utterance import Utterance, read

_LONGEST = 17
_SHORTEST_NEIGHBOUR = 4
_WRITTEN = re.compile(r"(?:tel:)?[\s(]*(\+?)([0-9\s().\-‐‑–—/]+)")
# The library also allows local and service lengths there, which would end a dictation too early or too late.
_TEN_DIGIT_PLANS = {1: "23456789", 7: "346789"}
_TRUNKS = {1: "1", 7: "78"}


@lru_cache(maxsize=256)
def _calling_code(country: str) -> int:
    import phonenumbers  # 35 ms, which an agent with no phones need not pay

    return phonenumbers.country_code_for_region(country.upper())


def is_country(code: str) -> bool:
    return code.isupper() and _calling_code(code) != 0


def _normalise(digits: str, country: str) -> str | None:
    if not 6 <= len(digits) <= _LONGEST:
        return None
    code = _calling_code(country)
    if digits.startswith(("+1", "+7")):
        code, digits = int(digits[1]), digits[2:]
    elif code not in _TEN_DIGIT_PLANS or digits.startswith(("+", "00", "011")):
        return _by_library(digits, country)
    elif len(digits) == 11 and digits[0] in _TRUNKS[code]:
        digits = digits[1:]
    elif code == 7 and (digits[:2] in ("89", "79", "78", "74", "73", "88") or (digits[0] == "7" and country == "RU")):
        return None  # the trunk prefix and nine digits
    elif code == 7 and digits[:3] in ("849", "834", "835", "838", "839", "870", "877"):
        return None
    return f"{code}{digits}" if len(digits) == 10 and digits[0] in _TEN_DIGIT_PLANS[code] else None


def _by_library(digits: str, country: str) -> str | None:
    import phonenumbers

    try:
        number = phonenumbers.parse(digits, country.upper())
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)[1:]


def normalise_phone(text: str, country: str) -> str | None:
    """A phone in figures as digits with the country code. One that is already in this form stays as it is."""
    if len(text) > 64 or not (written := _WRITTEN.fullmatch(text.strip())):
        return None
    digits = re.sub(r"\D", "", written[2])
    is_stored_form = written[0] == digits and len(digits) > 10 and not digits.startswith("8")
    return _normalise(written[1] + digits, country) or (_normalise("+" + digits, country) if is_stored_form else None)


@dataclass(frozen=True)
class PhoneShape:
    said: Utterance
    country: str

    def complete(self, digits: str) -> str | None:
        return _normalise(digits, self.country)

    def can_grow(self, digits: str) -> bool:
        return len(digits) < (14 if digits.startswith("+") and digits[1] not in "17" else 11 + digits.startswith("+"))

    def allows_split(self, split: Reading) -> bool:
        """A phone's last four and last seven digits start a group, and no part of it is cut unevenly."""
        remaining = set(accumulate(len(group.digits) for group in reversed(split)))
        ends_evenly = remaining & {1, 2, 3} in (set(), {2}, {1, 2, 3})
        return {4, 7} <= remaining and (9 in remaining) == (8 in remaining) and ends_evenly

    def within(self, run: Run) -> list[Mention[str]]:
        """A phone said right before or after another number."""
        reading, found = run.likely[0], []
        for cut in range(1, len(reading)):
            for phone, other in ((reading[:cut], reading[cut:]), (reading[cut:], reading[:cut])):
                plus = run.plus and phone[0] is reading[0]
                value = self.complete("+" * plus + digits_of(phone))
                if value and (len(digits_of(other)) >= _SHORTEST_NEIGHBOUR or len(phone[0].digits) == 11):
                    found.append(
                        (self._clarity(phone, other, plus), Mention(phone[0].start - plus, phone[-1].end, (value,)))
                    )
        best = max((clarity for clarity, _ in found), default=0)
        return sorted((mention for clarity, mention in found if clarity == best > 0), key=lambda mention: mention.start)

    def _clarity(self, phone: Reading, other: Reading, plus: bool) -> int:
        """How many signs show that the phone ends where the other number starts, or the reverse."""
        pauses = [group.start for group in sorted(phone + other, key=lambda group: group.start)[1:]]
        pauses = [at for at in pauses if self.said.pauses_before(at) or self.said.words[at - 1] in ("and", "и")]
        is_at_the_pause = pauses == [max(phone[0].start, other[0].start)]
        has_prefix = plus or (len(digits_of(phone)) == 11 and digits_of(phone)[:2] in ("89", "79"))
        is_usual = [len(group.digits) for group in phone] == [3, 3, 4]
        return 2 * (len(phone) == 1) + 2 * (len(other) == 1) + 2 * is_at_the_pause + has_prefix + is_usual


def hear_phone(text: str, locale: Locale, *, so_far: str = "") -> Hearing[str]:
    said = read(text)
    return hear_dictated(said, find_runs(said, locale), PhoneShape(said, locale.country), so_far)


def phone_was_said(phone: str, text: str, locale: Locale) -> bool:
    said = read(text)
    shape = PhoneShape(said, locale.country)
    for run in find_runs(said, locale):
        for digits in map(digits_of, (*run.likely, *filter(shape.allows_split, run.split))):
            if phone in (digits, shape.complete("+" * run.plus + digits)) and normalise_phone("+" + phone, ""):
                return True
        if run.likely and any(phone in mention.values for mention in shape.within(run)):
            return True
    return phone in hear_phone(text, locale).values
