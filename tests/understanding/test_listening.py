"""What is done with a model's answer. The model here is a script, so that each guard meets its own mistake."""

import json

import pytest

from minutka.agent.definition import Variable
from minutka.understanding import values_in_words

PHONE = (
    "Номер телефона собеседника, который он продиктовал. Если номер начинается на цифру 8, то замени её на цифру 7.\n"
    "Если номер содержит всего 10 цифр, то добавляй цифру 7 в начале.\n"
    "Если номер начинается с цифры 7 и содержит всего 11 цифр, то записывай номер без изменений."
)


class Writer:
    def __init__(self, *replies):
        self.replies = list(replies)

    async def stream(self, prompt):
        assert not prompt.tools
        reply = self.replies.pop(0)
        yield reply if isinstance(reply, str) else json.dumps(reply)


class Believer:
    """Gives each fork the shares listed under its key, and the rest to null."""

    def __init__(self, shares):
        self.shares = shares

    async def weigh(self, prompt, forks):
        rows = []
        for fork in forks:
            shares = self.shares.get(json.loads(fork.start[1:-1]), {})
            shares = {None: 1 - sum(shares.values())} | shares
            rows.append([shares.get(json.loads(ending[:-1]), 0) for ending in fork.endings])
        return rows


async def hear(model, words, asked=None, known=None, language="en", **wanted):
    wanted = {name: Variable(description=each) if isinstance(each, str) else each for name, each in wanted.items()}
    return await values_in_words(
        model, language, words=words, question="Yes?", asked=asked, wanted=wanted, known=known or {}, background=""
    )


@pytest.mark.parametrize("reply", ["", "{}", "Хорошо.", '{"Town": ', "[1]", {"Town": ["Leeds"]}, {"Town": "York"}])
async def test_a_useless_or_invented_reply_gives_nothing(reply):
    assert await hear(Writer(reply), "I live in Leeds", "town", town="Town") == {}


@pytest.mark.parametrize(
    ("description", "words", "stored"),
    [("Фамилия. Запиши заглавными буквами.", "Беляев", "БЕЛЯЕВ"), ("Login. Store it in lower case.", "Ada", "ada")],
)
async def test_letter_case_is_changed_by_code(description, words, stored):
    assert await hear(Writer({"name": words}), words, "name", name=description) == {"name": stored}


async def test_values_come_in_the_callers_spelling_or_as_a_choice():
    reply = '```json\n{"Town": "st albans", "Size": "LARGE", "Gift": true, "Colour": "teal"}\n```'
    size, colour = Variable(description="Size", choices=["large"]), Variable(description="Colour", choices=["red"])
    gift = Variable(description="Gift", type="boolean")
    found = await hear(Writer(reply), "A big present, to St. Albans.", town="Town", size=size, gift=gift, colour=colour)
    assert found == {"town": "St. Albans", "size": "large", "gift": "true"}


@pytest.mark.parametrize(
    ("words", "stored"),
    [
        ("8 916 123-45-67", "79161234567"),
        ("812 345 67 89", "78123456789"),
        ("+7 (916) 123-45-67", "79161234567"),
        ("восемь девятьсот шестнадцать сто двадцать три сорок пять шестьдесят семь", "79161234567"),
        ("916 12", None),
    ],
)
async def test_a_description_changes_a_number_without_the_model(words, stored):
    assert (await hear(Writer("{}"), words, "phone", language="ru", phone=PHONE)).get("phone") == stored


async def test_a_number_of_the_wrong_length_is_not_taken():
    assert await hear(Writer({"Six-digit code": "48291"}), "It's 48291", "code", code="Six-digit code") == {}


@pytest.mark.parametrize(("result", "found"), [("482915-00", {"code": "482915-00"}), ("489215-00", {})])
async def test_a_change_by_the_model_may_not_garble_digits(result, found):
    model = Writer({"The code": "482915"}, {"text": result})
    assert await hear(model, "482915", "code", code="The code. Add -00 at the end.") == found


async def test_dates_and_times_get_their_own_edges():
    model = Believer({"Date": {"Friday": 0.9}, "Time": {"7:30 next Friday": 0.9}})
    found = await hear(model, "Say evening 7:30 next Friday.", day="Date", hour="Time")
    assert found == {"day": "next Friday", "hour": "evening 7:30"}


async def test_one_of_two_offered_days_is_not_taken():
    assert await hear(Believer({"Date": {"Friday": 0.9}}), "Friday or Sunday", "day", day="Date") == {}


async def test_the_callers_preposition_outweighs_the_question():
    model = Believer(
        {"Origin": {"York": 0.9}, "Destination": {"York": 0.1}, "York": {"Destination": 0.6, "Origin": 0.3}}
    )
    assert await hear(model, "I'm going to York", "a", a="Origin", b="Destination") == {"b": "York"}


@pytest.mark.parametrize(("words", "span"), [("Somewhere nearby", "nearby"), ("Not in York", "York")])
async def test_vague_or_refused_words_are_no_value(words, span):
    assert await hear(Believer({"Town": {span: 1}, span: {"Town": 1}}), words, "town", town="Town") == {}


async def test_a_known_value_changes_only_on_a_correction():
    model, known = Believer({"Town": {"York": 0.7}, "York": {"Town": 0.9}}), {"town": "Leeds"}
    assert await hear(model, "My aunt likes York", known=known, town="Town") == {}
    assert await hear(model, "Sorry, I meant York", known=known, town="Town") == {"town": "York"}


@pytest.mark.parametrize(
    ("words", "asked", "believed", "taken"),
    [
        ("It needs 2 screens", "desks", {"Desks": "2", "Screens": "2"}, {"screens": "2"}),
        ("2 desks and 2 screens", None, {"Desks": "2", "Screens": "2"}, {"desks": "2", "screens": "2"}),
        ("I think that 2 will do", "desks", {"Desks": "2", "Screens": "2"}, {"desks": "2"}),
        ("Find me one in the centre", "desks", {"Desks": "1"}, {}),
        ("What does catering cost?", None, {"Catering": "no"}, {}),
        ("I need a room", None, {"Desks": "1", "Catering": "no"}, {}),
        ("It's just me, with no catering", None, {"Desks": "1", "Catering": "no"}, {"desks": "1", "food": "false"}),
    ],
)
async def test_a_sure_pick_still_needs_ground_in_the_callers_words(words, asked, believed, taken):
    model = Believer({label: {option: 0.99} for label, option in believed.items()})
    wanted = {name: Variable(description=name.title(), choices=["1", "2"]) for name in ("desks", "screens")}
    assert await hear(model, words, asked, food=Variable(description="Catering", type="boolean"), **wanted) == taken


@pytest.mark.parametrize(
    ("words", "stored"),
    [("сто двадцать пять", "125"), ("forty two", "42"), ("Seven", "Seven"), ("Два гуся", "Два гуся")],
)
async def test_a_number_in_words_is_stored_in_figures_whatever_the_description(words, stored):
    assert await hear(Writer({"value": words}), words, "value", value="Your entry") == {"value": stored}
