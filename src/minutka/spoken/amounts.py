"""Counts, sums and fractions."""

import re
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from minutka import exact_json
from minutka.spoken.cardinals import longest_cardinal
from minutka.spoken.hearing import Hearing, Locale, Mention, conclude, corrects, standing
from minutka.spoken.lexicon import numbers
from minutka.spoken.moments import find_moments
from minutka.spoken.runs import is_pronoun
from minutka.spoken.utterance import Utterance, read

# Decimal arithmetic is exact up to here.
_MOST_DIGITS = 24
_SHORTEST_PHONE = 10**9
# In Russian text, 1.500 is written for both one and a half and fifteen hundred.
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_HALF = Decimal("0.5")
AMOUNT_WORDS = frozenset({"half", "пол", "половина", "половину", "hundred", "point", "a"}).union(
    numbers.CARDINALS, numbers.SCALES, numbers.COLLECTIVES, numbers.MULTIPLES, numbers.ONE_AND_A_HALF
)
"""The words that an amount can start with."""
_JOINING = ("and", "plus", "with", "и", "плюс", "с")
_SIGNS = ("$", "€", "£")


class _Amount(NamedTuple):
    value: Decimal
    end: int


def _figures(said: Utterance, at: int, locale: Locale) -> _Amount | None:
    """1500, 1 500,50 or 1,500.50."""
    words, gaps, whole, end = said.words, said.gaps, said.words[at], at + 1
    separators = [" ", "\xa0", "\u202f", *([","] if locale.language == "en" else [])]
    if gaps[end] == gaps[end + 1] and len(words[end + 1]) == 3 and gaps[end] in (",", "."):
        separators.append(gaps[end])
    if len(whole) <= 3 and whole[0] != "0":
        while len(whole) <= _MOST_DIGITS and said.is_figure(end) and len(words[end]) == 3 and gaps[end] in separators:
            whole, end = whole + words[end], end + 1
    if said.is_figure(end) and gaps[end] in (".", ","):
        whole, end = f"{whole}.{words[end]}", end + 1
    elif gaps[at].endswith(" .") or (at == 0 and gaps[at] == "."):
        whole = "0." + whole
    return _Amount(Decimal(whole), end) if len(whole) <= _MOST_DIGITS else None


def _whole(said: Utterance, at: int) -> _Amount | None:
    if said.is_figure(at):
        return _Amount(Decimal(said.words[at]), at + 1) if len(said.words[at]) <= 3 else None
    reading = longest_cardinal(said, at)
    return _Amount(Decimal(reading[0]), reading[1]) if reading else None


def _with_fraction(said: Utterance, amount: _Amount) -> _Amount:
    (value, end), words = amount, said.words
    if words[end : end + 2] == ["с", "половиной"]:
        return _Amount(value + _HALF, end + 2)
    if words[end : end + 3] == ["and", "a", "half"]:
        return _Amount(value + _HALF, end + 3)
    if words[end] in numbers.DENOMINATORS:
        return _Amount(value.scaleb(-numbers.DENOMINATORS[words[end]]), end + 1)
    if words[end] in numbers.WHOLES or words[end] == "и":
        part = _whole(said, end + 1 + (words[end + 1] == "и"))
        if part and words[part.end] in numbers.DENOMINATORS:
            return _Amount(value + part.value.scaleb(-numbers.DENOMINATORS[words[part.end]]), part.end + 1)
    if words[end] in numbers.POINTS or words[end] in numbers.WHOLES:
        digits, at = "", end + 1
        while len(digits) < 9:
            part = _Amount(Decimal(0), at + 1) if words[at] in numbers.OHS else _whole(said, at)
            if not part:
                break
            if part.value >= 1000 and words[part.end - 1] in numbers.SCALES:  # "one point five million"
                part = _Amount(part.value / numbers.SCALES[words[part.end - 1]], part.end - 1)
                digits, at = digits + str(part.value), part.end
                break
            digits, at = digits + (words[at] if said.is_figure(at) else str(part.value)), part.end
        if digits.isdigit():
            return _Amount(value + Decimal("0." + digits), at)
    return amount


def _head(said: Utterance, at: int, locale: Locale) -> _Amount | None:
    word = said.words[at]
    if said.is_figure(at):
        return _figures(said, at, locale)
    if word not in AMOUNT_WORDS:
        return None
    if word in numbers.ONE_AND_A_HALF:
        return _Amount(1 + _HALF, at + 1)
    if word in ("half", "пол", "половина", "половину"):
        return _Amount(_HALF, at + 1 + (said.words[at + 1] in ("a", "an")))
    if word in numbers.COLLECTIVES:
        return _Amount(Decimal(numbers.COLLECTIVES[word]), at + 1 + (said.words[at + 1] == "of"))
    if word == "point" and said.words[at + 1] in numbers.CARDINALS:
        return _Amount(Decimal(0), at)
    if word == "a" and said.words[at + 1] in numbers.CURRENCIES:
        return _Amount(Decimal(1), at + 1)
    if word in numbers.MULTIPLES and word != "hundred":
        return _Amount(Decimal(1), at)
    return None if is_pronoun(said, at) else _whole(said, at)


def _scaled(said: Utterance, at: int, locale: Locale, below: int = 10**12) -> _Amount | None:
    if not (head := _head(said, at, locale)):
        return None
    value, end = _with_fraction(said, head)
    if said.words[end] in numbers.MULTIPLES:
        value, end = _trimmed(value * numbers.MULTIPLES[said.words[end]]), end + 1
    is_k = said.words[end] in ("k", "к") and not said.gaps[end]
    scale = 1000 if is_k else numbers.SCALES.get(said.words[end])
    if scale and scale < below:
        value, end = _trimmed(value * scale), end + 1
        rest = None if said.pauses_before(end) else _scaled(said, end, locale, scale)
        if rest and rest.value < scale:
            value, end = value + rest.value, rest.end
    return _Amount(value, end)


def _trimmed(value: Decimal) -> Decimal:
    return Decimal(int(value)) if value == int(value) else value.normalize()


def _with_cents(said: Utterance, amount: _Amount) -> _Amount:
    (value, end), words = amount, said.words
    if words[end] in numbers.CENTS:
        return _Amount(value.scaleb(-2), end + 1)
    if words[end] not in numbers.CURRENCIES:
        return amount
    cents = _whole(said, end + 1 + (words[end + 1] in ("and", "и")))
    if cents and cents.value < 100:
        if words[cents.end] in numbers.CENTS:
            return _Amount(value + cents.value.scaleb(-2), cents.end + 1)
        if words[cents.end] in ("", "please", "пожалуйста") and cents.value >= 10 and not said.pauses_before(end + 1):
            return _Amount(value + cents.value.scaleb(-2), cents.end)
    return _Amount(value, end + 1)


def _chain_end(said: Utterance, at: int) -> int:
    """The end of figures that belong together and are no amount, such as a phone. `at` if there are none."""
    end = at
    while said.is_figure(end) and (end == at or len(said.gaps[end].strip(" ()-")) == 0 or said.gaps[end] in ".,/"):
        end += 1
    is_phone = sum(map(len, said.words[at:end])) >= 10 and end - at > 1
    return end if end - at > 2 or is_phone else at


def find_amounts(said: Utterance, locale: Locale) -> list[tuple[Mention[Decimal], bool]]:
    """Each amount, and whether it is money."""
    moments, words, found, at = find_moments(said, locale), said.words, [], 0
    foreign = moments.tokens()
    for day in moments.dates:
        # By itself, 12.05 is as good a sum as a date.
        if said.gaps[day.end - 1] == "." and day.end - day.start == 2 == sum(map(said.is_figure, range(said.size))):
            foreign -= {day.start, day.start + 1}
    while at < said.size:
        amount = None if at in foreign else _scaled(said, at, locale)
        chain_end = _chain_end(said, at) if at not in foreign else at
        if not amount or amount.end <= at or amount.end < chain_end:
            at = max(at + 1, chain_end)
            continue
        value, end = _with_cents(said, amount)
        is_suffix = said.gaps[end] in ("", "-") and words[end] in numbers.ORDINAL_SUFFIXES
        is_ordinal = words[end] in numbers.ORDINALS and value >= 20 and not said.is_figure(at)
        if not is_suffix and not is_ordinal and words[end] not in numbers.FRACTIONS:
            start = at - (words[at - 1] in _SIGNS)
            is_money = start < at or end > amount.end
            if words[start - 1] in numbers.MINUSES:
                start, value = start - 1, -value
            elif said.gaps[start][-2:] in (" -", " −") or (start == 0 and said.gaps[0] in ("-", "−")):
                value = -value
            end += words[end] in numbers.CARDINAL_SUFFIXES and said.gaps[end] in ("", "-")
            found.append((Mention(start, end, (value,)), is_money))
        at = end
    return found


def hear_integer(text: str, locale: Locale) -> Hearing[int]:
    said = read(text)
    amounts = find_amounts(said, locale)
    pairs = set(pairwise(said.words))
    if tuple(said.words[: said.size]) in numbers.NONE:
        return Hearing((0,), "", True)
    if not amounts and not numbers.ALONE.isdisjoint(pairs) and said.size < 4:
        return Hearing((1,), "", True)
    if not numbers.COMPANIONS.isdisjoint(pairs):
        return Hearing(rest=text)
    # Sums and phones count only when there is nothing else.
    counts = [each for each, is_money in amounts if not is_money and each.values[0] < _SHORTEST_PHONE]
    counts = _without_scales(said, counts) or [each for each, _ in amounts]
    mentions = [
        Mention(each.start, each.end, tuple(int(value) for value in each.values if value == int(value)))
        for each in counts
    ]
    marks = (Mention(at, at + 1, (numbers.MARKS[word],)) for at, word in enumerate(said.words) if word in numbers.MARKS)
    hearing = conclude(said, mentions or list(marks), numbers.THINGS)
    if hearing.values and (party := _whole_party(said, standing(said, mentions))):
        return Hearing(tuple(dict.fromkeys((*hearing.values, party))), hearing.rest)
    return hearing


def _without_scales(said: Utterance, counts: list[Mention[Decimal]]) -> list[Mention[Decimal]]:
    """The 5 of "4 out of 5" is not the answer."""
    scales = {last for first, last in pairwise(counts) if said.words[first.end : last.start] in (["out", "of"], ["из"])}
    return [count for count in counts if count not in scales]


def _whole_party(said: Utterance, mentions: list[Mention[int]]) -> int | None:
    """The sum of people who were counted apart: "two adults and a child"."""
    words, ends = said.words, {mention.end for mention in mentions}
    uncounted = sum(
        word in numbers.CHILDREN and at not in ends and words[at - 1 - (words[at - 1] == "a")] in _JOINING
        for at, word in enumerate(words)
    )
    people = [mention for mention in mentions if words[mention.end] in numbers.PEOPLE or len(mentions) == 1]
    kinds = {words[mention.end][:4] for mention in people}
    return sum(mention.values[0] for mention in people) + uncounted if people and len(kinds) + uncounted > 1 else None


def _as_json(value: Decimal) -> int | float:
    number: int | float = exact_json.decode(f"{value:f}") if "." in f"{value:f}" else int(value)
    return number


def hear_number(text: str, locale: Locale) -> Hearing[int | float]:
    said = read(text)
    amounts = find_amounts(said, locale)
    mentions: list[Mention[int | float]] = []
    for each, _ in amounts:
        values = [_as_json(each.values[0])]
        if (
            locale.language == "ru"
            and said.gaps[each.start + 1] in (".", ",")
            and _MAYBE_THOUSANDS.fullmatch(str(each.values[0]))
        ):
            values.append(int(each.values[0] * 1000))
        if mentions and values[0] < 1000 and corrects(said, mentions[-1].end, each.start):
            # «Пять тысяч, нет, шесть».
            scales = (numbers.SCALES.get(word) for word in said.words[mentions[-1].start : mentions[-1].end])
            if (scale := next(filter(None, scales), None)) and not mentions[-1].values[0] % scale:
                values.append(_as_json(_trimmed(each.values[0] * scale)))
        mentions.append(Mention(each.start, each.end, tuple(values)))
    return conclude(said, mentions, numbers.THINGS)
