"""Secrets, encrypted in the database. They can be written and listed, and only requests read them."""

import logging
import os
import re
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from hashlib import sha256

from cryptography.fernet import Fernet, InvalidToken

from minutka.errors import SettingsError
from minutka.server.refusals import Refusal
from minutka.server.settings import ServerSettings
from minutka.store import configuration
from minutka.store.database import Database

KEY_FILE = "encryption.key"
MAX_SECRET = 20_000
_SHORTEST_KEY = 32
_log = logging.getLogger(__name__)


class Vault:
    def __init__(self, database: Database, settings: ServerSettings) -> None:
        self._database = database
        key = settings.encryption_key or (_key_from_file(settings) if database.is_sqlite else None)
        if key and len(key) < _SHORTEST_KEY:
            raise SettingsError("MINUTKA_ENCRYPTION_KEY needs 32 random characters or more: try `openssl rand -hex 32`")
        self._fernet = key and Fernet(urlsafe_b64encode(sha256(key.encode()).digest()))
        self._sealed: dict[str, str] = {}
        self.values: dict[str, str] = {}
        """Changed in place, so that whoever holds it sees the current secrets."""

    def seal(self, text: str) -> str:
        if not self._fernet:
            # A key in one replica's folder would leave the others unable to read what it stores.
            raise Refusal(409, "to store secrets in PostgreSQL, give every replica the same MINUTKA_ENCRYPTION_KEY")
        return self._fernet.encrypt(text.encode(errors="replace")).decode()

    def unseal(self, sealed: str) -> str | None:
        with suppress(InvalidToken):
            return self._fernet.decrypt(sealed).decode() if self._fernet else None
        return None

    def names(self) -> dict[str, bool]:
        """Each stored secret, and whether this server's key opens it."""
        return {name: name in self.values for name in sorted(self._sealed)}

    async def put(self, name: str, value: str) -> None:
        if not re.fullmatch(r"[\w-]{1,100}", name):
            raise Refusal(422, "a secret's name has letters, digits, '-' and '_'")
        if not 0 < len(value.strip()) <= MAX_SECRET:
            raise Refusal(422, f"a secret has from 1 to {MAX_SECRET} characters")
        await self._database.write(configuration.set_secret, name, self.seal(value.strip()))
        await self.refresh()

    async def remove(self, name: str) -> None:
        if not await self._database.write(configuration.remove_secret, name):
            raise Refusal(404, f"there is no secret {name}")
        await self.refresh()

    async def refresh(self) -> None:
        sealed = await self._database.read(configuration.read_secrets)
        if sealed == self._sealed:
            return
        self._sealed, opened = sealed, {name: self.unseal(text) for name, text in sealed.items()}
        self.values.clear()
        self.values.update({name: value for name, value in opened.items() if value})
        if locked := sorted(sealed.keys() - self.values.keys()):
            _log.error("These secrets were stored under another MINUTKA_ENCRYPTION_KEY: %s", ", ".join(locked))


def _key_from_file(settings: ServerSettings) -> str:
    path = settings.library.data / KEY_FILE
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(secrets.token_hex(32))
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileExistsError):  # another process has just made one, and that one stands
            path.hardlink_to(draft)
        draft.unlink()
    return path.read_text().strip()
