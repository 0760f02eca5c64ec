"""What the voice loop needs from a line, a conversation and the speech services. Audio is 16-bit mono PCM."""

from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from typing import Protocol

from minutka.agent.agent import Agent
from minutka.agent.definition import Language
from minutka.dialog.events import Event
from minutka.dialog.expecting import Progress
from minutka.exact_json import Json


class Line(Protocol):
    """A connected call. Once the far end has gone, its methods do nothing."""

    rate: int
    """8000 or 16000 samples a second, both ways."""
    lead: float
    """How many seconds of audio the line can hold, and so be given ahead of time."""

    def incoming(self) -> AsyncIterator[bytes | str]:
        """The caller's audio and key presses, until the caller hangs up."""

    def play(self, audio: bytes) -> None: ...

    def clear(self) -> None:
        """Drop the audio that has not been played."""

    async def transfer(self, target: str) -> bool:
        """Returns whether the caller has been handed over."""

    async def hang_up(self) -> None: ...


class Talk(Protocol):
    """A `Conversation`, or a host's wrapper of one."""

    @property
    def agent(self) -> Agent: ...

    @property
    def variables(self) -> Mapping[str, Json]: ...

    def start(self) -> AsyncGenerator[Event]: ...

    def reply(self, text: str) -> AsyncGenerator[Event]: ...

    def finish(self, reason: str) -> AsyncGenerator[Event]: ...

    def expects(self, words: str) -> Progress: ...

    def heard(self, characters: int) -> None: ...


class Doubtful(str):
    """Words that a recogniser is unsure of. The caller is asked to repeat them."""


class Recogniser(Protocol):
    async def prepare(self) -> None: ...

    async def recognise(self, audio: bytes, rate: int, language: Language) -> str:
        """Empty when there are no words in it, and `Doubtful` when they are a guess. Raises ModelError."""


class Synthesiser(Protocol):
    identity: str
    """Differs between any two voices, so that cached phrases are never mixed."""

    async def synthesise(self, text: str, rate: int, language: Language) -> bytes:
        """Raises ModelError."""
