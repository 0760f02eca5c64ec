"""What the parts of one conversation share, and the two moves that every part may make: say and leave."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import NoReturn, TypeVar

from minutka.agent.agent import Agent
from minutka.dialog.events import ModelAsked, Said
from minutka.dialog.outbox import Outbox
from minutka.dialog.phrases import Phrase
from minutka.dialog.speech import Speech
from minutka.dialog.state import State
from minutka.dialog.variables import Variables
from minutka.errors import ModelError, SettingsError
from minutka.models import Model
from minutka.requests.sender import Sender

T = TypeVar("T")
MODEL_DOWN = (ModelError, SettingsError)


@dataclass
class Services:
    """What all conversations of a runtime share."""

    model: Model
    sender: Sender
    outliving: set[asyncio.Task[object]] = field(default_factory=set)

    def outlive(self, work: Coroutine[object, None, T]) -> asyncio.Task[T]:
        """Start work that an interruption must not cancel. The runtime waits for it before it closes."""
        task = asyncio.create_task(work)
        self.outliving.add(task)
        task.add_done_callback(self.outliving.discard)
        return task


class Left(Exception):
    """Unwinds a turn in which the agent has ended the call."""


class Call:
    def __init__(
        self, agent: Agent, state: State, services: Services, checkpoint: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        self.agent, self.state, self.services, self.checkpoint = agent, state, services, checkpoint
        self.model = services.model
        self.outbox = Outbox()
        self.variables = Variables(agent, state, self.outbox.put)
        self.speech = Speech(self)
        self.model_failed = False

    def phrase(self, phrase: Phrase, *details: str) -> str:
        return phrase.spoken_in(self.agent.language, *details)

    @property
    def last_words(self) -> str:
        """What the caller is answering. "Take your time" leaves the earlier question standing."""
        said = (line.text for line in reversed(self.state.transcript) if line.role == "agent")
        return next((text for text in said if text and text != self.phrase(Phrase.TAKE_YOUR_TIME)), "")

    async def say(self, *speech: str | Phrase) -> None:
        """Say finished text, in which nothing is a placeholder any more."""
        parts = (self.phrase(part) if isinstance(part, Phrase) else part.strip() for part in speech)
        if text := " ".join(filter(None, parts)):
            await self.say_piece(text, opens=True)

    async def say_piece(self, text: str, opens: bool) -> None:
        needs_space = opens and self.state.reply[-1:].strip()
        await self.outbox.deliver(Said(f" {text}" if needs_space else text))

    async def leave(self, reason: str, *farewell: str | Phrase) -> NoReturn:
        # The reason is set first: an interruption of the farewell does not undo the ending.
        self.state.end_reason = reason
        await self.say(*farewell)
        raise Left

    async def consult(self, purpose: str, job: Awaitable[T]) -> T | None:
        """One narrow job for the model; None if the model is down."""
        result = None
        with self.consulting(purpose):
            result = await job
        return result

    @contextmanager
    def consulting(self, purpose: str) -> Iterator[None]:
        """Time a use of the model for the trace. If the model is down, the block ends early, with no error."""
        started, problem = perf_counter(), None
        try:
            yield
        except MODEL_DOWN as error:
            self.model_failed, problem = True, str(error)
        self.outbox.put(ModelAsked(purpose, perf_counter() - started, problem))
