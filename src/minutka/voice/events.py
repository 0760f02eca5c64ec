"""What a voice call tells its host, beside the conversation's own events."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from minutka.dialog.events import Event


@dataclass(frozen=True, slots=True)
class Recognised:
    """What the caller said or keyed in."""

    text: str
    type: Literal["caller"] = "caller"


@dataclass(frozen=True, slots=True)
class Interrupted:
    heard: str
    """The part of the last reply that was played."""
    type: Literal["interrupted"] = "interrupted"


@dataclass(frozen=True, slots=True)
class Noticed:
    """Something that the line said on its own account, such as a prompt to a silent caller."""

    text: str
    error: str | None = None
    type: Literal["notice"] = "notice"


@dataclass(frozen=True, slots=True)
class Waited:
    """Seconds from the end of the caller's words to the first audio of the reply, in parts that add up."""

    hearing: float
    model: float
    request: float
    speech: float
    type: Literal["wait"] = "wait"

    @property
    def total(self) -> float:
        return self.hearing + self.model + self.request + self.speech


VoiceEvent: TypeAlias = Event | Recognised | Interrupted | Noticed | Waited
