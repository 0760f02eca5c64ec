"""What the operator sets for the server, beyond the library's settings."""

import os
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Self

from minutka.errors import SettingsError
from minutka.settings import Settings

_NUMBERS = ("idle_seconds", "retention_days", "rate_limit", "max_conversations")


@dataclass(frozen=True)
class ServerSettings:
    library: Settings
    database_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    encryption_key: str | None = field(default=None, repr=False)
    idle_seconds: float = 900
    retention_days: float | None = None
    rate_limit: float = 1000
    """Requests in a second, for each key."""
    max_conversations: float = 10_000

    @property
    def recordings(self) -> Path:
        return self.library.data / "recordings"

    @classmethod
    def from_environment(cls) -> Self:
        def text(name: str) -> str | None:
            return os.environ.get(f"MINUTKA_{name.upper()}", "").strip() or None

        numbers = {name: _positive(name, given) for name in _NUMBERS if (given := text(name))}
        return cls(
            Settings.from_environment(), text("database_url"), text("api_key"), text("encryption_key"), **numbers
        )


def _positive(name: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = 0
    if not (isfinite(number) and number > 0):
        raise SettingsError(f"MINUTKA_{name.upper()} must be a number above zero, not {text!r}")
    return number
