import asyncio
import json

from sqlalchemy import select
from support.oauth import Issuer
from support.server import running_server

from minutka.store.tables import tokens


async def test_replicas_refresh_once_and_store_the_token_encrypted(server_settings, api):
    issuer = Issuer(api)
    auth = {"type": "oauth2", "token_url": f"{api.url}/token", "client_id": "a", "refresh_token": "{secret.FIRST}"}
    request = {"url": f"{api.url}/x", "auth": "a", "run": "on_start"}
    agent = {"name": "a", "instruction": "-", "greeting": "Hi", "auth": {"a": auth}, "requests": {"R": request}}
    async with running_server(server_settings) as one, running_server(server_settings) as other:
        await one.service.vault.put("FIRST", "refresh-0")
        await other.service.vault.refresh()
        await one.publish(json.dumps(agent))
        for serial in (1, 2):
            await asyncio.gather(*(replica.open("a") for replica in (one, other) * 4))
            accepted = [each for each in api.to("/x") if each.headers["Authorization"] == f"Bearer access-{serial}"]
            assert (issuer.serial, issuer.refused, len(accepted)) == (serial, 0, 8)
            issuer.revoke()
        (stored,) = await one.service.database.read(lambda connection: connection.execute(select(tokens)).all())
    assert "refresh-" in one.service.vault.unseal(stored.sealed) and "refresh-" not in str(stored)
    assert not (server_settings.library.data / "tokens").exists()
