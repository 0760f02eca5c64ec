"""Writes changed data back into YAML text, touching only what changed, so comments and layout stay."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

import yaml

from minutka import exact_json
from minutka.agent.mistakes import Flaw, Report
from minutka.agent.source import read_yaml
from minutka.agent.writing import write_yaml
from minutka.exact_json import Json

_Splice: TypeAlias = tuple[int, int, str]


@dataclass
class _Node:
    start: int
    end: int
    event: yaml.Event
    children: list["_Node"] = field(default_factory=list)
    """A list's items, or a mapping's keys and values in turn."""

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def is_block_mapping(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent) and not self.event.flow_style


def read_data(text: str) -> dict[str, Json] | None:
    """None if the text can't be read whole, as with a syntax mistake or a key given twice."""
    report = Report("en")
    with suppress(Flaw):
        data: dict[str, Json] = read_yaml(text.encode(errors="replace"), report)
        return None if report.errors else data
    return None


def rewrite(text: str, data: dict[str, Json]) -> str:
    """`text` must be readable. Its byte-order mark and its kind of line ends stay."""
    mark, body = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    line_end = "\r\n" if "\r\n" in body else "\n"
    lines = body.replace("\r\n", "\n").removesuffix("\n") + "\n"
    return mark + _rewritten(lines, data).replace("\n", line_end)


def _rewritten(text: str, data: dict[str, Json]) -> str:
    """Each way of writing is read back, and the gentlest that holds the data wins."""
    events = (event for event in yaml.parse(text, yaml.CSafeLoader))
    root = _compose(next(event for event in events if isinstance(event, yaml.MappingStartEvent)), events, text)
    old = read_data(text)
    for cautious in (False, True):
        splices = _Splicer(text, cautious, is_json=not root.is_block_mapping).within(root, old, data)
        if splices is not None and read_data(written := _spliced(text, splices)) == data:
            return written
    return "".join(f"{comment}\n" for comment in _comments(text, 0, len(text), root)) + write_yaml(data)


def _compose(event: yaml.Event, events: Iterator[yaml.Event], text: str) -> _Node:
    assert event.start_mark and event.end_mark
    node = _Node(event.start_mark.index, event.end_mark.index, event)
    if isinstance(event, yaml.CollectionStartEvent):
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            node.children.append(_compose(inner, events, text))
        assert inner.end_mark
        node.end = inner.end_mark.index if event.flow_style else node.children[-1].end
    else:
        node.end = node.start + len(text[node.start : node.end].rstrip())
    return node


def _spliced(text: str, splices: list[_Splice]) -> str:
    pieces, at = [], 0
    for start, end, written in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[at:start], written]
        at = end
    return "".join(pieces) + text[at:]


def _comments(text: str, start: int, end: int, *nodes: _Node) -> list[str]:
    between, at = [], start
    for scalar in (inner for node in nodes for inner in node.walk() if isinstance(inner.event, yaml.ScalarEvent)):
        is_block = getattr(scalar.event, "style", None) in ("|", ">")
        between.append(text[at : text.index("\n", scalar.start) if is_block else scalar.start])
        at = scalar.end
    return re.findall("#.*", "\n".join([*between, text[at:end]]))


class _Splicer:
    """When cautious, it writes aliases out and puts values on one line, where nothing around can change them."""

    def __init__(self, text: str, cautious: bool, is_json: bool) -> None:
        self._text, self._cautious, self._is_json = text, cautious, is_json

    def within(self, node: _Node, old: Json, new: Json) -> list[_Splice] | None:
        """None if the node has to be replaced whole."""
        has_alias = self._cautious and any(isinstance(inner.event, yaml.AliasEvent) for inner in node.walk())
        if not has_alias and exact_json.encode(old) == exact_json.encode(new):
            return []
        if isinstance(old, dict) and isinstance(new, dict) and new:
            if [getattr(key.event, "value", None) for key in node.children[::2]] != list(old) or not old:
                return None
            if node.is_block_mapping:
                return self._entries(node, old, new)
            if len(old) == len(new):
                return self._in_line(node.children, _flat(old), _flat(new))
            if self._is_json and list(new)[: len(old)] == list(old):
                return self._in_braces(node, old, new)
        if isinstance(old, list) and isinstance(new, list) and len(node.children) == len(old):
            return self._in_line(node.children, old, new) if len(old) == len(new) else self._items(node, old, new)
        return None

    def _items(self, node: _Node, old: list[Json], new: list[Json]) -> list[_Splice] | None:
        """Items added at the end of a list with dashes, or one removed from it."""
        if self._cautious or getattr(node.event, "flow_style", True) or not new:
            return None
        ends = [self._line_end(item.end) + 1 for item in node.children]
        first = self._line_start(node.children[0].start)
        if new[: len(old)] == old:
            indent = self._text[first : self._text.index("-", first)]
            lines = [line for item in new[len(old) :] for line in _dashed(item)]
            return [(ends[-1], ends[-1], "".join(f"{indent}{line}\n" for line in lines))]
        gone = next((index for index, item in enumerate(new) if old[index : index + 1] != [item]), len(new))
        is_removal = old[:gone] + old[gone + 1 :] == new
        return [(self._line_start(node.children[gone].start), ends[gone], "")] if is_removal else None

    def _in_braces(self, node: _Node, old: dict[str, Json], new: dict[str, Json]) -> list[_Splice] | None:
        """Keys added at the end, as JSON, so that a JSON file stays one."""
        kept = self._in_line(node.children, _flat(old), _flat({key: new[key] for key in old}))
        added, end = exact_json.dumps({key: new[key] for key in new if key not in old}), node.children[-1].end
        return None if kept is None else [*kept, (end, end, f", {added[1:-1]}")]

    def _in_line(self, nodes: list[_Node], olds: list[Json], news: list[Json]) -> list[_Splice] | None:
        splices = []
        for node, old, new in zip(nodes, olds, news, strict=True):
            inner = self.within(node, old, new)
            if inner is None and not self._is_json and (isinstance(old, dict | list) or node.start == node.end):
                return None
            splices += [(node.start, node.end, exact_json.dumps(new))] if inner is None else inner
        return splices

    def _entries(self, node: _Node, old: dict[str, Json], new: dict[str, Json]) -> list[_Splice]:
        in_turn = zip(old, new, strict=True) if len(old) == len(new) else ()
        renamed = {before: after for before, after in in_turn if before not in new and after not in old}
        indent = " " * (node.children[0].start - self._line_start(node.children[0].start))
        splices = []
        for before, key, value in zip(old, node.children[::2], node.children[1::2], strict=True):
            name = renamed.get(before, before)
            if name not in new:
                splices.append(self._removal(key, value, indent))
            elif (inner := self.within(value, old[before], new[name])) is None:
                splices.append(self._replacement(key, value, indent, self._lines(name, new[name])))
            else:
                splices += inner if name == before else [(key.start, key.end, _key(name)), *inner]
        added = [name for name in new if name not in old and name not in renamed.values()]
        lines = [line for name in added for line in self._lines(name, new[name])]
        after = self._line_end(node.end) + 1
        return [*splices, (after, after, "".join(f"{indent}{line}\n" for line in lines))]

    def _removal(self, key: _Node, value: _Node, indent: str) -> _Splice:
        end = self._line_end(value.end)
        comments = _comments(self._text, key.start, end, key, value)
        return self._line_start(key.start), end + 1, "".join(f"{indent}{comment}\n" for comment in comments)

    def _replacement(self, key: _Node, value: _Node, indent: str, lines: list[str]) -> _Splice:
        end = value.end if len(lines) == 1 else self._line_end(value.end)
        return key.start, end, f"\n{indent}".join([*_comments(self._text, key.start, end, key, value), *lines])

    def _lines(self, name: str, value: Json) -> list[str]:
        if self._cautious:
            return [f"{_key(name)}: {exact_json.dumps(value)}"]
        return write_yaml({name: value}).removesuffix("\n").split("\n")

    def _line_start(self, at: int) -> int:
        return self._text.rfind("\n", 0, at) + 1

    def _line_end(self, at: int) -> int:
        return self._text.index("\n", at)


def _dashed(item: Json) -> list[str]:
    if isinstance(item, dict):
        return write_yaml([item]).removesuffix("\n").split("\n")
    return [f"- {exact_json.dumps(item)}"]


def _flat(mapping: dict[str, Json]) -> list[Json]:
    return [part for pair in mapping.items() for part in pair]


def _key(name: str) -> str:
    return name if re.fullmatch(r"\w[\w-]*", name) else exact_json.dumps(name)
