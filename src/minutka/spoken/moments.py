"""Finds the dates and times in an utterance. They are found together, as each shows where the other ends."""

import re
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from functools import lru_cache
from typing import TypeVar

from minutka.spoken.dates import CALENDAR_RULES, LONE_DAY, RELATIVE_RULES, day_alone
from minutka.spoken.hearing import (
    Hearing,
    Locale,
    Mention,
    conclude,
    corrects,
    is_negated,
    only_fillers_around,
    stretches,
)
from minutka.spoken.lexicon import talk
from minutka.spoken.lexicon.calendar import BOUNDS, LINKS, NO_PART_AFTER, PARTS_OF_DAY, SYMBOLS
from minutka.spoken.sketch import CLOSES, COUNT, NO_NOUN, OPENS, Sketch, pattern, total
from minutka.spoken.times import BARE_TIME, TIME_RULES, Clock
from minutka.spoken.utterance import Utterance, read

T = TypeVar("T")
_FURTHEST_PART = 12
_LOOSE_NUMBER = pattern(rf"(?<!\d )(?:{OPENS}|(?<=# - )){COUNT}(?:(?=- #)|{CLOSES}){NO_NOUN}(?!w?\d)")
_PERIOD = re.compile(r"(?:en(?!5)|ru)\d|(?:next|last) (?:week|month|year) |[no]\d+ wd|after (?:next )?\s*$")
_COUNTED_FROM = re.compile(
    r"(?:(?<!for )\b(?:a|one|two) weeks? on|\bза (?:\w+ )?(?:день|дня|дней|недел\w+) до|накануне)$"
)
_CAN_BE_A_MOMENT = pattern(r"(?:w?\d|[gno]\d|wd|rel|to?ni|this|half|chas|noon|midn|day|week|month|year|hour)")


@dataclass(frozen=True)
class Moments:
    dates: tuple[Mention[date], ...] = ()
    times: tuple[Mention[time], ...] = ()
    bare_times: tuple[Mention[time], ...] = ()
    """Numbers that are times only if nothing else claims them."""

    def tokens(self) -> set[int]:
        return {at for start, end in stretches(self.dates) + stretches(self.times) for at in range(start, end)}


def _are_linked(said: Utterance, end: int, start: int) -> bool:
    """Whether two values are alternatives, a range, or a slip and its correction."""
    if not 0 <= start - end <= 6:
        return False
    between = [word for word in said.words[end:start] if word != "the"]
    if not between:
        return said.gaps[start] in ("-", "–")
    if between[-1] in ("for", "на"):
        return False
    return (between[0] in LINKS and talk.PREPOSITIONS.issuperset(between[1:])) or corrects(said, end, start)


class _Neighbours:
    """Mentions by where they start and end, to find the one that a number is linked to."""

    def __init__(self, said: Utterance, mentions: list[Mention[T]]) -> None:
        self._said = said
        self._by_start = {mention.start: index for index, mention in enumerate(mentions)}
        self._by_end = {mention.end: index for index, mention in enumerate(mentions)}

    def linked_to(self, start: int, end: int) -> int | None:
        for distance in range(7):
            if start - distance in self._by_end and _are_linked(self._said, start - distance, start):
                return self._by_end[start - distance]
            if end + distance in self._by_start and _are_linked(self._said, end, end + distance):
                return self._by_start[end + distance]
        return None


def _agreeing(said: Utterance, dates: list[Mention[date]]) -> list[Mention[date]]:
    """Joins "Friday, March 5" into one mention when both name the same day."""
    joined: list[Mention[date]] = []
    for mention in sorted(dates, key=lambda mention: mention.start):
        last = joined[-1] if joined else None
        is_adjacent = last and talk.PREPOSITIONS.issuperset(said.words[last.end : mention.start])
        if last and is_adjacent and (common := _common_days(said, last, mention) or _common_days(said, mention, last)):
            joined[-1] = Mention(last.start, mention.end, common)
        else:
            joined.append(mention)
    return joined


def _common_days(said: Utterance, loose: Mention[date], firm: Mention[date]) -> tuple[date, ...]:
    if loose.end - loose.start == 1 and SYMBOLS.get(said.words[loose.start], "").startswith("wd"):
        return tuple(day for day in firm.values if day.weekday() == loose.values[0].weekday())
    return tuple(day for day in firm.values if day in loose.values)


def _part_nearby(said: Utterance, mention: Mention[Clock]) -> str | None:
    """The part of the day that the same clause names: «завтра вечером часов в семь»."""
    parts = set()
    for at, step in ((mention.start - 1, -1), (mention.end, 1)):
        has_paused = has_substance = False
        for near in range(at, at + step * _FURTHEST_PART, step):
            word = said.words[near]
            has_paused |= said.pauses_before(near + (step < 0)) or word in talk.CONJUNCTIONS
            if not word or (has_paused and has_substance):
                break
            if word in PARTS_OF_DAY and said.words[near - 1] not in NO_PART_AFTER and not is_negated(said, near):
                parts.add(SYMBOLS[word])
            has_substance |= word not in SYMBOLS and not said.is_figure(near)
    return parts.pop() if len(parts) == 1 else None


def _settle_clocks(said: Utterance, clocks: list[Mention[Clock]]) -> list[Mention[time]]:
    """A time with no part of the day borrows its neighbour's: "7 pm, no, 8"."""
    neighbours, times = _Neighbours(said, clocks), []
    for mention in clocks:
        linked = neighbours.linked_to(mention.start, mention.end)
        borrowed = clocks[linked].values[0].part if linked is not None else None
        part = mention.values[0].part or borrowed or _part_nearby(said, mention)
        times.append(Mention(mention.start, mention.end, mention.values[0].times(part)))
    return sorted(times, key=lambda mention: mention.start)


def find_moments(said: Utterance, locale: Locale) -> Moments:
    # Every reader of a turn has its own instant, and no pattern needs the seconds.
    minute = replace(locale, now=locale.now.replace(second=0, microsecond=0))
    # One instant in two zones is equal as a key, but can be two different days.
    return _find_moments(said, minute, locale.now.utcoffset())


@lru_cache(maxsize=32)
def _find_moments(said: Utterance, locale: Locale, offset: timedelta | None) -> Moments:
    sketch, today = Sketch(said), locale.now.date()
    if not _CAN_BE_A_MOMENT.search(sketch.line):
        return Moments()
    dated = [Mention(s, e, days(m, locale)) for rule, days in CALENDAR_RULES for s, e, m in sketch.take(rule)]
    dates = [Mention(s, e, days(m, locale)) for rule, days in RELATIVE_RULES for s, e, m in sketch.take(rule)]
    clocks = [Mention(s, e, (clock(m, locale),)) for rule, clock in TIME_RULES for s, e, m in sketch.take(rule)]

    near_dates, near_clocks = _Neighbours(said, dated), _Neighbours(said, clocks)
    for start, end, match in sketch.take(LONE_DAY):
        linked = near_dates.linked_to(start, end)
        beside = dated[linked].values[0] if linked is not None and dated[linked].values else None
        dates.append(Mention(start, end, day_alone(total(match[0]), today, beside)))
    for start, end, match in sketch.find(_LOOSE_NUMBER) if dated else ():
        if (linked := near_dates.linked_to(start, end)) is not None and dated[linked].values:
            dates.append(Mention(start, end, day_alone(total(match[0]), today, dated[linked].values[0])))
    bare: list[Mention[Clock]] = []
    for start, end, match in sketch.find(BARE_TIME[0]):
        mention = Mention(start, end, (BARE_TIME[1](match, locale),))
        (bare if near_clocks.linked_to(start, end) is None else clocks).append(mention)

    taken = {mention.start for mention in dates}
    return Moments(
        tuple(_agreeing(said, dated + dates)),
        tuple(_settle_clocks(said, clocks)),
        tuple(mention for mention in _settle_clocks(said, bare) if mention.start not in taken),
    )


def _unless_a_bound(said: Utterance, mention: Mention[T]) -> Mention[T]:
    """A bound such as "after five" names no one time."""
    before = [word for word in said.words[max(mention.start - 2, 0) : mention.start] if word not in ("the", "than")]
    return replace(mention, values=()) if before and before[-1] in BOUNDS else mention


def _is_counted_from(said: Utterance, mention: Mention[date]) -> bool:
    """Whether the caller means some other day: "a week on Friday", "Friday week", «за день до пятницы»."""
    before = " ".join(said.words[max(mention.start - 4, 0) : mention.start])
    is_a_week_on = said.words[mention.end] == "week" and not said.pauses_before(mention.end)
    return is_a_week_on or _COUNTED_FROM.search(before) is not None


def hear_date(text: str, locale: Locale) -> Hearing[date]:
    said = read(text)
    dates = find_moments(said, locale).dates
    taken = {at for mention in dates for at in range(mention.start, mention.end)}
    # A month or a week left over changes the day in a way that no pattern knew: "the first Friday in March".
    for at in range(said.size):
        if at not in taken and _PERIOD.match(
            f"{SYMBOLS.get(said.words[at])} {SYMBOLS.get(said.words[at + 1], said.words[at + 1])} "
        ):
            return Hearing(rest=text)
    if any(_is_counted_from(said, mention) for mention in dates):
        return Hearing(rest=text)
    return conclude(said, [_unless_a_bound(said, mention) for mention in dates])


def hear_time(text: str, locale: Locale) -> Hearing[time]:
    said = read(text)
    moments = find_moments(said, locale)
    times = moments.times
    claimed = stretches(moments.bare_times) + stretches(moments.dates)
    if not times and only_fillers_around(said, claimed, PARTS_OF_DAY | LINKS):
        times = moments.bare_times
    return conclude(said, [_unless_a_bound(said, mention) for mention in times], PARTS_OF_DAY)
