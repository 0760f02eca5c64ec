"""Finds tokens that were pasted into a request, and puts a secret's placeholder in their place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from minutka.agent.definition import Auth
from minutka.agent.rewriting import rewrite
from minutka.agent.template import refs
from minutka.console.editing.entries import entries_of, readable
from minutka.console.objections import Objection
from minutka.exact_json import Json, as_text
from minutka.importing.naming import is_credential_header

_SCHEME = re.compile(r"(bearer|basic|token|oauth|api-key)\s+", re.IGNORECASE)
_IN_QUERY = re.compile(r"(?<=[?&])([\w-]+)=([^&#]*)")
_SHORTEST = 6


@dataclass(frozen=True)
class Pasted:
    section: str
    entry: str
    key: str
    row: str
    """The header or the parameter; empty for a key that holds one text."""


def pasted_tokens(data: dict[str, Json]) -> Iterator[Pasted]:
    for name, request in entries_of(data, "requests").items():
        for key, row, value in _rows(request) if isinstance(request, dict) else ():
            if _is_literal(value) and (is_credential_header(row) or _SCHEME.match(as_text(value))):
                yield Pasted("requests", name, key, row)
    for name, auth in entries_of(data, "auth").items():
        keys = Auth.CREDENTIALS if isinstance(auth, dict) else ()
        yield from (Pasted("auth", name, key, "") for key in keys if _is_literal(auth.get(key)))


def without_token(text: str, place: Pasted, secret: str) -> tuple[str, str]:
    """The new text, and the token that was taken out of it."""
    data = readable(text)
    if place not in pasted_tokens(data):
        raise Objection(409, "The token is no longer there.", "Токена там больше нет.")
    entry = data[place.section][place.entry]
    if place.key == "url":
        pair = next(one for one in _IN_QUERY.finditer(entry["url"]) if one[1] == place.row and _is_literal(one[2]))
        entry["url"] = f"{pair.string[: pair.start(2)]}{{secret.{secret}}}{pair.string[pair.end(2) :]}"
        return rewrite(text, data), unquote(pair[2])
    holder, key = (entry[place.key], place.row) if place.row else (entry, place.key)
    value = as_text(holder[key])
    scheme = found[0] if (found := _SCHEME.match(value)) else ""
    holder[key] = f"{scheme}{{secret.{secret}}}"
    return rewrite(text, data), value.removeprefix(scheme)


def _rows(request: dict[str, Json]) -> Iterator[tuple[str, str, Json]]:
    if isinstance(url := request.get("url"), str):
        yield from (("url", row, value) for row, value in _IN_QUERY.findall(url))
    for key in ("headers", "params", "form"):
        yield from ((key, row, value) for row, value in entries_of(request, key).items())


def _is_literal(value: Json) -> bool:
    return isinstance(value, str | int) and len(_SCHEME.sub("", str(value))) >= _SHORTEST and not refs(str(value))
