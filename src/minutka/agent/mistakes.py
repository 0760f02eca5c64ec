"""Collects what is wrong with an agent file and words it in the agent's language."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from minutka.agent.definition import Language
from minutka.agent.messages import MESSAGES
from minutka.agent.names import closest
from minutka.errors import Mistake

Place: TypeAlias = tuple[str | int, ...]
_MOST_COMPARISONS = 20_000


class Flaw(Exception):
    """A mistake raised by a parser that does not know where its text stands in the file."""

    def __init__(self, key: str, line: int | None = None, /, **details: object) -> None:
        self.key, self.line, self.details = key, line, details

    def worded(self, language: Language) -> str:
        english, russian = MESSAGES[self.key]
        return (russian if language == "ru" else english).format(**self.details)


_Finding: TypeAlias = tuple[Place, Flaw, str | None]


@dataclass
class Report:
    """Findings are worded last, because the language is known only once the file is read."""

    language: Language
    lines: dict[Place, int] = field(default_factory=dict)
    errors: list[_Finding] = field(default_factory=list)
    warnings: list[_Finding] = field(default_factory=list)
    _compared: int = 0

    def error(self, place: Place, flaw: Flaw, suggestion: str | None = None) -> None:
        self.errors.append((place, flaw, suggestion))

    def warn(self, place: Place, flaw: Flaw, suggestion: str | None = None) -> None:
        self.warnings.append((place, flaw, suggestion))

    def suggest(self, name: str, known: Iterable[str]) -> str | None:
        """Each suggestion scans every name, so a file with thousands of mistakes gets only the first few."""
        if self._compared >= _MOST_COMPARISONS:
            return None
        names = list(known)
        self._compared += len(names)
        return closest(name, names)

    def worded(self, findings: list[_Finding]) -> list[Mistake]:
        return sorted((self._mistake(*finding) for finding in findings), key=lambda mistake: mistake.line or 0)

    def _mistake(self, place: Place, flaw: Flaw, suggestion: str | None) -> Mistake:
        message = flaw.worded(self.language)
        if suggestion:
            message += " " + Flaw("did_you_mean", name=suggestion).worded(self.language)
        nearest = next((place[:length] for length in range(len(place), 0, -1) if place[:length] in self.lines), ())
        return Mistake(".".join(map(str, place)), flaw.line or self.lines.get(nearest), message)
