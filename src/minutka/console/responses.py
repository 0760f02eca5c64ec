"""A trial's agent and its response: the tree to click in, and what the model will see. Runs in the worker."""

import re
from dataclasses import dataclass
from itertools import islice

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.agent.definition import language_of
from minutka.agent.loading import parse_agent
from minutka.agent.names import repaired
from minutka.agent.paths import Location
from minutka.agent.writing import write_yaml
from minutka.console.editing.entries import entries_of, names_in, readable
from minutka.console.editing.view import SENT_KEYS, sample_names
from minutka.console.objections import Objection
from minutka.errors import AgentError
from minutka.exact_json import Json, as_text
from minutka.requests.reading import Unreadable, document_in, read_for
from minutka.requests.redaction import Redactor
from minutka.requests.transport import Response

PAGE = 50
_OPEN_ROWS = 40
_LONGEST_VALUE = 300
_REQUEST_KEYS = (*SENT_KEYS, "method", "read_only", "timeout", "run", "omit_empty", "auth", "escape")
_VARIABLE_KEYS = ("type", "length", "format", "divide_by", "default", "example")


@dataclass(frozen=True)
class Received:
    request: str
    response: Response
    hide: Redactor


def lone_request(text: str, name: str, reads: bool = False) -> str:
    """An agent with just this request, which can then be tried while the rest of the draft still has mistakes."""
    data = readable(text)
    whole = entries_of(data, "requests").get(name)
    if not isinstance(whole, dict):
        raise Objection(404, f"There is no request {name}.", f"Запроса {name} нет.")
    request = _only(whole, (*_REQUEST_KEYS, "save", "show") if reads else _REQUEST_KEYS)
    if reads and isinstance(whole.get("failed_phrase"), dict):
        request["failed_phrase"] = dict.fromkeys(whole["failed_phrase"], "-")
    used = {path.partition(".")[0] for path in sample_names(whole)} | entries_of(whole, "save").keys()
    declared = entries_of(data, "variables")
    variables = {one: _variable(one, declared) for one in names_in(data, "variables") if one in used}
    lone: dict[str, Json] = {"name": "trial", "instruction": name}
    lone["language"] = language_of(as_text(data.get("instruction")))
    lone |= _only(data, ("language", "timezone", "country")) | {"variables": variables, "requests": {name: request}}
    lone["auth"] = _only(data.get("auth"), (as_text(request.get("auth")),))
    lone["results"] = dict.fromkeys(entries_of(data, "results"), "-")
    _parsed(written := write_yaml(lone))
    return written


def preview(text: str, received: Received) -> dict[str, Json]:
    """The kept response, read as the draft would now read it."""
    agent = _parsed(lone_request(text, received.request, reads=True))
    template = agent.requests[received.request]
    outcome = read_for(agent, received.request, received.response, received.hide)
    saved = [[name, _brief(outcome.saved[name]) if name in outcome.saved else None] for name in template.save]
    sizes = {"shown_size": len(outcome.shown.encode(errors="replace")), "size": outcome.size}
    return {"shown": outcome.shown, "saved": saved, "error": outcome.error} | sizes


def first_view(text: str, received: Received) -> dict[str, Json]:
    """The top of the tree and the preview, which come with the trial's outcome."""
    try:
        previewed = preview(text, received)
    except Objection as objection:  # a mistake in `save` or `show`, which picking a field can mend
        previewed = {"objection": [objection.english, objection.russian]}
    return {"top": branch(received, (), 0), "preview": previewed}


def branch(received: Received, location: Location, offset: int) -> dict[str, Json]:
    """A page of one node's children. Small ones come already opened."""
    node = _document(received.response)
    try:
        for step in location:
            node = node[step]
    except (LookupError, TypeError):
        raise Objection(404, "The response has no such field.", "В ответе нет такого поля.") from None
    if not isinstance(node, dict | list):
        return {"text": received.hide.text(as_text(node))[:2000]}
    return _Tree(received.hide).page(node, location, offset)


def path_to(location: Location, every_item: bool = False) -> str:
    """The dotted form where the keys allow it, and JSONPath where one has a dot, a bracket or such."""
    steps = ["*" if every_item and isinstance(step, int) else str(step) for step in location]
    if all(isinstance(step, int) or re.fullmatch(r"[\w@-]+", step) for step in location):
        return ".".join(steps)
    quoted = (
        text if isinstance(step, int) else exact_json.dumps(step) for step, text in zip(location, steps, strict=True)
    )
    return "$" + "".join(f"[{step}]" for step in quoted)


class _Tree:
    def __init__(self, hide: Redactor) -> None:
        self._hide, self._room = hide, _OPEN_ROWS

    def page(self, node: Json, location: Location, offset: int) -> dict[str, Json]:
        steps = list(islice(node if isinstance(node, dict) else range(len(node)), offset, offset + PAGE))
        rows = [self._row(node[step], (*location, step)) for step in steps if self._hide.value(step) == step]
        return {"rows": rows, "next": offset + PAGE if offset + PAGE < len(node) else None}

    def _row(self, value: Json, location: Location) -> dict[str, Json]:
        keys = [step for step in location if isinstance(step, str)]
        row = {"location": location, "path": path_to(location), "every": path_to(location, every_item=True)}
        row["name"] = repaired(keys[-1]) if keys else "items"
        if not isinstance(value, dict | list):
            return row | {"value": _brief(self._hide.value(value))}
        branch: dict[str, Json] = {"count": len(value), "is_list": isinstance(value, list)}
        is_first = isinstance(location[-1], str) or location[-1] == 0
        if is_first and self._room > 0:
            self._room -= 1 if isinstance(value, list) else len(value)
            branch["page"] = self.page(value, location, 0)
        return row | branch


def _document(response: Response) -> Json:
    try:
        document, is_json = document_in(response)
    except Unreadable:
        return ""  # the preview says why
    return document if is_json else document or ""


def _brief(value: Json) -> str:
    text = exact_json.dumps(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _only(mapping: Json, keys: tuple[str, ...]) -> dict[str, Json]:
    return {key: mapping[key] for key in keys if key in mapping} if isinstance(mapping, dict) else {}


def _variable(name: str, declared: dict[str, Json]) -> dict[str, Json]:
    """A pick's list is not there in a trial, so a choice takes any value, and the list that it names stays a list."""
    kept = _only(declared.get(name), _VARIABLE_KEYS)
    if any(isinstance(other, dict) and other.get("choices") == f"{{{name}}}" for other in declared.values()):
        return {"type": "list"}
    return {key: value for key, value in kept.items() if (key, as_text(value).lower()) != ("type", "choice")}


def _parsed(text: str) -> Agent:
    try:
        return parse_agent(text)
    except AgentError as error:
        causes = " ".join(mistake.message for mistake in error.mistakes[:3])
        raise Objection(422, f"Fix the request first. {causes}", f"Сначала исправьте запрос. {causes}") from None
