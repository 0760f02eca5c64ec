"""Reads YAML into JSON values that mean what was typed, noting the line of each key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from minutka import exact_json
from minutka.agent.mistakes import Flaw, Place, Report
from minutka.agent.template import whole_ref
from minutka.exact_json import Json

MAX_BYTES = 1_000_000
MAX_DEPTH = 50
_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9][0-9]{0,999})(\.[0-9]+)?")
_LITERALS = {"": None, "~": None, "null": None, "true": True, "True": True, "false": False, "False": False}
_ODD_SPACE = re.compile(r"^ *\u00a0|^\s*[\w-]+:\u00a0")


@dataclass
class _Anchor:
    value: Json
    size: int
    depth: int


def read_yaml(raw: bytes, report: Report) -> Json:
    """Raises Flaw if nothing can be read; reports what leaves the rest readable."""
    if len(raw) > MAX_BYTES:
        raise Flaw("too_large")
    lines = raw.decode("utf-8-sig", "replace").splitlines()
    try:
        return _Reader(yaml.parse(raw, yaml.CSafeLoader), lines, report).document()
    except yaml.reader.ReaderError as error:
        raise Flaw("encoding", raw.count(b"\n", 0, error.position) + 1, cause=error.reason) from None
    except yaml.MarkedYAMLError as error:
        raise syntax_flaw(error, lines) from None


def plain_value(text: str) -> Json:
    """What an unquoted scalar means. `007`, `no` and `19:30` stay text."""
    return exact_json.decode(text) if _NUMBER.fullmatch(text) else _LITERALS.get(text, text)


def syntax_flaw(error: yaml.MarkedYAMLError, lines: list[str]) -> Flaw:
    """The parser's complaint, as its likely cause."""
    cause, suspects = str(error.problem), [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
    if "nesting depth" in cause:
        return Flaw("too_deep", limit=MAX_DEPTH)
    for index in (index for index in suspects if index < len(lines)):
        line = lines[index]
        if line.startswith("```"):
            return Flaw("yaml_fence", index + 1)
        if re.match(r" *\t", line):
            return Flaw("yaml_tab", index + 1)
        if any(_ODD_SPACE.match(near) for near in lines[max(index - 1, 0) : index + 1]):
            return Flaw("yaml_odd_space", index + 1)
        if sign := re.search(r": |\{[\w.-]+\}|\[\d+\]|[*@%&!`]", line.partition(": ")[2] or line):
            return Flaw("yaml_quote", index + 1, cause=cause, sign=f"“{sign[0]}”")
    return Flaw("yaml_syntax", min(suspects[0] + 1, len(lines)) if suspects else None, cause=cause)


class _Reader:
    """Builds values from the parser's events, so that limits apply before anything grows."""

    def __init__(self, events: Iterator[yaml.Event], lines: list[str], report: Report) -> None:
        self._events, self._lines, self._report = events, lines, report
        self._anchors: dict[str, _Anchor] = {}
        self._size = 0
        self._deepest = 0

    def document(self) -> Json:
        documents = [
            self._value(next(self._events), ()) for event in self._events if isinstance(event, yaml.DocumentStartEvent)
        ]
        found = [document for document in documents if document is not None]
        if len(found) != 1 or not isinstance(found[0], dict):
            raise Flaw("not_an_agent")
        return found[0]

    def _value(self, event: yaml.Event, place: Place) -> Json:
        assert isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, place)
        size, deepest = self._size, self._deepest
        self._deepest = 0
        self._grow(event, 1, len(place))
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, place)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._item(item, (*place, index)) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(place)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(value, self._size - size, self._deepest - len(place))
        self._deepest = max(deepest, self._deepest)
        return value

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _item(self, event: yaml.Event, place: Place) -> Json:
        self._report.lines[place] = _line(event)
        return self._value(event, place)

    def _alias(self, event: yaml.AliasEvent, place: Place) -> Json:
        if event.anchor not in self._anchors:
            raise Flaw("yaml_quote", _line(event), cause=f"unknown alias *{event.anchor}", sign="“*”")
        anchor = self._anchors[event.anchor]
        self._grow(event, anchor.size, len(place) + anchor.depth)
        return exact_json.decode(exact_json.encode(anchor.value))

    def _grow(self, event: yaml.Event, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if self._size > MAX_BYTES:
            raise Flaw("too_large", _line(event))
        if depth > MAX_DEPTH:
            raise Flaw("too_deep", _line(event), limit=MAX_DEPTH)

    def _scalar(self, event: yaml.ScalarEvent, place: Place) -> Json:
        text = event.value
        self._size += len(text)
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise Flaw("yaml_quote", _line(event), cause=f"unknown tag {event.tag}", sign="“!”")
        if event.style or event.tag:
            return text
        if re.match(r" #\w", self._text_after(event)):
            self._report.warn(place, Flaw("cut_by_comment"))
        return plain_value(text)

    def _text_after(self, event: yaml.Event) -> str:
        end = event.end_mark
        return self._lines[end.line][end.column : end.column + 8] if end and end.line < len(self._lines) else ""

    def _mapping(self, place: Place) -> Json:
        mapping: dict[str, Json] = {}
        merged: dict[str, Json] = {}
        placeholder = False
        for key_event in self._children():
            key = self._key(key_event, place)
            line, first = _line(key_event), self._report.lines.get((*place, key))
            if key in mapping:
                self._report.error((*place, key), Flaw("duplicate", line, name=key, first=first))
            self._report.lines[(*place, key)] = line
            value_event = next(self._events)
            value = self._value(value_event, (*place, key))
            if key == "<<" and isinstance(value, dict):
                merged |= value
            else:
                placeholder = not mapping and self._is_placeholder(key, key_event, value_event)
                mapping[key] = value
        return f"{{{key}}}" if placeholder else merged | mapping

    def _key(self, event: yaml.Event, place: Place) -> str:
        if not isinstance(event, yaml.ScalarEvent):
            raise Flaw("yaml_quote", _line(event), cause="a key must be text", sign="“{”")
        if not event.style and _ODD_SPACE.match(event.value):
            raise Flaw("yaml_odd_space", _line(event))
        self._grow(event, len(event.value), len(place))
        return str(event.value)

    def _is_placeholder(self, key: str, key_event: yaml.Event, value_event: yaml.Event) -> bool:
        """YAML reads an unquoted `{name}` as a mapping whose only key has no value, not even a colon."""
        if not isinstance(value_event, yaml.ScalarEvent) or value_event.value or value_event.style:
            return False
        return not self._text_after(key_event).lstrip().startswith(":") and whole_ref(f"{{{key}}}") is not None


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
