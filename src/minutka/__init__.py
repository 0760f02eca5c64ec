"""Voice and chat agents that call REST APIs in the middle of a conversation."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minutka.agent.agent import Agent as Agent
    from minutka.agent.loading import load_agent as load_agent
    from minutka.agent.loading import parse_agent as parse_agent
    from minutka.dialog.conversation import Conversation as Conversation
    from minutka.dialog.events import Event as Event
    from minutka.dialog.runtime import Runtime as Runtime
    from minutka.errors import AgentError as AgentError
    from minutka.errors import MinutkaError as MinutkaError
    from minutka.errors import ModelError as ModelError
    from minutka.errors import SettingsError as SettingsError
    from minutka.errors import UsageError as UsageError
    from minutka.requests.outcome import Outcome as Outcome
    from minutka.settings import Settings as Settings

# Imported on first use, so that checking a file does not pay for the HTTP client.
_HOMES = {
    "Agent": "agent.agent",
    "load_agent": "agent.loading",
    "parse_agent": "agent.loading",
    "Conversation": "dialog.conversation",
    "Event": "dialog.events",
    "Runtime": "dialog.runtime",
    "Outcome": "requests.outcome",
    "Settings": "settings",
} | dict.fromkeys(("AgentError", "MinutkaError", "ModelError", "SettingsError", "UsageError"), "errors")
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'minutka' has no attribute {name!r}")
    return getattr(import_module(f"minutka.{_HOMES[name]}"), name)
