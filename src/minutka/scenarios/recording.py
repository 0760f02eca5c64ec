"""Writes a stored conversation as a scenario that replays it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TypeAlias

import msgspec

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.agent.checks import templates
from minutka.agent.template import PLACEHOLDER, refs_in, strings_in
from minutka.agent.words import words
from minutka.agent.writing import write_yaml
from minutka.exact_json import Json
from minutka.requests.reading import read_for
from minutka.requests.redaction import MASK, Redactor
from minutka.scenarios.comparing import lone
from minutka.scenarios.stand_in import Sent, as_response

Event: TypeAlias = Mapping[str, Json]
_SENTENCE = re.compile(r"(?<=[.!?])\s+")
_STEP = re.compile(r"[^.\[\]]+")
_LARGEST_INDEX = 100


def scenario_from_conversation(
    agent: Agent,
    variables: Mapping[str, Json],
    turns: Sequence[tuple[str | None, Sequence[Event]]],
    *,
    name: str = "conversation",
    started: datetime | None = None,
) -> str:
    """A scenario file's text. `started` keeps words such as "tomorrow" meaning the day that they meant."""
    events = [event for _, happened in turns for event in happened]
    now = (started or agent.now()).astimezone(agent.now().tzinfo).isoformat(" ", "minutes")
    scenario: dict[str, Json] = {"name": name, "now": now, "variables": dict(variables), "api": _answers(agent, events)}
    scenario |= {"turns": list(_turns(agent, turns)), "expect": _expected(agent, events)}
    return write_yaml({"scenarios": [_present(scenario)]})


def _present(keys: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


def _of(events: Sequence[Event], kind: str) -> list[Event]:
    return [event for event in events if event["type"] == kind]


def _turns(agent: Agent, turns: Sequence[tuple[str | None, Sequence[Event]]]) -> Iterator[dict[str, Json]]:
    """A write must not go out a turn early, which is what losing its confirmation would do."""
    phrases = _phrases(agent)
    spoken = [(text, events) for at, (text, events) in enumerate(turns) if text is not None or at == 0]
    for at, (text, events) in enumerate(spoken):
        speech = "".join(event["text"] for event in _of(events, "say"))
        said = [sentence for sentence in _SENTENCE.split(speech.strip()) if _is_authored(sentence, phrases)]
        sent = {event["name"] for event in _of(events, "request")}
        coming = [event["name"] for _, later in spoken[at + 1 : at + 2] for event in _of(later, "request")]
        specs = {name: agent.requests[name].spec for name in coming if name in agent.requests and name not in sent}
        early = [name for name, spec in specs.items() if spec.writes and not spec.run]
        if turn := _present({"caller": text, "said": said, "not_sent": early}):
            yield turn


def _phrases(agent: Agent) -> list[list[str]]:
    """The fixed parts of each sentence that the author wrote. A model's own words differ from run to run."""
    texts = [text for _, content in templates(agent) for text in strings_in(content)]
    sentences = {part for text in texts for line in re.split(r'["«»“”\n]', text) for part in _SENTENCE.split(line)}
    parts = ([" ".join(words(piece)) for piece in PLACEHOLDER.split(sentence)[::2]] for sentence in sentences)
    return [pieces for pieces in parts if any(pieces)]


def _is_authored(sentence: str, phrases: list[list[str]]) -> bool:
    plain = " ".join(words(sentence))
    for pieces in (pieces for pieces in phrases if plain.startswith(pieces[0]) and plain.endswith(pieces[-1])):
        if all(piece in plain for piece in pieces) and (len(pieces) > 1 or plain == pieces[0]):
            return True
    return False


def _answers(agent: Agent, events: Sequence[Event]) -> dict[str, Json]:
    answers: dict[str, list[Json]] = {}
    waiting: list[str] = []
    for event in (event for event in events if event.get("name") in agent.requests):
        if event["type"] == "request":
            waiting.append(event["name"])
        elif event["type"] == "response" and event["name"] in waiting:
            waiting.remove(event["name"])
            answers.setdefault(event["name"], []).append(_answer(agent, event))
    for name in [*waiting, *agent.requests_run("on_end")]:
        answers.setdefault(name, [{"status": 200}])
    return {name: each if len(each) > 1 else each[0] for name, each in answers.items()}


def _answer(agent: Agent, event: Event) -> Json:
    """Bodies are not stored, so one is rebuilt from what was shown and saved. What can't be is given as `saved`."""
    name, status, saved, error = event["name"], event.get("status"), event.get("saved") or {}, event.get("error") or ""
    if not status or (200 <= status < 300 and not event.get("ok")):
        return "hangs" if "timeout" in error else "drops" if status or event.get("unknown") else "fails"
    body: Json = event.get("shown") or None
    with suppress(msgspec.DecodeError, RecursionError):
        body = exact_json.decode(body or "null")
    paths = agent.requests[name].spec.save
    for variable in (
        variable for variable in saved if variable in paths and not re.search(r"[$*]|-\d", paths[variable])
    ):
        scale = agent.variables[variable].divide_by
        if not scale and _read(agent, name, status, body).get(variable) != saved[variable]:
            body = _placed(body, _STEP.findall(paths[variable].strip()), saved[variable])
    found = _read(agent, name, status, body)
    rest = {variable: value for variable, value in saved.items() if variable in paths and found.get(variable) != value}
    return {"status": status} | ({} if body is None else {"body": body}) | _present({"saved": rest})


def _read(agent: Agent, name: str, status: int, body: Json) -> dict[str, Json]:
    return read_for(agent, name, as_response(status, body), Redactor([])).saved


def _placed(node: Json, steps: list[str], value: Json) -> Json:
    if not steps:
        return value
    if steps[0].isdecimal() and not isinstance(node, dict) and (index := int(steps[0][:9])) <= _LARGEST_INDEX:
        items = node if isinstance(node, list) else []
        items = items + [None] * (index + 1 - len(items))
        return [*items[:index], _placed(items[index], steps[1:], value), *items[index + 1 :]]
    fields = node if isinstance(node, dict) else {}
    return fields | {steps[0]: _placed(fields.get(steps[0]), steps[1:], value)}


def _expected(agent: Agent, events: Sequence[Event]) -> dict[str, Json]:
    requests = [event for event in _of(events, "request") if event["name"] in agent.requests]
    names = [event["name"] for event in requests]
    sent = {event["name"]: _sending(agent, event, names.count(event["name"])) for event in requests}
    unsent = [name for name, each in agent.requests.items() if name not in sent and not each.spec.run]
    values = {event["name"]: event["value"] for event in _of(events, "variable")}
    exact = {
        name for name in values if name in agent.variables and not agent.holds_list(name) and _is_exact(agent, name)
    }
    stated = {
        name for name, text in agent.definition.results.items() if isinstance(text, str) and _repeats(agent, text)
    }
    results = next((event.get("results") or {} for event in _of(events, "end")), {})
    return _present(
        {
            "sent": sent,
            "not_sent": unsent,
            "variables": {name: value for name, value in values.items() if name in exact},
            "results": {name: value for name, value in results.items() if name in stated},
            "ended": next((event["reason"] for event in _of(events, "leaving")), "hangup"),
        }
    )


def _is_exact(agent: Agent, name: str) -> bool:
    """Free text that the model picks out and nothing sends can be worded differently next time."""
    is_free = agent.variables[name].type in (None, "text") and agent.can_be_told(name)
    return not is_free or any(not agent.requests[request].spec.run for request in agent.sent_by.get(name, ()))


def _repeats(agent: Agent, template: Json) -> bool:
    """Whether what is filled into this is the same in every run."""
    return all(
        _is_exact(agent, ref.name) if ref.name in agent.variables else ref.path in ("call.from", "call.to")
        for ref in refs_in(template)
    )


def _sending(agent: Agent, event: Event, times: int) -> dict[str, Json]:
    template, sent = agent.requests[event["name"]], Sent("", "", event["url"], {}, None)
    spec, query = template.spec, template.address.query
    params = {key: lone(values) for key, values in sent.params.items() if MASK not in "".join(values)}
    params = {key: value for key, value in params.items() if _repeats(agent, spec.params.get(key, query))}
    return _present(
        {
            "times": times if times > 1 else None,
            "method": event["method"],
            "path": sent.path if _repeats(agent, template.address.path) else None,
            "params": params,
            "body": _repeatable(agent, spec.form or spec.text_body or template.body, event.get("body")),
        }
    )


def _repeatable(agent: Agent, template: Json, body: Json) -> Json:
    if isinstance(template, dict) and isinstance(body, dict):
        return _present({key: _repeatable(agent, template.get(key), value) for key, value in body.items()})
    return body if _repeats(agent, template) else None
