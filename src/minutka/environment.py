"""Reading one environment variable, and the environment that a child process gets."""

import math
import os
from typing import TypeVar

from minutka.errors import SettingsError

Choice = TypeVar("Choice", bound=str)
Default = TypeVar("Default", bound=float | None)
_NO_TELEMETRY = {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1"}


def setting(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def positive(name: str, default: Default) -> float | Default:
    if (text := setting(name)) is None:
        return default
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise SettingsError(f"{name} must be a number above zero, not {text!r}")
    return value


def one_of(name: str, *choices: Choice) -> Choice:
    """The first choice is the default."""
    given = (setting(name) or choices[0]).lower()
    if chosen := next((choice for choice in choices if choice == given), None):
        return chosen
    raise SettingsError(f"{name} must be {' or '.join(choices)}, not {given}")


def for_a_model_process() -> dict[str, str]:
    """Minutka's own settings hold secrets, which a model's libraries have no use for."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MINUTKA_")}
    return inherited | _NO_TELEMETRY | {"TOKENIZERS_PARALLELISM": "false"}
