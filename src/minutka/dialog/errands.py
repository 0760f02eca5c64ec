"""Requests inside a conversation: their phrases, and the record that keeps a write from being sent twice."""

import asyncio
import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from minutka import understanding
from minutka.agent.definition import Generated
from minutka.dialog.call import Call
from minutka.dialog.events import RequestSent, ResponseRead
from minutka.dialog.phrases import Phrase
from minutka.dialog.state import Write
from minutka.requests.filling import fingerprint
from minutka.requests.outcome import Outcome
from minutka.requests.sender import ReadyRequest

Started: TypeAlias = asyncio.Task[Outcome] | Outcome
"""A request in flight, or the outcome of one that was not sent."""
SLOW_AFTER = 2.0
_CUT_OFF = Outcome(False, error="it was sent, and no answer was recorded", failure="broken", unknown=True)
_log = logging.getLogger(__name__)


class Errands:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._writing: asyncio.Task[Outcome] | None = None
        self._slow_at: dict[str, float] = {}

    def fingerprint(self, name: str) -> str:
        return fingerprint(self._call.agent.requests[name], self._call.variables.for_request)

    def lacking(self, name: str) -> list[str]:
        agent, variables = self._call.agent, self._call.variables
        return agent.variables_in([ref for ref in agent.requests[name].sent_refs if variables.value_of(ref) is None])

    def last_write(self, fingerprint: str) -> Write | None:
        return next((write for write in reversed(self._call.state.writes) if write.fingerprint == fingerprint), None)

    def standing_write(self, name: str) -> Write | None:
        """The identical write whose result must be used in place of sending this one."""
        write = self.last_write(self.fingerprint(name))
        stands = write and (write.outcome.unknown or write.turn == self._call.state.turn or not write.heard)
        return write if stands else None

    def can_join(self, reads: Sequence[str], name: str) -> bool:
        """Whether a request can go at the same time as these: only reads that need nothing from each other."""
        agent = self._call.agent
        specs = [agent.requests[request].spec for request in (*reads, name)]
        if name in reads or any(spec.writes or spec.confirm for spec in specs):
            return False
        filled = {variable for read in reads for variable in (*agent.requests[read].save, *agent.from_response[read])}
        used = {variable for read in reads for variable in agent.sends[read]}
        return filled.isdisjoint(agent.sends[name]) and (filled | used).isdisjoint(agent.requests[name].save)

    async def settle(self) -> None:
        """Wait for a write that an interrupted turn left in flight."""
        if self._writing and not self._writing.done():
            await asyncio.wait([self._writing])

    async def run(self, names: Sequence[str]) -> list[Outcome]:
        """Send one write, or reads that `can_join`. The requests start first, so a phrase adds no delay."""
        return await self.complete({name: self.start(name) for name in names})

    async def complete(self, started: Mapping[str, Started], *, announced: Collection[str] = ()) -> list[Outcome]:
        """Say the phrases of requests that have been started, and wait for their outcomes."""
        flying = {name: task for name, task in started.items() if isinstance(task, asyncio.Task)}
        try:
            await self.announce(flying, announced)
            for name, task in flying.items():
                await self._wait(name, task)
        finally:
            self.abandon(flying.values())
        return [result if isinstance(result, Outcome) else result.result() for result in started.values()]

    async def announce(self, names: Iterable[str], announced: Collection[str] = ()) -> None:
        """Say the phrases of these requests once each, leaving out those of the `announced` ones."""
        requests = self._call.agent.requests
        said = {requests[name].spec.phrase for name in announced}
        for phrase in dict.fromkeys(requests[name].spec.phrase for name in names):
            if phrase and phrase not in said:
                await self._say(phrase)

    def abandon(self, started: Iterable[Started]) -> None:
        """Reads are cancelled; a write goes on."""
        for task in started:
            if isinstance(task, asyncio.Task) and task is not self._writing:
                task.cancel()

    async def run_silently(self, name: str) -> Outcome:
        """For a request with nobody on the line."""
        started = self.start(name)
        if isinstance(started, Outcome):
            return started
        return await (asyncio.shield(started) if started is self._writing else started)

    async def _wait(self, name: str, task: asyncio.Task[Outcome]) -> None:
        delayed = self._call.agent.requests[name].spec.delayed_phrase
        if delayed:
            await asyncio.wait([task], timeout=max(self._slow_at[name] - asyncio.get_running_loop().time(), 0))
            if not task.done():
                await self._say(delayed)
        await asyncio.wait([task])

    async def _say(self, phrase: str | Generated) -> None:
        call = self._call
        if isinstance(phrase, Generated):
            prompt, dialogue = call.variables.in_prompt(phrase.prompt), call.state.dialogue
            job = understanding.write_phrase(call.model, call.agent.language, prompt=prompt, transcript=dialogue)
            worded = await call.consult("word a phrase", job)
            await call.say(worded or Phrase.WAIT)
        elif call.speech.is_complete(phrase):
            await call.say(await call.speech.filled(phrase))

    def start(self, name: str) -> Started:
        call = self._call
        writes = call.agent.requests[name].spec.writes
        if writes and (standing := self.standing_write(name)):
            standing.turn = call.state.turn
            return self._record(name, standing.outcome, reused=True)
        ready = call.services.sender.prepare(call.agent, name, call.variables.for_request)
        if isinstance(ready, Outcome):
            return self._record(name, ready)
        call.outbox.put(RequestSent(name, ready.filled.method, ready.visible_url, ready.visible_body))
        patience = min(SLOW_AFTER, ready.template.spec.timeout / 2)
        self._slow_at[name] = asyncio.get_running_loop().time() + patience
        if not writes:
            return asyncio.create_task(self._read(name, ready))
        values = {key: value for key, value in call.state.values.items() if call.variables.can_be_told(key)}
        write = Write(name, self.fingerprint(name), values, call.state.turn, _CUT_OFF)
        call.state.writes.append(write)
        self._writing = call.services.outlive(self._write(write, ready))
        return self._writing

    async def _read(self, name: str, ready: ReadyRequest) -> Outcome:
        return self._record(name, await self._call.services.sender.send(ready))

    async def _write(self, write: Write, ready: ReadyRequest) -> Outcome:
        if await self._checkpoint():
            outcome = await self._call.services.sender.send(ready)
        else:
            outcome = Outcome(False, error="the conversation could not be stored first", failure="not_sent")
        write.outcome = self._record(write.request, outcome)
        await self._checkpoint()
        return write.outcome

    async def _checkpoint(self) -> bool:
        try:
            if self._call.checkpoint:
                await self._call.checkpoint()
        except Exception as error:  # the host's storage, which can fail in any way
            _log.error("The checkpoint of conversation %s failed: %s", self._call.state.id, type(error).__name__)
            return False
        return True

    def _record(self, name: str, outcome: Outcome, reused: bool = False) -> Outcome:
        call = self._call
        saved = {variable: call.variables.saved_form(variable, value) for variable, value in outcome.saved.items()}
        nothing_to_pick = outcome.ok and any(saved.get(source.path) == [] for source in call.agent.picks.values())
        outcome = replace(outcome, saved=saved, empty=outcome.empty or nothing_to_pick)
        facts = (outcome.ok, outcome.status, outcome.error, outcome.seconds, saved, outcome.shown, outcome.unknown)
        call.outbox.put(ResponseRead(name, *facts, reused))
        call.variables.record(name, outcome)
        return outcome

    async def read_by_prompt(self, name: str, shown: str) -> None:
        """Have the model find, in a response, the described variables that the request's prompt mentions."""
        call = self._call
        wanted = {found: call.agent.variables[found] for found in call.agent.from_response[name]}
        wanted = {found: variable for found, variable in wanted.items() if call.variables.can_be_told(found)}
        if not (wanted and shown):
            return
        prompt = call.variables.in_prompt(call.agent.requests[name].spec.prompt)
        job = understanding.values_in_response(
            call.model, call.agent.language, prompt=prompt, shown=shown, wanted=wanted
        )
        found = await call.consult("read a response", job)
        if found is None:
            call.state.unanswered.update(wanted)
        for variable, value in call.variables.only_valid(found or {}, wanted).items():
            call.variables.take_from_response(name, variable, value)
