"""The patterns of times of day, and the times that they mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, time, timedelta

from minutka.spoken.hearing import Locale
from minutka.spoken.sketch import CLOSES, COUNT, NO_NOUN, OPENS, pattern, total

_HOUR = r"(?:w20 w[1-3] |w1?\d |w20 |[01]?\d |2[0-4] )"
_MINUTES = r"(?:w0 w\d |w[2-5]0 w[1-9] |w1\d |w[2-5]0 |[0-5]\d )"
_DIAL = r"(?:w\d |w1[0-2] |\d |1[0-2] |chas |noon |midnight )"
_COMING_HOUR = r"(?:g\d |g1[0-2] |\d\d? thg )"
_LEAD = r"(?:(?<=at )|(?<=near )|(?<=after )|(?<=before ))"
_PARTS = r"(?:in the |at |this )?(?P<part>am|pm|eve|afternoon|night|dnya|nochi) "
_PART = rf"(?:{_PARTS})?"
_SURE_PART = r"(?=(?:in the |at |this )?(?:am|pm|eve|afternoon) |at night |tonight )"
# "For 2 in the evening" counts guests.
_NOT_A_PARTY = r"(?!(?<=for )w?(?:[1-3] eve|[1-4] in the (?:eve|am)) )"


@dataclass(frozen=True, slots=True)
class Clock:
    hour: int
    minutes: int = 0
    """Negative for "quarter to"."""
    part: str | None = None
    exact: bool = False
    """On the 24-hour clock."""

    def times(self, part_nearby: str | None = None) -> tuple[time, ...]:
        if self.hour > 24 or abs(self.minutes) > 59:
            return ()
        minute = (self.hour * 60 + self.minutes) % 1440
        part = self.part or (None if self.exact else part_nearby)
        if self.hour > 12 or self.hour == 0 or (self.exact and not part):
            options = [minute]
        elif part and not (part == "pm" and self.hour == 12 and self.minutes < 0):
            # Each part of the day stands for the twelve hours from this minute on.
            first = {"am": 0, "afternoon": 600, "dnya": 600, "pm": 720, "eve": 780}.get(part, 1080)
            options = [(first + (minute - first) % 720) % 1440]
            if part == "tonight" and 240 <= options[0] < 360:
                options = [options[0] + 720]
        else:
            options = [minute % 720, minute % 720 + 720]
        return tuple(time(*divmod(option, 60)) for option in options)


def _on_dial(match: re.Match[str], minutes: int) -> Clock:
    hour = match["hour"].strip()
    if hour in ("noon", "midnight"):
        return Clock(12 if hour == "noon" else 24, minutes, exact=True)
    return Clock(1 if hour == "chas" else total(hour), minutes, match["part"])


def _minutes(match: re.Match[str]) -> int:
    return 30 if "half" in match[0] else 15 if "quarter" in match[0] else total(match["minutes"] or "")


def _digital(match: re.Match[str], locale: Locale) -> Clock:
    hour = match["hour"].strip()
    minutes = match.groupdict().get("minutes") or ""
    is_iso = match.string.endswith("iso ", 0, match.start())
    in_full = len(hour) == 2 and hour.isdigit() and bool(minutes) and (locale.language == "ru" or is_iso)
    return Clock(1 if hour == "chas" else total(hour), total(minutes), match["part"], in_full or hour[0] == "0")


def _past(match: re.Match[str], locale: Locale) -> Clock:
    # «Пол 7» is half an hour before seven, and "half seven" half an hour after.
    return _on_dial(match, _minutes(match) - 60 * (locale.language == "ru" and match[0].startswith("half ")))


def _to(match: re.Match[str], locale: Locale) -> Clock:
    return _on_dial(match, -_minutes(match))


def _into(match: re.Match[str], locale: Locale) -> Clock:
    """«Четверть восьмого» is a quarter into the eighth hour."""
    return _on_dial(match, _minutes(match) - 60)


def _from_now(match: re.Match[str], locale: Locale) -> Clock:
    minutes = total(match["minutes"] or "")
    if match["hours"]:
        count = 2 if "couple" in match["hours"] else total(match["hours"]) or 1
        whole = 0 if match["hours"].startswith("half") else count
        minutes += whole * 60 + 30 * ("half" in match["hours"])
    then = (locale.now.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(locale.now.tzinfo)
    return Clock(then.hour, then.minute, exact=True)


Rule = tuple[re.Pattern[str], Callable[[re.Match[str], Locale], Clock]]
TIME_RULES: tuple[Rule, ...] = (
    (pattern(rf"(?<!\d )minute through (?P<hours>)(?P<minutes>{COUNT})"), _from_now),
    (pattern(rf"(?:through|in) (?=(?:\w+ ){{0,3}}(?:chasa?|hour|halfhour|minute) )(?P<hours>halfhour |half a hour "
             rf"|(?:{COUNT}|a |(?:a )?couple (?:of )?|hourandhalf )?(?:and a half )?(?:chasa?|hour) "
             r"(?:and a half )?)?"
             rf"(?:(?:and )?(?P<minutes>{COUNT})(?:minute |(?<=[05] ){NO_NOUN}))?"
             r"(?<!in )(?<!through )"), _from_now),
    (pattern(rf"(?<!\d [./:] )(?P<hour>\d\d? ): (?P<minutes>\d\d )(?:: \d\d )?(?:chasa )?{_PART}"), _digital),
    (pattern(rf"{_LEAD}(?P<hour>{_DIAL})from half (?P<minutes>){_PART}"), _past),
    (pattern(rf"less (?:quarter |(?P<minutes>{COUNT})(?:minute )?)(?P<hour>{_DIAL}){_PART}"), _to),
    (pattern(rf"(?:half |quarter |(?P<minutes>{COUNT})minute )(?P<hour>{_COMING_HOUR}){_PART}"), _into),
    (pattern(rf"(?:half (?:past )?|(?:a )?quarter (?:past|after) |(?P<minutes>{COUNT})(?:minute )?(?:past|after) )"
             rf"(?P<hour>{_DIAL})(?:oclock )?{_PART}"), _past),
    (pattern(rf"(?<!from )(?:(?:a )?quarter |(?P<minutes>{COUNT}minute |w20 w5 |w5 |w[12]0 ))(?:to|before) "
             rf"(?P<hour>{_DIAL})(?:oclock )?{NO_NOUN}{_PART}"), _to),
    (pattern(r"(?:w12 |12 )?(?P<hour>noon |midnight )(?P<minutes>)(?P<part>)"), _past),
    (pattern(rf"(?P<hour>{_HOUR}|chas )(?:chasa? )?(?P<minutes>{COUNT})minute {_PART}"), _digital),
    (pattern(rf"{OPENS}(?P<hour>{_HOUR})(?:[-.] |chasa? )?(?P<minutes>{_MINUTES})"
             rf"(?:{_SURE_PART}|(?=dnya |nochi )){_PART}"), _digital),
    (pattern(rf"{_LEAD}(?P<hour>{_HOUR}|chas )(?:[-.] |chasa? )?(?P<minutes>{_MINUTES}){CLOSES}{NO_NOUN}"
             rf"(?!w?\d+ (?!unit )){_PART}"), _digital),
    (pattern(rf"(?<=for )(?P<hour>1[3-9] |2[0-3] |\d\d? (?=[-.] [0134][05] (?<!\. 10 )))[-.] (?P<minutes>[0-5]\d )"
             rf"{CLOSES}{NO_NOUN}{_PART}"), _digital),
    (pattern(rf"(?:{_LEAD}|(?=\d+ (?:am|pm) ))(?P<hour>[012]?\d)(?P<minutes>[03]0 |[0-5]\d (?=am |pm )){CLOSES}"
             rf"{NO_NOUN}(?!_ |\d|long ){_PART}"), _digital),
    (pattern(rf"(?<!: ){_NOT_A_PARTY}(?P<hour>{_HOUR}|chas )"
             r"(?:(?:w0 )?oclock |chasa? (?=dnya |nochi )|(?<=chas )(?=dnya |nochi )"
             rf"|(?:chasa? )?{_SURE_PART}){_PART}"), _digital),
    (pattern(rf"{_LEAD}(?P<hour>{_HOUR}|chas )(?:chasa? |(?=dnya |nochi )|{CLOSES}{NO_NOUN}(?!w?\d+ (?!unit )|of ))"
             rf"{_PART}"), _digital),
    (pattern(rf"(?:(?<=am )|(?<=pm )|(?<=eve )|(?<=afternoon )|(?<=night ))(?P<hour>{_HOUR})"
             rf"(?P<minutes>{_MINUTES})?{CLOSES}{NO_NOUN}(?!_ |w?\d){_PART}"), _digital),
)  # fmt: skip
# A time only where a time was asked for, as it can be a count as well: "seven thirty", «на семь».
BARE_TIME: Rule = (
    pattern(
        rf"{OPENS}(?<!\d )(?P<hour>{_HOUR}|chas )(?:chasa? )?(?:(?:[-.] )?(?P<minutes>{_MINUTES})|hundred (?:hour )?)?"
        rf"{CLOSES}{NO_NOUN}(?!w?\d|_ ){_PART}"
    ),
    _digital,
)
