"""The server's voice calls, over any line: each is a stored conversation, held from its start to its end."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import asdict
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from sqlalchemy.exc import OperationalError

from minutka import voice
from minutka.agent.agent import Agent
from minutka.environment import one_of, positive
from minutka.errors import MinutkaError
from minutka.exact_json import Json
from minutka.server.calls import storage
from minutka.server.calls.recordings import Recordings
from minutka.server.held import HeldConversation
from minutka.server.refusals import Refusal
from minutka.server.service import Service
from minutka.server.tasks import Tasks
from minutka.voice.events import Interrupted, Noticed, VoiceEvent, Waited
from minutka.voice.seams import Line
from minutka.voice.settings import VoiceSettings

if TYPE_CHECKING:
    from minutka.voice.voices import Voices

_log = logging.getLogger(__name__)


class Call:
    def __init__(self, calls: "Calls", held: HeldConversation, watch: Callable[[VoiceEvent], None] | None) -> None:
        self._calls, self.held, self._watch = calls, held, watch
        self.notes: list[tuple[float, dict[str, Json]]] = []

    def report(self, event: VoiceEvent) -> None:
        if isinstance(event, Waited | Interrupted | Noticed):
            self.notes.append((time.time(), asdict(event)))
        if self._watch:
            self._watch(event)

    async def converse(self, line: Line) -> None:
        recording = self._recording(line) if self._calls.records else nullcontext(line)
        async with recording as line:
            await self._calls.voices.converse(self.held, line, self.report)

    @asynccontextmanager
    async def _recording(self, line: Line) -> AsyncIterator[Line]:
        from minutka.voice.recording import RecordedLine

        recorded = RecordedLine(line, self._calls.recordings.file_of(self.held.id))
        try:
            async with recorded:
                yield recorded
        finally:
            if not recorded.failed:
                url = f"/api/conversations/{self.held.id}/recording"
                self.notes.append((time.time(), {"type": "recording", "url": url}))


class Calls:
    def __init__(self, service: Service) -> None:
        self.service, self._settings = service, VoiceSettings.from_environment()
        self.most = math.ceil(positive("MINUTKA_MAX_CALLS", 100))
        self.records = one_of("MINUTKA_RECORD_CALLS", "false", "true") == "true"
        self.recordings = Recordings(service.database, service.settings.recordings)
        self._tasks, self._warm_ups = Tasks(), Tasks()
        self._warming: dict[str, asyncio.Task[None]] = {}
        self._open = 0

    @cached_property
    def voices(self) -> "Voices":
        from minutka.voice.voices import Voices

        return Voices(self._settings)

    async def prepare(self, agent: str, rate: int, draft: bool = False) -> None:
        edition = await self.service.agents.edition(agent, draft)
        if "voices" not in vars(self):
            voice.require_extra()
            await asyncio.to_thread(import_module, "minutka.voice.voices")  # numpy would hold up every other turn
        if edition.agent.version not in self._warming:
            self._warming[edition.agent.version] = self._warm_ups.spawn(self._warm_model(edition.agent))
        await self.voices.prepare(edition.agent, rate)
        await asyncio.shield(self._warming[edition.agent.version])

    async def _warm_model(self, agent: Agent) -> None:
        """The embedded model can take minutes to load, and a caller had better hear ringing than silence."""
        # If it fails, the call still does what needs no model, and the turn that needs one reports the cause.
        with self.service.options.runtime() as runtime, suppress(MinutkaError):
            if runtime.model.embedded:
                await runtime.prepare(agent)

    @asynccontextmanager
    async def begin(
        self,
        agent: str,
        variables: Mapping[str, Json],
        channel: str,
        *,
        draft: bool = False,
        id: str | None = None,
        watch: Callable[[VoiceEvent], None] | None = None,
    ) -> AsyncIterator[Call]:
        if self._open >= self.most:
            raise Refusal(429, f"{self.most} calls are under way, which is the limit (MINUTKA_MAX_CALLS)")
        self._open += 1
        try:
            async with self.service.conversations.begin(
                agent, variables, channel=channel, draft=draft, voice=True, outbound=channel == "outbound", id=id
            ) as held:
                call = Call(self, held, watch)
                try:
                    yield call
                finally:
                    await self.service.database.write(storage.add_to_traces, held.id, call.notes)
        finally:
            self._open -= 1

    def spawn(self, work: Coroutine[object, None, None]) -> asyncio.Task[None]:
        task = self._tasks.spawn(work)
        task.add_done_callback(_log_refusal)
        return task

    async def end_all(self, grace: float) -> None:
        """Calls get time to end by themselves. The rest are hung up, with their results stored."""
        await self._tasks.drain(grace)
        await self._tasks.cancel()
        await self._warm_ups.cancel()
        if "voices" in vars(self):
            await self.voices.aclose()


def _log_refusal(call: asyncio.Task[None]) -> None:
    """No client is waiting to be told why a call could not go on."""
    error = None if call.cancelled() else call.exception()
    if isinstance(error, MinutkaError | OperationalError):
        _log.warning("a call failed: %s", error if isinstance(error, MinutkaError) else "no database")
