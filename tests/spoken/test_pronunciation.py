from datetime import date, time

import pytest
from num2words import num2words

from minutka.spoken import pronounce, pronounce_digits, pronounce_phone, write_date, write_phone, write_time


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Заказ №482015 готов.", "Заказ номер четыреста восемьдесят два, ноль пятнадцать готов."),
        ("Доставка 5 января в 19:30.", "Доставка пятого января в девятнадцать тридцать."),
        ("Запись на 2027-03-23T09:00:00+03:00", "Запись на двадцать третье марта в девять часов"),
        ("к 03.02.2028", "к третьему февраля две тысячи двадцать восьмого года"),
        ("с 5 по 7 мая", "с пятого по седьмое мая"),
        ("с 9:00 до 21:00", "с девяти часов до двадцати одного часа"),
        ("Работаем с 9 до 21.", "Работаем с девяти до двадцати одного."),
        ("Итого 1 501,02 руб.", "Итого тысяча пятьсот один рубль две копейки."),
        ("Итого 22 рублей", "Итого двадцать два рубля"),
        ("от 2000 ₽", "от двух тысяч рублей"),
        ("скидка 2,5%", "скидка две целых пять десятых процента"),
        ("через 21 минуту", "через двадцать одну минуту"),
        ("2 новых заявки и 1 место", "две новых заявки и одно место"),
        ("на 1 человека", "на одного человека"),
        ("на 2 гостей", "на двух гостей"),
        ("в 1 комнате 1 ночь", "в одной комнате одна ночь"),
        ("на 05.01", "на пятое января"),
        ("до 5 тыс. руб. в день", "до пяти тысяч рублей в день"),
        ("$5 million", "five million dollars"),
        ("с 3 детьми", "с тремя детьми"),
        ("на 3-м этаже в 2026 году", "на третьем этаже в две тысячи двадцать шестом году"),
        ("Звоните 8 (800) 555-35-05", "Звоните восемь, восемьсот, пятьсот пятьдесят пять, тридцать пять, ноль пять"),
        ("**Готово!** См. [сайт](https://example.com) 🙂", "Готово! См. сайт"),
        ("It is $1,201.05.", "It is one thousand two hundred one dollars and five cents."),
        ("On January 5, 2028 at 7:05 PM.", "On January fifth, twenty twenty-eight at seven oh five PM."),
        ("Open 09:00-18:00", "Open nine AM to six PM"),
        ("Order 4829, seat 12B, 21st floor", "Order four eight two nine, seat twelve B, twenty-first floor"),
        ("Call (415) 555-0132.", "Call four one five, five five five, zero one three two."),
        ("It is -3.5° for 2-3 days", "It is minus three point five degrees for two to three days"),
        ("Write to a.b@example.com, see https://example.com/x.", "Write to a dot b at example dot com, see."),
        ("# Menu\n- <b>soup</b>\n- in_transit", "Menu. soup. in transit"),
    ],
)
def test_sentences(text, spoken, locale):
    assert pronounce(text, locale) == spoken


def test_ordinals_agree_with_another_library(ru, en):
    for number in range(1, 1000):
        assert pronounce(f"{number}-й", ru) == num2words(number, lang="ru", to="ordinal")
        assert pronounce(f"{number}th", en) == num2words(number, to="ordinal").replace(" and", "")


def test_digits_and_phones(ru, en):
    assert pronounce_digits("007000", ru) == "ноль ноль семь, ноль ноль ноль"
    assert (
        pronounce_phone("79161234500", ru)
        == "плюс семь, девятьсот шестнадцать, сто двадцать три, сорок пять, ноль ноль"
    )
    assert pronounce_phone("14155550132", en) == "four one five, five five five, zero one three two"


def test_values_for_chat(ru, en):
    assert [write_phone("79161234567", ru), write_phone("14155550132", en)] == ["+7 916 123-45-67", "(415) 555-0132"]
    assert [write_date(date(2027, 1, 5), ru), write_date(date(2028, 1, 5), en)] == ["5 января", "January 5, 2028"]
    assert [write_time(time(19, 30), ru), write_time(time(0, 5), en)] == ["19:30", "12:05 AM"]
