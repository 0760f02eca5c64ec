"""Words and their stems, for comparing Russian and English text."""

import re
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer
from snowballstemmer.russian_stemmer import RussianStemmer

_WORD = re.compile(r"[^\W_]+")
_LONGEST_WORD = 40


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("ё", "е"))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    if len(word) > _LONGEST_WORD:
        return word
    # A stemmer keeps state while it works, and agents are loaded in several threads.
    stemmer = EnglishStemmer() if word.isascii() else RussianStemmer()
    return str(stemmer.stemWord(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]
