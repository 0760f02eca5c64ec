"""Recordings, as files named after their conversations."""

import asyncio
import logging
import time
from pathlib import Path

from sqlalchemy.exc import OperationalError

from minutka.server.calls.storage import existing
from minutka.store.database import Database

SWEEP_EVERY = 5.0
_BATCH = 500
_log = logging.getLogger(__name__)


class Recordings:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder

    def file_of(self, id: str) -> Path:
        return self._folder / f"{id}.wav"

    async def find(self, id: str) -> Path | None:
        path = self.file_of(id)
        stored = await self._database.read(existing, [id])
        return path if id in stored and await asyncio.to_thread(path.is_file) else None

    async def follow_deletions(self) -> None:
        """However a conversation is deleted, and on whichever replica, its file follows it."""
        while True:
            started = time.monotonic()
            try:
                await self._sweep()
            except (OSError, OperationalError) as error:
                _log.warning("deleted conversations' recordings could not be removed: %s", type(error).__name__)
            await asyncio.sleep(max(SWEEP_EVERY, 100 * (time.monotonic() - started)))

    async def _sweep(self) -> None:
        # A partial one is being written, or was left by a server that was killed.
        paths = await asyncio.to_thread(lambda: [*self._folder.glob("*.wav"), *self._folder.glob("*.partial")])
        for start in range(0, len(paths), _BATCH):
            batch = {path.stem: path for path in paths[start : start + _BATCH]}
            for id in batch.keys() - await self._database.read(existing, list(batch)):
                await asyncio.to_thread(batch[id].unlink, missing_ok=True)
