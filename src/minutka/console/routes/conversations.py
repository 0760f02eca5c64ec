"""The playground's turns, and stored conversations with their values as text."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from minutka import exact_json
from minutka.console import timeline
from minutka.console.jobs import job_response
from minutka.console.trials import typed_values
from minutka.dialog.conversation import MAX_MESSAGE
from minutka.exact_json import Json
from minutka.server.refusals import JsonResponse
from minutka.server.routes.common import Body, event_stream, service_of
from minutka.server.routes.conversations import acknowledged
from minutka.server.routes.history import Wanted
from minutka.server.turns import RunningTurn

router = APIRouter()
CHANNEL = "console"


class Opening(Body):
    values: dict[str, Annotated[str, Field(max_length=MAX_MESSAGE)]]


class Message(Body):
    text: str = Field(max_length=MAX_MESSAGE)


@router.post("/agents/{name}/prepare")
async def prepare(request: Request, name: str) -> Response:
    """Loads the model for the draft. The first time, that can be a long download."""
    service = service_of(request)

    async def prepared() -> Json:
        agent = (await service.agents.edition(name, draft=True)).agent
        with service.options.runtime() as runtime:
            await runtime.prepare(agent)
            return runtime.mode_for(agent)

    return job_response(prepared)


@router.post("/agents/{name}/talk")
async def open_conversation(request: Request, name: str, body: Opening) -> Response:
    service = service_of(request)
    values = typed_values((await service.agents.edition(name, draft=True)).agent, body.values)
    return await _streamed(service.turns.start(name, values, channel=CHANNEL, draft=True))


@router.post("/conversations/{id}/say")
async def say(request: Request, id: str, body: Message) -> Response:
    return await _streamed(service_of(request).turns.reply(id, body.text))


@router.get("/conversations")
async def list_conversations(request: Request, wanted: Wanted, cursor: str | None = None) -> Response:
    page = await service_of(request).history.page(wanted, cursor)
    return JsonResponse(page | {"conversations": list(map(timeline.summary_of, page["conversations"]))})


@router.get("/conversations/{id}")
async def get_conversation(request: Request, id: str) -> Response:
    view = timeline.view_of(await service_of(request).history.get(id))
    return JsonResponse(view | {"has_recording": bool(await request.app.state.calls.recordings.find(id))})


@router.get("/totals")
async def totals(
    request: Request,
    days: Annotated[int, Query(ge=1, le=366)],
    utc_offset: Annotated[int, Query(ge=-86_400, le=86_400)],
    agent: str | None = None,
) -> Response:
    return JsonResponse(await service_of(request).history.totals(agent, days, utc_offset))


async def _streamed(turn: RunningTurn) -> Response:
    async def events() -> AsyncIterator[str]:
        async for event in acknowledged(turn, interruptible=False):
            value = {"value": timeline.shown(event["value"])} if event["type"] == "variable" else {}
            yield exact_json.dumps(event | value | {"conversation": turn.id})

    await turn.begun()
    return event_stream(events())
