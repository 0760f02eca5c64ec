"""The example agents' APIs, served on loopback once an author starts from an example."""

import asyncio
from contextlib import AsyncExitStack, suppress
from importlib.resources import files

from minutka import examples
from minutka.console.objections import Objection
from minutka.examples.serving import example_apis
from minutka.server.options import Changes, Options


class ExampleHost:
    def __init__(self, options: Options, port: int) -> None:
        self._options, self._port = options, port
        self._running = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._is_ready = False

    async def resume(self) -> None:
        """Agents made from an example go on working after a restart."""
        if self._is_allowed():
            with suppress(OSError):  # `minutka demo --api` or another replica has the port
                await self._running.enter_async_context(example_apis(self._port))
            self._is_ready = True

    async def source(self, name: str) -> str:
        """The example's file, with its API running and allowed."""
        async with self._starting:
            if not self._is_ready:
                await self._start()
            if not self._is_allowed():
                hosts = self._options.describe()["allow_hosts"]
                await self._options.change(Changes(allow_hosts=[*hosts, f"127.0.0.1:{self._port}"]))
        return examples.source(name, self._port)

    def scenarios(self, name: str) -> str:
        return files(examples).joinpath(f"{name}.scenarios.yaml").read_text(encoding="utf-8")

    async def aclose(self) -> None:
        await self._running.aclose()

    def _is_allowed(self) -> bool:
        return f"127.0.0.1:{self._port}" in self._options.describe()["allow_hosts"]

    async def _start(self) -> None:
        try:
            self._port = await self._running.enter_async_context(example_apis(self._port))
        except OSError:
            raise Objection(
                409,
                f"The examples' API needs port {self._port}, and another program has it.",
                f"Сервису для примеров нужен порт {self._port}, но он занят другой программой.",
            ) from None
        self._is_ready = True
