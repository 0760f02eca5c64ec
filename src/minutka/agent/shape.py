"""Checks keys and values against the definition, keeping all that is sound for the later checks."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from minutka.agent.definition import Auth, Definition, Generated, JudgedResult, Request, Section, Variable
from minutka.agent.mistakes import Flaw, Place, Report
from minutka.exact_json import Json, as_text

STAND_IN_URL = "http://missing"
_STAND_INS = {"name": "?", "instruction": "?", "url": STAND_IN_URL, "prompt": "?"}
_SECTIONS: dict[str, type[Section]] = {
    "auth": Auth,
    "variables": Variable,
    "requests": Request,
    "results": JudgedResult,
}
_EXPECTED = {
    "string": "want_text",
    "int": "want_number",
    "float": "want_number",
    "bool": "want_boolean",
    "list": "want_list",
    "greater": "too_small",
}


def read_definition(data: dict[str, Json], report: Report) -> Definition:
    _drop_blanks(data)
    known = len(report.errors)
    while True:
        try:
            return Definition.model_validate(data)
        except ValidationError as failure:
            errors = most_exact(data, failure.errors(include_url=False))
        # Later rounds only meet the holes that the first one made.
        if len(report.errors) == known:
            for place, error in errors.items():
                explain(place, error, _section_at(place).model_fields, report)
        for place, error in reversed(errors.items()):
            _remove(data, place, error)


def _drop_blanks(data: dict[str, Json]) -> None:
    """A known key with nothing after its colon is the same as no key."""
    sections: list[tuple[dict[str, Json], type[Section]]] = [(data, Definition)]
    for key in ("auth", "variables", "requests"):
        if isinstance(entries := data.get(key), dict):
            entries.update({name: {} for name, entry in entries.items() if entry is None})
            sections += [(entry, _SECTIONS[key]) for entry in entries.values() if isinstance(entry, dict)]
    for section, model in sections:
        for key in [key for key, value in section.items() if value is None and key in model.model_fields]:
            del section[key]


def most_exact(data: Json, errors: list[ErrorDetails]) -> dict[Place, ErrorDetails]:
    """A value that may take several forms fails once for each; the failure that got furthest is the real one."""
    by_place: dict[Place, ErrorDetails] = {}
    for error in errors:
        by_place.setdefault(_place(data, error), error)
    parents = {place[:length] for place in by_place for length in range(len(place))}
    return {place: error for place, error in by_place.items() if place not in parents}


def _place(node: Json, error: ErrorDetails) -> Place:
    place = []
    for step in error["loc"]:
        if (isinstance(node, dict) and step in node) or (isinstance(node, list) and isinstance(step, int)):
            place.append(step)
            node = node[step]  # type: ignore[index]
    return (*place, error["loc"][-1]) if error["type"] == "missing" else tuple(place)


def explain(place: Place, error: ErrorDetails, keys: Iterable[str], report: Report) -> None:
    """`keys` are those that may stand at this place."""
    kind, name, value = error["type"], str(place[-1]), as_text(error["input"])[:60]
    context: dict[str, Any] = error.get("ctx", {})
    if kind in ("missing", "string_too_short"):
        report.error(place, Flaw("missing", name=name))
    elif kind == "extra_forbidden":
        suggestion = report.suggest(name, keys)
        cut = error["input"] is None and (" " in name or not suggestion)
        report.error(place, Flaw("cut_by_comma" if cut else "unknown_key", name=name), None if cut else suggestion)
    elif error["input"] is None:
        report.error(place, Flaw("cut_by_comma", name=name))
    elif kind == "literal_error":
        allowed = context["expected"].replace("'", "").replace(" or ", ", ")
        flaw = Flaw("not_one_of", value=value, allowed=allowed)
        report.error(place, flaw, report.suggest(value, allowed.split(", ")))
    elif kind == "less_than_equal":
        report.error(place, Flaw("too_big", limit=context["le"]))
    else:
        report.error(place, Flaw(_EXPECTED.get(kind.partition("_")[0], "want_keys"), value=value))


def _section_at(place: Place) -> type[Section]:
    return Definition if len(place) == 1 else _SECTIONS.get(str(place[0]), Generated) if len(place) == 3 else Generated


def _remove(node: Json, place: Place, error: ErrorDetails) -> None:
    for step in place[:-1]:
        node = node[step]
    if error["type"] == "missing":
        node[place[-1]] = _STAND_INS[str(place[-1])]
    elif place[0] == "variables" and len(place) == 2:
        node[place[-1]] = {}  # it stays declared, so that its uses are not reported too
    else:
        del node[place[-1]]
