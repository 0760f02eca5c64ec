"""Units that are read aloud after a number, and what a Russian number takes its case from."""

from enum import IntEnum
from typing import NamedTuple

from minutka.spoken.lexicon import listed


class Case(IntEnum):
    """Indexes of `RU_CASES`. The accusative of things is the nominative, but for «одну» and «тысячу»."""

    NOMINATIVE = 0
    GENITIVE = 1
    DATIVE = 2
    INSTRUMENTAL = 3
    PREPOSITIONAL = 4
    ACCUSATIVE = 5


class Noun(NamedTuple):
    """A Russian noun, with its forms by `Case`."""

    singular: tuple[str, ...]
    plural: tuple[str, ...]
    gender: str


def _noun(stem: str, singular: str, plural: str, gender: str = "m") -> Noun:
    one, many = (tuple(stem + ending.strip("-") for ending in endings.split()) for endings in (singular, plural))
    return Noun(one, many, gender)


def _masculine(stem: str) -> Noun:
    return _noun(stem, "- а у ом е -", "ы ов ам ами ах ы")


THOUSAND = _noun("тысяч", "а и е ей е у", "и - ам ами ах и", "f")
RU_SCALES = {10**9: _masculine("миллиард"), 10**6: _masculine("миллион"), 10**3: THOUSAND}
HOUR = _masculine("час")
_ROUBLE = _noun("рубл", "ь я ю ем е ь", "и ей ям ями ях и")
_KOPECK = _noun("копе", "йка йки йке йкой йке йку", "йки ек йкам йками йках йки", "f")
_CENT = _masculine("цент")


class Unit(NamedTuple):
    ru: Noun
    en: tuple[str, str]
    hundredth: "Unit | None" = None


_CENTS = Unit(_CENT, ("cent", "cents"))
_KOPECKS = Unit(_KOPECK, ("kopeck", "kopecks"))
_UNITS = {
    "₽ руб р rub рубль рубля рублей rubles": Unit(_ROUBLE, ("ruble", "rubles"), _KOPECKS),
    "коп": _KOPECKS,
    "$ usd доллар доллара долларов dollar dollars": Unit(_masculine("доллар"), ("dollar", "dollars"), _CENTS),
    "€ eur евро euro euros": Unit(Noun(("евро",) * 6, ("евро",) * 6, "m"), ("euro", "euros"), _CENTS),
    "£ gbp": Unit(_masculine("фунт"), ("pound", "pounds"), Unit(_masculine("пенс"), ("penny", "pence"))),
    "%": Unit(_masculine("процент"), ("percent", "percent")),
    "° °c °с °f": Unit(_masculine("градус"), ("degree", "degrees")),
    "кг kg": Unit(_masculine("килограмм"), ("kilogram", "kilograms")),
    "км km": Unit(_masculine("километр"), ("kilometer", "kilometers")),
    "шт pcs": Unit(_noun("штук", "а и е ой е у", "и - ам ами ах и", "f"), ("piece", "pieces")),
    "мин min": Unit(_noun("минут", "а ы е ой е у", "ы - ам ами ах ы", "f"), ("minute", "minutes")),
    "ч": Unit(HOUR, ("hour", "hours")),
    "тыс": Unit(THOUSAND, ("thousand", "thousand")),
    "млн": Unit(RU_SCALES[10**6], ("million", "million")),
}
UNITS = {sign: unit for signs, unit in _UNITS.items() for sign in signs.split()}

CASE_AFTER = (
    dict.fromkeys(
        listed("до от из с со без около после более менее больше меньше свыше для у кроме течение позднее ранее позже"
               " раньше порядка начала размере"),
        Case.GENITIVE,
    )
    | dict.fromkeys(listed("к ко"), Case.DATIVE)
    | dict.fromkeys(listed("о об при"), Case.PREPOSITIONAL)
    | dict.fromkeys(listed("между перед"), Case.INSTRUMENTAL)
    | dict.fromkeys(listed("в во на за по через про составляет составит стоит"), Case.ACCUSATIVE)
)  # fmt: skip
CASE_OF_ENDING = (
    (("ами", "ями", "ьми"), Case.INSTRUMENTAL),
    (("ах", "ях"), Case.PREPOSITIONAL),
)
ADJECTIVE_ENDINGS = ("ых", "их", "ые", "ие")
# By gender, then by `Case`.
ORDINAL_ENDINGS = {
    "m": ("ый", "ого", "ому", "ым", "ом", "ый"),
    "n": ("ое", "ого", "ому", "ым", "ом", "ое"),
    "f": ("ая", "ой", "ой", "ой", "ой", "ую"),
}
WRITTEN_ENDINGS = {
    "й": "ый", "ый": "ый", "ий": "ый", "ой": "ой", "я": "ая", "ая": "ая", "е": "ое", "ое": "ое", "ю": "ую", "ую": "ую",
    "го": "ого", "ого": "ого", "му": "ому", "ому": "ому", "м": "ом", "ом": "ом",
}  # fmt: skip
# Nouns whose ending does not show their gender, without that ending.
GENDER_OF_STEM = dict.fromkeys(
    listed("ноч запис двер част вещ брон модел кроват очеред комнат квартир минут недел заявк посылк"), "f"
) | dict.fromkeys(listed("гост пут коф мужчин"), "m")
# A number after one of these is a name, not a count.
NAMING_STEMS = ("заказ", "номер", "код", "order", "number", "code", "id", "reference", "confirmation", "№", "#")
