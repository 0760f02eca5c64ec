"""OAuth tokens, encrypted in the database. A lease lets one replica at a time refresh them."""

import asyncio
import time
from uuid import uuid4

from sqlalchemy import Connection, select

from minutka.exact_json import Json
from minutka.requests.oauth import TOKEN_TIMEOUT
from minutka.requests.outcome import RequestFailed
from minutka.server.refusals import Refusal
from minutka.server.vault import Vault
from minutka.store.database import Database, insert_or_ignore, upsert
from minutka.store.tables import options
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
        name, holder, sealed = f"oauth:{key}", uuid4().hex, None
        while (row := await self._database.write(_take, name, holder)) is None:  # noqa: ASYNC110 (another process)
            await asyncio.sleep(_PAUSE)
        try:
            sealed = self._vault.seal(await change(row.get("sealed") and self._vault.unseal(row["sealed"])))
        finally:
            await self._database.write(_release, name, holder, sealed)


def _locked_row(connection: Connection, name: str) -> dict[str, Json]:
    insert_or_ignore(connection, options, name=name, value={})
    return dict(connection.scalar(select(options.c.value).where(options.c.name == name).with_for_update()) or {})


def _take(connection: Connection, name: str, holder: str) -> dict[str, Json] | None:
    row = _locked_row(connection, name)
    if row.get("until", 0) > time.time() and row["holder"] != holder:
        return None
    upsert(connection, options, name=name, value=row | {"holder": holder, "until": time.time() + LEASE})
    return row


def _release(connection: Connection, name: str, holder: str, sealed: str | None) -> None:
    row = _locked_row(connection, name)
    row |= ({"sealed": sealed} if sealed else {}) | ({"until": 0} if row.get("holder") == holder else {})
    upsert(connection, options, name=name, value=row)
