"""All that a conversation remembers. It is plain data, so a snapshot is this written as JSON."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

import msgspec

from minutka import exact_json
from minutka.agent.definition import Mode
from minutka.errors import UsageError
from minutka.exact_json import Json
from minutka.requests.outcome import Outcome

FORMAT = 1
Role: TypeAlias = Literal["agent", "caller"]
Awaiting: TypeAlias = Literal["opening", "nothing", "value", "reply", "consent", "change", "retry", "more"]
"""What steps mode waits for. A "reply" is to a line's own question, and "more" follows the last step."""
OPENING = -1
"""Stands for the greeting where a move's index is expected."""


@dataclass
class Line:
    role: Role
    text: str
    turn: int


@dataclass
class Write:
    request: str
    fingerprint: str
    values: dict[str, Json]
    """The caller's values at that moment."""
    turn: int
    """The last turn that sent it or used its result."""
    outcome: Outcome
    """Unknown until the answer comes, which is how a snapshot taken meanwhile resumes."""
    heard: bool = False


@dataclass
class Question:
    """A confirmation that awaits the caller's yes. It covers one request with these very values."""

    request: str
    fingerprint: str
    repeats: bool = False
    """It asks whether to send another, after one that was already sent."""


@dataclass
class Statement:
    text: str
    move: int
    end: int
    """Where in its reply it ended."""


@dataclass
class Walk:
    """Where steps mode is in the plan."""

    cursor: int = 0
    trail: list[int] = field(default_factory=list)
    """The moves made since the plan was last started."""
    taken: set[int] = field(default_factory=set)
    """The branches whose conditions held."""
    left_out: dict[int, str] = field(default_factory=dict)
    """The steps that are to be skipped, by the move that said so."""
    ever_taken: set[int] = field(default_factory=set)
    sent: dict[int, str] = field(default_factory=dict)
    """The moves that have sent their request, with its fingerprint."""
    writes_before: int = 0
    """How many of the writes belong to earlier rounds."""
    told: list[Statement] = field(default_factory=list)
    """The statements of the last turn that had any, which is `told_in`."""
    told_in: int = 0
    untold: list[Statement] = field(default_factory=list)
    """Statements that the caller has still to hear."""
    void: set[str] = field(default_factory=set)
    """Values to be asked for again. They stay until replaced, so a caller who leaves still has results."""
    declined: set[str] = field(default_factory=set)
    awaiting: Awaiting = "opening"
    asked: str | None = None
    misses: int = 0
    failures: dict[str, int] = field(default_factory=dict)
    partial: str = ""
    doubt: str = ""
    """The caller's last words, when they could mean any of `options`."""
    options: list[Json] = field(default_factory=list)
    page: int = 0
    answers: dict[int, bool | None] = field(default_factory=dict)
    """The yes or no that each question got, by its move."""
    repeats: dict[int, int] = field(default_factory=dict)
    """How often a question has been repeated for want of one."""
    listened: int = 0
    """How many lines of the transcript have been dealt with."""

    def wait_for(self, awaiting: Awaiting, asked: str | None = None) -> None:
        if (awaiting, asked) != (self.awaiting, self.asked):
            self.awaiting, self.asked, self.misses = awaiting, asked, 0


@dataclass
class Chat:
    """What model mode has shown the model."""

    messages: list[dict[str, Json]] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)
    told: dict[str, Json] = field(default_factory=dict)
    copied: tuple[int, int] = (0, 0)
    """How far the transcript has been copied into messages: a line, and a character in it."""
    open_write: tuple[int, str] | None = None
    """The message that still lacks a write's result, and that write's fingerprint."""
    untold_write: str | None = None
    """A write that has succeeded since the model last spoke."""
    answering: bool = False
    """A turn is under way, or the last one was interrupted."""


@dataclass
class State:
    id: str
    agent: str
    version: str
    mode: Mode
    voice: bool = False
    format: int = FORMAT
    facts: dict[str, Json] = field(default_factory=dict)
    values: dict[str, Json] = field(default_factory=dict)
    from_host: set[str] = field(default_factory=set)
    filled_by: dict[str, str] = field(default_factory=dict)
    """Which request gave a variable its present value."""
    unanswered: set[str] = field(default_factory=set)
    """Variables whose request failed, so that their defaults are not the answer."""
    responses: dict[str, str] = field(default_factory=dict)
    """What the model may see of each response that still holds."""
    succeeded: dict[str, bool] = field(default_factory=dict)
    """How each request ended when it was last sent."""
    writes: list[Write] = field(default_factory=list)
    question: Question | None = None
    transcript: list[Line] = field(default_factory=list)
    unheard: str = ""
    turn: int = 0
    started: bool = False
    end_reason: str | None = None
    results: dict[str, Json] | None = None
    ended: bool = False
    ended_at: datetime | None = None
    walk: Walk = field(default_factory=Walk)
    chat: Chat = field(default_factory=Chat)

    @property
    def reply(self) -> str:
        """What the agent has said in this turn."""
        last = self.transcript[-1] if self.transcript else None
        return last.text if last and last.role == "agent" and last.turn == self.turn else ""

    @property
    def dialogue(self) -> list[tuple[Role, str]]:
        return [(line.role, line.text) for line in self.transcript if line.text]

    def last_said_by(self, role: Role) -> str:
        return next((line.text for line in reversed(self.transcript) if line.role == role and line.text), "")


def read_snapshot(snapshot: str | bytes) -> State:
    try:
        data = exact_json.decode(snapshot)
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise UsageError(f"the snapshot has format {data['format']}, which needs a later release of Minutka")
        return msgspec.convert(data, State, str_keys=True)
    except (msgspec.MsgspecError, TypeError, RecursionError) as error:
        raise UsageError(f"this is not a conversation's snapshot: {error}") from None
