"""A real HTTP server on loopback that records what it gets and answers as it is told."""

import asyncio
import json
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from aiohttp import web


@dataclass
class Received:
    method: str
    target: str
    headers: object
    body: bytes
    connection: int

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return parse_qsl(self.target.partition("?")[2], keep_blank_values=True)

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    gate: asyncio.Event | None = None
    """The answer waits until this is set."""
    drop: bool = False
    """Close the connection with no answer."""
    pieces: list = field(default_factory=list)
    """In place of a body: bytes to stream, and events to wait for between them."""


def never():
    return Answer(gate=asyncio.Event())


class Api:
    """`answers` maps a path to an answer, a function of the request, or a tuple whose last item repeats."""

    def __init__(self):
        self.received, self.answers = [], {}
        self._arrived = asyncio.Event()

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    def to(self, path):
        return [request for request in self.received if request.path == path]

    async def has_received(self, count):
        async with asyncio.timeout(20):
            while len(self.received) < count:
                self._arrived.clear()
                await self._arrived.wait()

    def answer(self, request):
        answer = self.answers.get(request.path, {})
        if isinstance(answer, tuple):
            answer = answer[min(len(self.to(request.path)), len(answer)) - 1]
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Answer) else Answer(answer)

    async def _handle(self, raw):
        port = raw.transport.get_extra_info("peername")[1]
        request = Received(raw.method, raw.raw_path, raw.headers, await raw.content.read(), port)
        self.received.append(request)
        self._arrived.set()
        answer = self.answer(request)
        if answer.gate:
            await answer.gate.wait()
        if answer.drop:
            raw.transport.abort()
        if answer.pieces:
            response = web.StreamResponse(status=answer.status, headers=answer.headers)
            await response.prepare(raw)
            for piece in answer.pieces:
                await (response.write(piece) if isinstance(piece, bytes) else piece.wait())
            return response
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        return web.Response(status=answer.status, body=body, headers=answer.headers)
