"""Reads the dialogues."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from importlib.resources import files
from pathlib import Path

import yaml
from pydantic import TypeAdapter

from minutka import Agent, parse_agent
from minutka.exact_json import Json
from minutka.scenarios.definition import Answer, Answers

SETS = ("held-out", "development", "values")
_FOLDER = Path(__file__).with_name("dialogues")
_MONDAY = datetime(2030, 5, 13, 8)
_ANSWERS = TypeAdapter(dict[str, Answers])
_WORDING = {
    "en": ("Hello! How can I help?", "Get {}.", "Look it up with FIND.", 'Say "I found {match}."'),
    "ru": ("Здравствуйте! Чем помочь?", "Узнать {}.", "Найти с помощью FIND.", "Сказать: «Нашлось: {match}»."),
}


@dataclass(frozen=True)
class Request:
    name: str
    fields: dict[str, str]
    """Parameters, the body's fields and `path`. In an expected request, "a|b" means that either will do."""

    def allows(self, sent: "Request") -> bool:
        return self.name == sent.name and all(
            _plain(sent.fields.get(key, "")) in map(_plain, value.split("|")) for key, value in self.fields.items()
        )


def _plain(value: str) -> str:
    """Only a value that is expected in capitals is compared by its letter case."""
    return value if value.isupper() else value.lower().removeprefix("the ")


@dataclass(frozen=True)
class Case:
    kind: str
    agent: Agent
    api: dict[str, list[Answer]]
    says: list[str]
    sends: list[Request]
    said: list[str]
    not_said: list[str] = field(default_factory=list)
    may_send: list[Request] = field(default_factory=list)
    """Right when they are sent, though the caller goes on to change them."""


def cases(name: str, language: str, mode: str) -> Iterator[Case]:
    if name == "values":
        for group in _read("values"):
            yield from _value_cases(group, mode) if group["language"] == language else ()
        return
    for group in _read(f"{name}-{language}"):
        agent = _agent(group["agent"], mode)
        for call in group["calls"]:
            api = _ANSWERS.validate_python(group["api"] | call.get("api", {}))
            sends = [Request(*item) for request in call["sends"] for item in request.items()]
            said, not_said = (_listed(call.get(key, group.get(key, []))) for key in ("said", "not_said"))
            yield Case(call["kind"], agent, api, call["says"], sends, said, not_said)


def _read(name: str) -> Json:
    return yaml.safe_load((_FOLDER / f"{name}.yaml").read_text("utf-8"))


def _listed(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def _agent(definition: Json, mode: str) -> Agent:
    """From its keys, or from the name of a bundled example."""
    if isinstance(definition, str):
        text = f"{files('minutka.examples').joinpath(definition).read_text('utf-8')}\nmode: {mode}\n"
    else:
        text = json.dumps(definition | {"mode": mode}, ensure_ascii=False)
    agent = parse_agent(text)
    now = _MONDAY.replace(tzinfo=agent.now().tzinfo)
    agent.clock = lambda: now
    return agent


def _value_cases(group: Json, mode: str) -> Iterator[Case]:
    """These callers talk to an agent that asks for each variable and looks them all up."""
    variables, (greeting, ask, *ending) = group["variables"], _WORDING[group["language"]]
    steps = [f"{number}. {line}" for number, line in enumerate([*map(ask.format, variables), *ending], 1)]
    params = {name: f"{{{name}}}" for name in variables}
    definition = {
        "name": "values",
        "language": group["language"],
        "greeting": greeting,
        "instruction": "\n".join([group["about"], *steps]),
        "variables": variables,
        "requests": {"FIND": {"url": "http://api.example/find", "params": params, "save": {"match": "match"}}},
    }
    agent, api = _agent(definition, mode), {"FIND": [Answer(body={"match": "Rowan"})]}
    for turns in group["calls"]:
        known, lookups = {}, []
        for _, given in turns:
            known = known | given
            lookups += [Request("FIND", known)] * (len(known) == len(variables))
        yield Case("values", agent, api, [words for words, _ in turns], lookups[-1:], ["Rowan"], may_send=lookups)
