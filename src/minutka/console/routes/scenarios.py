"""Making, removing and running an agent's scenarios."""

from fastapi import APIRouter, Request, Response
from pydantic import Field

from minutka.console.editing import suites
from minutka.console.jobs import job_response
from minutka.console.workspace import workspace_of
from minutka.exact_json import Json
from minutka.scenarios import run_scenarios
from minutka.server.routes.common import Body

router = APIRouter()


class Named(Body):
    name: str = Field(min_length=1, max_length=200)


class Removal(Body):
    name: str
    position: int = Field(ge=0)


@router.post("/conversations/{id}/scenario")
async def from_conversation(request: Request, id: str, body: Named) -> Json:
    workspace = workspace_of(request)
    service = workspace.service
    conversation, source = await service.history.get(id), await service.history.source_of(id)
    agent = await service.agents.get(conversation["agent"])
    text = await workspace.worker.run(suites.with_conversation, agent.scenarios, source, conversation, body.name)
    await service.agents.save_scenarios(agent.name, text, was=agent.scenarios)
    return {"agent": agent.name}


@router.post("/agents/{name}/scenarios/remove", status_code=204)
async def remove(request: Request, name: str, body: Removal) -> None:
    workspace = workspace_of(request)
    before = (await workspace.service.agents.get(name)).scenarios
    text = await workspace.worker.run(suites.without, before, body.name, body.position)
    await workspace.service.agents.save_scenarios(name, text, was=before)


@router.post("/agents/{name}/scenarios/run")
async def run(request: Request, name: str) -> Response:
    """Against the draft, with stand-ins for every API."""
    service = workspace_of(request).service

    async def played() -> Json:
        text, agent = (await service.agents.get(name)).scenarios, (await service.agents.edition(name, draft=True)).agent
        with service.options.runtime() as runtime:
            report = await run_scenarios(text, agent, settings=runtime.settings, model=runtime.model)
        return [
            {"name": one.name, "passed": one.passed, "summary": one.summary, "details": one.details()}
            for one in report.results
        ]

    return job_response(played)
