"""An agent's scenarios, which are kept as the text of one scenario file."""

from dataclasses import asdict
from datetime import datetime

from minutka.agent.agent import Agent
from minutka.agent.loading import parse_agent
from minutka.agent.rewriting import read_data, rewrite
from minutka.console.editing.edits import Rename
from minutka.console.objections import Objection
from minutka.errors import AgentError
from minutka.exact_json import Json, as_text
from minutka.scenarios import parse_scenarios, scenario_from_conversation

_NAMED_UNDER = {"variables": ("variables", "saved"), "requests": ("api", "sent", "not_sent"), "results": ("results",)}


def suite_view(text: str, agent: Agent | None) -> dict[str, Json]:
    listed = [_summary(one) for one in _scenarios(read_data(text) or {}) if isinstance(one, dict)]
    try:
        if text.strip():
            parse_scenarios(text, agent)
    except AgentError as error:
        return {"text": text, "listed": listed, "mistakes": [asdict(mistake) for mistake in error.mistakes[:100]]}
    return {"text": text, "listed": listed, "mistakes": []}


def with_conversation(text: str, source: str, conversation: dict[str, Json], name: str) -> str:
    """`source` is the agent's text at the time of the conversation."""
    turns = [(turn["text"], turn["events"]) for turn in conversation["trace"]]
    started = datetime.fromisoformat(conversation["started_at"])
    new = scenario_from_conversation(parse_agent(source), conversation["opening"], turns, name=name, started=started)
    if not text.strip():
        return new
    data = _readable(text)
    return rewrite(text, data | {"scenarios": _scenarios(data) + _scenarios(_readable(new))})


def without(text: str, name: str, position: int) -> str:
    data = _readable(text)
    scenarios = _scenarios(data)
    if [_summary(one)["name"] for one in scenarios[position : position + 1] if isinstance(one, dict)] != [name]:
        raise Objection(409, "The scenarios have changed. Reload.", "Сценарии изменились. Обновите страницу.")
    del scenarios[position]
    return rewrite(text, data) if scenarios else ""


def after_renaming(text: str, edit: Rename) -> str:
    def renamed(node: Json, holds_names: bool) -> Json:
        if isinstance(node, list):
            return [renamed(item, holds_names) for item in node]
        if not isinstance(node, dict):
            return edit.to if holds_names and node == edit.entry else node
        return {
            renamed(key, holds_names): value if key == "body" else renamed(value, key in keys and not holds_names)
            for key, value in node.items()
        }

    data, keys = read_data(text), _NAMED_UNDER.get(edit.section, ())
    return text if data is None else rewrite(text, renamed(data, False))


def _readable(text: str) -> dict[str, Json]:
    if (data := read_data(text)) is None:
        raise Objection(422, "Fix the scenarios' text first.", "Сначала исправьте текст сценариев.")
    return data


def _scenarios(data: dict[str, Json]) -> list[Json]:
    scenarios = data.get("scenarios")
    return scenarios if isinstance(scenarios, list) else []


def _summary(scenario: dict[str, Json]) -> dict[str, str]:
    turns = scenario.get("turns")
    lines = (
        [turn.get("caller") if isinstance(turn, dict) else turn for turn in turns] if isinstance(turns, list) else []
    )
    said = " → ".join(as_text(line) for line in [*lines, scenario.get("goal")] if line is not None)
    return {"name": as_text(scenario.get("name") or ""), "lines": said[:300]}
