"""Every published agent as an OpenAI-compatible model."""

import time
from collections.abc import AsyncIterator
from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Header, Request, Response

from minutka import exact_json
from minutka.exact_json import Json
from minutka.server.chat.exchange import Exchange
from minutka.server.chat.repeats import Client
from minutka.server.chat.thread import Completion, Thread
from minutka.server.refusals import JsonResponse, Refusal, describe
from minutka.server.routes.common import event_stream, exact_field, service_of
from minutka.store.agents import StoredAgent

router = APIRouter(prefix="/v1", tags=["OpenAI-compatible"])


@router.get("/models")
async def list_models(request: Request) -> Json:
    agents = [agent for agent in await service_of(request).agents.every() if agent.published]
    return {"object": "list", "data": list(map(_as_model, agents))}


@router.get("/models/{name}")
async def get_model(request: Request, name: str) -> Json:
    agent = await service_of(request).agents.get(name)
    if not agent.published:
        raise Refusal(404, f"the agent {name} is not published yet")
    return _as_model(agent)


def _as_model(agent: StoredAgent) -> Json:
    return {"id": agent.name, "object": "model", "created": int(agent.updated_at), "owned_by": "minutka"}


@router.post("/chat/completions")
async def complete(
    request: Request,
    body: Completion,
    x_conversation_id: Annotated[str | None, Header(description="Any text that is unique to one call")] = None,
    idempotency_key: Annotated[str | None, Header(max_length=200)] = None,
) -> Response:
    metadata = await exact_field(request, "metadata") if body.metadata else {}
    thread = Thread(body, metadata, request.scope["holder"], idempotency_key or None)
    is_retrying = request.headers.get("x-stainless-retry-count", "0") != "0"  # OpenAI's clients count their tries
    exchange = Exchange(service_of(request), thread, x_conversation_id, Client(is_retrying, request.is_disconnected))
    await exchange.begin()
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time.time()), "model": body.model}
    if body.stream:
        response: Response = event_stream(_chunks(head, exchange, interruptible=not idempotency_key))
    else:
        message = {"role": "assistant", "content": "".join([piece async for piece in exchange.pieces()])}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        response = JsonResponse(head | {"object": "chat.completion", "choices": [choice]})
    response.headers["X-Minutka-Conversation"] = exchange.turn.id
    return response


async def _chunks(head: Json, exchange: Exchange, interruptible: bool) -> AsyncIterator[str]:
    def chunk(delta: Json, finish: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return exact_json.dumps(head | {"object": "chat.completion.chunk", "choices": [choice]})

    try:
        yield chunk({"role": "assistant", "content": ""})
        async for piece in exchange.pieces():
            yield chunk({"content": piece})
        yield chunk({}, "stop")
        yield "[DONE]"
    except Exception as error:
        yield exact_json.dumps(describe(error)[1])
    finally:
        if interruptible:
            exchange.turn.interrupt()  # a voice client closes the stream when the caller barges in
