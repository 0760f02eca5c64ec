"""Sends a trial request, and keeps the latest responses so that fields can be picked without sending again."""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import replace
from uuid import uuid4

from minutka.agent.agent import Agent
from minutka.agent.template import Ref
from minutka.console.editing.forms import read_value
from minutka.console.objections import Objection
from minutka.console.responses import Received
from minutka.dialog.runtime import Runtime
from minutka.dialog.state import read_snapshot
from minutka.dialog.variables import Variables
from minutka.errors import UsageError
from minutka.exact_json import Json, as_text
from minutka.requests.filling import Lookup
from minutka.requests.outcome import Outcome
from minutka.requests.sender import ReadyRequest, Sender
from minutka.requests.transport import Attempt, Response

_KEPT = 8


class _KeepingSender(Sender):
    attempt: Attempt | None = None
    response: Response | None = None

    async def exchange(self, request: ReadyRequest, attempt: Attempt, deadline: float) -> Response:
        self.attempt = attempt
        self.response = await super().exchange(request, attempt, deadline)
        return replace(self.response, body=b"")  # the worker reads it


class Trials:
    def __init__(self) -> None:
        self._kept: dict[str, Received] = {}

    def received(self, id: str) -> Received:
        if id not in self._kept:
            raise Objection(404, "This response is gone. Send again.", "Этот ответ не сохранился. Отправьте ещё раз.")
        return self._kept[id]

    async def send(
        self, runtime: Runtime, agent: Agent, name: str, samples: Mapping[str, str], may_write: bool
    ) -> dict[str, Json]:
        """A write is only described, with `asks`, until `may_write`."""
        try:
            lookup = _lookup(runtime, agent, samples)
        except UsageError as misfit:
            return {"error": str(misfit)}
        async with aclosing(_KeepingSender(runtime.settings)) as sender:
            ready = sender.prepare(agent, name, lookup)
            if isinstance(ready, Outcome):
                return {"error": ready.error}
            body = None if ready.visible_body is None else as_text(ready.visible_body)
            sent: dict[str, Json] = {"method": ready.filled.method, "url": ready.visible_url, "body": body}
            if ready.template.spec.writes and not may_write:
                return sent | {"asks": True}
            outcome = await sender.send(ready)
        sent |= {key: getattr(outcome, key) for key in ("ok", "status", "error", "failure", "seconds", "unknown")}
        if sender.response:
            sent["id"] = self._keep(Received(name, sender.response, ready.hide))
        elif sender.attempt and "MINUTKA_ALLOW_HOSTS" in (sender.attempt.refusal or ""):
            sent["private_host"] = sender.attempt.host
        return sent

    def _keep(self, received: Received) -> str:
        id = uuid4().hex
        self._kept = dict([*self._kept.items(), (id, received)][-_KEPT:])
        return id


def typed_values(agent: Agent, texts: Mapping[str, str]) -> dict[str, Json]:
    """What an author typed as starting values: text, unless it is a JSON list or object. Blanks are left out."""
    return {
        name: read_value(text) if text.startswith(("[", "{")) else text
        for name, text in texts.items()
        if text.strip() and (name in agent.variables or name in ("call.from", "call.to"))
    }


def _lookup(runtime: Runtime, agent: Agent, samples: Mapping[str, str]) -> Lookup:
    examples = {name: variable.example for name, variable in agent.variables.items()}
    state = read_snapshot(runtime.conversation(agent, examples | typed_values(agent, samples)).snapshot())
    variables = Variables(agent, state, lambda _: None)

    def value_of(ref: Ref) -> Json:
        is_field = ref.fields and ref.path not in state.facts and samples.get(ref.path)
        return read_value(samples[ref.path]) if is_field else variables.for_request(ref)

    return value_of
