"""Word tables. Russian and English share each table, as their scripts can't clash. Words are lower-case, ё is е."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


def inflected(stems: str, endings: str) -> frozenset[str]:
    """Every stem with every ending; `-` is the empty ending."""
    return frozenset(stem + ending.strip("-") for stem in stems.split() for ending in endings.split())
