"""Builds one operation, whatever its source, and keeps it only if an agent would accept it."""

from collections.abc import Callable, Iterable
from copy import deepcopy

from minutka.agent.definition import Language
from minutka.agent.loading import checked_agent
from minutka.agent.mistakes import Report
from minutka.agent.template import PLACEHOLDER
from minutka.exact_json import Json
from minutka.importing.found import Found, Operation, Secret, Skipped
from minutka.importing.messages import Note
from minutka.importing.naming import Names, secret_name, unused, variable_name

_MOST_IN_ONE, _MOST_IN_ALL = 500, 100_000


class Draft:
    def __init__(self, language: Language, name: str = "REQUEST") -> None:
        self.language, self.operation, self.service = language, Operation(name), "api"

    def say(self, key: str, /, **details: object) -> str:
        return Note(key, **details).worded(self.language)

    def note(self, key: str, /, **details: object) -> None:
        if (text := self.say(key, **details)) not in self.operation.notes:
            self.operation.notes.append(text)

    def variable(self, name: str, keys: dict[str, Json]) -> str:
        """Declares it, and returns its placeholder."""
        self._check_room()
        name = unused(variable_name(name), self.operation.variables)
        self.operation.variables[name] = keys
        return f"{{{name}}}"

    def secret(self, name: str, hint: str, value: str | None = None) -> str:
        self._check_room()
        others = {secret.name for secret in self.operation.secrets if secret.value != value}
        name = unused(secret_name(self.service, name), others)
        if all(secret.name != name for secret in self.operation.secrets):
            self.operation.secrets.append(Secret(name, hint, value))
        return f"{{secret.{name}}}"

    def _check_room(self) -> None:
        if len(self.operation.variables) + len(self.operation.secrets) >= _MOST_IN_ONE:
            raise Note("too_complex", limit=_MOST_IN_ONE)

    def authenticate(self, **keys: Json) -> None:
        self.operation.auth = {self.service: keys}
        self.operation.request["auth"] = self.service

    def literal(self, text: str) -> str:
        """Text that is sent as it is, even where it looks like a placeholder, as `{id}` does in GraphQL."""
        if PLACEHOLDER.search(text):
            self.operation.variables["open_brace"] = {"default": "{"}
        return PLACEHOLDER.sub(r"{open_brace}\1}", text)

    def put(self, **keys: Json) -> None:
        self.operation.request |= {key: value for key, value in keys.items() if value}


def gathered(title: str, language: Language, jobs: Iterable[tuple[Draft, Callable[[], None]]]) -> Found:
    """Each job fills its draft. One that can't is named with its reason, and the rest go on."""
    found, names, values = Found(title, language, []), Names(), 0
    for draft, fill in jobs:
        try:
            fill()
            reason = _mistake(draft.operation, language)
        except Note as note:
            reason = note.worded(language)
        if (values := values + len(draft.operation.variables)) > _MOST_IN_ALL:
            raise Note("many_values", limit=_MOST_IN_ALL)
        draft.operation.name = names.claim(draft.operation.name)
        if reason:
            found.skipped.append(Skipped(draft.operation.name, reason))
        else:
            found.operations.append(draft.operation)
    return found


def _mistake(operation: Operation, language: Language) -> str | None:
    report = Report(language)
    keys = {"auth": operation.auth, "variables": operation.variables, "requests": {operation.name: operation.request}}
    checked_agent({"name": "-", "instruction": "-", **deepcopy(keys)}, report)
    return report.worded(report.errors)[0].message if report.errors else None
