"""A conversation while it runs. A lease gives it to one holder at a time, and every save checks that lease."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import Connection, bindparam, func, or_, select, update

from minutka.exact_json import Json
from minutka.store.changes import Change, apply
from minutka.store.tables import conversations, deliveries, request_runs, states, turns

LEASE_SECONDS = 8


@dataclass(frozen=True)
class Leased:
    id: str
    lease: str
    source: str
    version: int | None
    """None for a draft."""
    snapshot: str
    turns: int
    wait: float | None = None
    """The caller's longest wait for a first word."""
    line: str | None = None
    """The other party's number, if the host gave it."""
    has_ended: bool = False


@dataclass(frozen=True)
class Turn:
    number: int
    at: float
    key: str | None
    text: str | None
    """What the caller said; None for the opening and the ending."""
    events: list[Json]


@dataclass(frozen=True)
class Progress:
    """A conversation as it stands, and what has to be stored along with it."""

    agent: str
    snapshot: str
    transcript: list[Json]
    variables: dict[str, Json]
    results: dict[str, Json]
    caller: str | None
    search: str
    wait: float | None
    turns: int
    end_reason: str | None = None
    """Given once the results are final."""
    turn: Turn | None = None
    deliver: list[str] = field(default_factory=list)


# Built once: these run in every turn, and building a statement costs more than running it.
_SOURCE = select(conversations.c.source).where(conversations.c.id == bindparam("id"))
_TAKE = (
    update(states)
    .where(states.c.conversation == bindparam("id"))
    .where(or_(states.c.lease_until < bindparam("now"), states.c.lease == bindparam("holder")))
    .returning(
        _SOURCE.scalar_subquery(),
        _SOURCE.with_only_columns(conversations.c.version).scalar_subquery(),
        states.c.snapshot,
        states.c.turns,
        states.c.wait,
        states.c.line,
        states.c.idle_since.is_(None),
    )
)
_CHANGE_LEASE = update(states).where(states.c.conversation == bindparam("id"), states.c.lease == bindparam("holder"))
_TURN = select(*(turns.c[name] for name in ("number", "at", "key", "text", "events")))
_TURN = _TURN.where(turns.c.conversation == bindparam("id")).order_by(turns.c.number)
_KEYED_TURN = _TURN.where(turns.c.key == bindparam("wanted"))


def create(connection: Connection, leased: Leased, agent: str, channel: str, opening: Json) -> bool:
    """Returns False if the id is taken. The new conversation is already leased."""
    now = time.time()
    summary = {"agent": agent, "version": leased.version, "source": leased.source, "channel": channel}
    blank = {"started_at": now, "turns": 0, "variables": {}, "results": {}, "search": ""}
    lease = {"lease": leased.lease, "lease_until": now + LEASE_SECONDS, "idle_since": now}
    state = {"line": leased.line, "turns": 0, "opening": opening, "transcript": [], "snapshot": leased.snapshot}
    rows = [
        Change(conversations, {"id": leased.id, **summary, **blank}),
        Change(states, {"conversation": leased.id, **lease, **state}),
    ]
    return apply(connection, rows)


def exists(connection: Connection, id: str) -> bool:
    return connection.execute(_SOURCE, {"id": id}).first() is not None


def take(connection: Connection, id: str, lease: str, key: str | None) -> Leased | Turn | None:
    """The lease, or else the turn that this key already has. None if another holds it, or there is no such one."""
    now = time.time()
    taking = {"id": id, "now": now, "holder": lease, "lease": lease, "lease_until": now + LEASE_SECONDS}
    state = connection.execute(_TAKE, taking).first()
    # Looked for after the lease is taken, or its last holder could store this very turn in between.
    if key and (done := connection.execute(_KEYED_TURN, {"id": id, "wanted": key}).first()):
        release(connection, id, lease)
        return Turn(*done)
    return Leased(id, lease, *state) if state else None


def save(connection: Connection, leased: Leased, progress: Progress, keep_lease: bool) -> bool:
    """Returns False, having stored nothing, if the lease was lost or the conversation deleted."""
    now, id = time.time(), leased.id
    counts = {"turns": progress.turns, "wait": progress.wait}
    state = {
        "snapshot": progress.snapshot,
        "transcript": progress.transcript,
        "idle_since": None if progress.end_reason else now,
        "lease": leased.lease if keep_lease else None,
        "lease_until": now + LEASE_SECONDS if keep_lease else 0,
    }
    summary = {name: getattr(progress, name) for name in ("variables", "results", "caller", "search")}
    ending = {"end_reason": progress.end_reason, "ended_at": now} if progress.end_reason else {}
    changes = [
        Change(states, {**state, **counts}, where={"conversation": id, "lease": leased.lease}),
        Change(conversations, {**summary, **counts, **ending}, where={"id": id}),
    ]
    if turn := progress.turn:
        changes.append(Change(turns, {"conversation": id, **vars(turn)}))
        run = {"conversation": id, "at": now, "agent": progress.agent, "is_draft": leased.version is None}
        for response in (event for event in turn.events if event["type"] == "response" and not event["reused"]):
            result = {"request": response["name"], "ok": response["ok"], "seconds": response["seconds"]}
            changes.append(Change(request_runs, run | result))
    for request in progress.deliver:
        waiting = {"status": "pending", "attempts": 0, "saved": {}, "updated_at": now}
        changes.append(Change(deliveries, {"conversation": id, "request": request, **waiting}))
    return apply(connection, changes)


def release(connection: Connection, id: str, lease: str) -> None:
    connection.execute(_CHANGE_LEASE, {"id": id, "holder": lease, "lease": None, "lease_until": 0})


def renew(connection: Connection, held: Collection[Leased]) -> None:
    until = time.time() + LEASE_SECONDS
    if held:
        connection.execute(_CHANGE_LEASE, [{"id": one.id, "holder": one.lease, "lease_until": until} for one in held])


def turns_of(connection: Connection, id: str) -> list[Turn]:
    return [Turn(*row) for row in connection.execute(_TURN, {"id": id})]


def idle(connection: Connection, since: float, limit: int) -> list[str]:
    waiting = select(states.c.conversation).where(states.c.idle_since < since, states.c.lease_until < time.time())
    return list(connection.execute(waiting.order_by(states.c.idle_since).limit(limit)).scalars())


def is_idle(connection: Connection, id: str, since: float) -> bool:
    waiting = select(states.c.conversation).where(states.c.conversation == id, states.c.idle_since < since)
    return connection.execute(waiting).first() is not None


def count_open(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(states.c.idle_since.is_not(None))).scalar_one()
