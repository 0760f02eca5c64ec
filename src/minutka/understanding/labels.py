"""Whether a caller has said a choice's label itself, rather than a word that shares its stem."""

from minutka.agent.words import stem, words

_SHORTEST_TELLING_STEM = 4


def is_said(label: str, speech: str) -> bool:
    """A plural or a Russian inflected form counts. "Check" for "checking" does not."""
    sought, said = words(label), words(speech)
    starts = range(len(said) - len(sought) + 1)
    return bool(sought) and any(all(map(_is_a_form, sought, said[at : at + len(sought)])) for at in starts)


def _is_a_form(word: str, said: str) -> bool:
    if word.isascii():
        return said in (word, f"{word}s", f"{word}es")
    return said == word or (stem(said) == stem(word) and len(stem(word)) >= _SHORTEST_TELLING_STEM)
