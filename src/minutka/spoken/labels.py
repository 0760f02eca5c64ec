"""The labels of a list, read once: their words, days and times."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import lru_cache

from minutka.agent.words import stem
from minutka.spoken.amounts import AMOUNT_WORDS, find_amounts
from minutka.spoken.hearing import Locale, Mention
from minutka.spoken.lexicon.calendar import SYMBOLS
from minutka.spoken.moments import find_moments
from minutka.spoken.utterance import Utterance

_ISO_MINUTE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d")
_SURNAME = re.compile(r"\b[А-ЯЁ][а-яё]+[вн]\b")


@dataclass(frozen=True, slots=True)
class Label:
    terms: tuple[str, ...]
    day: date | None = None
    moment: time | None = None


@dataclass(frozen=True)
class Labels:
    all: list[Label]
    holders: dict[str, set[int]]
    """The labels that hold each term."""


def read_labels(labels: Sequence[str], locale: Locale) -> Labels:
    """A list stays cached through the day."""
    midnight = locale.now.replace(hour=0, minute=0, second=0, microsecond=0)
    return _read_labels(tuple(labels), replace(locale, now=midnight))


@lru_cache(maxsize=16)
def _read_labels(texts: tuple[str, ...], locale: Locale) -> Labels:
    labels, holders = [_read_label(text, locale) for text in texts], defaultdict(set)
    for index, label in enumerate(labels):
        for term in label.terms:
            holders[term].add(index)
    return Labels(labels, dict(holders))


def _read_label(label: str, locale: Locale) -> Label:
    """Lists of thousands are of names or of slots, which skip the costly search for numbers and dates."""
    with suppress(ValueError):
        if _ISO_MINUTE.fullmatch(label):
            slot = datetime.fromisoformat(label)
            return Label((), slot.date(), slot.time())
    said = Utterance(label)
    words = said.words[: said.size]
    # The stemmer cuts «Петров» shorter than «Петрову».
    names = {name.lower().replace("ё", "е") for name in _SURNAME.findall(label)}
    if all(word.isalpha() and word not in SYMBOLS and word not in AMOUNT_WORDS for word in words):
        return Label(tuple(word if word in names else stem(word) for word in words))
    moments = find_moments(said, locale)
    days = [day for mention in moments.dates for day in mention.values]
    # A label's "10:30" is on the 24-hour clock unless it says otherwise.
    times = [mention.values[-(said.words[mention.start] == "12")] for mention in moments.times if mention.values]
    taken = moments.tokens()
    terms = tuple(term.values[0] for term in terms_in(said, locale, names) if term.start not in taken)
    if times and "T" in label:  # the zone of an ISO time
        terms = tuple(term for term in terms if term != "z" and not term[-1].isdigit() and term != "+")
    return Label(terms, days[0] if days else None, times[0] if times else None)


def terms_in(said: Utterance, locale: Locale, unstemmed: Container[str]) -> list[Mention[str]]:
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
