"""Work that can take minutes, such as a model's download, as one response. It stops when the page gives up on it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine

from fastapi import Response

from minutka import exact_json
from minutka.errors import MinutkaError
from minutka.exact_json import Json
from minutka.server.refusals import describe
from minutka.server.routes.common import event_stream

_HEARTBEAT = 10
"""Seconds between the empty events that keep a proxy from closing the connection."""


def job_response(work: Callable[[], Coroutine[object, None, Json]]) -> Response:
    """The last event holds `result` or `error`."""

    async def events() -> AsyncIterator[str]:
        task = asyncio.create_task(work())
        try:
            while not task.done():
                yield "{}"
                await asyncio.wait([task], timeout=_HEARTBEAT)
            yield exact_json.dumps({"result": task.result()})
        except MinutkaError as error:
            yield exact_json.dumps(describe(error)[1])
        finally:
            task.cancel()

    return event_stream(events())
