"""Which server processes are alive."""

import time

from sqlalchemy import Connection, delete, select

from minutka.store.conversations import LEASE_SECONDS
from minutka.store.database import upsert
from minutka.store.tables import replicas


def check_in(connection: Connection, id: str) -> None:
    upsert(connection, replicas, id=id, seen_at=time.time())


def check_out(connection: Connection, id: str) -> None:
    connection.execute(delete(replicas).where((replicas.c.id == id) | (replicas.c.seen_at < time.time() - 3600)))


def alive(connection: Connection) -> set[str]:
    return set(
        connection.execute(select(replicas.c.id).where(replicas.c.seen_at > time.time() - LEASE_SECONDS)).scalars()
    )
