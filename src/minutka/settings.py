"""What the operator sets, read from the environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from platformdirs import user_data_path

from minutka.environment import positive, setting
from minutka.errors import SettingsError

if TYPE_CHECKING:
    from minutka.token_store import TokenStore

SECRET_PREFIX = "MINUTKA_SECRET_"
MODEL_PREFIX, STANDBY_PREFIX = "MINUTKA_MODEL", "MINUTKA_STANDBY_MODEL"
PROVIDERS = {
    "openai": "https://api.openai.com/v1",
    "ollama": "http://localhost:11434/v1",
    "vllm": "http://localhost:8000/v1",
    "gigachat": "https://gigachat.devices.sberbank.ru/api/v1",
    "yandex": "https://llm.api.cloud.yandex.net/v1",
}
"""Each provider's usual address."""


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
    model_provider: str | None = None
    model_project: str | None = None
    """Yandex's folder, or GigaChat's scope."""
    model_token_url: str | None = None
    model_ca_bundle: str | None = None
    standby: "Settings | None" = None
    """Its model answers when this one's endpoint fails, or sends nothing for `standby_after` seconds."""
    standby_after: float = 4

    def __post_init__(self) -> None:
        if self.model_url and not self.model_url.startswith(("http://", "https://")):
            raise SettingsError(
                "MINUTKA_MODEL_URL must start with http:// or https://, as in http://localhost:11434/v1"
            )

    @property
    def provider(self) -> str | None:
        """The one that is named, or else the one whose usual address is given."""
        return self.model_provider or next((name for name, url in PROVIDERS.items() if url == self.model_url), None)

    @classmethod
    def from_environment(cls) -> Self:
        env, standby = os.environ, _model_settings(STANDBY_PREFIX)
        if any(standby.values()) and not (standby["model_url"] or "").startswith(("http://", "https://")):
            raise SettingsError(f"A standby model needs {STANDBY_PREFIX}_PROVIDER, or an http(s) {STANDBY_PREFIX}_URL")
        return cls(
            **_model_settings(MODEL_PREFIX),
            standby=cls(**standby) if standby["model_url"] else None,
            standby_after=positive("MINUTKA_STANDBY_AFTER", cls.standby_after),
            data=Path(env.get("MINUTKA_DATA") or user_data_path("minutka")).expanduser(),
            secrets={key.removeprefix(SECRET_PREFIX): env[key].strip() for key in env if key.startswith(SECRET_PREFIX)},
            allow_hosts=tuple(env.get("MINUTKA_ALLOW_HOSTS", "").replace(",", " ").split()),
        )


def _model_settings(prefix: str) -> dict[str, Any]:
    parts = ("", "_url", "_key", "_provider", "_project", "_token_url", "_ca_bundle")
    given = {f"model{part}": setting(prefix + part.upper()) or "" for part in parts}
    provider = given["model_provider"] = given["model_provider"].lower()
    if provider and provider not in PROVIDERS:
        raise SettingsError(f"{prefix}_PROVIDER must be one of {', '.join(PROVIDERS)}, not {provider}")
    given["model_url"] = given["model_url"].rstrip("/") or PROVIDERS.get(provider, "")
    return {name: value or None for name, value in given.items()}
