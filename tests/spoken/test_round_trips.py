"""Seeded values, put into words by num2words and plain templates, and heard back."""

import random
from collections import Counter
from datetime import time, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
from num2words import num2words

from minutka import spoken

CASES = 1000
LEAD_INS = {
    "ru": ["", "", "да, ", "ну ", "это ", "э, ", "так, записывайте: ", "давайте "],
    "en": ["", "", "yes, ", "uh, it's ", "okay ", "well, ", "sure, that would be ", "let's say "],
}
ENDINGS = {"ru": ["", "", ".", ", пожалуйста", " спасибо"], "en": ["", "", ".", ", please", " thanks"]}
CORRECTIONS = {
    "ru": ["{}, ой нет, {}", "не {}, а {}", "{}, то есть {}", "{}, вернее {}", "{1}, а не {0}"],
    "en": ["{}, no wait, {}", "not {}, but {}", "{}, sorry, {}", "{}, I mean {}", "{1}, not {0}"],
}
MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"


def say_group(rng, group, language):
    significant = group.lstrip("0")
    zeros = ["ноль" if language == "ru" else rng.choice(["zero", "oh"])] * (len(group) - len(significant))
    return " ".join(zeros + ([num2words(int(significant), lang=language)] if significant else []))


def say_groups(rng, digits, sizes, language):
    cuts = [sum(sizes[:at]) for at in range(len(sizes) + 1)]
    groups = [digits[start:end] for start, end in pairwise(cuts)]
    if rng.random() < 0.4:
        return rng.choice([" ", "-", ",", ", ", ""]).join(groups)
    return rng.choice([" ", ", "]).join(say_group(rng, group, language) for group in groups)


def digits(rng, locale, length=6):
    value, sizes = "".join(rng.choices("0123456789", k=length)), []
    usual = rng.choice([1, 2, 3, None])
    while sum(sizes) < length:
        sizes.append(min(usual or rng.randint(1, 3), length - sum(sizes)))
    return value, say_groups(rng, value, sizes, locale.language)


def phone(rng, locale):
    if locale.language == "ru":
        code, national = "7", f"9{rng.randrange(10**9):09}"
        prefix, sizes = rng.choice(["", "8 ", "восемь ", "+7 ", "плюс семь "]), [[3, 3, 2, 2], [3, 3, 2, 2], [1] * 10]
    else:
        code, national = "1", f"{rng.randint(200, 999)}{rng.randrange(2 * 10**6, 10**7)}"
        prefix, sizes = rng.choice(["", "", "1 ", "plus one "]), [[1] * 10, [1] * 6 + [2, 2]]
    return code + national, prefix + say_groups(rng, national, rng.choice(sizes), locale.language)


def integer(rng, locale):
    value = rng.randrange(10 ** rng.randint(1, 7))
    return value, rng.choice([str(value), num2words(value, lang=locale.language)])


def money(rng, locale):
    value = Decimal(rng.randrange(100, 10 ** rng.randint(3, 8))) / 100
    currency = {"ru": "RUB", "en": "USD"}[locale.language]
    figures = f"${value:,.2f}" if currency == "USD" else f"{value:,.2f} руб".replace(",", " ").replace(".", ",")
    words = num2words(value, lang=locale.language, to="currency", currency=currency)
    return float(value), rng.choice([figures, words])


def day(rng, locale):
    value = locale.now.date() + timedelta(days=rng.randrange(364))
    if locale.language == "en":
        nth = num2words(value.day, to=rng.choice(["ordinal", "ordinal_num"]))
        forms = [f"{value:%B} {nth}", f"the {nth} of {value:%B}", f"{value:%A, %b} {value.day}", f"{value:%m/%d/%Y}"]
        return value, rng.choice([*forms, f"{value:%B} {nth}, {num2words(value.year, to='year')}"])
    month, year = MONTHS.split()[value.month - 1], num2words(value.year, lang="ru", to="ordinal", case="g")
    on, named = (num2words(value.day, lang="ru", to="ordinal", gender="n", case=case) for case in "gn")
    forms = [f"{on} {month}", f"на {named} {month}", f"{value.day} {month}", f"{value:%d.%m.%Y}"]
    return value, rng.choice([*forms, f"{on} {month} {year} года"])


def moment(rng, locale):
    value = time(rng.randint(5, 22), rng.randrange(0, 60, 5))
    hour, coming, minute = value.hour % 12 or 12, value.hour % 12 + 1, value.minute
    if locale.language == "en":
        part = "in the " + ("morning" if value.hour < 12 else "afternoon" if value.hour < 17 else "evening")
        minutes = say_group(rng, f"{minute:02}", "en") if minute else "o'clock"
        forms = [f"{hour}:{value:%M %p}", f"at {num2words(hour)} {minutes} {part}"]
        if minute in (5, 10, 15, 20, 25, 30):
            forms.append(f"{ {15: 'quarter', 30: 'half'}.get(minute, num2words(minute)) } past {hour} {part}")
        elif minute:
            forms.append(f"{'quarter' if minute == 45 else num2words(60 - minute)} to {num2words(coming)} {part}")
        return value, rng.choice(forms)
    part = "утра" if value.hour < 12 else "дня" if value.hour < 17 else "вечера"
    minutes = say_group(rng, f"{minute:02}", "ru") if minute else "часов"
    forms = [f"в {value:%H:%M}", f"в {num2words(hour, lang='ru')} {minutes} {part}"]
    of_coming = num2words(coming, lang="ru", to="ordinal", case="g")
    if 0 < minute <= 30:
        forms.append(f"в {'пол' if minute == 30 else num2words(minute, lang='ru') + ' минут '}{of_coming} {part}")
    elif minute:
        named = num2words(coming, lang="ru") if coming > 1 else "час"
        forms.append(f"без {num2words(60 - minute, lang='ru', case='g')} {named} {part}")
    return value, rng.choice(forms)


KINDS = {
    "digits": (digits, lambda text, locale: spoken.hear_digits(text, locale, length=6)),
    "phone": (phone, spoken.hear_phone),
    "integer": (integer, spoken.hear_integer),
    "money": (money, spoken.hear_number),
    "date": (day, spoken.hear_date),
    "time": (moment, spoken.hear_time),
}


def round_trips(kind, locale, seed, count):
    """Each utterance with its outcome: right, asked again, or silently wrong."""
    (generate, hear), rng, language = KINDS[kind], random.Random(seed), locale.language
    for _ in range(count):
        value, text = generate(rng, locale)
        if rng.random() < 0.2 and (slip := generate(rng, locale))[0] != value:
            text = rng.choice(CORRECTIONS[language]).format(slip[1], text)
        text = rng.choice(LEAD_INS[language]) + text + rng.choice(ENDINGS[language])
        values = hear(rng.choice([text, text.capitalize(), text.replace("ё", "е")]), locale).values
        yield text, "right" if values == (value,) else "wrong" if len(values) == 1 else "asked"


@pytest.mark.parametrize("language", ["ru", "en"])
def test_values_come_back_and_none_is_silently_wrong(language, request):
    locale = request.getfixturevalue(language)
    outcomes = [(kind, *outcome) for kind in KINDS for outcome in round_trips(kind, locale, 1, CASES)]
    assert [text for _, text, outcome in outcomes if outcome == "wrong"] == []
    asked = Counter(kind for kind, _, outcome in outcomes if outcome == "asked")
    assert asked.total() <= 0.01 * len(outcomes), asked


@pytest.mark.parametrize("language", ["ru", "en"])
def test_the_agent_understands_its_own_speech(language, request):
    locale, rng = request.getfixturevalue(language), random.Random(2)
    for _ in range(200):
        number, _ = digits(rng, locale, rng.randint(1, 12))
        assert spoken.hear_digits(spoken.pronounce_digits(number, locale), locale, length=len(number)).values == (
            number,
        )
        number, _ = phone(rng, locale)
        assert spoken.hear_phone(spoken.pronounce(spoken.write_phone(number, locale), locale), locale).values == (
            number,
        )
        value, _ = day(rng, locale)
        assert spoken.hear_date(spoken.pronounce(spoken.write_date(value, locale), locale), locale).values == (value,)
