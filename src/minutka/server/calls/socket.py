"""A browser's microphone and speaker as a line. `voice/client.js` is the other end."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import fields

import msgspec
from fastapi import WebSocket, WebSocketDisconnect

from minutka import exact_json
from minutka.errors import MinutkaError
from minutka.exact_json import Json
from minutka.server.calls.calls import Calls
from minutka.server.refusals import Refusal, describe
from minutka.voice.events import VoiceEvent

_LARGEST_FRAME = 32_000
_MOST_UNSENT = 500
_START_WITHIN = 10


class BrowserLine:
    rate = 16000
    lead = 0.25

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._outgoing: asyncio.Queue[bytes | str | None] = asyncio.Queue()

    async def hold(self, calls: Calls, agent: str, draft: bool) -> None:
        sending = asyncio.create_task(self._send_all())
        try:
            variables = await self._starting_variables()
            self._tell({"type": "preparing"})
            await calls.prepare(agent, self.rate, draft)
            async with calls.begin(agent, variables, "browser", draft=draft, watch=self._show) as call:
                self._tell({"type": "ready", "id": call.held.id})
                await call.converse(self)
        except Exception as error:
            self._tell({"type": "error", **describe(error)[1]["error"]})
            if not isinstance(error, MinutkaError):
                raise
        finally:
            self._outgoing.put_nowait(None)
            await asyncio.wait([sending], timeout=5)
            sending.cancel()

    async def incoming(self) -> AsyncIterator[bytes | str]:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            audio = frame.get("bytes")
            if audio is None:
                message = _read(frame["text"])
                if message.get("type") == "hang_up":
                    return
                yield str(message.get("key", ""))
            elif len(audio) > _LARGEST_FRAME or len(audio) % 2:
                raise Refusal(413, "an audio frame is 16-bit samples, a second of them at most")
            else:
                yield audio

    def play(self, audio: bytes) -> None:
        if self._outgoing.qsize() < _MOST_UNSENT:
            self._outgoing.put_nowait(audio)

    def clear(self) -> None:
        self._tell({"type": "clear"})

    async def transfer(self, target: str) -> bool:
        """There is nobody to connect a browser to; the `end` event gives the transfer as its reason."""
        return True

    async def hang_up(self) -> None:
        """The socket is closed later, once the results have been sent."""

    async def _starting_variables(self) -> dict[str, Json]:
        message = {}
        with suppress(TimeoutError):
            async with asyncio.timeout(_START_WITHIN):
                message = _read((await self._socket.receive()).get("text") or "{}")
        variables = message.get("variables", {})
        if message.get("type") != "start" or not isinstance(variables, dict):
            raise Refusal(422, 'the first message must be {"type": "start", "variables": {}}')
        return variables

    def _show(self, event: VoiceEvent) -> None:
        self._tell({field.name: getattr(event, field.name) for field in fields(event)})

    def _tell(self, event: dict[str, Json]) -> None:
        self._outgoing.put_nowait(exact_json.dumps(event))

    async def _send_all(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone; its call is stored all the same
            while (item := await self._outgoing.get()) is not None:
                await (self._socket.send_text(item) if isinstance(item, str) else self._socket.send_bytes(item))
            await self._socket.close()


def _read(text: str) -> dict[str, Json]:
    with suppress(msgspec.DecodeError, RecursionError):
        if isinstance(message := exact_json.decode(text), dict):
            return message
    raise Refusal(422, "a text message must be a JSON object")
