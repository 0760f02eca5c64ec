"""Every error that Minutka raises, sorted by who can fix it.

MinutkaError
├── AgentError      the author: the agent file has mistakes
├── SettingsError   the operator: a setting is wrong, or an extra is not installed
├── ModelError      the operator: the model is down or refuses; a conversation turns it into speech
└── UsageError      the host program: an unknown name, a bad value or snapshot, a call that has ended

A failed request is not an error but an `Outcome`.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    """Something wrong, or probably wrong, in an agent file."""

    place: str
    line: int | None
    message: str

    def describe(self, source: str) -> str:
        where = f"{source}:{self.line}" if self.line else source
        return ": ".join(part for part in (where, self.place, self.message) if part)


class MinutkaError(Exception):
    pass


class AgentError(MinutkaError):
    def __init__(self, source: str, mistakes: Sequence[Mistake]) -> None:
        self.mistakes = list(mistakes)
        super().__init__("\n".join(mistake.describe(source) for mistake in self.mistakes))


class SettingsError(MinutkaError):
    pass


class ModelError(MinutkaError):
    pass


class UsageError(MinutkaError):
    pass
