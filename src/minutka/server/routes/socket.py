"""Holding a conversation over a WebSocket."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from sqlalchemy.exc import OperationalError

from minutka import exact_json
from minutka.dialog.conversation import MAX_MESSAGE
from minutka.exact_json import Json
from minutka.server.conversations import MAX_WAITING
from minutka.server.refusals import Refusal, describe
from minutka.server.routes.common import service_of
from minutka.server.routes.conversations import acknowledged
from minutka.server.turns import RunningTurn

router = APIRouter()


class _Incoming(msgspec.Struct, forbid_unknown_fields=True):
    type: Literal["message", "interrupt", "finish"] = "message"
    text: Annotated[str, msgspec.Meta(max_length=MAX_MESSAGE)] = ""
    key: Annotated[str, msgspec.Meta(max_length=200)] | None = None


@router.websocket("/api/conversations/{id}/ws")
async def conversation_socket(socket: WebSocket, id: str) -> None:
    await socket.accept()
    await _Session(socket, id).run()


class _Session:
    def __init__(self, socket: WebSocket, id: str) -> None:
        self._socket, self._id, self._turns = socket, id, service_of(socket).turns
        self._started: asyncio.Queue[RunningTurn] = asyncio.Queue(MAX_WAITING)
        self._current: RunningTurn | None = None

    async def run(self) -> None:
        relaying = asyncio.create_task(self._relay())
        try:
            while (frame := await self._socket.receive())["type"] == "websocket.receive":
                try:
                    await self._socket.scope["admit"]()
                    await self._act(msgspec.json.decode(frame.get("text") or frame.get("bytes") or "", type=_Incoming))
                except (msgspec.DecodeError, UnicodeDecodeError, Refusal) as error:
                    await self._send({"type": "error", "message": str(error)})
                except OperationalError as error:
                    await self._send({"type": "error", **describe(error)[1]["error"]})
        finally:
            relaying.cancel()

    async def _act(self, incoming: _Incoming) -> None:
        if incoming.type != "message" and self._current:
            self._current.interrupt()
        if incoming.type == "message":
            await self._started.put(self._turns.reply(self._id, incoming.text, incoming.key))
        elif incoming.type == "finish":
            await self._started.put(self._turns.finish(self._id))

    async def _relay(self) -> None:
        while True:
            self._current = await self._started.get()
            async for event in acknowledged(self._current, interruptible=False):
                await self._send(event)

    async def _send(self, event: Json) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the client has gone; its turn is stored all the same
            await self._socket.send_text(exact_json.dumps(event))
