"""A request's body, parsed once so that values go into a structure and never into JSON text."""

import re

import msgspec

from minutka import exact_json
from minutka.agent.mistakes import Flaw
from minutka.agent.source import MAX_DEPTH
from minutka.agent.template import PLACEHOLDER
from minutka.exact_json import Json

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_PLACEHOLDER = re.compile(rf"{_STRING}|{PLACEHOLDER.pattern}|(\u00a0)", re.DOTALL)


def parse_body(body: Json) -> Json:
    if not isinstance(body, str):
        return body
    if not body.strip():
        return None
    text = _STRING_OR_PLACEHOLDER.sub(_as_json, body)
    try:
        parsed = exact_json.decode(text)
    except msgspec.DecodeError as error:
        raise _diagnose(text, str(error)) from None
    except RecursionError:
        raise Flaw("too_deep", limit=MAX_DEPTH) from None
    if exact_json.deeper_than(MAX_DEPTH, parsed):
        raise Flaw("too_deep", limit=MAX_DEPTH)
    return parsed


def _as_json(match: re.Match[str]) -> str:
    """An unquoted placeholder means the same as a quoted one. Web pages indent with non-breaking spaces."""
    return f'"{match[0]}"' if match[1] else " " if match[2] else match[0]


def _diagnose(text: str, cause: str) -> Flaw:
    between_strings = re.sub(_STRING, '""', text, flags=re.DOTALL)
    if quote := re.search("[“”„«»‘’']", between_strings):
        return Flaw("body_quotes", sign=quote[0])
    if re.search(r",\s*[}\]]", between_strings):
        return Flaw("body_comma")
    position = re.search(r" \(byte (\d+)\)", cause)
    raw = text.encode()
    at = int(position[1]) if position else len(raw)
    near = " ".join(raw[max(at - 20, 0) : at + 20].decode(errors="ignore").split())
    return Flaw("body_syntax", near=near, cause=re.sub(r"JSON is malformed: | \(byte.*", "", cause))
