"""Numbers as words."""

import re

from minutka.spoken.lexicon.numbers import EN_CARDINALS, EN_ORDINALS, RU_CASES, RU_ORDINAL_STEMS
from minutka.spoken.lexicon.units import RU_SCALES, Case, Noun

LARGEST = 10**12 - 1
_EN_SCALES = {10**9: "billion", 10**6: "million", 10**3: "thousand", 100: "hundred"}
_FEMININE_ONE = ("одна", "одной", "одной", "одной", "одной", "одну")
_THIRD = {"ый": "ий", "ая": "ья", "ое": "ье", "ую": "ью", "ого": "ьего", "ому": "ьему", "ом": "ьем", "ой": "ьей"}


def english(number: int) -> str:
    for scale, name in _EN_SCALES.items():
        if number >= scale:
            count, rest = divmod(number, scale)
            return f"{english(count)} {name}" + (f" {english(rest)}" if rest else "")
    return EN_CARDINALS.get(number) or f"{EN_CARDINALS[number - number % 10]}-{EN_CARDINALS[number % 10]}"


def english_ordinal(number: int) -> str:
    last = number % 100 if number % 100 in EN_ORDINALS else number % 10
    if not last:
        return english(number) + "th"
    return english(number).removesuffix(EN_CARDINALS[last]) + EN_ORDINALS[last]


def english_year(year: int) -> str:
    century, rest = divmod(year, 100)
    return english(year) if rest < 10 else f"{english(century)} {english(rest)}"


def _addends(number: int) -> list[int]:
    """Below a thousand, one for each Russian word."""
    rest = number % 100
    return [part for part in (number - rest, *((rest,) if rest < 20 else (rest - rest % 10, rest % 10))) if part]


def _with_yo(word: str) -> str:
    """The tables are folded for listening, but a synthesiser needs the ё."""
    return re.sub(r"(?<=р)е(?=х|м$|мст)|(?<=четв)е", "ё", word)


def _russian_word(value: int, case: Case, gender: str) -> str:
    is_direct = case in (Case.NOMINATIVE, Case.ACCUSATIVE)
    if value == 1 and gender == "f":
        return _FEMININE_ONE[case]
    if is_direct and (value, gender) in ((1, "n"), (2, "f")):
        return "одно" if value == 1 else "две"
    return _with_yo(RU_CASES[value][0 if is_direct else case])


def agreeing(noun: Noun, count: int, case: Case = Case.NOMINATIVE) -> str:
    """«Один рубль», «два рубля», «пять рублей», «к пяти рублям»."""
    last = 0 if 10 < count % 100 < 15 else count % 10
    if last == 1:
        return noun.singular[case]
    if case not in (Case.NOMINATIVE, Case.ACCUSATIVE) and count % 1000:
        return noun.plural[case]
    return (noun.singular if 2 <= last <= 4 else noun.plural)[Case.GENITIVE]


def russian(number: int, case: Case = Case.NOMINATIVE, gender: str = "m") -> str:
    words: list[str] = []
    rest = number
    for scale, noun in RU_SCALES.items():
        count, rest = divmod(rest, scale)
        if count:
            is_bare = count == 1 and not words
            words += [*([] if is_bare else [russian(count, case, noun.gender)]), agreeing(noun, count, case)]
    words += [_russian_word(value, case, gender) for value in (_addends(rest) if number else [0])]
    return " ".join(words)


def russian_ordinal(number: int, ending: str) -> str:
    """`ending` is that of «пятый»: ый, ого, ое and so on."""
    if number and not number % 1000:
        thousands = "" if number == 1000 else russian(number // 1000, Case.GENITIVE).replace(" ", "")
        return f"{thousands}тысячн{ending}"
    last = _addends(number % 1000)[-1] if number else 0
    if last == 3:
        word = "трет" + _THIRD.get(ending, "ьим")
    else:
        is_stressed = ending == "ый" and last in (0, 2, 6, 7, 8, 40)
        word = _with_yo(RU_ORDINAL_STEMS[last]) + ("ой" if is_stressed else ending)
    return f"{russian(number - last)} {word}" if number > last else word
