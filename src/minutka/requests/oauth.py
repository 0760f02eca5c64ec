"""OAuth 2 access tokens, by client credentials or a refresh token. One refresh runs at a time."""

import asyncio
import logging
import re
import ssl
import time
from hashlib import sha256
from urllib.parse import quote_plus, urlencode

import msgspec

from minutka import exact_json
from minutka.agent.definition import Auth
from minutka.agent.request_template import parse_address
from minutka.exact_json import Json, as_text, json_or_none
from minutka.requests.credentials import basic
from minutka.requests.filling import FORM, FilledRequest
from minutka.requests.guard import AddressGuard
from minutka.requests.outcome import RequestFailed
from minutka.requests.transport import Attempt, Response, Transport
from minutka.token_store import TokenStore

TOKEN_TIMEOUT = 30
_UNSTATED_LIFE = 600
_log = logging.getLogger(__name__)


class Grant(msgspec.Struct, frozen=True):
    access: str
    refresh: str
    serial: int
    """Counts the refreshes, so that the later of two grants is known without trusting clocks."""
    renew_at: float

    def __repr__(self) -> str:
        return "<Grant>"


class Tokens:
    def __init__(self, transport: Transport, guard: AddressGuard, store: TokenStore) -> None:
        self._transport, self._guard, self._store = transport, guard, store
        self._grants: dict[str, Grant] = {}
        self._renewals: dict[str, asyncio.Task[Grant | RequestFailed]] = {}

    async def aclose(self) -> None:
        """A refresh that is cut short could lose the only valid refresh token."""
        if self._renewals:
            await asyncio.wait(self._renewals.values())

    async def grant(self, auth: Auth, tls: ssl.SSLContext | None) -> Grant:
        """Raises RequestFailed. A renewal outlives the deadline of the request that started it."""
        key = _key(auth)
        if (grant := self._grants.get(key)) and time.time() < grant.renew_at:
            return grant
        if key not in self._renewals:
            self._renewals[key] = asyncio.create_task(self._renewal(key, auth, tls))
        result = await asyncio.shield(self._renewals[key])
        if isinstance(result, RequestFailed):
            raise RequestFailed("not_sent", f"no access token from token_url: {result}")
        return result

    def refused(self, auth: Auth, grant: Grant) -> None:
        """The API answered 401 to this token."""
        if self._grants.get(key := _key(auth)) == grant:
            self._grants[key] = msgspec.structs.replace(grant, renew_at=0)

    async def _renewal(self, key: str, auth: Auth, tls: ssl.SSLContext | None) -> Grant | RequestFailed:
        spent = self._grants.get(key)

        async def renewed(stored: str | None) -> str:
            grant = spent
            if stored and (theirs := msgspec.json.decode(stored, type=Grant)).serial > (spent.serial if spent else 0):
                grant = theirs
            if grant is None or time.time() >= grant.renew_at:
                grant = await self._ask(auth, grant, tls)
            self._grants[key] = grant
            return msgspec.json.encode(grant).decode()

        try:
            await (self._store.update(key, renewed) if auth.refresh_token else renewed(None))
        except RequestFailed as failed:
            return failed
        except Exception as error:  # the host's storage, which can fail in any way
            _log.error("The store of OAuth tokens failed: %s", type(error).__name__)
            if self._grants.get(key) is spent:
                return RequestFailed("not_sent", f"the store of tokens can't be used ({type(error).__name__})")
        finally:
            del self._renewals[key]
        return self._grants[key]

    async def _ask(self, auth: Auth, last: Grant | None, tls: ssl.SSLContext | None) -> Grant:
        refresh, asked_at = last.refresh if last else auth.refresh_token, time.time()
        request, attempt = _token_request(auth, refresh), Attempt(self._guard, tls)
        try:
            async with asyncio.timeout(TOKEN_TIMEOUT):
                response = await self._transport.send(request, attempt, writes=True, deadline=0)
        except TimeoutError:
            raise RequestFailed("not_sent", f"no answer in {TOKEN_TIMEOUT} s") from None
        except RequestFailed as failed:
            # A redirect's address could hold a token that nobody knows to hide.
            raise RequestFailed("not_sent", f"HTTP {failed.status}" if failed.status else str(failed)) from None
        answer = _answer(response)
        stated = as_text(answer.get("expires_in"))
        life = float(stated) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", stated) else _UNSTATED_LIFE
        rotated = auth.refresh_token and as_text(answer.get("refresh_token") or refresh)
        return Grant(answer["access_token"], rotated, last.serial + 1 if last else 1, asked_at + life * 0.9)


def _key(auth: Auth) -> str:
    """It takes the credential to name its tokens, and a new refresh token from the author starts afresh."""
    credential = auth.refresh_token or [auth.client_secret, auth.scope, auth.token_params]
    return sha256(exact_json.encode([auth.token_url, auth.client_id, credential])).hexdigest()[:40]


def _token_request(auth: Auth, refresh: str) -> FilledRequest:
    fields = {"grant_type": "refresh_token" if refresh else "client_credentials", "refresh_token": refresh}
    fields |= {"scope": auth.scope, **auth.token_params}
    headers = {"Accept": "application/json", "Content-Type": "application/json" if auth.send_as == "json" else FORM}
    if auth.send_as == "basic" and auth.client_secret:
        headers["Authorization"] = f"Basic {basic(quote_plus(auth.client_id), quote_plus(auth.client_secret))}"
    else:
        fields |= {"client_id": auth.client_id, "client_secret": auth.client_secret}
    fields = {name: value for name, value in fields.items() if value}
    body = exact_json.encode(fields) if auth.send_as == "json" else urlencode(fields).encode()
    address = parse_address(auth.token_url)
    return FilledRequest("POST", address.origin + address.path + (address.query and f"?{address.query}"), headers, body)


def _answer(response: Response) -> dict[str, Json]:
    answer = document if isinstance(document := json_or_none(response.body), dict) else {}
    if 200 <= response.status < 300 and isinstance(answer.get("access_token"), str) and answer["access_token"]:
        return answer
    # Only a code like the standard's is quoted: the rest of the body may hold a token.
    code = as_text(answer.get("error"))
    said = code if re.fullmatch(r"[a-z]{2,15}(_[a-z]{2,15}){1,3}", code) else "with no access_token"
    raise RequestFailed("not_sent", f"HTTP {response.status} {said}")
