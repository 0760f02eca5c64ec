"""Runs queries off the event loop, on SQLite or PostgreSQL."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, OperationalError

from minutka.errors import SettingsError
from minutka.store.sqlite_log import SqliteLog, truncate, tune

P = ParamSpec("P")
T = TypeVar("T")
_RETRY_PAUSES = (0, 0.2, 0.5, 1, 2)
_MIGRATION_LOCK = 0x4D696E75


def database_url(configured: str | None, data: Path) -> URL:
    if not configured:
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            (data / "minutka.sqlite").touch(mode=0o600)
        except OSError as error:
            raise SettingsError(f"can't write to the data folder {data} (MINUTKA_DATA): {error.strerror}") from None
        return URL.create("sqlite", database=str(data / "minutka.sqlite"))
    try:
        url = make_url(configured)
    except (ArgumentError, ValueError):
        url = URL.create("")
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise SettingsError("MINUTKA_DATABASE_URL must look like postgresql://user:password@host/database")
    return url.set(drivername="postgresql+psycopg")


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        # SQLite has one writer at a time, and a queue of our own is fairer than its busy-wait.
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else 8, "database-write")
        self._readers = ThreadPoolExecutor(4, "database-read")
        self._log = SqliteLog(f"{url.database}-wal")
        waiting = {"timeout": 30} if self.is_sqlite else {"connect_timeout": 5}
        self.engine: Engine = create_engine(url, pool_size=12, hide_parameters=True, connect_args=waiting)
        if self.is_sqlite:
            event.listen(self.engine, "connect", tune)

    def migrate(self, revision: str = "head") -> None:
        config = Config()
        config.set_main_option("script_location", "minutka.store:migrations")
        try:
            with self.engine.begin() as connection:
                self.lock_for_writing(connection)
                if not self.is_sqlite:
                    connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
                config.attributes["connection"] = connection
                command.upgrade(config, revision)
        except OperationalError as error:
            raise SettingsError(f"can't open the database {self.url}: {error.orig}") from None
        except CommandError:
            raise SettingsError("the database or the backup was made by a later release of Minutka") from None

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self._readers, lambda connection: query(connection, *args, **kwargs))

    async def write(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """One transaction, durable once this returns."""
        result = await self._write(lambda connection: query(connection, *args, **kwargs), durable=True)
        if self.is_sqlite:
            await self._log.flush()
        return result

    async def jot(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """One transaction that a power cut may undo, such as a lease. It does not wait for the disk."""
        return await self._write(lambda connection: query(connection, *args, **kwargs), durable=False)

    async def scrub(self) -> None:
        """Empty SQLite's log, which still holds the old copies of deleted rows."""
        if self.is_sqlite:
            await self._run(self._writers, truncate)

    async def _write(self, query: Callable[[Connection], T], durable: bool) -> T:
        def locked(connection: Connection) -> T:
            self.lock_for_writing(connection)
            if not (durable or self.is_sqlite):
                connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
            return query(connection)

        return await self._run(self._writers, locked)

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self._log.close()
        self.engine.dispose()

    def lock_for_writing(self, connection: Connection) -> None:
        if self.is_sqlite:
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    async def _run(self, threads: ThreadPoolExecutor, query: Callable[[Connection], T]) -> T:
        def transaction() -> T:
            with self.engine.begin() as connection:
                return query(connection)

        loop, give_up_at = asyncio.get_running_loop(), time.monotonic() + 10
        for pause in _RETRY_PAUSES:
            try:
                return await loop.run_in_executor(threads, transaction)
            except OperationalError:  # a restarted database, or a deadlock: the transaction was rolled back
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(pause)
        return await loop.run_in_executor(threads, transaction)


def insert_or_ignore(connection: Connection, table: Table, **values: object) -> bool:
    """Returns whether the row is new."""
    statement = _dialect_insert(connection, table).values(values).on_conflict_do_nothing()
    return connection.execute(statement.returning(*table.primary_key)).first() is not None


def upsert(connection: Connection, table: Table, **values: object) -> None:
    statement = _dialect_insert(connection, table).values(values)
    changes = {name: statement.excluded[name] for name in values}
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes))


def _dialect_insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
