"""SQLite's write-ahead log, flushed once for many transactions.

Left to itself SQLite waits for the disk while it holds its one write lock, which allows only a few hundred commits a
second. So it commits without waiting, and whoever needs durability then waits for a flush that others share.
"""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "wal_autocheckpoint=10000", "foreign_keys=ON", "secure_delete=ON")


def tune(connection: Any, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def truncate(connection: Connection) -> bool:
    """Returns False if a reader is in the way, rather than hold up the writers."""
    connection.exec_driver_sql("PRAGMA busy_timeout=50")
    is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
    connection.exec_driver_sql("PRAGMA busy_timeout=30000")
    return not is_busy


class SqliteLog:
    def __init__(self, path: str) -> None:
        self._path, self._thread = path, ThreadPoolExecutor(1, "database-flush")
        self._asked = self._flushed = 0

    async def flush(self) -> None:
        """Returns once everything committed before this call is on the disk."""
        self._asked += 1
        await asyncio.get_running_loop().run_in_executor(self._thread, self._flush, self._asked)

    def close(self) -> None:
        self._thread.shutdown()

    def _flush(self, ticket: int) -> None:
        if self._flushed < ticket:
            covered = self._asked
            # With no log, SQLite has already moved everything into the database and flushed that.
            with suppress(FileNotFoundError), Path(self._path).open("r+b") as log:
                os.fsync(log.fileno())
            self._flushed = covered
