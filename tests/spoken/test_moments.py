from dataclasses import replace
from datetime import timedelta, timezone

import pytest

from minutka.spoken import hear_date, hear_time


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("послезавтра в полседьмого вечера", "2027-01-08"),
        ("после завтра", "2027-01-08"),
        ("пятого марта", "2027-03-05"),
        ("на двадцать третье февраля", "2027-02-23"),
        ("5 января", "2028-01-05"),
        ("29 февраля", "2028-02-29"),
        ("30 февраля", ""),
        ("15-го", "2027-01-15"),
        ("третьего числа", "2027-02-03"),
        ("на 15.03", "2027-03-15"),
        ("дата 05.03.2027", "2027-03-05"),
        ("12 апреля 1985 года", "1985-04-12"),
        ("первое мая две тысячи двадцать восьмого года", "2028-05-01"),
        ("второго июня тысяча девятьсот девяносто первого", "1991-06-02"),
        ("в пятницу", "2027-01-08"),
        ("в среду", "2027-01-06 2027-01-13"),
        ("в следующую пятницу", "2027-01-15"),
        ("на следующей неделе во вторник", "2027-01-12"),
        ("на следующей неделе", ""),
        ("через неделю", "2027-01-13"),
        ("через три дня", "2027-01-09"),
        ("через полтора месяца", ""),
        ("в четверг не могу, давайте в пятницу", "2027-01-08"),
        ("пятого марта, нет, шестого", "2027-03-06"),
        ("пятого марта, ой, апреля", ""),
        ("с 5 по 7 марта", "2027-03-05 2027-03-07"),
        ("5-7 марта", "2027-03-05 2027-03-07"),
        ("после пятницы", ""),
        ("десять минут первого", ""),
        ("в 10.11", ""),
        ("второй вариант", ""),
        ("2027-03-05", "2027-03-05"),
        ("3/4", "2027-03-04"),
        ("03.04.2027", "2027-03-04 2027-04-03"),
        ("March fifteenth", "2027-03-15"),
        ("the twenty-first of May, twenty twenty-eight", "2028-05-21"),
        ("Mar. 3rd at 7 pm", "2027-03-03"),
        ("Friday, March 5", "2027-03-05"),
        ("Friday the 15th", "2027-01-15"),
        ("Monday, March 5", "2027-01-11 2027-03-05"),
        ("March 5 or 6", "2027-03-05 2027-03-06"),
        ("March 5, no, 6", "2027-03-06"),
        ("the 9th of this month", "2027-01-09"),
        ("on the 2nd", "2027-02-02"),
        ("the day after tomorrow", "2027-01-08"),
        ("a week from Friday", "2027-01-15"),
        ("in a couple of days", "2027-01-08"),
        ("next Monday", "2027-01-11"),
        ("next Friday", "2027-01-08 2027-01-15"),
        ("Friday next week", "2027-01-15"),
        ("Friday after next", ""),
        ("not Thursday, Friday", "2027-01-08"),
        ("Thursday doesn't work", ""),
        ("I'm not free tomorrow", ""),
        ("I can't make it on Friday", ""),
        ("for 3 days from Friday", "2027-01-08"),
        ("the Friday after", ""),
        ("Friday after lunch", "2027-01-08"),
        ("the 11th sounds good", "2027-01-11"),
        ("$9.05", ""),
        ("tonight", "2027-01-06"),
        ("May I come tomorrow?", "2027-01-07"),
        ("the first Friday in March", ""),
        ("the second one", ""),
        ("wait a second", ""),
        ("on 5th Avenue", ""),
        ("first, I need a table", ""),
        ("a week on Friday", ""),
        ("Friday week", ""),
        ("for a week on Friday", "2027-01-08"),
        ("накануне пятницы", ""),
        ("за день до пятницы", ""),
    ],
)
def test_dates(text, days, locale):
    assert " ".join(map(str, hear_date(text, locale).values)) == days


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("послезавтра в полседьмого вечера", "18:30"),
        ("в пол первого дня", "12:30"),
        ("в половине восьмого", "07:30 19:30"),
        ("без четверти восемь утра", "07:45"),
        ("без двадцати два дня", "13:40"),
        ("без двадцати пяти час ночи", "00:35"),
        ("десять минут первого ночи", "00:10"),
        ("в час дня", "13:00"),
        ("в три дня", "15:00"),
        ("на три дня", ""),
        ("в 11 ночи", "23:00"),
        ("в 12 вечера", "00:00"),
        ("завтра вечером часов в семь", "19:00"),
        ("добрый вечер, запишите на завтра в девять", "09:00 21:00"),
        ("девятнадцать ноль ноль", "19:00"),
        ("в двадцать один тридцать", "21:30"),
        ("к девятнадцати часам", "19:00"),
        ("в 10:30", "10:30"),
        ("в 19.30", "19:30"),
        ("на 19-30", "19:30"),
        ("на семь", "07:00 19:00"),
        ("на семь человек", ""),
        ("столик на 19.30 на четверых", "19:30"),
        ("через полчаса", "12:30"),
        ("через два часа", "14:00"),
        ("пятого марта в десять утра", "10:00"),
        ("в семь вечера, нет, в восемь", "20:00"),
        ("после пяти", ""),
        ("в 25:00", ""),
        ("в пол 7 вечера", "18:30"),
        ("в семь с половиной утра", "07:30"),
        ("через час пятнадцать", "13:15"),
        ("не утром, в семь", "07:00 19:00"),
        ("leave in the morning, return at 6", "06:00 18:00"),
        ("tonight I need a table at 8", "20:00"),
        ("a table for 2 in the evening", ""),
        ("one night, arriving at 9", "09:00 21:00"),
        ("reach me at 530 555 0132", ""),
        ("at seven", "07:00 19:00"),
        ("seven thirty", "07:30 19:30"),
        ("10:30", "10:30 22:30"),
        ("09:00", "09:00"),
        ("7 P.M.", "19:00"),
        ("7.30pm", "19:30"),
        ("730 pm", "19:30"),
        ("12 am", "00:00"),
        ("12:15 pm", "12:15"),
        ("noon", "12:00"),
        ("next Friday at quarter past two in the afternoon", "14:15"),
        ("quarter to 12 in the morning", "11:45"),
        ("quarter to 12 pm", "11:45 23:45"),
        ("ten to six in the evening", "17:50"),
        ("half past 6 in the evening", "18:30"),
        ("evening 6:15", "18:15"),
        ("morning 11", "11:00"),
        ('5 o"clock in the evening', "17:00"),
        ("seven oh five am", "07:05"),
        ("tonight at 8", "20:00"),
        ("good morning, I am coming at 8", "08:00 20:00"),
        ("7 or 8 pm", "19:00 20:00"),
        ("7-8 pm", "19:00 20:00"),
        ("7 pm, sorry, 8", "20:00"),
        ("in an hour and a half", "13:30"),
        ("for 4 people on March 3rd at 7 pm", "19:00"),
        ("for 4 people", ""),
        ("2027-01-05T10:00", "10:00"),
        ("минут через двадцать", "12:20"),
        ("через часик", "13:00"),
    ],
)
def test_times(text, times, locale):
    assert " ".join(f"{moment:%H:%M}" for moment in hear_time(text, locale).values) == times


def test_a_date_leaves_the_time_and_the_reverse(ru):
    text = "пятого марта в десять минут первого дня"
    assert hear_time(hear_date(text, ru).rest, ru).plain
    assert hear_date(hear_time(text, ru).rest, ru).plain


def test_tomorrow_follows_the_time_zone(ru):
    far_west = replace(ru, now=ru.now.astimezone(timezone(timedelta(hours=-10))))
    assert [hear_date("завтра", locale).values[0].day for locale in (ru, far_west)] == [7, 6]


def test_figures_follow_the_country(en):
    assert str(hear_date("3/4", replace(en, country="GB")).values[0]) == "2027-04-03"
