"""What the operator sets about speech, read from the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

from minutka.agent.definition import Language
from minutka.environment import positive, setting
from minutka.errors import SettingsError

PROVIDERS = ("local", "openai", "yandex")
_LANGUAGES: tuple[Language, ...] = ("en", "ru")


@dataclass(frozen=True)
class Limits:
    silence: float = 8
    call: float = 900


@dataclass(frozen=True)
class Service:
    """Where recognition or synthesis for one language is done."""

    provider: str = "local"
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    model: str | None = None
    voice: str | None = None


@dataclass(frozen=True)
class VoiceSettings:
    stt: Mapping[Language, Service] = field(default_factory=dict)
    tts: Mapping[Language, Service] = field(default_factory=dict)
    limits: Limits = Limits()
    cache: Path = field(default_factory=lambda: user_cache_path("minutka"))

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            stt={language: _service("MINUTKA_STT", language) for language in _LANGUAGES},
            tts={language: _service("MINUTKA_TTS", language) for language in _LANGUAGES},
            limits=Limits(
                positive("MINUTKA_SILENCE_SECONDS", Limits.silence), positive("MINUTKA_CALL_SECONDS", Limits.call)
            ),
        )


def _service(prefix: str, language: Language) -> Service:
    # A language with a provider of its own inherits nothing, so one provider's key never goes to another.
    stands_alone = any(setting(f"{prefix}{part}_{language.upper()}") for part in ("", "_URL"))

    def read(part: str) -> str | None:
        return setting(f"{prefix}{part}_{language.upper()}") or (None if stands_alone else setting(prefix + part))

    url, key = read("_URL"), read("_KEY")
    provider = (read("") or ("openai" if url else "local")).lower()
    if provider not in PROVIDERS:
        raise SettingsError(f"{prefix} must be one of {', '.join(PROVIDERS)}, not {provider}")
    if url and not url.startswith(("http://", "https://")):
        raise SettingsError(f"{prefix}_URL must start with http:// or https://")
    if provider != "local" and not (url or key):
        name = f"{prefix}_KEY_{language.upper()}" if stands_alone else f"{prefix}_KEY"
        raise SettingsError(f"The speech provider {provider} needs {name}")
    return Service(provider, url and url.rstrip("/"), key, read("_MODEL"), read("_VOICE"))
