"""What the routes share."""

from collections.abc import AsyncIterator

from pydantic import BaseModel, ConfigDict
from starlette.requests import HTTPConnection
from starlette.responses import StreamingResponse

from minutka.server.service import Service


class Body(BaseModel):
    # Any limit on its length has a text checked for halves of surrogate pairs too.
    model_config = ConfigDict(extra="forbid", str_min_length=0, use_attribute_docstrings=True)


def service_of(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


def event_stream(data: AsyncIterator[str]) -> StreamingResponse:
    events = (f"data: {item}\n\n" async for item in data)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)
