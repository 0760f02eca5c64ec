"""Sealed OAuth tokens, each with a lease for the replica that is refreshing it."""

import time

from sqlalchemy import Connection, select, update

from minutka.store.database import insert_or_ignore
from minutka.store.tables import tokens


def take(connection: Connection, key: str, lease: str, seconds: float) -> bool:
    insert_or_ignore(connection, tokens, key=key, lease_until=0)
    now = time.time()
    free = update(tokens).where(tokens.c.key == key, (tokens.c.lease_until < now) | (tokens.c.lease == lease))
    return bool(connection.execute(free.values(lease=lease, lease_until=now + seconds)).rowcount)


def sealed(connection: Connection, key: str) -> str | None:
    return connection.execute(select(tokens.c.sealed).where(tokens.c.key == key)).scalar()


def release(connection: Connection, key: str, lease: str, renewed: str | None) -> None:
    """A renewed token is kept even if the lease has run out, since the old one no longer works."""
    own = update(tokens).where(tokens.c.key == key)
    if renewed:
        connection.execute(own.values(sealed=renewed))
    connection.execute(own.where(tokens.c.lease == lease).values(lease_until=0))
