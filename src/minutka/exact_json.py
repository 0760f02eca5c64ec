"""JSON in which every number keeps the digits that it was written with."""

from typing import Any, Self, TypeAlias

import msgspec

Json: TypeAlias = Any


class Numeral(float):
    """A number such as 10.50 that a float would print differently."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        numeral = super().__new__(cls, text)
        numeral.text = text
        return numeral

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.text,)


def _read_fraction(text: str) -> float:
    number = float(text)
    return number if repr(number) == text else Numeral(text)


def _write_numeral(value: object) -> msgspec.Raw:
    if isinstance(value, Numeral):
        return msgspec.Raw(value.text)
    raise TypeError(f"{type(value).__name__} is not a JSON value")


decode = msgspec.json.Decoder(float_hook=_read_fraction).decode
encode = msgspec.json.Encoder(enc_hook=_write_numeral, decimal_format="number").encode


def json_or_none(text: str | bytes) -> Json:
    try:
        return decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None


def dumps(value: Json) -> str:
    """Compact JSON with Cyrillic unescaped."""
    return encode(value).decode()


def as_text(value: Json) -> str:
    """A value as it stands inside a longer string."""
    return value if isinstance(value, str) else dumps(value)


def deeper_than(limit: int, value: Json) -> bool:
    level = [value]
    for _ in range(limit + 1):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
            if type(child) in (dict, list)
        ]
        if not level:
            return False
    return True
