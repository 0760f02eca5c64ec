"""Sends a filled request: pooled connections, the address guard, redirects, retries and the size limit."""

import asyncio
import socket
import ssl
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import aiohttp
from yarl import URL

from minutka.requests.filling import FilledRequest
from minutka.requests.guard import AddressGuard
from minutka.requests.outcome import RequestFailed

MAX_BODY = 10_000_000
MAX_REDIRECTS = 5
_RETRY_PAUSES = (0.1, 0.3)
_RETRY_STATUSES = (429, 502, 503, 504)


@dataclass
class Attempt:
    """What is known of a request in flight, which outlives a deadline that cuts it short."""

    guard: AddressGuard
    tls: ssl.SSLContext | None = None
    host: str = ""
    connected: bool = False
    refusal: str | None = None


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    charset: str | None
    location: str | None
    retry_after: str


_attempt: ContextVar[Attempt] = ContextVar("attempt")


class _Connector(aiohttp.TCPConnector):
    async def connect(self, *args: Any, **kwargs: Any) -> aiohttp.connector.Connection:
        connection = await super().connect(*args, **kwargs)
        _attempt.get().connected = True
        return connection


def _guarded_socket(address_info: aiohttp.AddrInfoType) -> socket.socket:
    """The guard sits where the socket is made, so it judges the address that is really used."""
    family, kind, protocol, _, address = address_info
    attempt = _attempt.get()
    if refusal := attempt.guard.refusal(attempt.host, address[0], address[1]):
        attempt.refusal = refusal
        raise PermissionError(refusal)
    return socket.socket(family, kind, protocol)


async def _without_resending(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp silently resends PUT and DELETE on a dropped connection, unless it meets an error it doesn't know."""
    try:
        return await handler(request)
    except (aiohttp.ClientError, OSError) as error:
        raise _failure(error) from None


def _failure(error: Exception) -> RequestFailed:
    attempt = _attempt.get()
    if attempt.connected:
        cause = error.message if isinstance(error, aiohttp.ClientResponseError) else error
        return RequestFailed("broken", f"{attempt.host} broke off its answer: {cause}")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = getattr(error.certificate_error, "verify_message", error.certificate_error)
        advice = "if its authority is a private one, give it as ca_bundle under auth"
        return RequestFailed("not_sent", f"the certificate of {attempt.host} is not trusted ({cause}); {advice}")
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
    return RequestFailed("not_sent", attempt.refusal or f"can't connect to {attempt.host}: {cause}")


class Transport:
    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def send(self, request: FilledRequest, attempt: Attempt, *, writes: bool, deadline: float) -> Response:
        """Raises RequestFailed. Only a read is retried, and only while there is time."""
        _attempt.set(attempt)
        for pause in () if writes else _RETRY_PAUSES:
            try:
                response = await self._follow(request, attempt, writes)
            except RequestFailed as failed:
                if failed.status or attempt.refusal or not _has_time(pause, deadline):
                    raise
            else:
                pause = int(response.retry_after) if response.retry_after.isdecimal() else pause
                if response.status not in _RETRY_STATUSES or not _has_time(pause, deadline):
                    return response
            await asyncio.sleep(pause)
        return await self._follow(request, attempt, writes)

    async def _follow(self, request: FilledRequest, attempt: Attempt, writes: bool) -> Response:
        url, method, body = _parse(request.url), request.method, request.body
        attempt.host = url.host or ""
        for _ in range(MAX_REDIRECTS + 1):
            attempt.connected = False
            response = await self._exchange(method, url, request.headers, body)
            if response.status not in (301, 302, 303, 307, 308) or not response.location:
                return response
            url = _redirect_target(url, response, writes)
            if response.status == 303:
                method, body = "GET", None
        raise RequestFailed("status", f"more than {MAX_REDIRECTS} redirects", response.status)

    async def _exchange(self, method: str, url: URL, headers: dict[str, str], body: bytes | None) -> Response:
        tls = _attempt.get().tls or True
        try:
            async with self._pool().request(
                method, url, headers=headers, data=body, allow_redirects=False, ssl=tls
            ) as response:
                chunks, size = [], 0
                async for chunk in response.content.iter_any():
                    chunks.append(chunk)
                    size += len(chunk)
                    if size > MAX_BODY:
                        raise RequestFailed("broken", "the response is larger than the limit of 10 MB", response.status)
                location, retry_after = response.headers.get("Location"), response.headers.get("Retry-After", "")
                return Response(response.status, b"".join(chunks), response.charset, location, retry_after[:9])
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _failure(error) from None

    def _pool(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=_Connector(limit=0, socket_factory=_guarded_socket),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=None),
                headers={"User-Agent": "Minutka"},
                skip_auto_headers=("Content-Type",),
                middlewares=(_without_resending,),
            )
        return self._session


def _has_time(pause: float, deadline: float) -> bool:
    """A retry that would run into the deadline turns a plain failure into a dropped call."""
    return pause <= min((deadline - asyncio.get_running_loop().time()) / 3, 2)


def _parse(url: str) -> URL:
    """Only the host is left for yarl to encode: it would rewrite a query that must stay as written."""
    path_starts = url.index("/", len("https://"))
    try:
        return URL(str(URL(url[:path_starts])) + url[path_starts:], encoded=True)
    except ValueError as error:
        raise RequestFailed("not_sent", f"the address is not valid: {error}") from None


def _redirect_target(url: URL, response: Response, writes: bool) -> URL:
    status = response.status
    try:
        target = url.join(URL(response.location or ""))
        same_origin = (target.scheme, target.raw_host, target.port) == (url.scheme, url.raw_host, url.port)
    except ValueError:
        raise RequestFailed("status", f"HTTP {status} to an address that is not valid", status) from None
    if not same_origin:
        raise RequestFailed("status", f"HTTP {status} to another origin, {target}; put that address in url", status)
    if writes and status not in (307, 308):
        raise RequestFailed("status", f"HTTP {status} to {target} would turn a write into a GET; put it in url", status)
    return target
