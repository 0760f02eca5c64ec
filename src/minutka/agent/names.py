"""What a variable or a request may be called, and how to find a name in prose."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

_LETTER = r"A-Za-z\u0400-\u0481\u048a-\u04ff"
NAME = rf"[{_LETTER}_-][{_LETTER}0-9_-]*"
_NAME = re.compile(NAME)
_BARE_WORD = re.compile(r"\{[^{}\s]*\}|([\w-]+)")
_LATIN_TWINS, _CYRILLIC_TWINS = "aceopxykABCEHKMOPTX", "асеорхукАВСЕНКМОРТХ"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def repaired(text: str) -> str:
    name = re.sub(rf"[^{_LETTER}0-9_-]+", "_", text.strip())
    return name if is_name(name) else f"_{name}"


def bare_words(text: str) -> list[str]:
    """The words that could be names, in order, leaving out placeholders."""
    return [word for word in _BARE_WORD.findall(text) if word]


def named_in(text: str, names: Collection[str]) -> list[str]:
    """The names that the text holds as whole words, in the same letter case."""
    found = (word if word in names else word.strip("-") for word in bare_words(text))
    return list(dict.fromkeys(word for word in found if word in names))


def lookalike(name: str) -> str | None:
    """A letter of one alphabet that hides in a word of the other."""
    for part in re.split(r"[_\d-]+", name):
        latin = [letter for letter in part if letter.isascii()]
        cyrillic = [letter for letter in part if not letter.isascii()]
        strays, twins = (latin, _LATIN_TWINS) if len(latin) <= len(cyrillic) else (cyrillic, _CYRILLIC_TWINS)
        if strays and all(letter in twins for letter in strays):
            return strays[0]
    return None


def closest(name: str, known: Iterable[str]) -> str | None:
    by_looks = {other.translate(_TO_CYRILLIC).lower(): other for other in known}
    matches = get_close_matches(name.translate(_TO_CYRILLIC).lower()[:80], by_looks, n=1)
    return by_looks[matches[0]] if matches else None
