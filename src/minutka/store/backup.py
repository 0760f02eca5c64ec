"""A backup is a zip file with one JSON Lines file for each table, so it restores into either database.

It holds the recordings of calls too.
"""

import os
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec
from sqlalchemy import Connection, MetaData, Table, insert, select
from sqlalchemy.exc import DBAPIError

from minutka import exact_json
from minutka.errors import SettingsError, UsageError
from minutka.store.database import Database

_REVISION, _BATCH = "alembic_version", 500
_TRANSIENT = ("replicas", _REVISION)


def back_up(database: Database, recordings: Path, path: Path) -> int:
    """Safe while the server runs. Returns how many conversations it holds."""
    unfinished = path.with_name(f"{path.name}.part")
    try:
        unfinished.touch(mode=0o600)
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED) as archive:
            with database.frozen() as connection:
                counts = {table.name: _dump(connection, table, archive) for table in _stored_tables(connection)}
            _add_recordings(recordings, archive)
        with unfinished.open("rb") as written:
            os.fsync(written.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise SettingsError(f"can't write {path}: {error.strerror}") from None
    finally:
        unfinished.unlink(missing_ok=True)
    return counts["conversations"]


def restore(database: Database, recordings: Path, path: Path) -> int:
    """Into a database that holds no agents or conversations. Returns how many conversations were restored."""
    try:
        with zipfile.ZipFile(path) as archive:
            # The rows go into the tables as they were then, and the later migrations follow.
            database.migrate(exact_json.decode(archive.read(f"{_REVISION}.jsonl"))["version_num"])
            with database.transaction() as connection:
                counts = _load(connection, archive)
                _unpack_recordings(archive, recordings)
    except OSError as error:
        raise UsageError(f"can't restore from {path}: {error.strerror} ({error.filename})") from None
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError, DBAPIError) as error:
        raise UsageError(
            f"{path} is not a whole Minutka backup ({type(error).__name__}); nothing was restored"
        ) from None
    database.migrate()
    return counts["conversations"]


def _add_recordings(folder: Path, archive: zipfile.ZipFile) -> None:
    for file in folder.glob("*.wav"):
        with suppress(FileNotFoundError):  # its conversation has just been deleted
            archive.write(file, file.name, zipfile.ZIP_STORED)


def _unpack_recordings(archive: zipfile.ZipFile, folder: Path) -> None:
    if names := [name for name in archive.namelist() if name.endswith(".wav")]:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        archive.extractall(folder, names)


def _stored_tables(connection: Connection) -> list[Table]:
    """As the database has them, whichever release made it."""
    stored = MetaData()
    stored.reflect(connection)
    return stored.sorted_tables


def _dump(connection: Connection, table: Table, archive: zipfile.ZipFile) -> int:
    count = 0
    with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as lines:
        for row in connection.execute(select(table).execution_options(yield_per=_BATCH)):
            lines.write(exact_json.encode({str(name): value for name, value in row._mapping.items()}) + b"\n")
            count += 1
    return count


def _load(connection: Connection, archive: zipfile.ZipFile) -> dict[str, int]:
    tables = [table for table in _stored_tables(connection) if table.name not in _TRANSIENT]
    for table in tables:
        if table.name in ("agents", "conversations", "secrets") and connection.execute(select(table).limit(1)).first():
            raise UsageError(f"the database already holds {table.name}; restore into an empty one")
    for table in reversed(tables):
        connection.execute(table.delete())
    return {table.name: sum(_insert(connection, table, archive)) for table in tables}


def _insert(connection: Connection, table: Table, archive: zipfile.ZipFile) -> Iterator[int]:
    with archive.open(f"{table.name}.jsonl") as lines:
        while batch := [msgspec.json.decode(line) for line in islice(lines, _BATCH)]:
            connection.execute(insert(table), batch)
            yield len(batch)
