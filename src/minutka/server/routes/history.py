"""Stored conversations: reading, exporting and deleting them."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from minutka.exact_json import Json
from minutka.server import export
from minutka.server.history import MAX_PAGE
from minutka.server.refusals import JsonResponse, NoConversation
from minutka.server.routes.common import Body, service_of
from minutka.spoken import normalise_phone
from minutka.store.history import Filter

router = APIRouter(prefix="/api", tags=["History"])


class Caller(Body):
    contact: str
    """A phone, best with its country code, or an e-mail address."""


async def _filter(
    agent: str | None = None,
    end_reason: Annotated[str | None, Query(description="Or `open`")] = None,
    channel: str | None = None,
    caller: Annotated[str | None, Query(description="A phone with its country code")] = None,
    since: datetime | None = None,
    until: datetime | None = None,
    search: Annotated[str | None, Query(description="Words in the transcript, the variables or the results")] = None,
    undelivered: Annotated[bool, Query(description="Only those with a failed on_end request")] = False,
) -> Filter:
    start, end = (at.replace(tzinfo=at.tzinfo or UTC).timestamp() if at else None for at in (since, until))
    caller = caller and (normalise_phone(f"+{caller.strip(' +')}", "") or caller)
    return Filter(agent, end_reason, channel, caller, start, end, search, undelivered)


Wanted = Annotated[Filter, Depends(_filter)]


@router.get("/conversations")
async def list_conversations(
    request: Request, wanted: Wanted, cursor: str | None = None, limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50
) -> Response:
    """Newest first. Pass `next` as the `cursor` for the following page."""
    return JsonResponse(await service_of(request).history.page(wanted, cursor, limit))


@router.get("/conversations/{id}")
async def get_conversation(request: Request, id: str) -> Response:
    """With its variables, results, transcript, trace and on_end deliveries."""
    return JsonResponse(await service_of(request).history.get(id))


@router.delete("/conversations/{id}", status_code=204)
async def delete_conversation(request: Request, id: str) -> None:
    if not await service_of(request).history.remove([id]):
        raise NoConversation(id)


@router.get("/export")
async def export_conversations(
    request: Request,
    wanted: Wanted,
    format: Literal["csv", "jsonl"] = "csv",
    separator: Literal[",", ";"] | None = None,
) -> Response:
    """By default the separator is the one that Excel expects in the language of Accept-Language."""
    history, headers = service_of(request).history, {"Content-Disposition": f"attachment; filename=history.{format}"}
    if format == "jsonl":
        return StreamingResponse(export.json_lines(history, wanted), media_type="application/jsonl", headers=headers)
    usual = ";" if request.headers.get("accept-language", "").startswith("ru") else ","
    return StreamingResponse(
        export.csv_table(history, wanted, separator or usual), media_type="text/csv", headers=headers
    )


@router.get("/totals")
async def get_totals(
    request: Request,
    agent: str | None = None,
    days: Annotated[int, Query(ge=1, le=3660)] = 30,
    drafts: Annotated[bool, Query(description="Count conversations with drafts too")] = False,
) -> Json:
    """Calls for each day and end reason; runs, failures and time for each request."""
    return await service_of(request).history.totals(agent, days, drafts=drafts)


@router.post("/callers/erase")
async def erase_caller(request: Request, body: Caller) -> Json:
    """Delete every conversation of one caller."""
    return {"deleted": await service_of(request).history.erase_caller(body.contact)}


@router.get("/deliveries")
async def list_deliveries(request: Request, status: Literal["pending", "sent", "failed"] = "failed") -> Json:
    """The latest on_end requests with this status."""
    return {"deliveries": await service_of(request).history.deliveries(status)}


@router.post("/conversations/{id}/redeliver", status_code=202)
async def redeliver(request: Request, id: str) -> None:
    """Try a conversation's failed on_end requests again."""
    await service_of(request).deliveries.retry(id)
