"""One request from values to outcome, under its deadline."""

import asyncio
import ssl
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from minutka.agent.agent import Agent
from minutka.agent.definition import Auth
from minutka.agent.request_template import RequestTemplate
from minutka.collector import uncollected
from minutka.exact_json import Json
from minutka.requests.credentials import filled_auth, signed, to_hide, trusting
from minutka.requests.filling import FilledRequest, Lookup, fill_request, with_header
from minutka.requests.guard import AddressGuard
from minutka.requests.oauth import Tokens
from minutka.requests.outcome import Outcome, RequestFailed
from minutka.requests.reading import read_for
from minutka.requests.redaction import Redactor
from minutka.requests.transport import Attempt, Response, Transport
from minutka.settings import Settings
from minutka.token_store import FileTokenStore

_READ_IN_A_THREAD_FROM = 50_000


@dataclass(repr=False)  # it holds secrets
class ReadyRequest:
    agent: Agent
    template: RequestTemplate
    filled: FilledRequest
    hide: Redactor
    auth: Auth | None = None

    @property
    def visible_url(self) -> str:
        scheme, _, rest = self.hide.text(self.filled.url).partition("://")
        host, slash, path = rest.partition("/")
        return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"

    @property
    def visible_body(self) -> Json:
        return self.hide.value(self.filled.content)


class Sender:
    def __init__(self, settings: Settings) -> None:
        self.secrets = settings.secrets
        self.guard = AddressGuard(settings.allow_private, settings.allow_hosts)
        self._transport = Transport()
        store = settings.token_store or FileTokenStore(settings.data / "tokens")
        self._tokens = Tokens(self._transport, self.guard, store)
        self._trusted: dict[tuple[str, Path | None], ssl.SSLContext] = {}

    async def aclose(self) -> None:
        await self._tokens.aclose()
        await self._transport.aclose()

    def prepare(self, agent: Agent, name: str, lookup: Lookup) -> ReadyRequest | Outcome:
        """The request, or the outcome that says why it can't be sent."""
        template = agent.requests[name]
        secrets = {key: value for key in agent.secret_names if (value := self.secrets.get(key))}
        try:
            filled = fill_request(template, lambda ref: secrets.get(ref.secret) if ref.secret else lookup(ref))
            if not template.spec.auth:
                return ReadyRequest(agent, template, filled, Redactor(secrets.values()))
            auth = filled_auth(agent.definition.auth[template.spec.auth], secrets)
            hide = Redactor([*secrets.values(), *to_hide(auth)])
            return ReadyRequest(agent, template, signed(filled, auth), hide, auth)
        except RequestFailed as failed:
            return Outcome(False, error=str(failed), failure=failed.failure)

    async def send(self, request: ReadyRequest) -> Outcome:
        loop = asyncio.get_running_loop()
        started = loop.time()
        outcome = await self._send(request, started + request.template.spec.timeout)
        return replace(outcome, seconds=loop.time() - started)

    async def _send(self, request: ReadyRequest, deadline: float) -> Outcome:
        spec, attempt = request.template.spec, Attempt(self.guard)
        try:
            async with asyncio.timeout_at(deadline):
                response = await self.exchange(request, attempt, deadline)
        except TimeoutError:
            error = f"no answer within the timeout of {spec.timeout:g} s"
            return Outcome(False, error=error, failure="timeout", unknown=spec.writes and attempt.connected)
        except RequestFailed as failed:
            # 303 is how many servers answer a write that they have carried out.
            unknown = spec.writes and (failed.failure == "broken" or failed.status == 303)
            return Outcome(
                False, failed.status, request.hide.text(str(failed)), failure=failed.failure, unknown=unknown
            )
        read = partial(read_for, request.agent, request.template.name, response, request.hide)
        return read() if len(response.body) < _READ_IN_A_THREAD_FROM else await asyncio.to_thread(uncollected, read)

    async def exchange(self, request: ReadyRequest, attempt: Attempt, deadline: float) -> Response:
        """All that touches the network, and so the seam at which a scenario answers. Raises RequestFailed."""
        auth, writes = request.auth, request.template.spec.writes
        send = partial(self._transport.send, attempt=attempt, writes=writes, deadline=deadline)
        if auth and auth.ca_bundle:
            attempt.tls = await self._trusting(auth.ca_bundle, request.agent.folder)
        if not auth or auth.type != "oauth2":
            return await send(request.filled)
        for _ in range(1 if writes else 2):
            grant = await self._tokens.grant(auth, attempt.tls)
            request.hide = request.hide.also(grant.access, grant.refresh)
            response = await send(with_header(request.filled, "Authorization", f"Bearer {grant.access}"))
            if response.status != 401:
                break
            self._tokens.refused(auth, grant)
        return response

    async def _trusting(self, bundle: str, folder: Path | None) -> ssl.SSLContext:
        if (bundle, folder) not in self._trusted:
            self._trusted[bundle, folder] = await asyncio.to_thread(trusting, bundle, folder)
        return self._trusted[bundle, folder]
