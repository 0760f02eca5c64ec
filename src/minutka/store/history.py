"""Finding, counting and deleting stored conversations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, Select, case, cast, delete, func, select, tuple_

from minutka.exact_json import Json
from minutka.store.tables import conversations, deliveries, request_runs, states

Cursor = tuple[float, str]
_DAY = 86_400
_C = conversations.c
_SUMMARY = [column for column in _C if column.name != "search"]


@dataclass(frozen=True)
class Filter:
    agent: str | None = None
    end_reason: str | None = None
    """`open` finds those that have not ended."""
    channel: str | None = None
    caller: str | None = None
    since: float | None = None
    until: float | None = None
    search: str | None = None
    undelivered: bool = False
    """Only those with an on_end request that has finally failed."""

    def conditions(self) -> list[ColumnElement[bool]]:
        equal = {_C.agent: self.agent, _C.channel: self.channel, _C.caller: self.caller}
        found = [column == value for column, value in equal.items() if value]
        if self.end_reason:
            found.append(_C.end_reason.is_(None) if self.end_reason == "open" else _C.end_reason == self.end_reason)
        if self.since is not None:
            found.append(_C.started_at >= self.since)
        if self.until is not None:
            found.append(_C.started_at < self.until)
        if self.undelivered:
            found.append(_C.id.in_(select(deliveries.c.conversation).where(deliveries.c.status == "failed")))
        return found + [
            _C.search.contains(word, autoescape=True) for word in searchable(self.search or "").split()[:10]
        ]


def searchable(text: str) -> str:
    """Lowered here, since SQLite can't lower Cyrillic."""
    return text.lower().replace("ё", "е")


def page(
    connection: Connection, wanted: Filter, after: Cursor | None, limit: int, transcripts: bool = False
) -> list[dict[str, Json]]:
    """Newest first."""
    statement = select(*_SUMMARY).where(*wanted.conditions())
    if transcripts:
        statement = statement.add_columns(states.c.transcript).join(states)
    if after:
        statement = statement.where(tuple_(_C.started_at, _C.id) < after)
    rows = connection.execute(statement.order_by(_C.started_at.desc(), _C.id.desc()).limit(limit))
    return [dict(row) for row in rows.mappings()]


def one(connection: Connection, id: str) -> dict[str, Json] | None:
    statement = select(*_SUMMARY, states.c.transcript, states.c.opening).join(states).where(_C.id == id)
    row = connection.execute(statement).mappings().first()
    return None if row is None else dict(row)


def sources_of(connection: Connection, wanted: Filter) -> Sequence[str]:
    return connection.execute(select(_C.source).where(*wanted.conditions()).distinct()).scalars().all()


def totals(
    connection: Connection, agent: str | None, since: float, utc_offset: float, drafts: bool
) -> dict[str, list[Json]]:
    """For each day and end reason, the calls and their summed wait; for each request, its runs and time."""
    day = cast(func.floor((_C.started_at + utc_offset) / _DAY), Integer).label("day")
    sums = (func.count().label("calls"), func.sum(_C.wait).label("wait"), func.count(_C.wait).label("timed"))
    days = select(day, _C.end_reason, *sums).where(*Filter(agent=agent, since=since).conditions())
    runs = request_runs.c
    failures = func.sum(case((runs.ok, 0), else_=1)).label("failures")
    times = (func.avg(runs.seconds).label("mean_seconds"), func.max(runs.seconds).label("max_seconds"))
    requests = select(runs.agent, runs.request, func.count().label("runs"), failures, *times).where(runs.at >= since)
    if agent:
        requests = requests.where(runs.agent == agent)
    if not drafts:
        days, requests = days.where(_C.version.is_not(None)), requests.where(~runs.is_draft)
    groups: dict[str, Select[*tuple[Any, ...]]] = {
        "days": days.group_by("day", _C.end_reason).order_by("day"),
        "requests": requests.group_by(runs.agent, runs.request).order_by(runs.agent, runs.request),
    }
    return {name: [dict(row) for row in connection.execute(query).mappings()] for name, query in groups.items()}


def expired(connection: Connection, before: float, limit: int) -> Sequence[str]:
    """A result that has not reached the business is kept, even if its request has finally failed."""
    undelivered = select(deliveries.c.conversation).where(deliveries.c.status.in_(("pending", "failed")))
    old = select(_C.id).where(_C.started_at < before, _C.ended_at < before, _C.id.not_in(undelivered))
    return connection.execute(old.limit(limit)).scalars().all()


def remove(connection: Connection, ids: Sequence[str]) -> int:
    return connection.execute(delete(conversations).where(_C.id.in_(ids))).rowcount
