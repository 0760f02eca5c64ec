"""The patterns of dates, and the days that they mean."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from minutka.spoken.hearing import Locale
from minutka.spoken.sketch import CLOSES, COUNT, NO_NOUN, OPENS, pattern, total

Days = tuple[date, ...]
_SHIFTS = {"this": 0, "next": 1, "last": -1}
_MONTH_FIRST_COUNTRIES = ("US", "PH", "CA")

_ORDINAL = r"(?:(?:w[23]0 )?[gno]\d\d? |\d\d? th. )"
_DAY = rf"(?:{_ORDINAL}|w[23]0 w[1-9] |w[12]?\d |w30 |\d\d? )"
_YEAR_END = r"(?:(?:w[2-9]0 )?[gnow]\d\d? )"
_YEAR = (
    rf"(?:(?:, |of )?(?P<year>(?:19|20)\d\d (?:th. )?{CLOSES}(?!unit )|w2 thousand (?:and )?{_YEAR_END}?"
    rf"|(?:w1 )?thousand w900 {_YEAR_END}|w(?:19|20) (?:w0 w\d |w[1-9]\d (?:w\d )?)(?!am |pm |eve |chasa )"
    r"|(?:(?:w[2-9]0 )?g\d\d? |\d\d (?:thg )?)(?=year ))(?:year )?|(?:of |at )?(?P<shift>this|next|last) year )?"
)
_CLOCK = r"(?:am |pm |eve |oclock |: |chasa? )"
_WEEK = r"(?:this|next|last) week "


def _valid(*candidates: tuple[int, int, int]) -> Days:
    return tuple(
        date(year, month, day)
        for year, month, day in dict.fromkeys(candidates)
        if 1 <= year <= 9999 and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
    )


def _upcoming(days: Iterable[date], today: date) -> Days:
    return tuple(day for day in days if day >= today)[:1]


def _month_after(day: date, months: int) -> tuple[int, int]:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return year, month + 1


def _day_of(month: int, day: int, year: int | None, today: date) -> Days:
    if year is None:
        # February 29 can be eight years away.
        years = range(today.year, today.year + (9 if (month, day) == (2, 29) else 2))
        return _upcoming(_valid(*((year, month, day) for year in years)), today)
    if year < 100:
        year += 2000 if year <= today.year % 100 + 15 else 1900
    return _valid((year, month, day))


def _year(match: re.Match[str], today: date) -> int | None:
    if match["shift"]:
        return today.year + _SHIFTS[match["shift"]]
    if not (symbols := match["year"]):
        return None
    if "thousand" in symbols:
        thousands, _, rest = symbols.partition("thousand")
        return (total(thousands) or 1) * 1000 + total(rest)
    if re.match(r"w(19|20) w", symbols):
        return total(symbols[:3]) * 100 + total(symbols[3:])
    return total(symbols)


def _named(match: re.Match[str], locale: Locale) -> Days:
    today = locale.now.date()
    return _day_of(int(match["month"]), total(match["day"]), _year(match, today), today)


def _iso(match: re.Match[str], locale: Locale) -> Days:
    return _valid((int(match[1]), int(match[2]), int(match[3])))


def _figures(match: re.Match[str], locale: Locale) -> Days:
    first, second, year = int(match["a"]), int(match["b"]), match.groupdict().get("year")
    day_first = _day_of(second, first, int(year) if year else None, locale.now.date())
    if locale.language == "ru":
        return day_first
    month_first = _day_of(first, second, int(year) if year else None, locale.now.date())
    if not year and " . " in match[0]:
        return ()
    if locale.country not in _MONTH_FIRST_COUNTRIES:
        return day_first or month_first
    if " . " in match[0] or locale.country == "CA":
        return tuple(dict.fromkeys(month_first + day_first))
    return month_first or day_first


def _shifted(day: date, count: int, unit: str) -> date:
    if unit in ("month", "year"):
        year, month = _month_after(day, count * (12 if unit == "year" else 1))
        return date(year, month, min(day.day, monthrange(year, month)[1]))
    return day + timedelta(days=count * (7 if unit == "week" else 1))


def _counted(match: re.Match[str], locale: Locale) -> Days:
    count = 2 if "couple" in match[0] else total(match["count"] or "") or 1
    today, base = locale.now.date(), match.groupdict().get("base") or "now"
    if base.startswith("wd"):
        today += timedelta(days=(int(base[2:]) - today.weekday()) % 7)
    elif base.startswith("rel"):
        today += timedelta(days=int(base[3:]))
    return (_shifted(today, -count if "ago" in match[0] or "before" in match[0] else count, match["unit"]),)


def _relative(match: re.Match[str], locale: Locale) -> Days:
    return (locale.now.date() + timedelta(days=int(match["days"] or 0) + match[0].startswith("after")),)


def _weekday(match: re.Match[str], locale: Locale) -> Days:
    today, week = locale.now.date(), timedelta(days=7)
    this_week = today + timedelta(days=int(match["weekday"]) - today.weekday())
    coming = this_week if this_week >= today else this_week + week
    if named_week := match["before"] or match["after"]:
        return (this_week + week * _SHIFTS[named_week.split()[0]],)
    if match["which"] == "last":
        before = coming - week
        return (before,) if before < today - timedelta(days=today.weekday()) else (before, before - week)
    if match["which"] == "next":
        # English speakers disagree on "next Friday" while this week's Friday is still ahead.
        return (this_week, this_week + week) if locale.language == "en" and this_week > today else (this_week + week,)
    return (today, today + week) if coming == today and not match["which"] else (coming,)


def _day_in_month(match: re.Match[str], locale: Locale) -> Days:
    return _valid((*_month_after(locale.now.date(), _SHIFTS[match["shift"]]), total(match["day"])))


def day_alone(day: int, today: date, beside: date | None = None) -> Days:
    """The next day with this number, or that day in the month of a date said beside it."""
    if beside:
        return _valid((beside.year, beside.month, day))
    return _upcoming(_valid(*((*_month_after(today, months), day) for months in range(3))), today)


_SPAN = rf"(?P<count>{COUNT}|a (?:couple (?:of )?)?|couple )?(?P<unit>day|dnya|week|month|year) "
Rule = tuple[re.Pattern[str], Callable[[re.Match[str], Locale], Days]]
# These name their month.
CALENDAR_RULES: tuple[Rule, ...] = (
    (pattern(rf"{OPENS}(\d{{4}}) [-./] (\d\d?) [-./] (\d\d?) {CLOSES}"), _iso),
    (pattern(rf"{OPENS}(?P<a>[0-3]?\d) (?P<by>[-./]) (?P<b>[0-3]?\d) (?P=by) "
             rf"(?P<year>(?:19|20)\d\d|(?<!- )\d\d) {CLOSES}(?:year )?"), _figures),
    (pattern(rf"(?P<day>{_DAY})(?:date )?ru(?P<month>\d+) {_YEAR}"), _named),
    (pattern(rf"(?P<day>{_DAY})(?:day )?of en(?P<month>\d+) {_YEAR}"), _named),
    # "For 4 March 3rd" is the third; in "2 may be enough" there is no month.
    (pattern(rf"(?<!: )(?P<day>{_DAY})en(?P<month>\d+) (?!(?:the )?{_ORDINAL}|\d\d? (?!{_CLOCK}))"
             rf"(?!(?<=en5 )verb ){_YEAR}"), _named),
    (pattern(rf"en(?P<month>\d+) (?:the )?(?P<day>{_DAY})(?![./:] \d|glued |am |pm |eve |oclock ){_YEAR}"), _named),
    (pattern(rf"(?P<day>{_DAY})(?:date |day )?(?:of |in |at )?(?:the )?(?P<shift>this|next|last) month "),
     _day_in_month),
    (pattern(r"(?P<shift>this|next|last) month (?:, )?(?:for )?(?:the )?" rf"(?P<day>{_ORDINAL})(?:date )?"),
     _day_in_month),
    (pattern(rf"{OPENS}(?<!at )(?P<a>[0-3]?\d) (?:/|\.(?= (?:0[1-9]|1[0-2]) )) (?P<b>[0-3]?\d) {CLOSES}{NO_NOUN}"
             rf"(?!{_CLOCK})"), _figures),
)  # fmt: skip
RELATIVE_RULES: tuple[Rule, ...] = (
    (pattern(rf"(?<!for )(?<!\d )(?<!a ){_SPAN}(?:from|after|before) (?P<base>now|rel-?\d|wd\d) "), _counted),
    (pattern(rf"(?:through |in (?=\w+ (?:\w+ )?(?:of )?(?:day|week|month|year) )){_SPAN}"), _counted),
    (pattern(rf"{_SPAN}ago "), _counted),
    (pattern(r"(?:after (?=rel1 ))?rel(?P<days>-?\d) |tonight |this (?=am |pm |eve |afternoon )"), _relative),
    (pattern(rf"(?:(?P<before>{_WEEK})(?:, )?(?:at |for )?)?(?:(?P<which>this|next|last) )?wd(?P<weekday>\d) "
             rf"(?:(?:, )?(?:of |for )?(?:the )?(?P<after>{_WEEK}))?"), _weekday),
)  # fmt: skip
# An ordinal before a noun, or "the first one", is no day.
LONE_DAY = pattern(
    rf"(?P<day>{_DAY})date |(?:(?<=the )|(?<=for )|(?<!a )(?!n[12] .))"
    rf"(?P<ordinal>(?:w[23]0 )?[gn]\d\d? |\d\d? th[gn] )(?!_ |w1 |of |option ){NO_NOUN}"
)
