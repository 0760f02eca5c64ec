"""API keys, sign-in sessions and set-up links. Only their hashes are stored."""

import time
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sqlalchemy import Connection, delete, insert, or_, select

from minutka.store.tables import credentials

Kind: TypeAlias = Literal["key", "session", "setup"]


@dataclass(frozen=True)
class Credential:
    hash: str
    kind: Kind
    name: str
    created_at: float
    expires_at: float | None


def add(connection: Connection, credential: Credential) -> None:
    connection.execute(delete(credentials).where(credentials.c.expires_at < time.time()))
    connection.execute(insert(credentials), vars(credential))


def find(connection: Connection, digest: str, kind: Kind) -> Credential | None:
    is_live = or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > time.time())
    statement = select(credentials).where(credentials.c.hash == digest, credentials.c.kind == kind, is_live)
    row = connection.execute(statement).first()
    return Credential(*row) if row else None


def of_kind(connection: Connection, kind: Kind) -> list[Credential]:
    statement = select(credentials).where(credentials.c.kind == kind).order_by(credentials.c.created_at)
    return [Credential(*row) for row in connection.execute(statement)]


def remove(connection: Connection, kind: Kind, /, **matching: str) -> int:
    return connection.execute(delete(credentials).filter_by(kind=kind, **matching)).rowcount
