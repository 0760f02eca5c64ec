"""Paths into a response: the dotted form, and RFC 9535 JSONPath for those that start with `$`."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeAlias

from minutka.agent.mistakes import Flaw
from minutka.exact_json import Json

Location: TypeAlias = tuple[str | int, ...]
Match: TypeAlias = tuple[Location, Json]

_INDEX = re.compile(r"-?[0-9]{1,9}")
_KEY, _BRACKET = r"[^.\[\]]+", r"\[(?:-?[0-9]+|\*)\]"
_DOTTED = re.compile(rf"(?:{_KEY}|{_BRACKET})(?:\.{_KEY}|\.?{_BRACKET})*")


class Path(Protocol):
    singular: bool
    """Whether it can match at most one place."""

    def find(self, document: Json) -> list[Match]: ...


def parse_path(text: str) -> Path:
    text = text.strip()
    if text.startswith("$"):
        return _JsonPath(text)
    if not _DOTTED.fullmatch(text):
        raise Flaw("bad_path", path=text)
    return DottedPath(re.findall(_KEY, text))


class DottedPath:
    def __init__(self, steps: Sequence[str]) -> None:
        self._steps = [(step, int(step) if _INDEX.fullmatch(step) else None) for step in steps]
        self.singular = "*" not in steps

    def find(self, document: Json) -> list[Match]:
        matches: list[Match] = [((), document)]
        for key, index in self._steps:
            matches = [((*at, step), node[step]) for at, node in matches for step in _steps_into(node, key, index)]
        return matches


def _steps_into(node: Json, key: str, index: int | None) -> Iterable[str | int]:
    if isinstance(node, dict):
        return node if key == "*" else (key,) if key in node else ()
    if isinstance(node, list):
        if key == "*":
            return range(len(node))
        if index is not None and -len(node) <= index < len(node):
            return (index % len(node),)
    return ()


class _JsonPath:
    def __init__(self, text: str) -> None:
        import jsonpath_rfc9535  # slow to import, and most agents have only dotted paths

        try:
            self._query = jsonpath_rfc9535.compile(text)
        except (jsonpath_rfc9535.JSONPathError, RecursionError) as error:
            raise Flaw("bad_jsonpath", path=text[:200], cause=error) from None
        self.singular = self._query.singular_query()

    def find(self, document: Json) -> list[Match]:
        return [(node.location, node.value) for node in self._query.finditer(document)]


def field_of(value: Json, fields: Sequence[str]) -> Json:
    matches = DottedPath(fields).find(value)
    return matches[0][1] if matches else None


def prune(document: Json, paths: Iterable[Path]) -> Json:
    """The document in its own shape, with only the chosen fields."""
    chosen: dict[str | int, Json] = {}
    for path in paths:
        for location, _ in path.find(document):
            if not location:
                return document
            _choose(chosen, location)
    return _keep(document, chosen) if isinstance(document, dict | list) else None


def _choose(branch: dict[str | int, Json], location: Location) -> None:
    for step in location[:-1]:
        branch = branch.setdefault(step, {})
        if branch is None:
            return
    branch[location[-1]] = None  # None stands for the whole subtree


def _keep(node: Json, chosen: dict[str | int, Json] | None) -> Json:
    if chosen is None:
        return node
    if isinstance(node, list):
        return [_keep(node[int(index)], chosen[index]) for index in sorted(chosen)]
    return {key: _keep(value, chosen[key]) for key, value in node.items() if key in chosen}
