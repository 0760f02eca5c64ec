"""Values given with --var."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.exact_json import Json


def starting_values(agent: Agent, pairs: Iterable[tuple[str, str]]) -> dict[str, Json]:
    """A value is text, unless it is a JSON list or object for a variable that can hold one."""
    values: dict[str, Json] = {}
    for name, text in pairs:
        values[name] = text
        variable = agent.variables.get(name)
        if variable and variable.type in (None, "list", "choice") and text.startswith(("[", "{")):
            with suppress(msgspec.DecodeError, RecursionError):
                values[name] = exact_json.decode(text)
    return values
