"""How a request ended. A failure is an outcome, not an exception."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from minutka.exact_json import Json

Failure: TypeAlias = Literal["not_sent", "status", "timeout", "broken"]


@dataclass(frozen=True)
class Outcome:
    ok: bool
    status: int | None = None
    error: str | None = None
    saved: dict[str, Json] = field(default_factory=dict)
    """The variables whose paths matched."""
    shown: str = ""
    """The text that the model would see."""
    failure: Failure | None = None
    empty: bool = False
    """A read succeeded, and none of its `save` paths matched."""
    unknown: bool = False
    """A write was sent and got no answer, so it may or may not have happened."""
    seconds: float = 0.0
    size: int = 0
    """Bytes in the whole body."""


class RequestFailed(Exception):
    """Carries a failure to the place where it becomes an Outcome."""

    def __init__(self, failure: Failure, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.failure: Failure = failure
        self.status = status
