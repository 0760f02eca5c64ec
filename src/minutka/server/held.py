"""A conversation that this process holds the lease on. It behaves as a Conversation, and stores every turn."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from dataclasses import replace

from minutka.agent.agent import Agent
from minutka.dialog.conversation import Conversation
from minutka.dialog.events import Ended, Event, Said
from minutka.dialog.expecting import Progress
from minutka.dialog.runtime import Runtime
from minutka.dialog.state import read_snapshot
from minutka.errors import MinutkaError
from minutka.exact_json import Json, as_text
from minutka.server import metrics
from minutka.server.refusals import Refusal
from minutka.spoken import normalise_phone
from minutka.store import conversations as stored
from minutka.store.conversations import Leased, Turn
from minutka.store.database import Database
from minutka.store.history import searchable

_LONGEST_SEARCH = 20_000
_log = logging.getLogger(__name__)


def event_as_json(event: Event) -> dict[str, Json]:
    return {"type": event.type} | {name: getattr(event, name) for name in event.__slots__}


class HeldConversation:
    def __init__(
        self,
        agent: Agent,
        leased: Leased,
        runtime: Runtime,
        database: Database,
        deliver: Callable[[str], None],
    ) -> None:
        self.agent, self.leased, self._database, self._deliver = agent, leased, database, deliver
        self.call: Conversation = runtime.resume(agent, leased.snapshot, checkpoint=self._checkpoint, send_on_end=False)
        self.has_lease = True
        self.one_turn = False
        """The lease is given up along with the next whole turn, which saves a transaction."""
        self.before_writing: Callable[[], Awaitable[None]] | None = None
        """Awaited before the first write. If it raises, nothing is sent and the turn is dropped."""
        self._veto: MinutkaError | None = None
        self._turns, self._wait = leased.turns, leased.wait
        self._ended = leased.has_ended
        self._saving = asyncio.Lock()
        self._unsaved = False

    @property
    def id(self) -> str:
        return self.leased.id

    @property
    def variables(self) -> Mapping[str, Json]:
        return self.call.variables

    @property
    def results(self) -> Mapping[str, Json]:
        return self.call.results

    @property
    def end_reason(self) -> str | None:
        return self.call.end_reason

    @property
    def can_store(self) -> bool:
        return self.has_lease and not self._veto

    def start(self, key: str | None = None) -> AsyncGenerator[Event]:
        return self._recorded(self.call.start(), None, key)

    def reply(self, text: str, key: str | None = None, keyed_if_cut: bool = True) -> AsyncGenerator[Event]:
        return self._recorded(self.call.reply(text), text.encode(errors="replace").decode(), key, keyed_if_cut)

    def finish(self, reason: str = "hangup") -> AsyncGenerator[Event]:
        return self._recorded(self.call.finish(reason), None, None)

    def settle(self) -> AsyncGenerator[Event]:
        return self._recorded(self.call.settle(), None, None)

    async def saved(self) -> None:
        """Waits for a save that an interruption has left running."""
        async with self._saving:
            pass

    def expects(self, words: str) -> Progress:
        return self.call.expects(words)

    def heard(self, characters: int) -> None:
        self.call.heard(characters)
        self._unsaved = True

    async def _recorded(
        self, events: AsyncGenerator[Event], text: str | None, key: str | None, keyed_if_cut: bool = True
    ) -> AsyncGenerator[Event]:
        """The iterator ends only once the turn is stored, so its end is the acknowledgement."""
        started, clock, trace, whole = time.time(), time.perf_counter(), list[Json](), False
        try:
            async with aclosing(events):
                async for event in events:
                    if self._veto:
                        raise self._veto
                    self._trace(trace, event, time.perf_counter() - clock, is_reply=text is not None)
                    yield event
            whole = True
        finally:
            key = key if whole or keyed_if_cut else None
            turn = Turn(0, started, key, text, trace) if trace or text is not None or key else None
            if turn or self._unsaved:
                # A second cancellation must not lose what was already said and sent.
                await asyncio.shield(self._save(turn, keep_lease=not (whole and self.one_turn)))

    def _trace(self, trace: list[Json], event: Event, elapsed: float, is_reply: bool) -> None:
        metrics.observe(self.agent.name, event)
        if isinstance(event, Said):
            if trace and trace[-1]["type"] == "say":
                trace[-1]["text"] += event.text
                return
            if is_reply and not any(entry["type"] == "say" for entry in trace):
                metrics.WAIT.labels(self.agent.name).observe(elapsed)
                self._wait = max(self._wait or 0, elapsed)
        elif isinstance(event, Ended):
            _log.info(
                "conversation ended", extra={"conversation": self.id, "agent": self.agent.name, "reason": event.reason}
            )
        trace.append(event_as_json(event) | {"at": round(elapsed, 4)})

    async def _checkpoint(self, call: Conversation) -> None:
        # The on_start requests are the conversation's own, whatever the caller has asked for.
        if self.before_writing and read_snapshot(call.snapshot()).started:
            try:
                await self.before_writing()
            except MinutkaError as veto:
                self._veto = veto
            self.before_writing = None
        await self._save(None, keep_lease=True)

    async def _save(self, turn: Turn | None, keep_lease: bool) -> None:
        async with self._saving:
            if self._veto:
                raise self._veto
            turn = turn and replace(turn, number=self._turns)
            progress, self._unsaved = self._progress(turn), False
            if not await self._database.write_at_once(stored.save, self.leased, progress, keep_lease):
                self.has_lease = False
                raise Refusal(503, "the conversation was deleted or taken over, so this turn was not stored; try again")
            self._turns, self.has_lease = progress.turns, keep_lease
            self._ended = progress.end_reason is not None
        if progress.deliver:
            self._deliver(self.id)

    def _progress(self, turn: Turn | None) -> stored.Progress:
        call = self.call
        ends_now = bool(turn and any(event["type"] == "end" for event in turn.events))
        transcript = [{"role": line.role, "text": line.text} for line in call.transcript]
        variables, results, caller = dict(call.variables), dict(call.results), self._caller()
        values = [as_text(value)[:200] for value in (*variables.values(), *results.values()) if value is not None]
        words = " ".join([self.id, caller or "", *values, *(line["text"] for line in transcript)])
        return stored.Progress(
            agent=self.agent.name,
            snapshot=call.snapshot(),
            transcript=transcript,
            variables=variables,
            results=results,
            caller=caller,
            search=searchable(words[:_LONGEST_SEARCH]),
            wait=self._wait,
            turns=self._turns + bool(turn),
            end_reason=call.end_reason if ends_now or self._ended else None,
            turn=turn,
            deliver=self.agent.requests_run("on_end") if ends_now else [],
        )

    def _caller(self) -> str | None:
        """The other party's number: the line's if there is one, or else one that they gave."""
        phones = (self.variables.get(name) for name, kept in self.agent.variables.items() if kept.type == "phone")
        number = self.leased.line or next(filter(None, phones), None)
        return number and (normalise_phone(as_text(number), self.agent.country) or as_text(number))
