"""Mistakes that only show in how the keys fit together."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo, available_timezones

from minutka.agent import formats
from minutka.agent.agent import Agent
from minutka.agent.auth import check_auth
from minutka.agent.definition import Variable
from minutka.agent.mistakes import Flaw, Place, Report
from minutka.agent.names import is_name, lookalike, repaired
from minutka.agent.template import CALL_FACTS, Ref, refs_in
from minutka.exact_json import Json

_SENT_KEYS = ("url", "params", "headers", "body", "form", "text_body")
_SPOKEN_KEYS = ("prompt", "phrase", "delayed_phrase", "failed_phrase", "answer", "confirm")
_KEYS_OF_TYPES = {"length": ["digits"], "choices": ["choice"], "format": ["date", "time"], "divide_by": ["number"]}


def check(agent: Agent, report: Report) -> None:
    _check_locale(agent, report)
    _check_names(agent, report)
    check_auth(agent.definition, report)
    for name, variable in agent.definition.variables.items():
        _check_variable(agent, name, variable, report)
    for place, content in templates(agent):
        for ref in dict.fromkeys(refs_in(content)):
            _check_placeholder(agent, place, ref, report)


def templates(agent: Agent) -> Iterator[tuple[Place, Json]]:
    """Every part of the file in which placeholders are filled."""
    definition = agent.definition
    yield ("instruction",), definition.instruction
    yield ("greeting",), definition.greeting
    for name, variable in definition.variables.items():
        for key in ("description", "default", "ask", "choices"):
            yield ("variables", name, key), getattr(variable, key)
    for name, request in agent.requests.items():
        for key in _SENT_KEYS + _SPOKEN_KEYS:
            content = request.body if key == "body" else getattr(request.spec, key)
            if content:
                yield ("requests", name, key), getattr(content, "prompt", content)
    for name, result in definition.results.items():
        yield ("results", name), getattr(result, "prompt", result)


def _check_locale(agent: Agent, report: Report) -> None:
    if zone := agent.definition.timezone:
        try:
            ZoneInfo(zone)
        except (KeyError, ValueError, OSError):
            suggestion = report.suggest(zone, available_timezones()) or "Europe/Moscow"
            report.error(("timezone",), Flaw("timezone", name=zone), suggestion)
    if country := agent.definition.country:
        from phonenumbers import SUPPORTED_REGIONS  # slow to import, and most agents name no country

        if country not in SUPPORTED_REGIONS:
            report.error(("country",), Flaw("country", name=country))


def _check_names(agent: Agent, report: Report) -> None:
    definition = agent.definition
    places: list[Place] = [("variables", name) for name in definition.variables]
    places += [("results", name) for name in definition.results]
    for name, request in definition.requests.items():
        places.append(("requests", name))
        places += [("requests", name, "save", saved) for saved in request.save if saved not in definition.variables]
    for place in places:
        name = str(place[-1])
        if not is_name(name):
            report.error(place, Flaw("bad_name", name=name), repaired(name))
        elif flaw := _lookalike_flaw(name):
            report.error(place, flaw)


def _lookalike_flaw(name: str) -> Flaw | None:
    letter = lookalike(name)
    if letter is None:
        return None
    return Flaw("latin_lookalike" if letter.isascii() else "cyrillic_lookalike", name=name, letter=letter)


def _check_variable(agent: Agent, name: str, variable: Variable, report: Report) -> None:
    place = ("variables", name)
    for key, types in _KEYS_OF_TYPES.items():
        if getattr(variable, key) is not None and variable.type not in types:
            report.error((*place, key), Flaw("needs_type", key=key, type=" / ".join(types)))
    if variable.type == "choice" and not (variable.listed_choices or name in agent.picks):
        report.error((*place, "choices"), Flaw("needs_choices"))
    if variable.format and variable.type in ("date", "time") and not formats.is_format(variable.format, variable.type):
        parts = formats.DATE_PARTS if variable.type == "date" else formats.TIME_PARTS
        report.error((*place, "format"), Flaw("bad_format", value=variable.format, parts=", ".join(parts)))


def _check_placeholder(agent: Agent, place: Place, ref: Ref, report: Report) -> None:
    is_sent = place[0] == "requests" and place[2] in _SENT_KEYS
    if ref.secret is not None:
        if not is_sent:
            report.error(place, Flaw("misplaced_secret", ref=ref))
    elif ref.path in agent.end_facts:
        if not (is_sent and agent.requests[str(place[1])].spec.run == "on_end"):
            report.error(place, Flaw("only_at_end", ref=ref))
    elif ref.path in CALL_FACTS:
        return
    elif place[0] == "variables" and place[2] == "default":
        report.error(place, Flaw("default_refers", ref=ref))
    elif ref.name in agent.variables:
        return
    elif ref.name in agent.requests:
        report.error(place, Flaw("request_in_braces", name=ref.name))
    else:
        built_in = ref.name in ("call", "now", "result")
        name, known = (ref.path, [*CALL_FACTS, *agent.end_facts]) if built_in else (ref.name, agent.variables)
        report.error(place, _lookalike_flaw(name) or Flaw("undeclared", name=name), report.suggest(name, known))
