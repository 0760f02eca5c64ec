"""What every replica does in the background. Each job is safe to run on several at once."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from minutka.server import metrics
from minutka.server.refusals import Refusal
from minutka.store import conversations, deliveries, replicas

if TYPE_CHECKING:
    from minutka.server.service import Service

_IDLE_AT_ONCE = 20
_log = logging.getLogger(__name__)


class Housekeeping:
    def __init__(self, service: "Service") -> None:
        self._service, self._database = service, service.database

    def jobs(self) -> list[Coroutine[object, None, None]]:
        idle_check = min(self._service.settings.idle_seconds / 2, 10)
        jobs = {
            self.stay_alive: 2.0,
            self._follow_settings: 2.0,
            self._count: 2.0,
            self._finish_idle: idle_check,
            self._service.deliveries.recover: 5.0,
            self._expire: 30.0,
        }
        return [_repeat(job, seconds) for job, seconds in jobs.items()]

    async def stay_alive(self) -> None:
        def check_in(connection: Connection, held: list[conversations.Leased]) -> None:
            replicas.check_in(connection, self._service.replica)
            conversations.renew(connection, held)

        await self._database.jot(check_in, sorted(self._service.conversations.leases, key=lambda leased: leased.id))

    async def _follow_settings(self) -> None:
        await self._service.vault.refresh()
        await self._service.options.refresh()

    async def _count(self) -> None:
        self._service.conversations.open_count = await self._database.read(conversations.count_open)
        metrics.OPEN.set(self._service.conversations.open_count)
        for status in ("pending", "failed"):
            metrics.DELIVERIES.labels(status).set(await self._database.read(deliveries.count, status))

    async def _finish_idle(self) -> None:
        since, tried = time.time() - self._service.settings.idle_seconds, set[str]()
        while ids := set(await self._database.read(conversations.idle, since, _IDLE_AT_ONCE + len(tried))) - tried:
            failures = await asyncio.gather(*(self._finish(id, since) for id in ids), return_exceptions=True)
            for id, failure in zip(ids, failures, strict=True):
                if failure:
                    tried.add(id)
                    _log.error(
                        "an idle conversation could not be finished", exc_info=failure, extra={"conversation": id}
                    )

    async def _finish(self, id: str, since: float) -> None:
        with suppress(Refusal):
            async with self._service.conversations.hold(id) as held:
                # A message may have come while this waited for the conversation.
                if await self._database.read(conversations.is_idle, id, since):
                    async for _ in held.finish("idle"):
                        pass

    async def _expire(self) -> None:
        if days := self._service.options.retention_days:
            await self._service.history.expire(time.time() - days * 86_400)


async def _repeat(job: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await job()
        except Exception:
            _log.exception("a background job failed, and will run again", extra={"job": job.__name__})
        await asyncio.sleep(seconds)
