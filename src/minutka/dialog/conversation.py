"""One conversation as its host sees it: turns that yield events and can be interrupted."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Protocol, TypeAlias

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.dialog.call import Call, Left, Services
from minutka.dialog.ending import wrap_up
from minutka.dialog.errands import Errands
from minutka.dialog.events import Ended, Event, Leaving, Said
from minutka.dialog.expecting import Progress, progress
from minutka.dialog.failures import has_failed, tell_failure
from minutka.dialog.outbox import Outbox
from minutka.dialog.phrases import Phrase
from minutka.dialog.speech import SENTENCE_END
from minutka.dialog.state import Line, State
from minutka.dialog.steps.driver import StepsDriver
from minutka.dialog.tool_calling.driver import ModelDriver
from minutka.errors import UsageError
from minutka.exact_json import Json

MAX_MESSAGE = 4000
MAX_TURNS = 200
Checkpoint: TypeAlias = Callable[["Conversation"], Awaitable[None]]


class Driver(Protocol):
    """A mode: it decides the next moves, and the rest of the runtime carries them out."""

    async def open(self) -> None:
        """Open a call that has no greeting."""

    async def respond(self) -> None:
        """Answer whatever the transcript has gained."""

    def unhear(self, characters: int) -> bool:
        """The caller heard only this much of the last reply. Returns whether an outcome may have gone unheard."""


class Conversation:
    def __init__(
        self, agent: Agent, state: State, services: Services, checkpoint: Checkpoint | None, send_on_end: bool
    ) -> None:
        self.agent, self._state, self._send_on_end = agent, state, send_on_end
        self._call = Call(agent, state, services, checkpoint and partial(checkpoint, self))
        self._outbox: Outbox = self._call.outbox
        self._errands = Errands(self._call)
        self._driver: Driver = (StepsDriver if state.mode == "steps" else ModelDriver)(self._call, self._errands)
        self._task: asyncio.Task[None] | None = None
        self._ending: asyncio.Task[None] | None = None

    @property
    def id(self) -> str:
        return self._state.id

    @property
    def variables(self) -> Mapping[str, Json]:
        return self._call.variables

    @property
    def results(self) -> Mapping[str, Json]:
        return self._state.results or {}

    @property
    def transcript(self) -> Sequence[Line]:
        return [line for line in self._state.transcript if line.text]

    @property
    def end_reason(self) -> str | None:
        return self._state.end_reason

    def snapshot(self) -> str:
        return exact_json.dumps(self._state)

    def start(self) -> AsyncGenerator[Event]:
        """Send the on_start requests and greet."""
        return self._turn(self._start)

    def reply(self, text: str) -> AsyncGenerator[Event]:
        """One turn. Closing the iterator, or starting another turn, interrupts it."""
        if len(text) > MAX_MESSAGE:
            raise UsageError(f"the message has {len(text)} characters; the limit is {MAX_MESSAGE}")
        return self._turn(self._reply, text.encode(errors="replace").decode().strip())

    def finish(self, reason: str = "hangup") -> AsyncGenerator[Event]:
        """The caller has gone: compute the results and send the on_end requests, unless that is done."""
        return self._turn(self._finish, end_reason=reason)

    def settle(self) -> AsyncGenerator[Event]:
        """After an interruption: wait for the write or the ending that it left in flight, and yield their events."""
        return self._turn(self._settle)

    def expects(self, words: str) -> Progress:
        """Whether words still being spoken are the whole of the typed value that was asked for."""
        return progress(self._call, words)

    def heard(self, characters: int) -> None:
        """Report that the caller heard only the first characters of the last reply."""
        state, reply = self._state, self._state.reply
        characters = max(characters, 0)
        if characters >= len(reply.rstrip()):
            return
        sentence_start = max(
            (end.start() for end in SENTENCE_END.finditer(reply) if end.start() <= characters), default=0
        )
        state.transcript[-1].text, state.unheard = reply[:characters], reply[sentence_start:].strip()
        state.question = None
        if self._driver.unhear(characters):
            self._mark_writes(heard=False)

    async def _turn(
        self, work: Callable[[], Awaitable[None]], words: str | None = None, end_reason: str | None = None
    ) -> AsyncGenerator[Event]:
        await self._interrupt()
        # The caller's part is recorded here, because the work can be cancelled before it has begun.
        self._state.end_reason = self._state.end_reason or end_reason
        if words is not None and not self._state.end_reason:
            self._state.turn += 1
            self._state.transcript.append(Line("caller", words, self._state.turn))
        task = self._task = asyncio.create_task(self._work(work))
        task.add_done_callback(self._outbox.stir)
        try:
            while self._task is task:
                if event := self._outbox.take():
                    if isinstance(event, Said):
                        self._transcribe(event.text)
                    yield event
                elif task.done():
                    self._task = None
                    if not task.cancelled():
                        task.result()
                else:
                    await self._outbox.wait()
        finally:
            if self._task is task:
                await self._interrupt()

    async def _interrupt(self) -> None:
        while task := self._task:
            task.cancel()
            if self._outbox.drop_speech():
                self._state.question = None
            await asyncio.wait([task])
            if self._task is task:
                self._task = None
                self._outbox.drop_speech()  # the turn's own tasks may have spoken before it could cancel them
                self._outbox.stir()
                if self._state.end_reason:
                    self._begin_ending()

    def _transcribe(self, text: str) -> None:
        if self._state.reply:
            self._state.transcript[-1].text += text
        else:
            self._state.transcript.append(Line("agent", text, self._state.turn))

    async def _work(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Left:
            self._outbox.put(Leaving(self._state.end_reason or ""))
            await self._end()

    async def _start(self) -> None:
        if self._state.transcript or self._state.end_reason:
            return
        await self._send_on_start()
        if greeting := self.agent.definition.greeting:
            await self._call.say(await self._call.speech.greeting(greeting))
        else:
            await self._driver.open()

    async def _reply(self) -> None:
        state, call = self._state, self._call
        if state.end_reason:
            return await self._end()
        if state.turn > MAX_TURNS:
            await call.leave("limit", Phrase.TOO_LONG)
        await self._errands.settle()
        await self._send_on_start()
        call.model_failed = False
        await self._driver.respond()
        if not state.reply:
            await call.say(Phrase.SAY_AGAIN)
        state.unheard = ""
        self._mark_writes(heard=True)

    async def _send_on_start(self) -> None:
        waiting = [] if self._state.started else self.agent.requests_run("on_start")
        while waiting:
            together = [waiting.pop(0)]
            while waiting and self._errands.can_join(together, waiting[0]):
                together.append(waiting.pop(0))
            for name, outcome in zip(together, await self._errands.run(together), strict=True):
                if has_failed(outcome):
                    await tell_failure(self._call, name, outcome, always=False, opening=True)
                else:
                    await self._errands.read_by_prompt(name, outcome.shown)
        self._state.started = True

    def _mark_writes(self, heard: bool) -> None:
        for write in self._state.writes:
            if write.turn == self._state.turn:
                write.heard = heard

    async def _finish(self) -> None:
        if not self._state.ended or self._ending:
            await self._end()

    async def _settle(self) -> None:
        await self._errands.settle()
        if self._state.end_reason:
            await self._finish()

    def _begin_ending(self) -> asyncio.Task[None] | None:
        if not (self._state.ended or self._ending):
            self._ending = self._call.services.outlive(wrap_up(self._call, self._errands, self._send_on_end))
        return self._ending

    async def _end(self) -> None:
        if ending := self._begin_ending():
            await asyncio.shield(ending)
        self._ending = None
        self._outbox.put(Ended(self._state.end_reason or "", dict(self.results)))
