"""Clauses in which the author, and not the caller, gives a variable its value: `Set outcome to "refused"`."""

import re
from collections.abc import Mapping

from minutka.agent.definition import Variable
from minutka.agent.plan.moves import Doubt, Move, Store
from minutka.agent.plan.sentences import Clause
from minutka.agent.plan.vocabulary import pattern

_VALUE = r"(?:(?:the )?value |значение )?(?P<value>«[^«»]*»|\{[\w.-]+\}|[\w-]+)"
_NAME = r"(?:the )?(?:variable |переменн\w+ )?(?P<name>[\w-]+)(?: variable)?"
_FORMS = [
    pattern(rf"\w+ (?:в )?{_NAME} (?:to |as |= |равн\w+ )?{_VALUE}\W*"),
    pattern(rf"\w+ {_VALUE} (?:in|into|to|as|в) {_NAME}\W*"),
]
_TRUTHS = {"true": "true", "yes": "true", "да": "true", "false": "false", "no": "false", "нет": "false"}


def store_in(step: str, clause: Clause, variables: Mapping[str, Variable]) -> Store | None:
    forms = (form.fullmatch(clause.text) for form in _FORMS if clause.verb == "note")
    found = next((each for each in forms if each and each["name"] in variables), None)
    if not found:
        return None
    variable, written = variables[found["name"]], found["value"]
    value = written.strip("«»")
    if variable.type == "boolean" and value.lower() in _TRUTHS:
        value = _TRUTHS[value.lower()]
    # In "write it into name", the bare word is no value.
    is_literal = written[0] in "«{" or value.isdecimal() or value in (*variable.listed_choices, "true", "false")
    return Store(step, found["name"], value) if is_literal or clause.text.lower().startswith("set ") else None


def misfit_stores(variables: Mapping[str, Variable], moves: list[Move]) -> list[Doubt]:
    stores = (move for move in moves if isinstance(move, Store) and "{" not in move.text)
    return [
        Doubt(move.step, "step_stores_nothing", move.text)
        for move in stores
        if not _fits(variables[move.variable], move.text)
    ]


def _fits(variable: Variable, text: str) -> bool:
    allowed = ["true", "false"] if variable.type == "boolean" else variable.listed_choices
    if allowed:
        return text.casefold() in map(str.casefold, allowed)
    return variable.type not in ("digits", "phone", "integer", "number") or re.search(r"\d", text) is not None
