"""Placeholders in text: `{name}` and `{name.field}`. Any other braces are literal."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from minutka.agent.names import NAME
from minutka.exact_json import Json

PLACEHOLDER = re.compile(rf"\{{({NAME}(?:\.[\w-]+)*)\}}")
CALL_FACTS = ("call.id", "call.from", "call.to", "now.date", "now.time")


@dataclass(frozen=True)
class Ref:
    path: str

    @property
    def name(self) -> str:
        return self.path.partition(".")[0]

    @property
    def fields(self) -> list[str]:
        return self.path.split(".")[1:]

    @property
    def secret(self) -> str | None:
        return self.path.removeprefix("secret.") if self.path.startswith("secret.") else None

    def __str__(self) -> str:
        return f"{{{self.path}}}"


@lru_cache(maxsize=8192)
def split(text: str) -> tuple[str | Ref, ...]:
    pieces = enumerate(PLACEHOLDER.split(text))
    return tuple(Ref(piece) if index % 2 else piece for index, piece in pieces if piece)


def refs(text: str) -> list[Ref]:
    return [part for part in split(text) if isinstance(part, Ref)]


def whole_ref(text: str) -> Ref | None:
    """The placeholder, if the text is exactly one."""
    parts = split(text)
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Ref) else None


def fill(text: str, value_of: Callable[[Ref], str]) -> str:
    """Substitute once: a value that looks like a placeholder stays as it is."""
    return "".join(part if isinstance(part, str) else value_of(part) for part in split(text))


def strings_in(structure: Json) -> Iterator[str]:
    """Every string of a JSON structure, keys too."""
    if isinstance(structure, str):
        yield structure
    elif isinstance(structure, list):
        for item in structure:
            yield from strings_in(item)
    elif isinstance(structure, dict):
        for key, item in structure.items():
            yield key
            yield from strings_in(item)


def refs_in(structure: Json) -> list[Ref]:
    return [ref for text in strings_in(structure) for ref in refs(text)]
