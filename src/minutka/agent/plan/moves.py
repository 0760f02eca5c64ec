"""The moves that steps mode walks through, in one flat list."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from minutka.agent.plan.matching import Matcher
from minutka.agent.template import Ref

Operator: TypeAlias = Literal["is", "empty", "true", ">", "<", ">=", "<=", "weekday"]
START = ""
"""As a step's number: the first step, whatever its number."""
NEXT = "next"
"""As a step's number, until the whole list has been read."""


@dataclass(frozen=True)
class Comparison:
    ref: Ref
    operator: Operator
    operands: tuple[str, ...] = ()
    negated: bool = False
    in_words: str = ""
    """The claim as written, in case it names a value and not a size: "positive", "under review"."""


@dataclass(frozen=True)
class Outcome:
    request: str
    succeeded: bool
    of_a_search: bool = False
    """It is about whether something was found, which an API that is down does not tell."""


@dataclass(frozen=True)
class Condition:
    text: str
    any_of: tuple[tuple[Comparison, ...], ...] = ()
    """Groups of comparisons; it holds when all of one group do. With none, the model judges the text."""
    guessed: bool = False
    """The comparisons are a guess at the text, so the model judges it when they can't be made."""
    answer: bool | None = None
    """It is about the caller's yes or no."""
    question: int | None = None
    """The move that asks for that answer; None for the greeting."""
    outcome: Outcome | None = None
    """It is about how a request ended."""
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
    again: bool = False
    """It asks for a new value in place of the one given."""


@dataclass(frozen=True)
class Store:
    step: str
    variable: str
    text: str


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
    presumes: tuple[str, ...] = ()
    """Earlier writes that the plan goes on after even if they fail, and that it may take for done."""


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


Move: TypeAlias = Ask | Store | Send | Say | Branch | GoTo | Leave


@dataclass(frozen=True)
class Doubt:
    """A step that will likely not do what its author meant."""

    step: str
    warning: str
    text: str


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
    doubts: list[Doubt]
    transfers_on_request: bool = False
    """The rest of the instruction lets a caller ask for a person."""
