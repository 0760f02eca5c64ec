"""Words and their stems, for comparing Russian and English text."""

import re
from functools import lru_cache

from Stemmer import Stemmer

_WORD = re.compile(r"[^\W_]+")
_LONGEST_WORD = 40


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("ё", "е"))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    if len(word) > _LONGEST_WORD:
        return word
    # A stemmer keeps state while it works, and agents are loaded in several threads.
    return str(Stemmer("english" if word.isascii() else "russian", 0).stemWord(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]
