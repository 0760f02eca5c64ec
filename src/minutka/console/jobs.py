"""Work that can outlast an HTTP request, such as a model's download. The page asks again until it is done."""

import asyncio
from collections.abc import Coroutine
from uuid import uuid4

from minutka.console.objections import Objection
from minutka.exact_json import Json

_PATIENCE = 1
_KEPT = 50


class Jobs:
    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[Json]] = {}

    async def start(self, work: Coroutine[object, None, Json]) -> Json:
        for finished in [id for id, task in self._tasks.items() if task.done()][:-_KEPT]:
            del self._tasks[finished]
        id = uuid4().hex
        self._tasks[id] = asyncio.create_task(work)
        return await self.state(id)

    async def state(self, id: str) -> Json:
        """Raises what the work raised."""
        if id not in self._tasks:
            raise Objection(404, "The server has restarted. Try again.", "Сервер перезапустился. Повторите.")
        done, _ = await asyncio.wait([self._tasks[id]], timeout=_PATIENCE)
        return {"result": self._tasks[id].result()} if done else {"job": id}

    async def aclose(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
