"""Reads a response: what is saved, and what the model may see."""

import re
from collections.abc import Container
from dataclasses import replace
from decimal import Decimal

import msgspec
from jsonpath_rfc9535 import JSONPathError

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.agent.paths import Path, prune
from minutka.agent.request_template import RequestTemplate
from minutka.exact_json import Json
from minutka.requests.outcome import Outcome
from minutka.requests.redaction import Redactor
from minutka.requests.transport import Response

MAX_SHOWN = 8000
MAX_DEPTH = 100
_GATEWAY_GAVE_UP = (502, 504)
_SURROGATES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


class Unreadable(Exception):
    pass


def read_for(agent: Agent, request: str, response: Response, hide: Redactor) -> Outcome:
    """The response as this agent's variables take it."""
    template = agent.requests[request]
    outcome = read_response(template, response, {name for name in template.save if agent.holds_list(name)}, hide)
    saved = {name: _divided(value, agent.variables[name].divide_by) for name, value in outcome.saved.items()}
    return replace(outcome, saved=saved)


def read_response(template: RequestTemplate, response: Response, lists: Container[str], hide: Redactor) -> Outcome:
    """`lists` names the variables that always get a list."""
    spec, status, size = template.spec, response.status, len(response.body)
    ok = 200 <= status < 300
    saves = ok or (isinstance(spec.failed_phrase, dict) and str(status) in spec.failed_phrase)
    saved: dict[str, Json] = {}
    error = None if ok else f"HTTP {status}"
    try:
        document, is_json = document_in(response)
        found = {name: _find(path, document, name in lists) for name, path in template.save.items() if saves}
        saved = {name: hide.value(value) for name, value in found.items() if value is not None}
        shown = cut(hide.text(_show(template, document, is_json))) if size else ""
    except (Unreadable, JSONPathError) as unreadable:
        shown, error = "", error or hide.text(str(unreadable))
        # The status has said that a write happened, whatever the body is like.
        if ok and not spec.writes:
            return Outcome(False, status, error, failure="broken", size=size)
    empty = ok and not spec.writes and bool(template.save) and not saved
    unknown = spec.writes and status in _GATEWAY_GAVE_UP
    return Outcome(ok, status, error, saved, shown, None if ok else "status", empty, unknown, size=size)


def document_in(response: Response) -> tuple[Json, bool]:
    """The body, and whether it was JSON. Raises Unreadable."""
    charset = response.charset or "utf-8"
    try:
        text = response.body.decode(charset).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise Unreadable(f"the response is not {charset} text; the API must declare its charset") from None
    too_deep = Unreadable(f"the response is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        document = _decoded(text)
    except (msgspec.DecodeError, UnicodeError):
        return text or None, False
    except RecursionError:
        raise too_deep from None
    if text.count("{") + text.count("[") > MAX_DEPTH and exact_json.deeper_than(MAX_DEPTH, document):
        raise too_deep
    return document, True


def _decoded(text: str) -> Json:
    try:
        return exact_json.decode(text)
    except msgspec.DecodeError:
        # An API that shortens a text can cut an emoji in half. That is legal JSON, but the decoder refuses it.
        return exact_json.decode(_SURROGATES.sub(lambda found: found[1] or "\ufffd", text))


def _find(path: Path, document: Json, wants_list: bool) -> Json:
    values = [value for _, value in path.find(document)]
    if not values or values == [None]:
        return None
    if len(values) > 1:
        return values
    return values if wants_list and not (path.singular and isinstance(values[0], list)) else values[0]


def _divided(value: Json, divisor: int | None) -> Json:
    if not (divisor and re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,8})?", text := exact_json.as_text(value))):
        return value
    return exact_json.decode(format((Decimal(text) / divisor).normalize(), "f"))


def _show(template: RequestTemplate, document: Json, is_json: bool) -> str:
    if template.show:
        document = prune(document, template.show)
        if document is None:
            return ""
    return exact_json.dumps(document) if is_json else document or ""


def cut(text: str) -> str:
    if len(text) <= MAX_SHOWN:
        return text
    return f"{text[:MAX_SHOWN]}… [cut: the first {MAX_SHOWN} of {len(text)} characters]"
