"""From a scenario file's text to a Suite, or to every mistake in it at once."""

from collections.abc import Collection, Iterable
from datetime import datetime

from pydantic import ValidationError

from minutka.agent.agent import Agent
from minutka.agent.mistakes import Flaw, Place, Report
from minutka.agent.shape import explain, most_exact
from minutka.agent.source import read_yaml
from minutka.errors import AgentError
from minutka.exact_json import Json
from minutka.scenarios.definition import Answer, Expected, Scenario, Sending, Suite, Turn


def parse_scenarios(text: str | bytes, agent: Agent | None = None, source: str = "scenarios") -> Suite:
    """Raises AgentError. Given the agent, it also checks the names that the scenarios use."""
    report = Report(agent.language if agent else "en")
    try:
        data = read_yaml(text.encode(errors="replace") if isinstance(text, str) else text, report)
        suite = Suite.model_validate(data)
        _check(suite, agent, report)
    except Flaw as flaw:
        report.error((), Flaw("not_scenarios") if flaw.key == "not_an_agent" else flaw)
    except ValidationError as failure:
        for place, error in most_exact(data, failure.errors(include_url=False)).items():
            explain(place, error, _keys_at(place), report)
    if report.errors:
        raise AgentError(source, report.worded(report.errors))
    return suite


def _keys_at(place: Place) -> Iterable[str]:
    for step, section in (("api", Answer), ("sent", Sending), ("turns", Turn), ("expect", Expected)):
        if step in place[:-1]:
            return section.model_fields
    return (Suite if len(place) == 1 else Scenario).model_fields


def _check(suite: Suite, agent: Agent | None, report: Report) -> None:
    if not suite.scenarios:
        report.error(("scenarios",), Flaw("not_scenarios"))
    _check_setting(suite, (), agent, report)
    for index, scenario in enumerate(suite.scenarios):
        place = ("scenarios", index)
        _check_setting(scenario, place, agent, report)
        parts: list[tuple[Place, Expected]] = [((*place, "turns", at), turn) for at, turn in enumerate(scenario.turns)]
        for at, _ in (part for part, turn in zip(parts[1:], scenario.turns[1:], strict=True) if turn.caller is None):
            report.error(at, Flaw("missing", name="caller"))
        parts.append(((*place, "expect"), scenario.expect))
        if not any(expected.checks_something for _, expected in parts):
            report.error(place, Flaw("checks_nothing"))
        if agent:
            _check_names(scenario.variables, [*agent.variables, "call.from", "call.to"], (*place, "variables"), report)
            for at, expected in parts:
                known: dict[str, Json] = {"sent": agent.requests, "not_sent": agent.requests}
                known |= {"variables": agent.variables, "results": agent.definition.results}
                for key, names in known.items():
                    _check_names(getattr(expected, key), names, (*at, key), report)


def _check_setting(section: Suite | Scenario, place: Place, agent: Agent | None, report: Report) -> None:
    if agent:
        _check_names(section.api, agent.requests, (*place, "api"), report)
    try:
        if section.now and not 1971 <= datetime.fromisoformat(section.now).year <= 9000:
            raise ValueError
    except ValueError:
        report.error((*place, "now"), Flaw("bad_moment", value=section.now))


def _check_names(used: Iterable[str], known: Collection[str], place: Place, report: Report) -> None:
    for name in (name for name in used if name not in known):
        report.error((*place, name), Flaw("not_in_agent", name=name), report.suggest(name, known))
