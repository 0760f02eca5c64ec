"""What the operator sets, read from the environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from platformdirs import user_data_path

from minutka.errors import SettingsError

if TYPE_CHECKING:
    from minutka.token_store import TokenStore

SECRET_PREFIX = "MINUTKA_SECRET_"


@dataclass(frozen=True)
class Settings:
    model_url: str | None = None
    model_key: str | None = field(default=None, repr=False)
    model: str | None = None
    data: Path = field(default_factory=lambda: user_data_path("minutka"))
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    allow_hosts: tuple[str, ...] = ()
    allow_private: bool = True
    """Whether requests may reach private and loopback addresses that `allow_hosts` does not list."""
    token_store: "TokenStore | None" = None
    """Keeps rotated OAuth refresh tokens. Default: private files in the data folder."""

    def __post_init__(self) -> None:
        if self.model_url and not self.model_url.startswith(("http://", "https://")):
            raise SettingsError(
                "MINUTKA_MODEL_URL must start with http:// or https://, as in http://localhost:11434/v1"
            )

    @classmethod
    def from_environment(cls) -> Self:
        env = os.environ
        return cls(
            model_url=env.get("MINUTKA_MODEL_URL", "").strip().rstrip("/") or None,
            model_key=env.get("MINUTKA_MODEL_KEY", "").strip() or None,
            model=env.get("MINUTKA_MODEL") or None,
            data=Path(env.get("MINUTKA_DATA") or user_data_path("minutka")).expanduser(),
            secrets={key.removeprefix(SECRET_PREFIX): env[key].strip() for key in env if key.startswith(SECRET_PREFIX)},
            allow_hosts=tuple(env.get("MINUTKA_ALLOW_HOSTS", "").replace(",", " ").split()),
        )
