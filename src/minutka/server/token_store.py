"""OAuth tokens, encrypted in the database. A lease lets one replica at a time refresh them."""

import asyncio
from uuid import uuid4

from minutka.requests.oauth import TOKEN_TIMEOUT
from minutka.requests.outcome import RequestFailed
from minutka.server.refusals import Refusal
from minutka.server.vault import Vault
from minutka.store import tokens
from minutka.store.database import Database
from minutka.token_store import Change

LEASE = TOKEN_TIMEOUT + 15
_PAUSE = 0.05


class DatabaseTokenStore:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database, self._vault = database, vault

    async def update(self, key: str, change: Change) -> None:
        try:
            self._vault.seal("")  # with no key to seal it, a token must not be rotated and then lost
        except Refusal as refusal:
            raise RequestFailed("not_sent", str(refusal)) from None
        lease, renewed = uuid4().hex, None
        while not await self._database.jot(tokens.take, key, lease, LEASE):  # noqa: ASYNC110 (another process)
            await asyncio.sleep(_PAUSE)
        try:
            sealed = await self._database.read(tokens.sealed, key)
            renewed = self._vault.seal(await change(sealed and self._vault.unseal(sealed)))
        finally:
            await self._database.write(tokens.release, key, lease, renewed)
