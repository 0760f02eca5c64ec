"""Every published agent as an OpenAI-compatible model."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Header, Request, Response

from minutka import exact_json
from minutka.exact_json import Json
from minutka.server.chat_exchange import Completion, Exchange
from minutka.server.refusals import JsonResponse, Refusal, describe
from minutka.server.routes.common import event_stream, service_of
from minutka.server.turns import RunningTurn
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
    retried = request.headers.get("x-stainless-retry-count", "0") != "0"  # OpenAI's own clients count their tries
    exchange = Exchange(service_of(request), body, request.scope["holder"], idempotency_key or None, retried)
    turn = await exchange.begin(x_conversation_id)
    head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time.time()), "model": body.model}
    if body.stream:
        await turn.begun()
        response: Response = event_stream(_chunks(head, turn, exchange.ending, not idempotency_key))
    else:
        ending = await asyncio.shield(exchange.ending)
        message = {"role": "assistant", "content": (await turn.answer()).text + ending}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        response = JsonResponse(head | {"object": "chat.completion", "choices": [choice]})
    response.headers["X-Minutka-Conversation"] = turn.id
    return response


async def _chunks(
    head: Json, turn: RunningTurn, ending: "asyncio.Task[str]", interruptible: bool
) -> AsyncIterator[str]:
    def chunk(delta: Json, finish: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return exact_json.dumps(head | {"object": "chat.completion.chunk", "choices": [choice]})

    try:
        yield chunk({"role": "assistant", "content": ""})
        async for event in turn.stream():
            if event["type"] == "say":
                yield chunk({"content": event["text"]})
        if token := await asyncio.shield(ending):
            yield chunk({"content": token})
        yield chunk({}, "stop")
        yield "[DONE]"
    except Exception as error:
        yield exact_json.dumps(describe(error)[1])
    finally:
        if interruptible:
            turn.interrupt()  # a voice client closes the stream when the caller barges in
