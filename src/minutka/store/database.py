"""Runs queries off the event loop, on SQLite or PostgreSQL."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Table, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, OperationalError

from minutka.errors import SettingsError
from minutka.store.sqlite_log import SqliteLog, truncate, tune

P = ParamSpec("P")
T = TypeVar("T")
Query: TypeAlias = Callable[Concatenate[Connection, P], T]
_RETRY_PAUSES = (0, 0.2, 0.5, 1, 2)
_SCRUB_TRIES = 40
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
    """Connections commit each statement by itself, so that only a real transaction pays for BEGIN and COMMIT."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._log = SqliteLog(f"{url.database}-wal")
        self._readers = _Pool(url, "read", 4)
        # SQLite has one writer at a time, and a queue of our own is fairer than its busy-wait.
        self._writers = _Pool(url, "write", 1 if self.is_sqlite else 8)
        self._jotters = self._writers if self.is_sqlite else _Pool(url, "jot", 2)
        if not self.is_sqlite:
            event.listen(self._jotters.engine, "connect", _never_wait_for_the_disk)

    def migrate(self, revision: str = "head") -> None:
        config = Config()
        config.set_main_option("script_location", "minutka.store:migrations")
        try:
            with self.transaction() as connection:
                if not self.is_sqlite:
                    connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
                config.attributes["connection"] = connection
                command.upgrade(config, revision)
        except OperationalError as error:
            raise SettingsError(f"can't open the database {self.url}: {error.orig}") from None
        except CommandError:
            raise SettingsError("the database or the backup was made by a later release of Minutka") from None

    async def read(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._readers.run(None, lambda connection: query(connection, *args, **kwargs))

    async def write(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """One transaction, durable once this returns."""
        return await self._durably(self._begin, lambda connection: query(connection, *args, **kwargs))

    async def write_at_once(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `write`, for a query that is a single statement on PostgreSQL."""
        return await self._durably(self._lock, lambda connection: query(connection, *args, **kwargs))

    async def jot(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Statements that each stand alone, and that a power cut may undo, such as taking a lease."""
        return await self._jotters.run(self._lock, lambda connection: query(connection, *args, **kwargs))

    async def scrub(self) -> None:
        """Empty SQLite's log, which still holds the old copies of deleted rows. Only a long backup prevents it."""
        for _ in range(_SCRUB_TRIES if self.is_sqlite else 0):
            if await self._writers.run(None, truncate):
                return
            await asyncio.sleep(0.2)

    def transaction(self) -> AbstractContextManager[Connection]:
        """For work that has no event loop to keep free."""
        return self._writers.connection(self._begin)

    def frozen(self) -> AbstractContextManager[Connection]:
        """The database as it is now, whatever is written meanwhile."""
        return self._readers.connection("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")

    def close(self) -> None:
        for pool in (self._writers, self._jotters, self._readers):
            pool.close()
        self._log.close()

    @property
    def _lock(self) -> str | None:
        return "BEGIN IMMEDIATE" if self.is_sqlite else None

    @property
    def _begin(self) -> str:
        return self._lock or "BEGIN"

    async def _durably(self, begin: str | None, query: Callable[[Connection], T]) -> T:
        result = await self._writers.run(begin, query)
        if self.is_sqlite:
            await self._log.flush()
        return result


class _Pool:
    """Threads, and a connection for each."""

    def __init__(self, url: URL, name: str, size: int) -> None:
        is_sqlite = url.get_backend_name() == "sqlite"
        options = {"timeout": 30, "isolation_level": None} if is_sqlite else {"connect_timeout": 5, "autocommit": True}
        self.engine = create_engine(url, pool_size=size, hide_parameters=True, connect_args=options)
        self._threads = ThreadPoolExecutor(size, f"database-{name}")
        if is_sqlite:
            event.listen(self.engine, "connect", tune)

    @contextmanager
    def connection(self, begin: str | None) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if begin:
                connection.exec_driver_sql(begin)
            yield connection

    async def run(self, begin: str | None, query: Callable[[Connection], T]) -> T:
        def attempt() -> T:
            with self.connection(begin) as connection:
                return query(connection)

        loop, give_up_at = asyncio.get_running_loop(), time.monotonic() + 10
        for pause in _RETRY_PAUSES:
            try:
                return await loop.run_in_executor(self._threads, attempt)
            except OperationalError:  # a restarted database, or a deadlock
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(pause)
        return await loop.run_in_executor(self._threads, attempt)

    def close(self) -> None:
        self._threads.shutdown()
        self.engine.dispose()


def _never_wait_for_the_disk(connection: Any, _: object) -> None:
    connection.execute("SET synchronous_commit = off")


def insert_or_ignore(connection: Connection, table: Table, **values: object) -> bool:
    """Returns whether the row is new."""
    statement = insert_for(connection.dialect.name, table).values(values).on_conflict_do_nothing()
    return connection.execute(statement.returning(*table.primary_key)).first() is not None


def upsert(connection: Connection, table: Table, **values: object) -> None:
    statement = insert_for(connection.dialect.name, table).values(values)
    changes = {name: statement.excluded[name] for name in values}
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes))


def insert_for(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    """The kind of insert that can be told what to do on a conflict."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
