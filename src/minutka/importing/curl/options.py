"""What curl would send, given a command's words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote_plus

from minutka.importing.messages import Note

_MOST_WORDS = 1000
_SHORT = {"X": "request", "H": "header", "d": "data", "F": "form", "u": "user", "A": "user-agent", "e": "referer"}
_SHORT |= {"b": "cookie", "G": "get", "I": "head", "m": "max-time", "k": "insecure", "r": "range"}
_SHORT |= dict.fromkeys("owDc", "output") | dict.fromkeys("sSLivfgNOJ46#", "silent")
_AS_HEADER = {"user-agent": "User-Agent", "referer": "Referer", "cookie": "Cookie", "range": "Range"}
_DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
_IGNORED_WITH_VALUE = re.compile(r"output|write-out|dump-header|cookie-jar|connect-timeout|max-redirs|retry(-\w+)?")
_IGNORED = re.compile(
    r"silent|show-error|location(-trusted)?|include|verbose|fail(-with-body)?|globoff|no-buffer|remote-name|compressed"
    r"|http[123][.01]*|ipv[46]|progress-bar|no-progress-meter|basic|path-as-is|tlsv1[.0-3]*|ssl-no-revoke"
)
_WITH_VALUE = {*_DATA, *_AS_HEADER, "request", "header", "form", "form-string", "user", "url", "url-query"}
_WITH_VALUE |= {"oauth2-bearer", "max-time", "cacert"}


@dataclass
class Command:
    urls: list[str] = field(default_factory=list)
    method: str = ""
    headers: list[tuple[str, str]] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)
    """Headers that `-H Name:` takes away."""
    data: list[str] = field(default_factory=list)
    parts: list[tuple[str, str]] = field(default_factory=list)
    query: list[str] = field(default_factory=list)
    user: str | None = None
    timeout: float | None = None
    flags: set[str] = field(default_factory=set)

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers if key.lower() == name.lower()), None)

    def imply(self, name: str, value: str) -> None:
        if self.header(name) is None and name.lower() not in self.removed:
            self.headers.append((name, value))


def read_command(words: list[str]) -> Command:
    """Raises Note."""
    if len(words) > _MOST_WORDS:
        raise Note("many_words", limit=_MOST_WORDS)
    command = Command()
    options = list(_options(iter(words)))
    for option, value in sorted(options, key=lambda pair: pair[0] != "header"):
        _apply(command, option, value)
    if len(command.urls) != 1:
        raise Note("one_url", count=len(command.urls))
    if "get" in command.flags:
        command.query, command.data = command.data or command.query, []
    if command.parts:
        others = [pair for pair in command.headers if pair[0].lower() != "content-type"]
        command.headers = [*others, ("Content-Type", "multipart/form-data")]
    elif command.data:
        command.imply("Content-Type", "application/x-www-form-urlencoded")
    sends = command.data or command.parts
    command.method = command.method or ("HEAD" if "head" in command.flags else "POST" if sends else "GET")
    return command


def _options(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        if re.fullmatch(r"[12]?>>?", word):
            next(words, None)
        elif word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            yield name, value if equals else _value(name, "", words)
        elif word.startswith("-"):
            for at, letter in enumerate(word[1:], 2):
                if letter not in _SHORT:
                    raise Note("reads_file") if letter in "TK" else Note("option", option=f"-{letter}")
                yield _SHORT[letter], _value(_SHORT[letter], word[at:], words)
                if _takes_value(_SHORT[letter]):
                    break
        elif re.match("[–—−]-?[A-Za-z]", word):
            raise Note("long_dash", option=word[:30])
        elif word and not re.match("[12]?>", word):
            yield "url", word


def _takes_value(name: str) -> bool:
    return name in _WITH_VALUE or bool(_IGNORED_WITH_VALUE.fullmatch(name))


def _value(name: str, attached: str, words: Iterator[str]) -> str:
    if not _takes_value(name):
        return ""
    if (value := attached or next(words, None)) is None:
        raise Note("no_value", option=f"--{name}")
    return value


def _apply(command: Command, option: str, value: str) -> None:
    match option:
        case "url":
            command.urls.append(value)
        case "request":
            command.method = value.upper()
        case "header":
            _add_header(command, value)
        case "user":
            command.user = value
        case "oauth2-bearer":
            command.imply("Authorization", f"Bearer {value}")
        case "url-query":
            command.query.append(value[1:] if value.startswith("+") else _encoded(value))
        case "form" | "form-string":
            command.parts.append(_part(value, plain=option == "form-string"))
        case "max-time" if re.fullmatch(r"\d{1,9}(\.\d+)?", value):
            command.timeout = min(float(value), 300)
        case "get" | "head" | "insecure" | "cacert":
            command.flags.add(option)
        case _ if option in _DATA:
            _add_data(command, option, value)
        case _ if option in _AS_HEADER:
            if option == "cookie" and value and "=" not in value:
                raise Note("reads_file")
            command.imply(_AS_HEADER[option], f"bytes={value}" if option == "range" else value)
        case _ if not (_IGNORED.fullmatch(option) or _IGNORED_WITH_VALUE.fullmatch(option)):
            raise Note("reads_file") if option in ("upload-file", "config") else Note("option", option=f"--{option}")


def _add_header(command: Command, line: str) -> None:
    name, colon, value = (part.strip() for part in line.partition(":"))
    if line.startswith("@"):
        raise Note("reads_file")
    if colon and not value:
        command.removed.add(name.lower())
    elif name and (colon or name.endswith(";")):
        command.headers.append((name.removesuffix(";"), value))


def _add_data(command: Command, option: str, value: str) -> None:
    if value.startswith("@") and option != "data-raw":
        raise Note("reads_file")
    if option == "json":
        command.imply("Content-Type", "application/json")
        command.imply("Accept", "application/json")
        command.data = ["".join([*command.data, value])]
    else:
        command.data.append(_encoded(value) if option == "data-urlencode" else value)


def _encoded(text: str) -> str:
    name, equals, value = text.partition("=")
    if not equals and "@" in text:
        raise Note("reads_file")
    # The marks around a shell variable stay, so that it is still known as one.
    encoded = quote_plus(value if equals else text).replace("%EE%80%80", "\ue000").replace("%EE%80%81", "\ue001")
    return f"{name}={encoded}" if name and equals else encoded


def _part(text: str, plain: bool) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if plain:
        return name, value
    if value.startswith(("@", "<")):
        raise Note("reads_file")
    if quoted := re.match(r'"((?:[^"\\]|\\.)*+)"(;|$)', value, re.DOTALL):
        return name, re.sub(r'\\(["\\])', r"\1", quoted[1])
    return name, value.partition(";")[0].strip()
