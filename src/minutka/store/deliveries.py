"""The on_end requests that a conversation owes, and how each has fared."""

import time
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, func, insert, select, update

from minutka.exact_json import Json
from minutka.store.tables import conversations, deliveries, request_runs, states


@dataclass(frozen=True)
class Delivery:
    conversation: str
    request: str
    status: Literal["pending", "sent", "failed"]
    attempts: int
    error: str | None
    saved: dict[str, Json]
    updated_at: float


def of_conversation(connection: Connection, id: str) -> list[Delivery]:
    return [Delivery(*row) for row in connection.execute(select(deliveries).where(deliveries.c.conversation == id))]


def with_status(connection: Connection, status: str, limit: int) -> list[Delivery]:
    statement = select(deliveries).where(deliveries.c.status == status).order_by(deliveries.c.updated_at.desc())
    return [Delivery(*row) for row in connection.execute(statement.limit(limit))]


def owing(connection: Connection) -> set[str]:
    return set(connection.execute(select(deliveries.c.conversation).where(deliveries.c.status == "pending")).scalars())


def count(connection: Connection, status: str) -> int:
    return connection.execute(select(func.count()).where(deliveries.c.status == status)).scalar_one()


def source_and_snapshot(connection: Connection, id: str) -> tuple[str, str] | None:
    statement = select(conversations.c.source, states.c.snapshot).join(states).where(conversations.c.id == id)
    row = connection.execute(statement).first()
    return (row.source, row.snapshot) if row else None


def record(connection: Connection, attempted: Delivery, seconds: float) -> None:
    id, request = attempted.conversation, attempted.request
    owed = update(deliveries).filter_by(conversation=id, request=request).where(deliveries.c.status != "sent")
    if connection.execute(owed.values(vars(attempted))).rowcount:
        agent, version = connection.execute(
            select(conversations.c.agent, conversations.c.version).filter_by(id=id)
        ).one()
        run = {"conversation": id, "agent": agent, "is_draft": version is None, "request": request}
        result = {"at": attempted.updated_at, "ok": attempted.status == "sent", "seconds": seconds}
        connection.execute(insert(request_runs), run | result)


def retry_failed(connection: Connection, id: str) -> int:
    failed = update(deliveries).where(deliveries.c.conversation == id, deliveries.c.status == "failed")
    return connection.execute(failed.values(status="pending", attempts=0, updated_at=time.time())).rowcount
