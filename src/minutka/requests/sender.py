"""One request from values to outcome, under its deadline."""

import asyncio
import gc
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.agent.request_template import RequestTemplate
from minutka.exact_json import Json
from minutka.requests.filling import FilledRequest, Lookup, fill_request
from minutka.requests.guard import AddressGuard
from minutka.requests.outcome import Outcome, RequestFailed
from minutka.requests.reading import read_response
from minutka.requests.redaction import Redactor
from minutka.requests.transport import Attempt, Transport
from minutka.settings import Settings

_READ_IN_A_THREAD_FROM = 50_000


@dataclass(frozen=True)
class ReadyRequest:
    agent: Agent
    template: RequestTemplate
    filled: FilledRequest
    hide: Redactor

    @property
    def visible_url(self) -> str:
        scheme, _, rest = self.hide.text(self.filled.url).partition("://")
        host, slash, path = rest.partition("/")
        return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"

    @property
    def visible_body(self) -> Json:
        return self.hide.value(exact_json.decode(self.filled.body)) if self.filled.body else None


class Sender:
    def __init__(self, settings: Settings) -> None:
        self.secrets = settings.secrets
        self.guard = AddressGuard(settings.allow_private, settings.allow_hosts)
        self._transport = Transport()

    async def aclose(self) -> None:
        await self._transport.aclose()

    def prepare(self, agent: Agent, name: str, lookup: Lookup) -> ReadyRequest | Outcome:
        """The request, or the outcome that says why it can't be sent."""
        template = agent.requests[name]
        secrets = {key: value for key in agent.secret_names if (value := self.secrets.get(key))}
        try:
            filled = fill_request(template, lambda ref: secrets.get(ref.secret) if ref.secret else lookup(ref))
        except RequestFailed as failed:
            return Outcome(False, error=str(failed), failure=failed.failure)
        return ReadyRequest(agent, template, filled, Redactor(secrets.values()))

    async def send(self, request: ReadyRequest) -> Outcome:
        loop = asyncio.get_running_loop()
        started = loop.time()
        outcome = await self._send(request, started + request.template.spec.timeout)
        return replace(outcome, seconds=loop.time() - started)

    async def _send(self, request: ReadyRequest, deadline: float) -> Outcome:
        spec, attempt = request.template.spec, Attempt(self.guard)
        try:
            async with asyncio.timeout_at(deadline):
                response = await self._transport.send(request.filled, attempt, writes=spec.writes, deadline=deadline)
        except TimeoutError:
            error = f"no answer within the timeout of {spec.timeout:g} s"
            return Outcome(False, error=error, failure="timeout", unknown=spec.writes and attempt.connected)
        except RequestFailed as failed:
            # 303 is how many servers answer a write that they have carried out.
            unknown = spec.writes and (failed.failure == "broken" or failed.status == 303)
            return Outcome(
                False, failed.status, request.hide.text(str(failed)), failure=failed.failure, unknown=unknown
            )
        lists = {name for name in spec.save if request.agent.holds_list(name)}
        read = partial(read_response, request.template, response, lists, request.hide)
        return read() if len(response.body) < _READ_IN_A_THREAD_FROM else await asyncio.to_thread(_uncollected, read)


def _uncollected(read: Callable[[], Outcome]) -> Outcome:
    """A parsed body has no cycles, yet the collector would scan it again and again, stalling every call."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return read()
    finally:
        if was_collecting:
            gc.enable()
