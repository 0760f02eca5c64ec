"""The moves that steps mode walks through, in one flat list."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from minutka.agent.plan.matching import Matcher
from minutka.agent.template import Ref

Operator: TypeAlias = Literal["is", "empty", "true", ">", "<", ">=", "<="]
START = ""
"""As a step's number: the first step, whatever its number."""


@dataclass(frozen=True)
class Comparison:
    ref: Ref
    operator: Operator
    operands: tuple[str, ...] = ()
    negated: bool = False


@dataclass(frozen=True)
class Condition:
    text: str
    any_of: tuple[tuple[Comparison, ...], ...] = ()
    """Groups of comparisons; it holds when all of one group do. With none, the model judges the text."""
    guessed: bool = False
    """The text names no variable, only a value of one, so the model judges it while that has no value."""
    answer: bool | None = None
    """It is about the caller's yes or no."""
    question: int | None = None
    """The move that asks for that answer; None for the greeting."""
    outcome: tuple[str, bool] | None = None
    """It is about a request, and holds when that has succeeded, or with False, failed."""
    negated: bool = False
    wish: str = ""
    """What the caller has to ask for, when the text is only "the caller asks"."""

    @property
    def variables(self) -> set[str]:
        return {comparison.ref.name for group in self.any_of for comparison in group}


@dataclass(frozen=True)
class Ask:
    step: str
    variable: str
    question: str


@dataclass(frozen=True)
class Send:
    step: str
    request: str


@dataclass(frozen=True)
class Say:
    step: str
    text: str
    line: str | None = None
    """The instruction's words, for the model to turn into speech. Then `text` is only the fallback."""
    waits: bool = False
    checks: bool = False
    """It reads the caller's values back."""


@dataclass(frozen=True)
class Branch:
    """Goes on to the next move if the condition holds, and otherwise jumps to `skip_to`."""

    step: str
    condition: Condition | None
    skip_to: int
    unless: tuple[int, ...] = ()
    """For "otherwise": the earlier branches, none of which may have been taken."""


@dataclass(frozen=True)
class GoTo:
    step: str
    target: str
    skips: bool = False
    """The walk goes on, and leaves out the target when it comes to it."""


@dataclass(frozen=True)
class Leave:
    step: str
    reason: Literal["completed", "transfer"]


Move: TypeAlias = Ask | Send | Say | Branch | GoTo | Leave


@dataclass(frozen=True)
class Plan:
    moves: list[Move]
    starts: dict[str, int]
    """Where each step, by its number as written, begins."""
    ends: dict[str, int]
    background: str
    """The rest of the instruction, which answers side questions."""
    questions: dict[str, str]
    """Every variable that the caller may give, in the order of asking, with its question."""
    matcher: Matcher
    """Tells which of those variables a caller is speaking of."""
    transfers_on_request: bool = False
    """The rest of the instruction lets a caller ask for a person."""
