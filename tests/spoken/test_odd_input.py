import random

import pytest

from minutka import spoken
from minutka.spoken.lexicon.calendar import SYMBOLS

READERS = [
    spoken.hear_digits,
    lambda text, locale: spoken.hear_digits(text, locale, length=6, so_far="48"),
    lambda text, locale: spoken.hear_phone(text, locale, so_far="+4"),
    spoken.hear_integer,
    spoken.hear_number,
    spoken.hear_date,
    spoken.hear_time,
    spoken.hear_email,
    spoken.hear_yes_no,
    lambda text, locale: spoken.hear_choice(text, ["2027-01-07T10:30", "2", "", text[:20]], locale),
]
LONG = [
    "9",
    "9 ",
    "1,",
    "1.",
    "000 ",
    "сто двадцать три ",
    "oh ",
    "double ",
    "no 5 ",
    "a@",
    "a.",
    " at a dot b",
    "[",
    "<a",
]
PIECES = "0 00 1 5 12 24 31 99 007 2027 9999 482915 + $ % @ İ ² ٣ ß dot point целых сотых double пятерки k th T"


def read_every_way(text, locale):
    for read in READERS:
        hearing = read(text, locale)
        assert len(set(hearing.values)) == len(hearing.values), text
    assert spoken.digits_were_said("735108", text, locale) is False
    assert spoken.phone_was_said("79167351084", text, locale) is False
    assert not set(spoken.pronounce(text, locale)) & set("0123456789"), text


@pytest.mark.parametrize("piece", LONG)
def test_a_long_monotonous_utterance(piece, ru):
    read_every_way(piece * (5000 // len(piece)), ru)


@pytest.mark.parametrize("language", ["ru", "en"])
def test_word_salad(language, request):
    locale, rng = request.getfixturevalue(language), random.Random(3)
    words = sorted({symbol: word for word, symbol in sorted(SYMBOLS.items())}.values())
    for _ in range(1000):
        picked = (rng.choice(rng.choice([words, PIECES.split()])) for _ in range(rng.randrange(8)))
        read_every_way("".join(word + rng.choice([" ", " ", " ", ", ", *".:-/", ""]) for word in picked), locale)
