"""Holding a conversation over HTTP."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from pydantic import Field

from minutka import exact_json
from minutka.dialog.conversation import MAX_MESSAGE
from minutka.exact_json import Json
from minutka.server.digest import digest
from minutka.server.refusals import JsonResponse, describe
from minutka.server.routes.common import Body, event_stream, service_of, starting_variables
from minutka.server.turns import Answer, RunningTurn

router = APIRouter(prefix="/api/conversations", tags=["Conversations"])
IdempotencyKey = Annotated[str | None, Header(max_length=200, description="A repeat gets the first answer")]


class Opening(Body):
    agent: str
    variables: dict[str, Json] = Field(default_factory=dict)
    """Starting values; `call.from` and `call.to` too."""
    draft: bool = False
    """Talk to the draft, not the published version."""


class Message(Body):
    text: str = Field(max_length=MAX_MESSAGE)
    stream: bool = False
    """Answer with server-sent events. `Accept: text/event-stream` does the same."""


@router.post("", response_model=Answer)
async def open_conversation(request: Request, body: Opening, idempotency_key: IdempotencyKey = None) -> Response:
    """Send the on_start requests and greet."""
    variables = await starting_variables(request)
    id = idempotency_key and digest(request.scope["holder"], body.agent, variables, idempotency_key)
    return JsonResponse(await service_of(request).turns.start(body.agent, variables, draft=body.draft, id=id).answer())


@router.post("/{id}/messages", response_model=Answer)
async def send_message(request: Request, id: str, body: Message, idempotency_key: IdempotencyKey = None) -> Response:
    """One turn. It is stored before the answer, or before the stream's `done` event."""
    turn = service_of(request).turns.reply(id, body.text, idempotency_key)
    wants_stream = (
        "text/event-stream" in request.headers.get("accept", "") or request.query_params.get("stream") == "true"
    )
    if not (body.stream or wants_stream):
        return JsonResponse(await turn.answer())
    await turn.begun()
    # A client with a key will ask again, so its turn goes on even if it disconnects.
    return event_stream(exact_json.dumps(event) async for event in acknowledged(turn, not idempotency_key))


@router.post("/{id}/finish", response_model=Answer)
async def finish_conversation(request: Request, id: str) -> Response:
    """The caller has left: compute the results and queue the on_end requests."""
    return JsonResponse(await service_of(request).turns.finish(id).answer())


async def acknowledged(turn: RunningTurn, interruptible: bool) -> AsyncIterator[Json]:
    """The turn's events, and then `done` once it is stored, or `error`."""
    try:
        async for event in turn.stream():
            yield event
        yield {"type": "done"}
    except Exception as error:
        yield {"type": "error", **describe(error)[1]["error"]}
    finally:
        if interruptible:
            turn.interrupt()
