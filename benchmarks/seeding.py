"""Fills a server's database with finished conversations, quickly."""

import random
import time
from collections.abc import Iterator

from sqlalchemy import Connection, Table, insert, select

from minutka import examples
from minutka.exact_json import Json
from minutka.examples.serving import example_apis
from minutka.server.service import Service
from minutka.server.settings import ServerSettings
from minutka.store import tables

_COPIED = (tables.conversations, tables.states, tables.turns, tables.request_runs)


async def seed_history(settings: ServerSettings, count: int) -> None:
    """Holds one real order-status call, and stores copies of it spread over the last 90 days."""
    async with example_apis() as port, Service(settings).running() as service:
        await service.agents.install(f"mode: steps\n{examples.source('order-status', port)}")
        id = (await service.turns.start("order-status", {}).answer()).id
        for line in ("482915", "202 555 0143", "Goodbye"):
            await service.turns.reply(id, line).answer()
        for first in range(1, count, 5000):
            await service.database.write(_copy, id, range(first, min(first + 5000, count)))


def _copy(connection: Connection, id: str, numbers: range) -> None:
    for table in _COPIED:
        key = "id" if table is tables.conversations else "conversation"
        rows = [dict(row) for row in connection.execute(select(table).where(table.c[key] == id)).mappings()]
        connection.execute(insert(table), list(_varied(table, key, rows, numbers)))


def _varied(table: Table, key: str, rows: list[dict[str, Json]], numbers: range) -> Iterator[dict[str, Json]]:
    for number in numbers:
        draw = random.Random(number)
        at = time.time() // 3600 * 3600 - draw.uniform(0, 90 * 86_400)
        changes = {
            key: f"{number:032x}",
            "at": at,
            "started_at": at,
            "ended_at": at + 40,
            "wait": draw.uniform(0.1, 1.5),
        }
        changes |= {
            "end_reason": draw.choices(["goodbye", "hangup", "timeout"], [7, 2, 1])[0],
            "ok": draw.random() > 0.03,
        }
        yield from (row | {name: value for name, value in changes.items() if name in table.c} for row in rows)
