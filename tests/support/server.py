"""The real server, in this process or in its own, and a client for its API."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass

import aiohttp
import uvicorn
from support.command import spawn

from minutka.server.app import create_app
from minutka.server.service import Service
from minutka.server.serving import address_of, listen

KEY = "first-key"


@dataclass
class Got:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        return self.json["error"]["message"]


class Client:
    def __init__(self, url, session, service=None):
        self.url, self.session, self.service = url, session, service

    async def __call__(self, method, path, json=None, key=KEY, headers=None, **options):
        headers = ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        async with self.session.request(method, self.url + path, json=json, headers=headers, **options) as response:
            return Got(response.status, response.headers, await response.read())

    async def ok(self, method, path, json=None, **options):
        got = await self(method, path, json, **options)
        assert got.status < 300, got.body
        return got.json if got.body else None

    async def publish(self, source):
        return await self.ok("POST", "/api/agents", data=source.encode())

    async def open(self, agent, **variables):
        return (await self.ok("POST", "/api/conversations", {"agent": agent, "variables": variables}))["id"]

    async def say(self, id, *lines, **options):
        for line in lines:
            answer = await self.ok("POST", f"/api/conversations/{id}/messages", {"text": line}, **options)
        return answer

    async def conversation(self, id):
        return await self.ok("GET", f"/api/conversations/{id}")


@asynccontextmanager
async def running_server(settings, extend=nullcontext):
    """`extend(app)` is entered before the app is served."""
    async with Service(settings).running() as service, aiohttp.ClientSession() as session:
        app = create_app(service)
        async with extend(app):
            with listen("127.0.0.1", 0) as listener:
                server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
                serving = asyncio.create_task(server._serve([listener]))
                try:
                    yield Client(address_of(listener), session, service)
                finally:
                    await session.close()
                    server.should_exit = True
                    await serving


class ServerProcess:
    """`minutka serve`, as an operator runs it."""

    def __init__(self, *arguments, port=0, **environment):
        self.port = port
        defaults = {"MINUTKA_API_KEY": KEY, "MINUTKA_ALLOW_HOSTS": "127.0.0.1"}
        self._arguments, self._environment, self.output, self.process = arguments, defaults | environment, "", None

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *error):
        await self.kill()

    async def start(self):
        self.process = await spawn("serve", *self._arguments, "--port", self.port, **self._environment)
        while not (address := re.search(r"is at (\S+:(\d+))", line := (await self.process.stdout.readline()).decode())):
            assert line, self.output
            self.output += line
        self.url, self.port, self._reading = address[1], int(address[2]), asyncio.create_task(self._read())

    async def _read(self):
        while chunk := await self.process.stdout.read(65536):
            self.output += chunk.decode(errors="replace")

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        return await self.wait()

    async def wait(self):
        await self._reading
        return await self.process.wait()


async def eventually(check, seconds=60):
    """The first true result of an async function."""
    async with asyncio.timeout(seconds):
        while not (result := await check()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return result
