"""Who may use the server: holders of API keys, and the owner, who signs in with a password."""

import asyncio
import hmac
import secrets
import time
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from sqlalchemy import Connection

from minutka.server.refusals import Refusal
from minutka.store import configuration, credentials
from minutka.store.credentials import Credential, Kind
from minutka.store.database import Database

SESSION_SECONDS = 14 * 86_400
SHORTEST_PASSWORD = 10
_SETUP_SECONDS = 86_400
_TRUSTED_FOR = 2
_GUESSES = RateLimitItemPerMinute(10)


def _digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).hexdigest()


class Access:
    def __init__(self, database: Database, first_key: str | None) -> None:
        self._database, self._first_key = database, first_key and _digest(first_key)
        self._recent: dict[tuple[Kind, str], tuple[float, Credential]] = {}
        self._guesses = MovingWindowRateLimiter(MemoryStorage())
        self._hashing = asyncio.Semaphore(2)

    async def holder_of(self, token: str, kind: Kind) -> str | None:
        """A name for whoever holds this token, or None if it is not valid."""
        digest, now = _digest(token), time.monotonic()
        if kind == "key" and self._first_key and hmac.compare_digest(digest, self._first_key):
            return "key:MINUTKA_API_KEY"
        until, found = self._recent.get((kind, digest), (0, None))
        if until < now:
            self._recent.pop((kind, digest), None)
            if found := await self._database.read(credentials.find, digest, kind):
                self._recent[kind, digest] = (now + _TRUSTED_FOR, found)
        return f"{kind}:{found.name}" if found else None

    async def keys(self) -> list[Credential]:
        return await self._database.read(credentials.of_kind, "key")

    async def create_key(self, name: str) -> str:
        if not 0 < len(name.strip()) <= 100:
            raise Refusal(422, "a key needs a name of up to 100 characters")
        if any(key.name == name.strip() for key in await self.keys()):
            raise Refusal(409, f"there is already a key named {name}")
        return await self._issue("key", name.strip(), None, prefix="mk_")

    async def revoke_key(self, name: str) -> None:
        if not await self._database.write(credentials.remove, "key", name=name):
            raise Refusal(404, f"there is no key named {name}")
        self._recent.clear()

    async def has_owner(self) -> bool:
        return await self._password_hash() is not None

    async def setup_token(self) -> str:
        """For the one-time link that sets the owner's password."""
        return await self._issue("setup", "owner", _SETUP_SECONDS)

    async def set_password(self, setup_token: str, password: str) -> str:
        """Signs out everyone else. Returns a session."""
        if not SHORTEST_PASSWORD <= len(password) <= 1000:
            raise Refusal(422, f"the password needs at least {SHORTEST_PASSWORD} characters")
        spent = Refusal(403, "this link is used or has expired; `minutka password` prints a new one")
        if not await self._database.read(credentials.find, _digest(setup_token), "setup"):
            raise spent
        hashed = await asyncio.to_thread(PasswordHasher().hash, password.encode(errors="replace"))
        if not await self._database.write(_replace_password, _digest(setup_token), hashed):
            raise spent
        self._recent.clear()
        return await self.open_session()

    async def sign_in(self, password: str, address: str) -> str:
        if not self._guesses.hit(_GUESSES, address):
            raise Refusal(429, "too many attempts; wait a minute")
        stored = await self._password_hash()
        if stored is None:
            raise Refusal(401, "no password is set yet; open the link that the server printed")
        try:
            async with self._hashing:
                await asyncio.to_thread(PasswordHasher().verify, stored, password.encode(errors="replace"))
        except VerificationError:
            raise Refusal(401, "the password is wrong") from None
        self._guesses.clear(_GUESSES, address)
        return await self.open_session()

    async def open_session(self) -> str:
        return await self._issue("session", "owner", SESSION_SECONDS)

    async def sign_out(self, session: str) -> None:
        await self._database.write(credentials.remove, "session", hash=_digest(session))
        self._recent.clear()

    async def _password_hash(self) -> str | None:
        return (await self._database.read(configuration.read_options)).get("password")

    async def _issue(self, kind: Kind, name: str, lifetime: float | None, prefix: str = "") -> str:
        token, now = prefix + secrets.token_urlsafe(32), time.time()
        await self._database.write(
            credentials.add, Credential(_digest(token), kind, name, now, lifetime and now + lifetime)
        )
        return token


def _replace_password(connection: Connection, setup_digest: str, hashed: str) -> bool:
    if not credentials.remove(connection, "setup", hash=setup_digest):
        return False
    credentials.remove(connection, "setup")
    credentials.remove(connection, "session")
    configuration.set_options(connection, {"password": hashed})
    return True
