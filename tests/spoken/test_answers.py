import pytest

from minutka.spoken import hear_choice, hear_email, hear_yes_no

YES = """да|Да, всё верно.|ага|ну давайте|не против|почему бы и нет|да, без проблем|да да конечно
|подтверждаю, спасибо|yes|Yes, that's right.|no problem|sure, go ahead|that works for me|sounds good, thanks|uh-huh
|why not|I don't mind"""
NO = """нет|да нет|да нет, наверное|не надо|нет, спасибо|конечно нет|не верно|не, не надо|не подтверждаю|no
|No, thanks.|nope|that's not right|of course not|absolutely not|that doesn't work|I don't think so|no, that's wrong
|please don't"""
NEITHER = """не знаю|да я не знаю|наверное|да?|да, но в пятницу|да, только на восемь|да ладно|если можно|спасибо
|а это точно?|давайте в пятницу|хорошо бы|да, отмените|да, ой нет|maybe|I'm not sure|yes but make it Friday
|is that right|right?|yes, wait|ok, hold on|I guess so|good morning|right now|yes if it's free|thank you|no idea
|yes or no|yes no|are you sure|no, that's fine|I'm good|ok, cancel it|okay, bye|нет, всё верно|ok so|да вы что"""


def cases(table):
    return [text.strip() for text in table.split("|")]


@pytest.mark.parametrize(("text", "answer"), [(t, True) for t in cases(YES)] + [(t, False) for t in cases(NO)])
def test_plain_yes_and_no(text, answer, locale):
    hearing = hear_yes_no(text, locale)
    assert (hearing.values, hearing.plain) == ((answer,), True)


@pytest.mark.parametrize("text", cases(NEITHER))
def test_doubt_is_no_consent(text, locale):
    hearing = hear_yes_no(text, locale)
    assert len(hearing.values) != 1 and not hearing.plain


@pytest.mark.parametrize(
    ("text", "answer", "rest"),
    [
        ("нет, в пятницу", False, "в пятницу"),
        ("Yes. What is their address?", True, "What is their address?"),
        ("no make it seven", False, "make it seven"),
    ],
)
def test_an_answer_with_more_to_it(text, answer, rest, locale):
    hearing = hear_yes_no(text, locale)
    assert (hearing.values, hearing.plain, hearing.rest) == ((answer,), False, rest)


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("It's John.Smith+x@Example.co.uk.", "john.smith+x@example.co.uk"),
        ("not a@example.com, b@example.com", "b@example.com"),
        ("my email is john dot smith at gmail dot com thanks", "john.smith@gmail.com"),
        ("j o h n underscore forty two at example dot org", "john_42@example.org"),
        ("J-O-H-N at example.com", "john@example.com"),
        ("john dot smith@example.com", "john.smith@example.com"),
        ("reach me at ann at example dot com", "ann@example.com"),
        ("john smith at example dot com", "johnsmith@example.com smith@example.com"),
        ("info at example dot com", "info@example.com"),
        ("it's sales dot order at example dot com", "sales.order@example.com"),
        ("моя почта иван точка петров собака яндекс точка ру", "ivan.petrov@yandex.ru"),
        ("ivan нижнее подчёркивание 85 собачка mail.ru", "ivan_85@mail.ru"),
        ("михаил собака мейл точка ру", "mikhail@mail.ru mihail@mail.ru"),
        ("look at example.com", ""),
        ("ivan@mail.ru.Спасибо", "ivan@mail.ru"),
        ("I'm at home", ""),
        ("john at gmail", ""),
    ],
)
def test_addresses(text, addresses, locale):
    assert " ".join(hear_email(text, locale).values) == addresses


SLOTS = ["2027-01-07T10:30", "2027-01-07T15:00:00+03:00", "2027-01-08T14:00"]
SERVICES = ["Мужская стрижка", "Женская стрижка", "Окрашивание"]
ROOMS = ["Standard room", "Deluxe room", "Deluxe room with a view"]


@pytest.mark.parametrize(
    ("text", "labels", "picked"),
    [
        ("на десять тридцать", SLOTS, [0]),
        ("the 2 pm one", SLOTS, [2]),
        ("at three", SLOTS, [1]),
        ("at one", SLOTS, []),
        ("three", SLOTS, [1]),
        ("завтра", SLOTS, [0, 1]),
        ("в пятницу", SLOTS, [2]),
        ("Friday at three", SLOTS, []),
        ("второй", SLOTS, [1]),
        ("давайте второе", SLOTS, [1]),
        ("the second", SLOTS, [1]),
        ("not 10:30, the last one", SLOTS, [2]),
        ("the earliest", SLOTS, [0]),
        ("any but the last", SLOTS, []),
        ("tomorrow afternoon", SLOTS, [1]),
        ("Friday morning", SLOTS, []),
        ("Friday after 3", SLOTS, []),
        ("not tomorrow at three", SLOTS, []),
        ("к Петрову", ["Иванова Анна", "Петров Иван"], [1]),
        ("not too cheap", ["cheap", "moderate"], []),
        ("the 8th", SLOTS, [2]),
        ("в полдень", ["10:00", "12:00"], [1]),
        ("half past two", ["2:30 PM", "3:00 PM"], [0]),
        ("Friday", ["Monday", "Friday"], [1]),
        ("Wednesday", ["Wednesday", "Friday"], [0]),
        ("мужскую стрижку", SERVICES, [0]),
        ("мне женскую", SERVICES, [1]),
        ("стрижку", SERVICES, [0, 1]),
        ("не стрижку, а окрашивание", SERVICES, [2]),
        ("не мужскую стрижку", SERVICES, []),
        ("последний", SERVICES, [2]),
        ("первый, ой нет, предпоследний", SERVICES, [1]),
        ("номер три", SERVICES, [2]),
        ("пятый", SERVICES, []),
        ("я первый раз звоню", SERVICES, []),
        ("the standard one", ROOMS, [0]),
        ("the deluxe room", ROOMS, [1]),
        ("deluxe, the one with a view", ROOMS, [2]),
        ("the first one", ROOMS, [0]),
        ("not the first one", ROOMS, []),
        ("I don't want the standard", ROOMS, []),
        ("wait a second", ROOMS, []),
        ("one moment", ROOMS, []),
        ("first or second", ROOMS, [0, 1]),
        ("first, tell me the price", ROOMS, []),
        ("two", ["4", "3", "2"], [2]),
        ("two", ["4", "6", "8"], []),
        ("the second one", ["1", "5"], [1]),
        ("first class", ["Economy", "First class"], [1]),
        ("не срочно", ["срочно", "не срочно"], [1]),
        ("это не срочно", ["срочно", "не срочно"], [1]),
        ("наличкой или картой", ["карта", "наличка"], [1, 0]),
        ("anything", [], []),
    ],
)
def test_choices(text, labels, picked, locale):
    assert list(hear_choice(text, labels, locale).values) == picked


def test_position_can_be_turned_off(en):
    assert hear_choice("the first one", ROOMS, en, by_position=False).values == ()
