import asyncio
import io
import re
from dataclasses import replace

import aiohttp
import pytest
from sqlalchemy import select

from minutka.store.tables import metadata


def everything_stored(connection):
    return repr([connection.execute(select(table)).all() for table in metadata.sorted_tables])


async def test_every_route_but_health_and_sign_in_needs_a_key(client):
    paths = (await client.ok("GET", "/openapi.json"))["paths"]
    asked = [(method, re.sub(r"\{\w+\}", "1", path)) for path in paths for method in paths[path]]
    asked += [("GET", "/docs"), ("GET", "/openapi.json"), ("GET", "/"), ("GET", "/healthz/../api/agents")]
    for key in (None, "wrong"):
        open_ones = {path for method, path in asked if (await client(method, path, key=key)).status != 401}
        assert open_ones == {"/healthz", "/api/setup", "/api/session"}
    with pytest.raises(aiohttp.WSServerHandshakeError):
        await client.session.ws_connect(f"{client.url}/api/conversations/1/ws")
    assert not re.search(rb'"https?://', (await client("GET", "/docs")).body)


async def test_keys_are_stored_hashed_and_can_be_revoked(client):
    key = (await client.ok("POST", "/api/keys", {"name": "site"}))["key"]
    assert (await client("GET", "/api/agents", key=key)).status == 200
    assert key not in await client.service.database.read(everything_stored)
    await client.ok("DELETE", "/api/keys/site")
    assert (await client("GET", "/api/agents", key=key)).status == 401


async def test_the_owner_sets_a_password_once_and_signs_in(client):
    assert (await client("POST", "/api/session", {"password": ""}, key=None)).status == 401
    setup = {"token": await client.service.access.setup_token(), "password": "correct horse"}
    assert [(await client("POST", "/api/setup", setup, key=None)).status for _ in range(2)] == [204, 403]
    signed_in = await client("POST", "/api/session", {"password": "correct horse"}, key=None)
    cookie = {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]}
    assert (await client("GET", "/api/agents", key=None, headers=cookie)).status == 200
    assert (
        await client("GET", "/api/agents", key=None, headers=cookie | {"Origin": "http://127.0.0.1:1"})
    ).status == 403
    await client("DELETE", "/api/session", key=None, headers=cookie)
    assert (await client("GET", "/api/agents", key=None, headers=cookie)).status == 401
    guesses = await asyncio.gather(*(client("POST", "/api/session", {"password": "x"}, key=None) for _ in range(11)))
    assert sorted(got.status for got in guesses) == [401] * 10 + [429]


async def test_a_secret_is_used_but_never_read_back(start, api, shop):
    client = await start()
    await client.ok("PUT", "/api/secrets/TOKEN", {"value": "tok-zqxj9c71"})
    client = await start()
    api.answers["/status"] = lambda request: {"status": request.headers["X-Key"]}
    await client.publish(shop.replace("params:", 'headers: {X-Key: "{secret.TOKEN}"}, params:'))
    answer = await client.say(await client.open("shop"), "482915")
    assert api.received[0].headers["X-Key"] == "tok-zqxj9c71"
    assert await client.ok("GET", "/api/secrets") == {"secrets": [{"name": "TOKEN", "usable": True}]}
    refused = await client("PUT", "/api/secrets/TOKEN", {"valeu": "tok-zqxj9c71"})
    assert "zqxj" not in repr(answer) + refused.error + await client.service.database.read(everything_stored)


async def test_the_address_guard_is_on_until_a_host_is_allowed(start, server_settings, api):
    client = await start(library=replace(server_settings.library, allow_hosts=()))
    id = await client.open("shop")
    assert "MINUTKA_ALLOW_HOSTS" in repr(await client.say(id, "482915"))
    assert not api.received
    assert "no http://" in (await client("PATCH", "/api/settings", {"allow_hosts": [api.url]})).error
    await client.ok("PATCH", "/api/settings", {"allow_hosts": ["127.0.0.1"]})
    assert "собран" in (await client.say(id, "да"))["text"]


async def test_a_models_key_is_not_sent_to_a_new_address(start, server_settings):
    client = await start(library=replace(server_settings.library, model_url=None, model=None))
    first = await client.ok("PATCH", "/api/settings", {"model_url": "http://127.0.0.1:1/v1", "model_key": "sk-zqxj"})
    renamed = await client.ok("PATCH", "/api/settings", {"model": "other"})
    moved = await client.ok("PATCH", "/api/settings", {"model_url": "http://127.0.0.1:2/v1"})
    assert [got["has_model_key"] for got in (first, renamed, moved)] == [True, True, False]


async def test_the_request_rate_is_limited(start):
    client = await start(rate_limit=2)
    assert 429 in [got.status for got in await asyncio.gather(*(client("GET", "/api/agents") for _ in range(30)))]


async def test_the_limit_on_open_conversations_is_exact(start):
    client = await start(max_conversations=1)
    opening = {"method": "POST", "path": "/api/conversations", "json": {"agent": "shop"}}
    id = (await client.ok(**opening, headers={"Idempotency-Key": "a"}))["id"]
    assert (await client.ok(**opening, headers={"Idempotency-Key": "a"}))["id"] == id
    assert [got.status for got in await asyncio.gather(client(**opening), client(**opening))] == [429, 429]
    await client.ok("POST", f"/api/conversations/{id}/finish")
    assert sorted(got.status for got in await asyncio.gather(client(**opening), client(**opening))) == [200, 429]


async def test_bad_input_is_refused_with_its_cause(client):
    half = "\ud800"
    for method, path, body in [
        ("POST", "/api/keys", {"name": half}),
        ("POST", "/api/callers/erase", {"contact": f"a@{half}"}),
        ("PATCH", "/api/settings", {"allow_hosts": [half]}),
        ("POST", "/v1/chat/completions", {"model": half, "messages": []}),
    ]:
        assert "unicode" in (await client(method, path, body)).error
    cut_emoji = {"model": "shop", "messages": [{"role": "user", "content": half}]}
    assert (await client("POST", "/v1/chat/completions", cut_emoji)).status == 200
    large = {"model": "shop", "messages": [], "metadata": {"note": "x" * 100_001}}
    assert "100 kB" in (await client("POST", "/v1/chat/completions", large)).error
    assert "Content-Type" in (await client("POST", "/api/conversations", data='{"agent": "shop"}')).error
    assert (await client("GET", "/healthz", key=None, headers={"Origin": "http://["})).status == 403
    for path, chunked in (("/api/agents", None), ("/api/agents", True), ("/api/conversations", None)):
        assert "2 MB" in (await client("POST", path, data=io.BytesIO(b"x" * 2_000_001), chunked=chunked)).error
