"""Trying one request, and reading its response."""

import asyncio

from fastapi import APIRouter, Request, Response
from pydantic import Field

from minutka.agent.loading import parse_agent
from minutka.console import responses
from minutka.console.workspace import workspace_of
from minutka.server.refusals import JsonResponse
from minutka.server.routes.common import Body

router = APIRouter(prefix="/agents/{name}/trials")


class Trial(Body):
    request: str
    samples: dict[str, str]
    may_write: bool = False


class Branch(Body):
    location: list[str | int]
    offset: int = Field(0, ge=0, le=10**8)


@router.post("")
async def send(request: Request, name: str, body: Trial) -> Response:
    workspace = workspace_of(request)
    draft = (await workspace.service.agents.get(name)).draft
    agent = await asyncio.to_thread(
        parse_agent, await workspace.worker.run(responses.lone_request, draft, body.request)
    )
    with workspace.service.options.runtime() as runtime:
        sent = await workspace.trials.send(runtime, agent, body.request, body.samples, body.may_write)
    if "id" in sent:
        sent |= await workspace.worker.run(responses.first_view, draft, workspace.trials.received(sent["id"]))
    return JsonResponse(sent)


@router.post("/{id}/branch")
async def branch(request: Request, id: str, body: Branch) -> Response:
    workspace = workspace_of(request)
    received = workspace.trials.received(id)
    return JsonResponse(await workspace.worker.run(responses.branch, received, tuple(body.location), body.offset))


@router.get("/{id}/preview")
async def preview(request: Request, name: str, id: str) -> Response:
    workspace = workspace_of(request)
    draft = (await workspace.service.agents.get(name)).draft
    return JsonResponse(await workspace.worker.run(responses.preview, draft, workspace.trials.received(id)))
