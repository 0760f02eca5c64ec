"""What a source offers, before it is chosen from and written into an agent."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Self

from minutka.agent.definition import Language
from minutka.agent.names import closest
from minutka.errors import UsageError
from minutka.exact_json import Json
from minutka.importing.messages import Note


class ImportFailed(UsageError):
    """Nothing could be imported; the text says why."""


@dataclass(frozen=True)
class Secret:
    name: str
    hint: str
    """Where the author finds its value."""
    value: str | None = field(default=None, repr=False)
    """Set if the source held it. It is never written into the agent."""


@dataclass
class Operation:
    name: str
    summary: str = ""
    request: dict[str, Json] = field(default_factory=dict)
    """The keys of the request, as in an agent file; `variables` and `auth` likewise."""
    variables: dict[str, dict[str, Json]] = field(default_factory=dict)
    auth: dict[str, dict[str, Json]] = field(default_factory=dict)
    secrets: list[Secret] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def method(self) -> str:
        return str(self.request.get("method", "GET"))

    @property
    def url(self) -> str:
        return str(self.request["url"])


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True)
class Found:
    title: str
    language: Language
    operations: list[Operation]
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def only(self, names: Iterable[str]) -> Self:
        """The operations with these names, in any letter case; `*` stands for any letters."""
        known, chosen = [operation.name for operation in self.operations], set()
        for name in names:
            matches = [other for other in known if fnmatchcase(other.upper(), name.upper())]
            if not matches:
                raise ImportFailed(self._why_not(name, known))
            chosen.update(matches)
        return replace(self, operations=[each for each in self.operations if each.name in chosen], skipped=[])

    def _why_not(self, name: str, known: list[str]) -> str:
        for skipped in (skipped for skipped in self.skipped if skipped.name.upper() == name.upper()):
            return f"{skipped.name}: {skipped.reason}"
        similar = closest(name, known)
        return Note("no_such_like" if similar else "no_such", name=name, similar=similar).worded(self.language)
