"""Finds the numbered lists of an instruction, and what is indented under their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_NUMBERED = re.compile(
    r"[*#]*\s*(?:(?:шаг|этап|step)\s*(\d{1,4})\s*[.):—–-]?|(\d{1,4}(?:\.\d{1,2}){0,4})[.)](?!\d)|(\d{1,2}\.[1-9])\s)"
    r"\**\s*(.*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*•–—]|[a-zа-я][.)])\s+(.*)")
_MAX_NESTING = 20


@dataclass
class Line:
    number: str
    text: str
    indent: int
    children: list["Line"] = field(default_factory=list)

    def texts(self) -> Iterator[str]:
        yield self.text
        for child in self.children:
            yield from child.texts()


@dataclass
class Outline:
    lists: list[list[Line]] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)


def read_outline(instruction: str) -> Outline:
    outline = Outline()
    open_lines: list[Line] = []
    for raw in instruction.expandtabs(4).splitlines():
        text = raw.strip()
        if not text:
            continue
        indent = len(raw) - len(raw.lstrip())
        if numbered := _NUMBERED.fullmatch(text):
            line = Line(numbered[1] or numbered[2] or numbered[3], numbered[4], indent)
            _place_numbered(line, open_lines, outline)
        elif not (open_lines and _place_unnumbered(text, indent, open_lines)):
            open_lines.clear()
            outline.prose.append(text)
    return outline


def _place_numbered(line: Line, open_lines: list[Line], outline: Outline) -> None:
    after_prose = not open_lines
    while open_lines and not _belongs_under(open_lines[-1], line):
        open_lines.pop()
    if open_lines:
        _nest(line, open_lines)
        return
    previous = _first_number(outline.lists[-1][-1]) if outline.lists else None
    number = _first_number(line)
    # Markdown lets every item be "1.", so an equal number starts a list only after other text.
    if previous is None or (number < previous and (after_prose or number == 1)) or (number == previous and after_prose):
        outline.lists.append([])
    outline.lists[-1].append(line)
    open_lines.append(line)


def _belongs_under(parent: Line, line: Line) -> bool:
    # One space is how " 9." is lined up with "10.", not nesting.
    return line.indent > parent.indent + 1 or line.number.startswith(f"{parent.number}.")


def _place_unnumbered(text: str, indent: int, open_lines: list[Line]) -> bool:
    last, bullet = open_lines[-1], _BULLET.fullmatch(text)
    if not bullet and _continues(last.text, text, indent > open_lines[0].indent):
        last.text = f"{last.text} {text}".strip()
        return True
    if bullet:
        indent += 1  # a bullet belongs to the numbered line above it even when it is not indented
    while open_lines and indent <= open_lines[-1].indent:
        open_lines.pop()
    if open_lines:
        _nest(Line("", bullet[1] if bullet else text, indent), open_lines)
    return bool(open_lines)


def _continues(before: str, text: str, indented: bool) -> bool:
    inside_quotes = before.count("«") > before.count("»") or before.count('"') % 2 == 1
    unfinished = not before.endswith((".", "!", "?", ":", ";", "»", '"', "”"))
    return (inside_quotes and indented) or (unfinished and (not text[0].isupper() or not before) and text[0] != "#")


def _nest(line: Line, open_lines: list[Line]) -> None:
    del open_lines[_MAX_NESTING:]
    open_lines[-1].children.append(line)
    open_lines.append(line)


def _first_number(line: Line) -> int:
    return int(line.number.partition(".")[0])
