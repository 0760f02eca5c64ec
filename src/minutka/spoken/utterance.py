"""A caller's words, cut into tokens."""

import re
from functools import lru_cache

_TOKEN = re.compile(r"[0-9]+|(?<![^\W\d_])[ap]\. ?m\b\.?|[^\W\d_]+(?:['’][a-z]+)?|[+$€£₽%#№]", re.IGNORECASE)
_FOLD = str.maketrans({"ё": "е", "’": "'", ".": None, " ": None})
_PAUSE = re.compile(r"[,.;:!?…\n—]")
# Readers look a few tokens past either end, and find empty ones there.
_MARGIN = [""] * 8


class Utterance:
    """`words[i]` is a folded token and `gaps[i]` is the text between it and the token before."""

    __slots__ = ("gaps", "size", "spans", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [match.span() for match in _TOKEN.finditer(text)]
        self.size = len(self.spans)
        self.words = [text[start:end].lower().translate(_FOLD) for start, end in self.spans] + _MARGIN
        ends = [0, *(end for _, end in self.spans)]
        starts = [*(start for start, _ in self.spans), len(text)]
        self.gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)] + _MARGIN

    def is_figure(self, at: int) -> bool:
        return "0" <= self.words[at][:1] <= "9"

    def pauses_before(self, at: int) -> bool:
        gap = self.gaps[at]
        return gap != " " and _PAUSE.search(gap) is not None

    def without(self, stretches: list[tuple[int, int]]) -> str:
        """The text with each stretch of tokens left out. A comma keeps its neighbours from running together."""
        pieces, position = [], 0
        for start, end in sorted(stretches):
            if start < end:
                pieces.append(self.text[position : self.spans[start][0]])
                position = max(position, self.spans[end - 1][1])
        if not pieces:
            return self.text
        pieces.append(self.text[position:])
        return ", ".join(filter(None, (piece.strip(" ,.;()") for piece in pieces)))


# Several readers hear the same text in one turn.
read = lru_cache(maxsize=32)(Utterance)
