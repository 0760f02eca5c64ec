"""Everything that a conversation tells its host, as one union told apart by `type`."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from minutka.exact_json import Json


@dataclass(frozen=True, slots=True)
class Said:
    """A piece of the agent's reply. The pieces of a turn concatenate."""

    text: str
    type: Literal["say"] = "say"


@dataclass(frozen=True, slots=True)
class VariableChanged:
    name: str
    value: Json
    """After a variable is cleared this is its default, or None."""
    type: Literal["variable"] = "variable"


@dataclass(frozen=True, slots=True)
class RequestSent:
    name: str
    method: str
    url: str
    body: Json = None
    type: Literal["request"] = "request"


@dataclass(frozen=True, slots=True)
class ResponseRead:
    name: str
    ok: bool
    status: int | None
    error: str | None
    seconds: float
    saved: dict[str, Json]
    shown: str
    unknown: bool = False
    reused: bool = False
    """An identical write was not sent again; this is the earlier result."""
    type: Literal["response"] = "response"


@dataclass(frozen=True, slots=True)
class ModelAsked:
    purpose: str
    seconds: float
    error: str | None = None
    type: Literal["model"] = "model"


@dataclass(frozen=True, slots=True)
class StepTaken:
    step: str
    text: str
    holds: bool | None = None
    """For a condition, whether it held."""
    type: Literal["step"] = "step"


@dataclass(frozen=True, slots=True)
class Leaving:
    """The agent has said its last word, so a line can hang up; results and on_end requests follow."""

    reason: str
    type: Literal["leaving"] = "leaving"


@dataclass(frozen=True, slots=True)
class Ended:
    reason: str
    results: dict[str, Json] = field(default_factory=dict)
    type: Literal["end"] = "end"


Event: TypeAlias = Said | VariableChanged | RequestSent | ResponseRead | ModelAsked | StepTaken | Leaving | Ended
