"""What the routes share."""

from codecs import BOM_UTF8
from collections.abc import AsyncIterator

import msgspec
from pydantic import BaseModel, ConfigDict
from starlette.requests import HTTPConnection, Request
from starlette.responses import StreamingResponse

from minutka import exact_json
from minutka.exact_json import Json
from minutka.server.refusals import Refusal
from minutka.server.service import Service


class Body(BaseModel):
    # Any limit on its length has a text checked for halves of surrogate pairs too.
    model_config = ConfigDict(extra="forbid", str_min_length=0, use_attribute_docstrings=True)


def service_of(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


async def starting_variables(request: Request) -> dict[str, Json]:
    return await exact_field(request, "variables")


async def exact_field(request: Request, name: str) -> dict[str, Json]:
    """Read again from the raw body, since the framework's parser would round its numbers."""
    try:
        return exact_json.decode((await request.body()).removeprefix(BOM_UTF8)).get(name) or {}
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(422, f"the body is not valid JSON in UTF-8: {error}") from None


def event_stream(data: AsyncIterator[str]) -> StreamingResponse:
    events = (f"data: {item}\n\n" async for item in data)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)
