"""Where OAuth tokens are kept, so that a rotated refresh token outlives the process that got it."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Protocol, TypeAlias

Change: TypeAlias = Callable[[str | None], Awaitable[str]]


class TokenStore(Protocol):
    async def update(self, key: str, change: Change) -> None:
        """Store what `change` makes of the stored text. Across all processes, one `change` of a key runs at a time."""


class FileTokenStore:
    """A file for each key, in a folder that only its owner can read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def update(self, key: str, change: Change) -> None:
        from filelock import AsyncFileLock

        path = self._folder / f"{key}.json"
        await asyncio.to_thread(self._folder.mkdir, 0o700, parents=True, exist_ok=True)
        async with AsyncFileLock(path.with_suffix(".lock"), mode=0o600):
            stored = await asyncio.to_thread(_read, path)
            if (changed := await change(stored)) != stored:
                await asyncio.to_thread(_replace, path, changed)


def _read(path: Path) -> str | None:
    return path.read_text(encoding="utf-8") if path.exists() else None


def _replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
