"""Values given with --var."""

from collections.abc import Iterable

from minutka.agent.agent import Agent
from minutka.exact_json import Json, json_or_none


def starting_values(agent: Agent, pairs: Iterable[tuple[str, str]]) -> dict[str, Json]:
    """A value is text, unless it is a JSON list or object for a variable that can hold one."""
    values: dict[str, Json] = {}
    for name, text in pairs:
        variable, parsed = agent.variables.get(name), json_or_none(text)
        is_structure = variable and variable.type in (None, "list", "choice") and isinstance(parsed, dict | list)
        values[name] = parsed if is_structure else text
    return values
