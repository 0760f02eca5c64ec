"""Russian place names in the nominative, from a dictionary: a small model turns «в Суздале» into «Суздал»."""

from functools import cache
from typing import Any


@cache
def _dictionary() -> Any:
    from pymorphy3 import MorphAnalyzer  # slow to load, and only Russian calls need it

    return MorphAnalyzer()


def known_place(word: str) -> str | None:
    """None unless the dictionary has the word as a form of exactly one place, and of no person's name."""
    readings = _dictionary().parse(word) if _dictionary().word_is_known(word) else []
    places = {reading.normal_form for reading in readings if "Geox" in reading.tag}
    if len(places) != 1 or any({"Name", "Surn"} & reading.tag.grammemes for reading in readings):
        return None
    place: str = places.pop()
    # Each part keeps its letters as they were written, as in «Ростов-на-Дону» and «США».
    parts = zip(word.split("-"), place.split("-"), strict=False)
    return "-".join(said if said.lower() == part else part.title() if said.istitle() else part for said, part in parts)
