"""Voice over HTTP: placing a call, its recording, and the browser's socket. The lines live as long as the app."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.resources import files

from fastapi import APIRouter, FastAPI, Request, Response, WebSocket
from fastapi.responses import FileResponse
from pydantic import Field

from minutka.errors import MinutkaError
from minutka.exact_json import Json
from minutka.server.calls.calls import Calls
from minutka.server.calls.lines import Lines
from minutka.server.calls.socket import BrowserLine
from minutka.server.digest import digest
from minutka.server.refusals import JsonResponse, Refusal
from minutka.server.routes.common import Body, starting_variables
from minutka.server.routes.conversations import IdempotencyKey

_CLIENT = files("minutka.voice").joinpath("client.js").read_bytes()
_log = logging.getLogger(__name__)


@asynccontextmanager
async def _lines_open(app: FastAPI) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        try:
            app.state.calls = Calls(app.state.service)
            app.state.lines = Lines(app.state.calls)
            await stack.enter_async_context(app.state.lines.open())
        except MinutkaError as error:
            _log.error("%s", error)
            logging.getLogger("uvicorn.error").disabled = True  # it would add a traceback, and then exit
            raise
        yield


router = APIRouter(tags=["Calls"], lifespan=_lines_open)


class Placing(Body):
    agent: str
    to: str = Field(max_length=100)
    """The number as the provider wants it dialled. Keys after a comma are pressed once it is answered."""
    variables: dict[str, Json] = Field(default_factory=dict)


class Placed(Body):
    id: str
    """The conversation. Its end reason is busy, no_answer or not_connected if the call is not answered."""


@router.post("/api/calls", status_code=202, response_model=Placed)
async def place_call(request: Request, body: Placing, idempotency_key: IdempotencyKey = None) -> Response:
    """Have a published agent ring a number."""
    variables = await starting_variables(request)
    id = idempotency_key and digest(request.scope["holder"], body.agent, [body.to, variables], idempotency_key)
    return JsonResponse({"id": await request.app.state.lines.place(body.agent, body.to, variables, id)}, 202)


@router.get("/api/conversations/{id}/recording", response_class=Response)
async def read_recording(request: Request, id: str) -> Response:
    """A WAV file with the caller on the left and the agent on the right."""
    if path := await request.app.state.calls.recordings.find(id):
        return FileResponse(path, media_type="audio/wav", headers={"Cache-Control": "no-store"})
    raise Refusal(404, f"the conversation {id} has no recording")


@router.get("/api/voice/client.js", include_in_schema=False)
async def client_script() -> Response:
    return Response(_CLIENT, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


@router.websocket("/api/voice")
async def voice_socket(socket: WebSocket, agent: str, draft: bool = False) -> None:
    await socket.accept()
    calls: Calls = socket.app.state.calls
    await asyncio.wait([calls.spawn(BrowserLine(socket).hold(calls, agent, draft))])
