"""The keys of a scenario file."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator, Field

from minutka.agent.definition import Section, Text, Texts
from minutka.exact_json import Json, as_text


class Answer(Section):
    status: Annotated[int, Field(ge=200, le=599)] = 200
    body: Json = None
    """A structure, or text that is sent as it is."""
    delay: Annotated[float, Field(ge=0, le=300)] = 0
    fault: Literal["hangs", "fails", "drops"] | None = None
    """No answer before the timeout, no connection, or a connection that breaks after the request was sent."""
    saved: dict[str, Json] = Field(default_factory=dict)
    """Values that count as saved from the body, whatever its paths match."""


def _answers(value: Json) -> Json:
    """A bare word is a fault, and a bare number a status."""
    answers = value if isinstance(value, list) else [value]
    return [
        {"fault": each} if isinstance(each, str) else {"status": each} if isinstance(each, int) else each or {}
        for each in answers
    ]


class Sending(Section):
    times: Annotated[int, Field(ge=1)] = 1
    method: Text | None = None
    path: Text | None = None
    params: dict[str, Texts] = Field(default_factory=dict)
    headers: dict[str, Text] = Field(default_factory=dict)
    body: Json = None
    """Fields that the body must have; it may have others."""


def _sendings(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: {} if keys is None else keys for name, keys in value.items()}
    return {as_text(name): {} for name in (value if isinstance(value, list) else [value])}


class Expected(Section):
    said: Texts = Field(default_factory=list)
    not_said: Texts = Field(default_factory=list)
    sent: Annotated[dict[str, Sending], BeforeValidator(_sendings)] = Field(default_factory=dict)
    not_sent: Texts = Field(default_factory=list)
    variables: dict[str, Json] = Field(default_factory=dict)
    results: dict[str, Json] = Field(default_factory=dict)
    ended: Text | None = None

    @property
    def checks_something(self) -> bool:
        return any(getattr(self, key) for key in Expected.model_fields)


class Turn(Expected):
    caller: Text | None = None
    """A first turn without it is the opening of the call."""


def _turn(value: Json) -> Json:
    return value if isinstance(value, dict) else {"caller": value}


Answers: TypeAlias = Annotated[list[Answer], BeforeValidator(_answers), Field(min_length=1)]


class Scenario(Section):
    name: Annotated[Text, Field(min_length=1)]
    now: Text | None = None
    """The date and time of the call, so that "tomorrow" is always the same day."""
    variables: dict[str, Json] = Field(default_factory=dict)
    api: dict[str, Answers] = Field(default_factory=dict)
    """Each request's answers in order; the last one repeats."""
    turns: list[Annotated[Turn, BeforeValidator(_turn)]] = Field(default_factory=list)
    goal: Text | None = None
    """After the turns, a model plays a caller who wants this."""
    max_turns: Annotated[int, Field(ge=1, le=100)] = 12
    expect: Expected = Field(default_factory=Expected)
    """Checked on the whole conversation, after it has ended."""


class Suite(Section):
    agent: Text | None = None
    """The agent's file, from this file's folder."""
    runs: Annotated[int, Field(ge=1, le=100)] = 1
    pass_rate: Annotated[float, Field(gt=0, le=1)] = 1
    now: Text | None = None
    api: dict[str, Answers] = Field(default_factory=dict)
    """Answers for every scenario that gives none of its own."""
    scenarios: list[Scenario]
