"""A pick from a list, by label or by position."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import date, time
from functools import lru_cache

from minutka.agent.words import stem
from minutka.spoken.amounts import find_amounts
from minutka.spoken.hearing import Hearing, Locale, Mention, conclude, is_negated, only_fillers_around, standing
from minutka.spoken.lexicon import numbers, talk
from minutka.spoken.lexicon.calendar import HOURS_OF_PART, NO_PART_AFTER, PARTS_OF_DAY, SYMBOLS
from minutka.spoken.moments import find_moments, hear_date, hear_time
from minutka.spoken.utterance import Utterance, read

_FROM_THE_END = dict.fromkeys(talk.LAST, 1) | dict.fromkeys(talk.NEXT_TO_LAST, 2)
_ALSO_PLAIN = talk.ITEMS | PARTS_OF_DAY | numbers.COUNTED


@dataclass(frozen=True)
class _Label:
    terms: tuple[str, ...]
    day: date | None
    moment: time | None


def _terms(said: Utterance, locale: Locale, unstemmed: Container[str]) -> list[Mention[str]]:
    """Stems, and numbers by their value, so that "two" and "2" are one term."""
    amounts = {mention.start: mention for mention, _ in find_amounts(said, locale)}
    terms, at = [], 0
    while at < said.size:
        if amount := amounts.get(at):
            terms.append(Mention(at, amount.end, (f"{amount.values[0].normalize():f}",)))
        else:
            word = said.words[at]
            terms.append(Mention(at, at + 1, (word if word in unstemmed else stem(word),)))
        at = terms[-1].end
    return terms


@lru_cache(maxsize=1024)
def _read_label(label: str, locale: Locale) -> _Label:
    said = Utterance(label)
    moments = find_moments(said, locale)
    days = [day for mention in moments.dates for day in mention.values]
    # A label's "10:30" is on the 24-hour clock unless it says otherwise.
    times = [mention.values[-(said.words[mention.start] == "12")] for mention in moments.times if mention.values]
    taken = moments.tokens()
    # The stemmer cuts «Петров» shorter than «Петрову».
    names = {name.lower().replace("ё", "е") for name in re.findall(r"\b[А-ЯЁ][а-яё]+[вн]\b", label)}
    terms = tuple(term.values[0] for term in _terms(said, locale, names) if term.start not in taken)
    if times and "T" in label:  # the zone of an ISO time
        terms = tuple(term for term in terms if term != "z" and not term[-1].isdigit() and term != "+")
    return _Label(terms, days[0] if days else None, times[0] if times else None)


def _by_words(said: Utterance, labels: list[_Label], locale: Locale) -> list[Mention[int]]:
    """Each stretch of words from labels gives the labels that hold all of it."""
    holders: dict[str, set[int]] = {}
    for index, label in enumerate(labels):
        for key in label.terms:
            holders.setdefault(key, set()).add(index)
    foreign = find_moments(said, locale).tokens()
    stretches: list[tuple[int, int, set[int], list[str]]] = []
    for term in _terms(said, locale, holders):
        (key,) = term.values
        if key not in holders or term.start in foreign or _is_negation_outside_labels(said, term, labels, holders[key]):
            continue
        if stretches and stretches[-1][1] == term.start and (shared := stretches[-1][2] & holders[key]):
            start, _, _, keys = stretches.pop()
            keys.append(key)
            stretches.append((start, term.end, shared, keys))
        else:
            stretches.append((term.start, term.end, holders[key], [key]))
    mentions = []
    for start, end, indexes, keys in stretches:
        whole = {index for index in indexes if Counter(labels[index].terms) == Counter(keys)}
        is_telling = not talk.FILLERS.issuperset(said.words[start:end]) and len(indexes) < max(len(labels), 2)
        is_letter = end - start == 1 and said.words[start] in talk.PREPOSITIONS and end < said.size
        if (whole or is_telling) and not is_letter:
            mentions.append(Mention(start, end, tuple(sorted(whole or indexes))))
    return mentions


def _is_negation_outside_labels(said: Utterance, term: Mention[str], labels: list[_Label], holders: set[int]) -> bool:
    """«Не» is a word of the label «не срочно» only before «срочно»."""
    if said.words[term.start] not in talk.NEGATIONS:
        return False
    following = stem(said.words[term.end])
    return not any(following in labels[index].terms for index in holders)


def _parts_of_day(said: Utterance) -> list[Container[int]]:
    """The hours that each "morning" or «не вечером» leaves."""
    return [
        set(range(24)).difference(hours) if is_negated(said, at) else hours
        for at, word in enumerate(said.words)
        if (hours := HOURS_OF_PART.get(SYMBOLS.get(word, ""))) and said.words[at - 1] not in NO_PART_AFTER
    ]


def _by_moment(text: str, labels: list[_Label], locale: Locale) -> Hearing[int] | None:
    """None when the caller named no day or time of the kind that the labels have."""
    indexes, rest, named = set(range(len(labels))), text, False
    if any(label.moment is not None for label in labels) and (times := hear_time(text, locale)).values:
        indexes = {index for index in indexes if labels[index].moment in times.values}
        rest, named = times.rest, True
    if any(label.day for label in labels) and (days := hear_date(rest, locale)).values:
        said = read(rest)
        on_day = {index for index in indexes if labels[index].day in days.values}
        is_position = not named and not on_day and bool(_by_position(said, len(labels)))
        if not is_position:
            indexes, rest, named = on_day, days.rest, True
    if any(label.moment is not None for label in labels):
        for hours in _parts_of_day(read(rest)):
            indexes = {at for at in indexes if (moment := labels[at].moment) is not None and moment.hour in hours}
            named = True
    if not named:
        return None
    # A day or a time that is left was refused, or is a bound: "Friday after three".
    left = find_moments(read(rest), locale)
    if left.times or (left.dates and any(label.day for label in labels) and not _by_position(read(rest), len(labels))):
        return Hearing(rest=text)
    return Hearing(tuple(sorted(indexes)), rest, len(indexes) == 1 and only_fillers_around(read(rest), [], _ALSO_PLAIN))


def _by_position(said: Utterance, count: int) -> list[Mention[int]]:
    words = said.words
    mentions: list[Mention[int]] = []
    for at in range(said.size):
        word, start, end = words[at], at, at + 1
        if mentions and at < mentions[-1].end:
            continue
        if words[at : at + 3] in (["second", "to", "last"], ["next", "to", "last"], ["last", "but", "one"]):
            place, end = count - 1, at + 3
        elif word in _FROM_THE_END:
            place = count + 1 - _FROM_THE_END[word]
        elif word in talk.MIDDLE:
            place = (count + 1) // 2 if count % 2 else 0
        elif word in numbers.ORDINALS and words[at - 1] not in ("a", "one") and not word.endswith("го"):
            tens = numbers.CARDINALS.get(words[at - 1], 0)
            place, start = (numbers.ORDINALS[word] + tens, at - 1) if tens >= 20 else (numbers.ORDINALS[word], at)
        elif word.endswith("го") and word in numbers.ORDINALS:
            place = numbers.ORDINALS[word]
        elif said.is_figure(at) and len(word) < 4 and words[end] in numbers.ORDINAL_SUFFIXES and said.gaps[end] != " ":
            place, end = int(word), end + 1
        elif (word in numbers.CARDINALS or (said.is_figure(at) and len(word) < 4)) and _is_a_place(said, at):
            place = int(numbers.CARDINALS.get(word, word))
        else:
            continue
        if words[end : end + 2] == ["с", "конца"] or words[end] == "last":
            place, end = count + 1 - place, end + 1 + (words[end] != "last")
        is_aside = word in ("first", "second") and words[at - 1] != "the" and said.pauses_before(end)
        if is_aside and not only_fillers_around(said, [(start, end)], numbers.ORDINALS):  # "First, how much is it?"
            continue
        if said.pauses_before(end) or words[end] in talk.AFTER_POSITION or not words[end]:
            mentions.append(Mention(start, end, (place - 1,) if 1 <= place <= count else ()))
    return mentions


def _earliest_or_latest(said: Utterance, labels: list[_Label]) -> list[Mention[int]]:
    if not labels or not all(label.day or label.moment is not None for label in labels):
        return []
    order = sorted(range(len(labels)), key=lambda at: (labels[at].day or date.min, labels[at].moment or time.min))
    return [
        Mention(at, at + 1, (order[-(word in talk.LATEST)],))
        for at, word in enumerate(said.words)
        if word in talk.EARLIEST or word in talk.LATEST
    ]


def _is_a_place(said: Utterance, at: int) -> bool:
    """A cardinal is a position after "number", or by itself."""
    if said.words[at - 1] in talk.NUMBERING:
        return True
    is_led = said.words[at - 1] in talk.PREPOSITIONS or said.words[at - 1] == "that"
    return said.size < 8 and not is_led and only_fillers_around(said, [(at, at + 1)])


def hear_choice(text: str, labels: Sequence[str], locale: Locale, *, by_position: bool = True) -> Hearing[int]:
    said = read(text)
    typed = [index for index, label in enumerate(labels) if label.strip().casefold() == text.strip().casefold()]
    if typed:
        return Hearing(tuple(typed), "", len(typed) == 1)
    # Labels stay cached through the day.
    day = replace(locale, now=locale.now.replace(hour=0, minute=0, second=0, microsecond=0))
    known = [_read_label(label, day) for label in labels]
    mentions = _by_words(said, known, locale)
    by_words = _narrowed(said, mentions)
    by_moment = _by_moment(text, known, locale)
    if by_moment and by_words.values:
        both = tuple(index for index in by_moment.values if index in by_words.values)
        return Hearing(both, by_moment.rest)
    is_typed_place = by_position and said.size == 1 and said.is_figure(0)
    if by_moment and (by_moment.values or not is_typed_place):
        return by_moment
    if by_words.values or not by_position:
        return by_words
    if extreme := _earliest_or_latest(said, known):
        return conclude(said, extreme, _ALSO_PLAIN)
    # Among "4", "6" and "8", "two" is a number that is not on offer.
    are_numbers = any(label.terms and label.terms[0].isdigit() for label in known)
    if are_numbers and talk.NUMBERING.isdisjoint(said.words) and find_amounts(said, locale):
        return Hearing(rest=text)
    hearing = conclude(said, _by_position(said, len(labels)), _ALSO_PLAIN)
    return hearing if hearing.values else Hearing(rest=text)


def _narrowed(said: Utterance, mentions: list[Mention[int]]) -> Hearing[int]:
    """Words said apart can describe one label: "the large one, with cheese"."""
    hearing = conclude(said, mentions, _ALSO_PLAIN)
    kept = standing(said, mentions)
    common = [index for index in hearing.values if all(index in mention.values for mention in kept)]
    if len(kept) > 1 and common and talk.ORS.isdisjoint(said.words):
        return replace(hearing, values=tuple(common))
    return replace(hearing, plain=hearing.plain and len(hearing.values) == 1 and "?" not in said.text)
