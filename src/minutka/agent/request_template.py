"""A declared request with its address, body and paths parsed, ready to be filled with values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from urllib.parse import urlsplit

from minutka.agent.body import parse_body
from minutka.agent.definition import Request
from minutka.agent.mistakes import Flaw, Place, Report
from minutka.agent.paths import Path, parse_path
from minutka.agent.template import Ref, refs_in
from minutka.exact_json import Json

T = TypeVar("T")
_URL = re.compile(r"(https?://[^/?#]+)([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)
HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_FAILURE_KEY = re.compile(r"[1-5]\d\d|empty|timeout|unknown|other")


@dataclass(frozen=True)
class Address:
    origin: str
    path: str
    query: str


@dataclass(frozen=True)
class RequestTemplate:
    name: str
    spec: Request
    address: Address
    body: Json
    save: dict[str, Path]
    show: list[Path]

    @cached_property
    def sent_refs(self) -> list[Ref]:
        address, spec = self.address, self.spec
        parts = [address.path, address.query, spec.params, spec.headers, self.body, spec.form, spec.text_body]
        return list(dict.fromkeys(refs_in(parts)))


def parse_request(name: str, spec: Request, report: Report) -> RequestTemplate:
    def parsed(parse: Callable[[Json], T], source: Json, *place: str | int) -> T | None:
        try:
            return parse(source)
        except Flaw as flaw:
            report.error(("requests", name, *place), flaw)
            return None

    _check_keys(spec, ("requests", name), report)
    save = {variable: parsed(parse_path, text, "save", variable) for variable, text in spec.save.items()}
    show = [parsed(parse_path, text, "show", index) for index, text in enumerate(spec.show)]
    return RequestTemplate(
        name,
        spec,
        address=parsed(parse_address, spec.url, "url") or Address("", "", ""),
        body=parsed(parse_body, spec.body, "body"),
        save={variable: path for variable, path in save.items() if path},
        show=[path for path in show if path],
    )


def parse_address(url: str) -> Address:
    match = _URL.match(url.strip())
    if url.lstrip().startswith("{") or (match and "{" in match[1]):
        raise Flaw("url_origin")
    if not match or re.search(r"[\s\\]", match[1]):
        raise Flaw("url_scheme")
    try:
        origin = urlsplit(match[1])
        usable = origin.hostname and origin.hostname.encode("idna") and origin.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise Flaw("url_scheme")
    return Address(match[1], match[2] or "/", match[3] or "")


def _check_keys(spec: Request, place: Place, report: Report) -> None:
    for header in spec.headers:
        if not HEADER_NAME.fullmatch(header):
            report.error((*place, "headers", header), Flaw("bad_header", name=header))
    for key in spec.failed_phrase if isinstance(spec.failed_phrase, dict) else ():
        if not _FAILURE_KEY.fullmatch(key):
            report.error((*place, "failed_phrase", key), Flaw("failure_key", name=key))
    for key in [key for key in ("body", "form", "text_body") if getattr(spec, key)][1:]:
        report.error((*place, key), Flaw("two_bodies"))
    if spec.run and spec.confirm:
        report.error((*place, "confirm"), Flaw("nobody_to_confirm"))
