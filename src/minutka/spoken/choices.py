"""A pick from a list, by label or by position."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import date, time

from minutka.agent.words import stem
from minutka.spoken.amounts import find_amounts
from minutka.spoken.hearing import Hearing, Locale, Mention, conclude, is_negated, only_fillers_around, standing
from minutka.spoken.labels import Label, Labels, read_labels, terms_in
from minutka.spoken.lexicon import numbers, talk
from minutka.spoken.lexicon.calendar import HOURS_OF_PART, NO_PART_AFTER, PARTS_OF_DAY, SYMBOLS
from minutka.spoken.moments import find_moments, hear_date, hear_time
from minutka.spoken.positions import find_positions
from minutka.spoken.utterance import Utterance, read

_ALSO_PLAIN = talk.ITEMS | PARTS_OF_DAY | numbers.COUNTED


def _by_words(said: Utterance, known: Labels, locale: Locale) -> list[Mention[int]]:
    """Each stretch of words from labels gives the labels that hold all of it."""
    labels, holders = known.all, known.holders
    foreign = find_moments(said, locale).tokens()
    stretches: list[tuple[int, int, set[int], list[str]]] = []
    for term in terms_in(said, locale, holders):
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


def _is_negation_outside_labels(said: Utterance, term: Mention[str], labels: list[Label], holders: set[int]) -> bool:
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


def _by_moment(text: str, labels: list[Label], locale: Locale) -> Hearing[int] | None:
    """None when the caller named no day or time of the kind that the labels have."""
    indexes, rest, named = set(range(len(labels))), text, False
    if any(label.moment is not None for label in labels) and (times := hear_time(text, locale)).values:
        indexes = {index for index in indexes if labels[index].moment in times.values}
        rest, named = times.rest, True
    if any(label.day for label in labels) and (days := hear_date(rest, locale)).values:
        said = read(rest)
        on_day = {index for index in indexes if labels[index].day in days.values}
        is_position = not named and not on_day and bool(find_positions(said, len(labels)))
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
    if left.times or (
        left.dates and any(label.day for label in labels) and not find_positions(read(rest), len(labels))
    ):
        return Hearing(rest=text)
    return Hearing(tuple(sorted(indexes)), rest, len(indexes) == 1 and only_fillers_around(read(rest), [], _ALSO_PLAIN))


def _earliest_or_latest(said: Utterance, labels: list[Label]) -> list[Mention[int]]:
    if not labels or not all(label.day or label.moment is not None for label in labels):
        return []
    order = sorted(range(len(labels)), key=lambda at: (labels[at].day or date.min, labels[at].moment or time.min))
    return [
        Mention(at, at + 1, (order[-(word in talk.LATEST)],))
        for at, word in enumerate(said.words)
        if word in talk.EARLIEST or word in talk.LATEST
    ]


def hear_choice(text: str, labels: Sequence[str], locale: Locale, *, by_position: bool = True) -> Hearing[int]:
    said = read(text)
    typed = [index for index, label in enumerate(labels) if label.strip().casefold() == text.strip().casefold()]
    if typed:
        return Hearing(tuple(typed), "", len(typed) == 1)
    read_once = read_labels(labels, locale)
    known, mentions = read_once.all, _by_words(said, read_once, locale)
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
    hearing = conclude(said, find_positions(said, len(labels)), _ALSO_PLAIN)
    return hearing if hearing.values else Hearing(rest=text)


def _narrowed(said: Utterance, mentions: list[Mention[int]]) -> Hearing[int]:
    """Words said apart can describe one label: "the large one, with cheese"."""
    hearing = conclude(said, mentions, _ALSO_PLAIN)
    kept = standing(said, mentions)
    meant = [set(values) for values in {mention.values for mention in kept}]
    common = [index for index in hearing.values if all(index in values for values in meant)]
    if len(kept) > 1 and common and talk.ORS.isdisjoint(said.words):
        return replace(hearing, values=tuple(common))
    return replace(hearing, plain=hearing.plain and len(hearing.values) == 1 and "?" not in said.text)
