"""Options and sealed secrets, which every replica reads."""

import time

from sqlalchemy import Connection, delete, select

from minutka.exact_json import Json
from minutka.store.database import upsert
from minutka.store.tables import options, secrets


def read_options(connection: Connection) -> dict[str, Json]:
    return {row.name: row.value for row in connection.execute(select(options))}


def set_options(connection: Connection, changes: dict[str, Json]) -> None:
    for name, value in changes.items():
        upsert(connection, options, name=name, value=value)


def read_secrets(connection: Connection) -> dict[str, str]:
    return {row.name: row.sealed for row in connection.execute(select(secrets))}


def set_secret(connection: Connection, name: str, sealed: str) -> None:
    upsert(connection, secrets, name=name, sealed=sealed, updated_at=time.time())


def remove_secret(connection: Connection, name: str) -> bool:
    return bool(connection.execute(delete(secrets).where(secrets.c.name == name)).rowcount)
