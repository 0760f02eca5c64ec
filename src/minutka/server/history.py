"""Stored conversations as the API and the console see them, and their deletion."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta

from minutka.exact_json import Json
from minutka.server.agents import Agents
from minutka.server.contacts import Contact
from minutka.server.refusals import NoConversation, Refusal
from minutka.spoken import Locale
from minutka.store import conversations, deliveries
from minutka.store import history as stored
from minutka.store.agents import source_text
from minutka.store.database import Database
from minutka.store.history import Cursor, Filter

MAX_PAGE = 200
_BATCH = 200


def iso(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def _public(row: dict[str, Json]) -> dict[str, Json]:
    times = {"started_at": iso(row["started_at"]), "ended_at": iso(row["ended_at"])}
    return {name: value for name, value in row.items() if name != "source"} | times


class History:
    def __init__(self, database: Database, agents: Agents) -> None:
        self._database, self._agents = database, agents

    async def page(self, wanted: Filter, cursor: str | None = None, limit: int = 50) -> dict[str, Json]:
        """Newest first. `next` is the cursor of the following page, if there is one."""
        rows = await self._database.read(stored.page, wanted, _read_cursor(cursor) if cursor else None, limit + 1)
        following = f"{rows[limit - 1]['started_at']!r}_{rows[limit - 1]['id']}" if len(rows) > limit else None
        return {"conversations": [_public(row) for row in rows[:limit]], "next": following}

    async def batches(self, wanted: Filter) -> AsyncIterator[list[dict[str, Json]]]:
        """Everything that matches, with transcripts, in flat memory and with no long transaction."""
        async for rows in self._scan(wanted):
            yield [_public(row) for row in rows]

    async def columns(self, wanted: Filter) -> tuple[list[str], list[str]]:
        """The names of the results and of the variables of every version that matches."""
        agents = [
            await self._agents.by_source(source) for source in await self._database.read(stored.sources_of, wanted)
        ]
        results = dict.fromkeys(name for agent in agents for name in agent.definition.results)
        return list(results), list(dict.fromkeys(name for agent in agents for name in agent.variables))

    async def get(self, id: str) -> dict[str, Json]:
        row = await self._one(id)
        turns = await self._database.read(conversations.turns_of, id)
        owed = await self._database.read(deliveries.of_conversation, id)
        trace = [{"at": iso(turn.at), "text": turn.text, "events": turn.events} for turn in turns]
        return _public(row) | {"trace": trace, "deliveries": list(map(_public_delivery, owed))}

    async def source_of(self, id: str) -> str:
        """The agent's text as this conversation ran it."""
        return await self._database.read(source_text, (await self._one(id))["source"])

    async def deliveries(self, status: str, limit: int = MAX_PAGE) -> list[Json]:
        return list(map(_public_delivery, await self._database.read(deliveries.with_status, status, limit)))

    async def totals(
        self, agent: str | None, days: int, utc_offset: float = 0, drafts: bool = False
    ) -> dict[str, list[Json]]:
        since = ((datetime.now(UTC).timestamp() + utc_offset) // 86_400 - days + 1) * 86_400 - utc_offset
        totals = await self._database.read(stored.totals, agent, since, utc_offset, drafts)
        for row in totals["days"]:
            row["day"] = (date(1970, 1, 1) + timedelta(row["day"])).isoformat()
        return totals

    async def remove(self, ids: Sequence[str]) -> int:
        removed = 0
        for start in range(0, len(ids), _BATCH):
            removed += await self._database.write(stored.remove, ids[start : start + _BATCH])
        await self._database.scrub()
        return removed

    async def erase_caller(self, contact: str) -> int:
        """Deletes every conversation with this phone or e-mail address."""
        wanted, found = Contact(contact), list[str]()

        def among(rows: list[dict[str, Json]], locales: dict[str, Locale]) -> list[str]:
            return [row["id"] for row in rows if wanted.is_in(row, locales[row["source"]])]

        async for rows in self._scan(Filter()):
            locales = {source: await self._locale(source) for source in {row["source"] for row in rows}}
            found += await asyncio.to_thread(among, rows, locales)
        return await self.remove(found)

    async def expire(self, before: float) -> None:
        while ids := await self._database.read(stored.expired, before, _BATCH):
            await self.remove(ids)

    async def _one(self, id: str) -> dict[str, Json]:
        if row := await self._database.read(stored.one, id):
            return row
        raise NoConversation(id)

    async def _scan(self, wanted: Filter) -> AsyncIterator[list[dict[str, Json]]]:
        after: Cursor | None = None
        while rows := await self._database.read(stored.page, wanted, after, _BATCH, transcripts=True):
            after = (rows[-1]["started_at"], rows[-1]["id"])
            yield rows

    async def _locale(self, source: str) -> Locale:
        agent = await self._agents.by_source(source)
        return Locale(agent.language, agent.country, agent.now())


def _public_delivery(delivery: deliveries.Delivery) -> Json:
    return {key: value for key, value in asdict(delivery).items() if key != "saved"} | {
        "updated_at": iso(delivery.updated_at)
    }


def _read_cursor(cursor: str) -> Cursor:
    started, _, id = cursor.partition("_")
    try:
        return float(started), id
    except ValueError:
        raise Refusal(422, "the cursor must be the `next` of an earlier page") from None
