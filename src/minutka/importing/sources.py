"""Tells a cURL command from an OpenAPI document."""

import re

from minutka.agent.definition import Language
from minutka.agent.mistakes import Flaw
from minutka.agent.request_template import parse_address
from minutka.importing.curl import read_curl
from minutka.importing.found import Found, ImportFailed
from minutka.importing.messages import Note
from minutka.importing.openapi import read_openapi

MAX_SOURCE = 30_000_000
_MAX_COMMAND = 1_000_000
_COMMAND = re.compile(r"(?:\s*+(?:#|```|export |\w+=)[^\r\n]*+)*+\s*+(?:[$>] *)?curl(?:\.exe)?\s", re.IGNORECASE)


def read_source(source: str | bytes, *, base_url: str | None = None, language: Language = "en") -> Found:
    """Raises ImportFailed. `base_url` replaces the API's address; nothing but `source` is ever read."""
    try:
        text = _text(source)
        if not text.strip():
            raise Note("empty")
        base = checked_address(base_url) if base_url else None
        if not _COMMAND.match(text):
            return read_openapi(text, base, language)
        if len(text) > _MAX_COMMAND:
            raise Note("too_large", limit=_MAX_COMMAND // 1_000_000)
        return read_curl(text, base, language)
    except Note as note:
        raise ImportFailed(note.worded(language)) from None


def checked_address(url: str) -> str:
    try:
        address = parse_address(url)
    except Flaw:
        raise Note("bad_address", value=url[:100]) from None
    if address.query or "@" in address.origin or "{" in url:
        raise Note("bad_address", value=address.origin.rpartition("@")[2] + address.path)
    return address.origin + address.path.rstrip("/")


def _text(source: str | bytes) -> str:
    if len(source) > MAX_SOURCE:
        raise Note("too_large", limit=MAX_SOURCE // 1_000_000)
    try:
        return (source.encode() if isinstance(source, str) else source).decode("utf-8-sig")
    except UnicodeError:
        raise Note("encoding") from None
