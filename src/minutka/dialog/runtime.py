"""Holds what conversations share: the model, pooled connections and settings."""

import asyncio
from collections.abc import Mapping
from types import TracebackType
from typing import Self
from uuid import uuid4

from minutka import understanding
from minutka.agent.agent import Agent
from minutka.agent.definition import Mode
from minutka.agent.names import closest
from minutka.dialog.call import Call, Services
from minutka.dialog.conversation import Checkpoint, Conversation
from minutka.dialog.errands import Errands
from minutka.dialog.state import State, read_snapshot
from minutka.dialog.steps.lines import word_lines_ahead
from minutka.dialog.variables import Variables
from minutka.errors import UsageError
from minutka.exact_json import Json
from minutka.models import OpenedModel, open_model
from minutka.requests.outcome import Outcome
from minutka.requests.sender import Sender
from minutka.settings import Settings


class Runtime:
    def __init__(
        self, settings: Settings | None = None, model: OpenedModel | None = None, sender: Sender | None = None
    ) -> None:
        self.settings = settings or Settings.from_environment()
        self.model = model or open_model(self.settings)
        self._services = Services(self.model, sender or Sender(self.settings))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        """Writes and endings still in flight are waited for, unless the program itself is being stopped."""
        unfinished = self._services.outliving
        try:
            while unfinished and (kind is None or issubclass(kind, Exception)):
                await asyncio.wait(unfinished)
        finally:
            for task in unfinished:
                task.cancel()
            await self._services.sender.aclose()
            await self.model.aclose()

    def mode_for(self, agent: Agent) -> Mode:
        return agent.definition.mode or ("steps" if agent.plan and self.model.embedded else "model")

    async def prepare(self, agent: Agent) -> None:
        """Load the model and word the agent's lines now, so that the first caller does not wait for either."""
        await self.model.prepare(agent.language)
        if self.mode_for(agent) == "steps":
            await word_lines_ahead(self.model, agent)
            asked = agent.plan.questions if agent.plan else ()
            await understanding.warm_up(self.model, agent.language, {name: agent.variables[name] for name in asked})

    def conversation(
        self,
        agent: Agent,
        variables: Mapping[str, Json] | None = None,
        *,
        id: str | None = None,
        voice: bool = False,
        checkpoint: Checkpoint | None = None,
        send_on_end: bool = True,
    ) -> Conversation:
        """`checkpoint` is awaited before and after each write. Without `send_on_end` those requests are the host's."""
        state = self._new_state(agent, variables or {}, voice, id)
        return Conversation(agent, state, self._services, checkpoint, send_on_end)

    def resume(
        self, agent: Agent, snapshot: str | bytes, *, checkpoint: Checkpoint | None = None, send_on_end: bool = True
    ) -> Conversation:
        return Conversation(agent, _resumed_state(agent, snapshot), self._services, checkpoint, send_on_end)

    async def send(self, agent: Agent, request: str, variables: Mapping[str, Json] | None = None) -> Outcome:
        """Send one request outside any conversation. A variable with no value and no default takes its `example`."""
        if request not in agent.requests:
            similar = closest(request, agent.requests)
            raise UsageError(f"the agent has no request {request}" + (f"; did you mean {similar}?" if similar else ""))
        sent = {name: agent.variables[name] for name in agent.sends[request]}
        examples = {name: variable.example for name, variable in sent.items() if variable.default is None}
        try:
            state = self._new_state(agent, {**examples, **(variables or {})}, voice=False)
        except UsageError as error:
            return Outcome(False, error=str(error), failure="not_sent")
        return await Errands(Call(agent, state, self._services)).run_silently(request)

    async def send_on_end(self, agent: Agent, snapshot: str | bytes, request: str, idempotency_key: str) -> Outcome:
        """One attempt at an ended conversation's on_end request, for a host that retries it under a stable key."""
        variables, sender = Variables(agent, _resumed_state(agent, snapshot), lambda _: None), self._services.sender
        ready = sender.prepare(agent, request, variables.for_request)
        if isinstance(ready, Outcome):
            return ready
        if "idempotency-key" not in map(str.lower, ready.filled.headers):
            ready.filled.headers["Idempotency-Key"] = idempotency_key
        return await sender.send(ready)

    def _new_state(self, agent: Agent, variables: Mapping[str, Json], voice: bool, id: str | None = None) -> State:
        state = State(id or uuid4().hex, agent.name, agent.version, self.mode_for(agent), voice)
        Variables(agent, state, lambda _: None).take_from_host(variables)
        return state


def _resumed_state(agent: Agent, snapshot: str | bytes) -> State:
    state = read_snapshot(snapshot)
    if state.version != agent.version:
        raise UsageError(f"the snapshot was made with another agent, or another version of it ({state.agent})")
    return state
