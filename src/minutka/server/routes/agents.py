"""Agents, as YAML in and out."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response

from minutka.errors import AgentError
from minutka.exact_json import Json
from minutka.server.history import iso
from minutka.server.refusals import Refusal
from minutka.server.routes.common import Body, service_of

router = APIRouter(prefix="/api/agents", tags=["Agents"])
_YAML = "application/yaml"
_TAKES_YAML = {"requestBody": {"required": True, "content": {_YAML: {"schema": {"type": "string"}}}}}


class Rollback(Body):
    version: int


async def _text(request: Request) -> str:
    try:
        return (await request.body()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(422, "the agent file must be UTF-8 text") from None


@router.get("")
async def list_agents(request: Request) -> Json:
    agents = await service_of(request).agents.every()
    return {
        "agents": [{"name": one.name, "published": one.published, "updated_at": iso(one.updated_at)} for one in agents]
    }


@router.post("", openapi_extra=_TAKES_YAML, status_code=201)
async def publish_file(request: Request) -> Json:
    """Publish an agent file under the name that it holds, in one step."""
    service = service_of(request)
    name, version = await service.agents.install(await _text(request))
    service.warm_up(name)
    return {"name": name, "version": version}


@router.get("/{name}")
async def get_draft(request: Request, name: str) -> Response:
    """The draft. Its ETag is the revision."""
    agent = await service_of(request).agents.get(name)
    return Response(agent.draft, media_type=_YAML, headers={"ETag": f'"{agent.revision}"'})


@router.put("/{name}", openapi_extra=_TAKES_YAML)
async def save_draft(
    request: Request, name: str, if_match: Annotated[str | None, Header(pattern=r'^"?\d{1,9}"?$')] = None
) -> Json:
    """Save a draft, even with mistakes. With If-Match, only if nobody has saved since that revision."""
    agents, text = service_of(request).agents, await _text(request)
    revision = await agents.save_draft(name, text, int(if_match.strip('"')) if if_match else None)
    try:
        mistakes, warnings = [], (await agents.check(name, text)).warnings
    except AgentError as error:
        mistakes, warnings = error.mistakes, []
    return {"revision": revision, "mistakes": list(map(asdict, mistakes)), "warnings": list(map(asdict, warnings))}


@router.delete("/{name}", status_code=204)
async def delete_agent(request: Request, name: str) -> None:
    """Its conversations stay in the history, and those in progress go on."""
    await service_of(request).agents.remove(name)


@router.post("/{name}/publish")
async def publish_draft(request: Request, name: str) -> Json:
    service = service_of(request)
    version = await service.agents.publish(name)
    service.warm_up(name)
    return {"version": version}


@router.post("/{name}/rollback")
async def roll_back(request: Request, name: str, body: Rollback) -> Json:
    await service_of(request).agents.roll_back(name, body.version)
    return {"version": body.version}


@router.get("/{name}/versions")
async def list_versions(request: Request, name: str) -> Json:
    versions = await service_of(request).agents.versions(name)
    return {"versions": [{"version": one.number, "created_at": iso(one.created_at)} for one in versions]}


@router.get("/{name}/versions/{version}")
async def get_version(request: Request, name: str, version: int) -> Response:
    return Response(await service_of(request).agents.text_of(name, version), media_type=_YAML)
