"""Adds entries to an agent's text. Text is only inserted, so comments and layout stay."""

import re
from textwrap import indent

import yaml

from minutka import exact_json
from minutka.agent.mistakes import Flaw, Report
from minutka.agent.source import read_yaml
from minutka.agent.writing import write_yaml
from minutka.errors import AgentError
from minutka.exact_json import Json
from minutka.importing.messages import Note

_LINE = re.compile(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029]|$)")


def read_keys(text: str, report: Report) -> dict[str, Json]:
    """Raises AgentError if it is not YAML; other mistakes are the author's to fix later."""
    try:
        keys: dict[str, Json] = read_yaml(text.encode(errors="replace"), report)
    except Flaw as flaw:
        report.error((), flaw)
    if report.errors:
        raise AgentError("agent", report.worded(report.errors))
    return keys


def with_entries(text: str, sections: dict[str, dict[str, Json]]) -> str:
    mark, body = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    for section, entries in sections.items():
        body = _with_section(body, section, entries) if entries else body
    return mark + body


def check_edit(before: dict[str, Json], text: str, sections: dict[str, dict[str, Json]]) -> None:
    """The edit must have changed nothing else, which anchors or an odd layout could make it do."""
    try:
        after = read_keys(text, Report("en"))
    except AgentError:
        after = {}
    added = {name: (before.get(name) or {}) | entries for name, entries in sections.items() if entries}
    for key, value in (before | added).items():
        if after.get(key) != value:
            raise Note("uneditable", section=key if after else " / ".join(added))


def _with_section(text: str, section: str, entries: dict[str, Json]) -> str:
    lines: list[str] = _LINE.findall(text)
    root = next(node for node in yaml.compose_all(text, yaml.CSafeLoader) if isinstance(node, yaml.MappingNode))
    position = next((index for index, (key, _) in enumerate(root.value) if key.value == section), None)
    margin = root.value[0][0].start_mark.column
    if position is None:
        if root.flow_style:
            return _into_braces(lines, root, {section: entries})
        return _insert(lines, _end_of(root, len(root.value) - 1, lines), {section: entries}, margin)
    key, node = root.value[position]
    if isinstance(node, yaml.MappingNode) and node.value:
        if node.flow_style:
            return _into_braces(lines, node, entries)
        return _insert(lines, _end_of(root, position, lines), entries, node.value[0][0].start_mark.column)
    # It is empty: nothing, null or {}.
    start, end = _offset(lines, node.start_mark), _offset(lines, node.end_mark)
    if root.flow_style:
        return text[:start] + exact_json.dumps(entries) + text[end:]
    return _insert(_LINE.findall(text[:start] + text[end:]), key.start_mark.line + 1, entries, margin + 2)


def _offset(lines: list[str], mark: yaml.Mark) -> int:
    return sum(map(len, lines[: mark.line])) + mark.column


def _end_of(root: yaml.MappingNode, position: int, lines: list[str]) -> int:
    """The line after an entry. Blank lines and unindented comments before the next key belong to that key."""
    following = root.value[position + 1 :]
    end = following[0][0].start_mark if following else root.end_mark
    line = min(end.line + bool(end.column and not following), len(lines))
    while not lines[line - 1].strip() or lines[line - 1].startswith("#"):
        line -= 1
    return int(line)


def _insert(lines: list[str], at: int, entries: dict[str, Json], margin: int) -> str:
    newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
    head = "".join(lines[:at])
    block = indent(write_yaml(entries), " " * margin).replace("\n", newline)
    return head + ("" if head.endswith(("\n", "\r")) else newline) + block + "".join(lines[at:])


def _into_braces(lines: list[str], node: yaml.MappingNode, entries: dict[str, Json]) -> str:
    """As JSON, so that a JSON file stays one."""
    text, at = "".join(lines), _offset(lines, node.value[-1][1].end_mark)
    return f"{text[:at]}, {exact_json.dumps(entries)[1:-1]}{text[at:]}"
