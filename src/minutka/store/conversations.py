"""A conversation while it runs. A lease gives it to one holder at a time, and every save checks that lease."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import Connection, bindparam, func, insert, or_, select, update

from minutka.exact_json import Json
from minutka.store.database import insert_or_ignore
from minutka.store.tables import conversations, deliveries, request_runs, states, turns

LEASE_SECONDS = 8


@dataclass(frozen=True)
class Leased:
    id: str
    lease: str
    source: str
    snapshot: str
    turns: int
    wait: float | None = None
    """The caller's longest wait for a first word."""
    line: str | None = None
    """The other party's number, if the host gave it."""
    end_reason: str | None = None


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


def create(
    connection: Connection,
    leased: Leased,
    agent: str,
    version: int | None,
    channel: str,
    opening: Json,
    most: float | None = None,
) -> bool | None:
    """Returns False if the id is taken, and None if `most` are open. The new conversation is already leased."""
    if most is not None and count_open(connection) >= most:
        return False if connection.execute(_HEAD, {"id": leased.id}).first() else None
    now = time.time()
    summary = {"agent": agent, "version": version, "source": leased.source, "channel": channel, "started_at": now}
    blank = {"turns": 0, "variables": {}, "results": {}, "search": ""}
    if not insert_or_ignore(connection, conversations, id=leased.id, **summary, **blank):
        return False
    lease = {"lease": leased.lease, "lease_until": now + LEASE_SECONDS, "idle_since": now}
    state = {"line": leased.line, "opening": opening, "transcript": [], "snapshot": leased.snapshot}
    connection.execute(insert(states), {"conversation": leased.id, **lease, **state})
    return True


# Built once: these run in every turn, and building a statement costs more than running it.
_TAKE = (
    update(states)
    .where(states.c.conversation == bindparam("id"))
    .where(or_(states.c.lease_until < bindparam("now"), states.c.lease == bindparam("holder")))
    .returning(states.c.snapshot, states.c.line)
)
_HEAD = select(conversations.c.source, conversations.c.turns, conversations.c.wait, conversations.c.end_reason).where(
    conversations.c.id == bindparam("id")
)
_SAVE_STATE = update(states).where(states.c.conversation == bindparam("id"), states.c.lease == bindparam("holder"))
_SAVE_SUMMARY = update(conversations).where(conversations.c.id == bindparam("which"))
_TURN = select(*(turns.c[name] for name in ("number", "at", "key", "text", "events")))
_TURN = _TURN.where(turns.c.conversation == bindparam("id")).order_by(turns.c.number)
_KEYED_TURN = _TURN.where(turns.c.key == bindparam("wanted"))
_ADD_TURN, _ADD_RUN = insert(turns), insert(request_runs)


def take(connection: Connection, id: str, lease: str, key: str | None) -> Leased | Turn | bool:
    """The lease; or the turn that this key already has; or True while another holds it, False if there is none."""
    now = time.time()
    taking = {"id": id, "now": now, "holder": lease, "lease": lease, "lease_until": now + LEASE_SECONDS}
    state = connection.execute(_TAKE, taking).first()
    # Looked for after the lease is taken, or its last holder could store this very turn in between.
    if key and (done := connection.execute(_KEYED_TURN, {"id": id, "wanted": key}).first()):
        release(connection, id, lease)
        return Turn(*done)
    head = connection.execute(_HEAD, {"id": id}).first()
    if head is None or state is None:
        return head is not None
    return Leased(id, lease, head.source, state.snapshot, head.turns, head.wait, state.line, head.end_reason)


def save(connection: Connection, leased: Leased, progress: Progress, keep_lease: bool) -> bool:
    """Returns False, having stored nothing, if the lease was lost or the conversation deleted."""
    now, id = time.time(), leased.id
    state = {
        "snapshot": progress.snapshot,
        "transcript": progress.transcript,
        "idle_since": None if progress.end_reason else now,
        "lease": leased.lease if keep_lease else None,
        "lease_until": now + LEASE_SECONDS if keep_lease else 0,
    }
    if not connection.execute(_SAVE_STATE, {"id": id, "holder": leased.lease, **state}).rowcount:
        return False
    summary = {name: getattr(progress, name) for name in ("variables", "results", "caller", "search", "wait", "turns")}
    ending = {"end_reason": progress.end_reason, "ended_at": now} if progress.end_reason else {}
    connection.execute(_SAVE_SUMMARY, {"which": id, **summary, **ending})
    if turn := progress.turn:
        connection.execute(_ADD_TURN, {"conversation": id, **vars(turn)})
        responses = (event for event in turn.events if event["type"] == "response" and not event["reused"])
        run = {"conversation": id, "at": now, "agent": progress.agent}
        if runs := [run | {"request": got["name"], "ok": got["ok"], "seconds": got["seconds"]} for got in responses]:
            connection.execute(_ADD_RUN, runs)
    for request in progress.deliver:
        waiting = {"status": "pending", "attempts": 0, "saved": {}, "updated_at": now}
        insert_or_ignore(connection, deliveries, conversation=id, request=request, **waiting)
    return True


def release(connection: Connection, id: str, lease: str) -> None:
    connection.execute(_SAVE_STATE, {"id": id, "holder": lease, "lease": None, "lease_until": 0})


def renew(connection: Connection, held: Collection[Leased]) -> None:
    until = time.time() + LEASE_SECONDS
    if held:
        connection.execute(_SAVE_STATE, [{"id": one.id, "holder": one.lease, "lease_until": until} for one in held])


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
