"""From a file to an Agent, or to every mistake in it at once."""

import os
import re
from pathlib import Path

from minutka.agent.advice import advise
from minutka.agent.agent import Agent
from minutka.agent.checks import check
from minutka.agent.definition import Language, language_of
from minutka.agent.mistakes import Flaw, Report
from minutka.agent.plan.planner import make_plan
from minutka.agent.plan.sources import response_variables
from minutka.agent.request_template import parse_request
from minutka.agent.shape import read_definition
from minutka.agent.source import MAX_BYTES, read_yaml
from minutka.errors import AgentError
from minutka.exact_json import Json

_CYRILLIC_LETTER = re.compile(rb"[\xd0\xd1]")


def load_agent(path: str | os.PathLike[str]) -> Agent:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        report = Report("en")
        report.error((), Flaw("unreadable", cause=error.strerror))
        raise AgentError(str(path), report.worded(report.errors)) from None
    agent = parse_agent(raw, str(path))
    agent.folder = Path(path).absolute().parent
    return agent


def parse_agent(text: str | bytes, source: str = "agent") -> Agent:
    raw = text.encode(errors="replace") if isinstance(text, str) else text
    report = Report("ru" if len(_CYRILLIC_LETTER.findall(raw[:20_000])) > 10 else "en")
    try:
        data = read_yaml(raw, report)
    except Flaw as flaw:
        report.error((), flaw)
        raise AgentError(source, report.worded(report.errors)) from None
    report.language = _language(data) or report.language
    agent = checked_agent(data, report)
    _plan(agent, report)
    if report.errors:
        raise AgentError(source, report.worded(report.errors))
    advise(agent, report)
    agent.warnings = report.worded(report.warnings)
    return agent


def checked_agent(data: dict[str, Json], report: Report) -> Agent:
    """An agent with no plan yet. Its mistakes go into the report."""
    definition = read_definition(data, report)
    requests = {name: parse_request(name, spec, report) for name, spec in definition.requests.items()}
    agent = Agent(definition, report.language, requests)
    check(agent, report)
    return agent


def _language(data: dict[str, Json]) -> Language | None:
    stated, instruction = str(data.get("language")).strip().lower(), data.get("instruction")
    if stated in ("ru", "en"):
        return "ru" if stated == "ru" else "en"
    return language_of(instruction) if isinstance(instruction, str) else None


def _plan(agent: Agent, report: Report) -> None:
    try:
        agent.plan = make_plan(agent)
    except Flaw as flaw:
        agent.plan_problem = flaw.worded(agent.language)
        if agent.definition.mode == "steps":
            report.error(("instruction",), flaw)
    agent.from_response = response_variables(agent, agent.plan.moves if agent.plan else [])
