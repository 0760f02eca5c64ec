import pytest

from minutka.understanding.places import known_place


@pytest.mark.parametrize(
    ("said", "place"),
    [
        ("Ярославле", "Ярославль"),
        ("Перми", "Пермь"),
        ("тулу", "тула"),
        ("Ростове-на-Дону", "Ростов-на-Дону"),
        ("Ивану", None),
        ("столе", None),
    ],
)
def test_a_known_place_is_put_in_the_nominative(said, place):
    assert known_place(said) == place
