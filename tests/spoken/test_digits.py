from dataclasses import replace

import pytest

from minutka.spoken import digits_were_said, hear_digits, hear_phone, is_country, normalise_phone, phone_was_said

PHONE = "79161234567"


@pytest.mark.parametrize(
    "text",
    [
        "482915",
        "4,8,2,9,1,5",
        "482-9-15.",
        "4. 8. 2. 9. 1. 5.",
        "48-29-15",
        "Да, мой номер заказа № 482 915, пожалуйста",
        "четыреста восемьдесят два девятьсот пятнадцать",
        "четыреста восемьдесят две тысячи девятьсот пятнадцать",
        "482 тысячи 915",
        "сорок восемь, э, двадцать девять, потом пятнадцать",
        "ЧЕТВЁРКА ВОСЬМЁРКА ДВОЙКА ДЕВЯТКА ЕДИНИЦА ПЯТЁРКА",
        "ой, 482915",
        "четыре восемь три, ой нет, четыре восемь два девять один пять",
        "не 482916, а 482915",
        "482915, а не 482916",
        "482 916, ой, 915",
        "482916, то есть 482915",
        "четыре восемь два девять один шесть ой нет один пять",
        "482915 482915",
        "uh, it's four eight two nine one five",
        "Oh, 482915",
        "oh four eight two nine one five",
        "forty-eight twenty-nine fifteen",
        "four eighty two nine fifteen",
        "four hundred and eighty-two thousand, nine hundred and fifteen",
        "482 and 915",
        "482916, oh no, sorry, 482915",
    ],
)
def test_just_the_number(text, locale):
    hearing = hear_digits(text, locale, length=6)
    assert (hearing.values, hearing.plain, hearing.partial) == (("482915",), True, "")


@pytest.mark.parametrize(
    ("text", "length", "values", "partial"),
    [
        ("две пятёрки три нуля семь", 6, ["550007"], ""),
        ("double five oh triple seven", 6, ["550777"], ""),
        ("два раза пять 1234", 6, ["551234"], ""),
        ("482915 день добрый", 6, ["482915"], ""),
        ("fifty four hundred fifty one thanks", 6, ["540051", "504501"], "5451"),
        ("oh oh seven", 3, ["007"], ""),
        ("four one oh", 3, ["410"], ""),
        ("сто двадцать три", 3, ["123"], ""),
        ("сто, двадцать три", 5, ["10023"], ""),
        ("сто двадцать три", 4, ["1203"], "123"),
        ("сто двадцать три", 5, [], "123"),
        ("482915, не 29, а 28", 6, [], ""),
        ("482915, sorry, the last digit is 6", 6, [], ""),
        ("48 29 15, ой, 28", 6, [], "28"),
        ("четыреста восемьдесят два", 6, [], "482"),
        ("forty eight twenty nine", 5, ["40829", "48209"], "4829"),
        ("four hundred twenty five hundred six", 6, ["420506"], ""),
        ("четыре восемь, ой нет, четыре девять", 6, [], "49"),
        ("482 915, ой, 483", 6, [], "483"),
        ("482915, ой нет", 6, [], ""),
        ("not 482915", 6, [], ""),
        ("482915 или 482916", 6, ["482915", "482916"], ""),
        ("482915 or 16", 6, [], ""),
        ("4829157", 6, [], ""),
        ("4 8 2 9 1 5 7", 6, [], ""),
        ("8 916 123 45 67", 6, [], ""),
        ("916 12 345 67", 5, [], ""),
        ("482915, 2 штуки", 6, ["482915"], ""),
        ("one moment", 6, [], ""),
        ("the blue one", 6, [], ""),
        ("it's at 482915", 6, ["482915"], ""),
        ("order 0042 on March 3rd at 7 pm", None, ["0042"], ""),
        ("сто двадцать три, завтра в 19:30", None, ["123"], ""),
        ("oh four two", None, ["042", "42"], ""),
        ("482915, 482916", None, ["482915", "482916"], ""),
        ("482 915, sorry, 916", None, ["916", "482916"], ""),
    ],
)
def test_groupings_and_doubts(text, length, values, partial, locale):
    hearing = hear_digits(text, locale, length=length)
    assert (list(hearing.values), hearing.partial) == (values, partial)


@pytest.mark.parametrize(
    ("so_far", "text", "values", "partial"),
    [
        ("482", "девятьсот пятнадцать", ["482915"], ""),
        ("48", "two nine", [], "4829"),
        ("48", "oh nine", [], "4809"),
        ("482", "111222", ["111222"], ""),
        ("482", "нет, 483", [], "483"),
        ("4829", "482 91", [], "48291"),
        ("4829", "777", [], ""),
        ("482", "а вы до скольки работаете?", [], ""),
    ],
)
def test_a_number_over_several_turns(so_far, text, values, partial, locale):
    hearing = hear_digits(text, locale, length=6, so_far=so_far)
    assert (list(hearing.values), hearing.partial) == (values, partial)


@pytest.mark.parametrize(
    "text",
    [
        "заказ 482915, телефон 8 916 123 45 67",
        "телефон +7 (916) 123-45-67 заказ 48 29 15",
        "вот 482915 8 916 123 45 67",
        "вот 8 916 123 45 67 482915",
        "вот 89161234567 и 482915",
        "вот 48 29 15, 916 123 45 67",
        "сорок восемь двадцать девять пятнадцать восемь девятьсот шестнадцать сто двадцать три сорок пять 67",
    ],
)
def test_an_order_and_a_phone_in_either_order(text, ru):
    order, phone = hear_digits(text, ru, length=6), hear_phone(text, ru)
    assert order.values == hear_digits(phone.rest, ru, length=6).values == ("482915",)
    assert phone.values == hear_phone(order.rest, ru).values == (PHONE,)


@pytest.mark.parametrize(
    ("text", "values", "partial"),
    [
        ("восемь девятьсот шестнадцать сто двадцать три сорок пять шестьдесят семь", [PHONE], ""),
        ("плюс семь 916 123-45-67", [PHONE], ""),
        ("номер 9161234567", [PHONE], ""),
        ("номер 8-916-123-45-68, ой, 67", [PHONE], ""),
        ("номер +7 916 123 45 68, ой, 67", [PHONE], ""),
        ("номер 8 800 555 35 35", ["78005553535"], ""),
        ("номер 812 123 45 67", ["78121234567"], ""),
        ("номер +375 29 123 45 67", ["375291234567"], ""),
        ("восемь девятьсот шестнадцать сто двадцать три", [], "8916123"),
        ("номер 8 916 123 45 6", [], "8916123456"),
        ("номер 8 812 123 45 6", [], "8812123456"),
        ("номер 8 916 123 45 678", [], ""),
        ("восемь девятьсот шестнадцать двести сорок пять шестьдесят семь", [], "891624567"),
        ("(415) 555-0132", ["14155550132"], ""),
        ("one, four one five, five five five, oh one three two", ["14155550132"], ""),
        ("555.010.1234", ["15550101234"], ""),
        ("one eight hundred five five five twelve twelve", ["18005551212"], "1805551212"),
        ("plus four four 20 7946 0958", ["442079460958"], ""),
        ("area code 415, number 555 0132", ["14155550132"], ""),
        ("555 0132", [], "5550132"),
    ],
)
def test_phones(text, values, partial, locale):
    hearing = hear_phone(text, locale)
    assert (list(hearing.values), hearing.partial) == (values, partial)


def test_a_phone_over_several_turns(ru):
    so_far = ""
    for text in ("плюс семь", "девятьсот шестнадцать", "123 45"):
        hearing = hear_phone(text, ru, so_far=so_far)
        assert hearing.plain and not hearing.values
        so_far = hearing.partial
    assert hear_phone("шестьдесят семь", ru, so_far=so_far).values == (PHONE,)


def test_saying_it_again_settles_a_round_group(ru):
    text = "восемь девятьсот шестнадцать двести сорок пять шестьдесят семь"
    hearing = hear_phone(text, ru, so_far=hear_phone(text, ru).partial)
    assert (hearing.values, hearing.partial) == (("79162004567",), "")


def test_a_national_phone_elsewhere(en):
    assert hear_phone("oh seven nine one one 123456", replace(en, country="GB")).values == ("447911123456",)


@pytest.mark.parametrize(
    ("text", "country", "phone"),
    [
        ("8 (916) 123-45-67", "RU", PHONE),
        (PHONE, "US", PHONE),
        ("442079460958", "RU", "442079460958"),
        ("020 7946 0958", "GB", "442079460958"),
        ("8 701 123 45 67", "KZ", "77011234567"),
        ("482915", "RU", None),
        ("call me", "US", None),
        ("", "US", None),
    ],
)
def test_normalising(text, country, phone):
    assert normalise_phone(text, country) == phone


def test_countries():
    assert [is_country(code) for code in ("RU", "GB", "UK", "")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("digits", "text", "said"),
    [
        ("482915", "сорок восемь двадцать девять пятнадцать", True),
        ("482915", "482915 8 916 123 45 67", True),
        ("482916", "482 915, sorry, 916", True),
        ("12", "rooms 12 and 15", True),
        ("482915", "14829157", False),
        ("8291", "4 8 2 9 1 5", False),
        ("916123", "8 916 123 45 67", False),
        ("400802", "четыреста восемьдесят два", False),
        ("", "nothing", False),
    ],
)
def test_grounding_digits(digits, text, said, locale):
    assert digits_were_said(digits, text, locale) is said


def test_grounding_a_phone(ru):
    assert phone_was_said(PHONE, "звоните на восемь 916 сто двадцать три 45 67", ru)
    assert not phone_was_said(PHONE, "звоните на 8 916 123 45 68", ru)
    assert not phone_was_said("79001610023", "восемь девятьсот шестнадцать сто двадцать три", ru)
