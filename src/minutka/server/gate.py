"""Stands before every route, page and socket: who is asking, how often and with how much."""

import time
from collections import Counter
from urllib.parse import quote

from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from minutka.server import metrics
from minutka.server.refusals import Refusal, error_response
from minutka.server.service import Service

MAX_BODY = 2_000_000
SESSION_COOKIE = "minutka_session"
OPEN_PATHS = frozenset({"/healthz", "/login", "/setup", "/api/session", "/api/setup"})
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"referrer-policy", b"same-origin"),
]


class Gate:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._access = app, service.access
        self._rate = max(int(service.settings.rate_limit), 1)
        self._second, self._requests = 0, Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
                metrics.HTTP.labels(message["status"]).inc()
            await send(message)

        connection = HTTPConnection(scope)
        try:
            scope["holder"] = await self._admit(connection)
        except (Refusal, OperationalError) as error:
            return await self._refuse(connection, error, receive, marked)
        # A socket outlives its handshake, so it asks again for each message.
        scope["admit"] = lambda: self._admit(connection)
        await self._app(scope, _limited(scope, receive), marked)

    async def _admit(self, connection: HTTPConnection) -> str:
        scheme, _, key = connection.headers.get("authorization", "").partition(" ")
        holder = None
        if scheme.lower() == "bearer":
            holder = await self._access.holder_of(key.strip(), "key")
        elif _is_cross_site(connection):
            raise Refusal(403, "a page of another site may not use this server")
        elif session := connection.cookies.get(SESSION_COOKIE):
            holder = await self._access.holder_of(session, "session")
        name = holder or f"address:{connection.client.host if connection.client else ''}"
        self._count(name)
        if holder is None and connection.scope["path"] not in OPEN_PATHS:
            raise Refusal(401, "send an API key as `Authorization: Bearer KEY`, or sign in")
        return name

    def _count(self, holder: str) -> None:
        """Not with `limits`, whose store would start a hundred threads a second here."""
        if (second := int(time.monotonic())) != self._second:
            self._second, self._requests = second, Counter()
        self._requests[holder] += 1
        if self._requests[holder] > self._rate:
            raise Refusal(429, f"more than {self._rate} requests in a second (MINUTKA_RATE_LIMIT)")

    async def _refuse(self, connection: HTTPConnection, error: Exception, receive: Receive, send: Send) -> None:
        if connection.scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        wants_page = "text/html" in connection.headers.get("accept", "") and connection.scope["method"] == "GET"
        if wants_page and isinstance(error, Refusal) and error.status == 401:
            response = RedirectResponse(f"/login?next={quote(connection.scope['path'])}", 303)
            return await response(connection.scope, receive, send)
        await error_response(error)(connection.scope, receive, send)


def _limited(scope: Scope, receive: Receive) -> Receive:
    """Starlette's own limit would answer in plain text, and name no size. A route may use it to allow more."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > (limit := scope.get(MAX_BODY_SIZE_SCOPE_KEY, MAX_BODY)):
            raise HTTPException(413, f"the body is larger than the limit of {limit / 1e6:g} MB")
        return message

    return counted


def _is_cross_site(connection: HTTPConnection) -> bool:
    """A browser sends the cookie along from another port of the same host, which SameSite allows."""
    origin = connection.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != connection.headers.get("host")
