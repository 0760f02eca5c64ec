"""Secrets, keys, settings, health and metrics."""

import asyncio

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from minutka.exact_json import Json
from minutka.server import metrics
from minutka.server.history import iso
from minutka.server.options import Changes
from minutka.server.refusals import Refusal
from minutka.server.routes.common import Body, service_of
from minutka.store import replicas

router = APIRouter(tags=["Operating"])


class Secret(Body):
    value: str


class NewKey(Body):
    name: str


@router.get("/healthz")
async def health(request: Request) -> Json:
    """200 while the database answers. It needs no key."""
    try:
        async with asyncio.timeout(3):
            await service_of(request).database.read(replicas.alive)
    except TimeoutError:
        raise Refusal(503, "the database is not available") from None
    return {"status": "ok"}


@router.get("/metrics")
async def get_metrics() -> Response:
    metrics.TASKS.set(len(asyncio.all_tasks()))
    return Response(await asyncio.to_thread(generate_latest), media_type=CONTENT_TYPE_LATEST)


@router.get("/api/secrets")
async def list_secrets(request: Request) -> Json:
    """Names only: a secret can't be read back."""
    vault = service_of(request).vault
    await vault.refresh()
    return {"secrets": [{"name": name, "usable": usable} for name, usable in vault.names().items()]}


@router.put("/api/secrets/{name}", status_code=204)
async def put_secret(request: Request, name: str, body: Secret) -> None:
    await service_of(request).vault.put(name, body.value)


@router.delete("/api/secrets/{name}", status_code=204)
async def delete_secret(request: Request, name: str) -> None:
    await service_of(request).vault.remove(name)


@router.get("/api/keys")
async def list_keys(request: Request) -> Json:
    keys = await service_of(request).access.keys()
    return {"keys": [{"name": key.name, "created_at": iso(key.created_at)} for key in keys]}


@router.post("/api/keys", status_code=201)
async def create_key(request: Request, body: NewKey) -> Json:
    """The key is shown this once."""
    return {"name": body.name.strip(), "key": await service_of(request).access.create_key(body.name)}


@router.delete("/api/keys/{name:path}", status_code=204)
async def revoke_key(request: Request, name: str) -> None:
    await service_of(request).access.revoke_key(name)


@router.get("/api/settings")
async def get_settings(request: Request) -> Json:
    return service_of(request).options.describe()


@router.patch("/api/settings")
async def change_settings(request: Request, body: Changes) -> Json:
    options = service_of(request).options
    await options.change(body)
    return options.describe()
