"""One voice, with the fixed phrases that it has already recorded."""

import asyncio
import hashlib
import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from minutka.agent.definition import Language
from minutka.errors import ModelError
from minutka.voice.seams import Synthesiser

_MOST_BYTES = 64_000_000
_log = logging.getLogger(__name__)


class Phrasebook:
    """Only what `learn` is given is kept, so nothing that was said about a caller outlives the call."""

    def __init__(self, synthesiser: Synthesiser, language: Language, rate: int, folder: Path) -> None:
        self._synthesiser, self._language, self._rate, self._folder = synthesiser, language, rate, folder
        self._known: dict[str, bytes] = {}
        self._learning = asyncio.Lock()

    def __contains__(self, text: str) -> bool:
        return text in self._known

    async def say(self, text: str) -> bytes:
        if text in self._known or not re.search(r"\w", text):
            return self._known.get(text, b"")
        with suppress(ModelError):  # one more try costs less than a call that can't go on
            return await self._synthesiser.synthesise(text, self._rate, self._language)
        return await self._synthesiser.synthesise(text, self._rate, self._language)

    async def learn(self, texts: Iterable[str]) -> None:
        """One at a time, so that a live reply never queues behind more than one."""
        for text in texts:
            async with self._learning:
                self._known[text] = self._known.pop(text) if text in self._known else await self._recorded(text)
            while sum(map(len, self._known.values())) > _MOST_BYTES:
                del self._known[next(iter(self._known))]

    async def _recorded(self, text: str) -> bytes:
        name = hashlib.sha256(repr((self._synthesiser.identity, self._language, self._rate, text)).encode())
        path = self._folder / f"{name.hexdigest()[:32]}.pcm"
        with suppress(OSError):
            return await asyncio.to_thread(path.read_bytes)
        audio = await self.say(text)
        await asyncio.to_thread(_store, path, audio)
        return audio


def _store(path: Path, audio: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(audio)
        draft.replace(path)
    except OSError as error:
        _log.debug("A phrase is kept in memory only: %s", error)
