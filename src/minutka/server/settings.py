"""What the operator sets for the server, beyond the library's settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from minutka.environment import positive, setting
from minutka.settings import Settings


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
        return cls(
            Settings.from_environment(),
            database_url=setting("MINUTKA_DATABASE_URL"),
            api_key=setting("MINUTKA_API_KEY"),
            encryption_key=setting("MINUTKA_ENCRYPTION_KEY"),
            idle_seconds=positive("MINUTKA_IDLE_SECONDS", cls.idle_seconds),
            retention_days=positive("MINUTKA_RETENTION_DAYS", cls.retention_days),
            rate_limit=positive("MINUTKA_RATE_LIMIT", cls.rate_limit),
            max_conversations=positive("MINUTKA_MAX_CONVERSATIONS", cls.max_conversations),
        )
