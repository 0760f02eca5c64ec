import pytest

from minutka.exact_json import dumps
from minutka.spoken import hear_integer, hear_number


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("нас будет двое", [2]),
        ("вдвоём", [2]),
        ("столик на троих завтра в семь вечера", [3]),
        ("на 4 человека 3 марта", [4]),
        ("на 2-х человек", [2]),
        ("на 3 дня", [3]),
        ("на 2 часа", [2]),
        ("в 2 часа дня", []),
        ("пять, нет, шесть", [6]),
        ("два или три", [2, 3]),
        ("минус пятнадцать", [-15]),
        ("одну минутку", []),
        ("полтора", []),
        ("двадцать пятый", []),
        ("трое, телефон 8 916 123 45 67", [3]),
        ("трое, телефон 89161234567", [3]),
        ("for 4 people on March 3rd at 7 pm", [4]),
        ("for 4 March 3rd", [4]),
        ("table for two at seven thirty", [2]),
        ("at 7 for 2", [2]),
        ("at 7 pm, no, for 3 people", [3]),
        ("tomorrow morning 2 tickets", [2]),
        ("around 5 people", [5]),
        ("четыре человека, нет, подождите", []),
        ("for 2 in the evening", [2]),
        ("a couple", [2]),
        ("a dozen", [12]),
        ("half a dozen", [6]),
        ("a hundred and five", [105]),
        ("just one", [1]),
        ("just me", [1]),
        ("I'll take that one", []),
        ("one second", []),
        ("one of them", []),
        ("two tickets for $50", [2]),
        ("two adults and one child", [2, 1, 3]),
        ("one adult one child", [1, 2]),
        ("двое взрослых и ребёнок", [2, 3]),
        ("we're 4 plus a baby", [4, 5]),
        ("4 человека и собака", [4]),
        ("two adults, no, three adults", [3]),
        ("4 out of 5", [4]),
        ("на троечку", [3]),
        ("ни одного", [0]),
        ("me and two friends", []),
        ("more than five", []),
        ("not three, four", [4]),
        ("2 may be enough", [2]),
        ("-7", [-7]),
        ("2-3", [2, 3]),
        ("1,200", [1200]),
        ("2.5", []),
    ],
)
def test_integers(text, values, locale):
    assert list(hear_integer(text, locale).values) == values


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("полторы тысячи", "[1500]"),
        ("1 500,50 руб", "[1500.50]"),
        ("две с половиной тысячи рублей", "[2500]"),
        ("сто рублей пять копеек", "[100.05]"),
        ("три целых двадцать пять сотых", "[3.25]"),
        ("2 млн 300 тыс", "[2300000]"),
        ("1,5 миллиона", "[1500000]"),
        ("тысяча двести", "[1200]"),
        ("пять тысяч, нет, шесть", "[6,6000]"),
        ("twelve dollars fifty", "[12.50]"),
        ("twelve dollars and five cents", "[12.05]"),
        ("$1,234.10", "[1234.10]"),
        ("one point five million", "[1500000]"),
        ("three point one four", "[3.14]"),
        ("point five", "[0.5]"),
        ("two and a half", "[2.5]"),
        ("fifteen hundred bucks", "[1500]"),
        ("a buck fifty", "[1.50]"),
        ("цена 1.500", "[1.500,1500]"),
        ("цена 12.05", "[12.05]"),
        ("5k", "[5000]"),
        ("twelve fifty", "[12,50]"),
        ("three quarters", "[]"),
        ("1234567890123456789", "[1234567890123456789]"),
    ],
)
def test_sums_and_fractions(text, written, locale):
    assert dumps(hear_number(text, locale).values) == written


def test_a_count_with_its_noun_is_plain(ru):
    assert hear_integer("нас будет пять человек", ru).plain
    assert not hear_integer("на пять ночей", ru).plain
    assert not hear_integer("пять человек, а парковка есть?", ru).plain
