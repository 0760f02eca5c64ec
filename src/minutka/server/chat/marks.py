"""The invisible characters that open a reply, and come back in the client's history to say whose it is.

They stand first because a voice client keeps only the start of a reply that was cut short, and because after the last
full stop it would send them to be spoken as a sentence of their own.
"""

import re
from dataclasses import dataclass
from typing import Self

NAME_LENGTH = 14
_SIGNS = "\u2061\u2062\u2063\u2064"
_PAIRS = {f"{digit:x}": _SIGNS[digit // 4] + _SIGNS[digit % 4] for digit in range(16)}
_DIGITS = {pair: digit for digit, pair in _PAIRS.items()}
_MARK = re.compile(f"[{_SIGNS}]{{{2 * (NAME_LENGTH + 2)}}}")


@dataclass(frozen=True)
class Mark:
    name: str
    """In hexadecimal. It stands for the conversation."""
    reply: int = 0
    """Tells equal replies apart, for a client that sends only the end of the history."""

    @classmethod
    def found_in(cls, text: str) -> Self | None:
        if not (found := _MARK.search(text)):
            return None
        digits = "".join(_DIGITS[pair] for pair in re.findall("..", found[0]))
        return cls(digits[:NAME_LENGTH], int(digits[NAME_LENGTH:], 16))

    def __str__(self) -> str:
        return "".join(_PAIRS[digit] for digit in f"{self.name}{self.reply % 256:02x}")
