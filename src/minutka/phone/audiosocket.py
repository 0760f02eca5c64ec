"""Asterisk's AudioSocket: a call is a TCP connection of messages, each a kind, a length and a payload."""

import asyncio
import logging
import re
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from minutka.errors import SettingsError
from minutka.phone.seams import RATE, OnRing
from minutka.phone.settings import AudioSocketSettings, is_within

_HANG_UP, _ID, _KEY, _AUDIO, _ERROR = 0x00, 0x01, 0x03, 0x10, 0xFF
_HEAD = struct.Struct("!BH")
# Asterisk drops a call after two seconds with no traffic.
_KEEP_ALIVE, _SILENCE = 0.5, bytes(320)
_MOST_UNSENT = 64_000
_ID_WITHIN = 5
_log = logging.getLogger(__name__)


class AudioSocketLine:
    rate = RATE
    lead = 0.04  # Asterisk holds nothing, but the telephone's jitter buffer does

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer, self._loop = reader, writer, asyncio.get_running_loop()
        self.caller: str | None = None
        self.called: str | None = None
        self._played = False
        self._timer = self._loop.call_later(_KEEP_ALIVE, self._keep_alive)

    async def introduce(self) -> bool:
        """The protocol carries no numbers, so the dialplan writes each into a half of the UUID, padded with f."""
        with suppress(OSError, EOFError):
            async with asyncio.timeout(_ID_WITHIN):
                kind, id = await self._message()
            halves = [re.fullmatch(r"f+([0-9]*)", half.hex()) for half in (id[:8], id[8:])]
            if halves[0] and halves[1]:
                self.caller, self.called = halves[0][1] or None, halves[1][1] or None
            return kind == _ID
        return False

    async def answer(self) -> bool:
        return not (self._writer.is_closing() or self._reader.at_eof())

    async def incoming(self) -> AsyncIterator[bytes | str]:
        with suppress(OSError, EOFError):
            while (message := await self._message())[0] not in (_HANG_UP, _ERROR):
                if message[0] == _AUDIO:
                    yield message[1]
                elif message[0] == _KEY:
                    yield message[1].decode("latin-1")

    def play(self, audio: bytes) -> None:
        self._played = True
        self._send(_AUDIO, audio)

    def clear(self) -> None:
        """Asterisk plays each frame as it comes, so none can be taken back."""

    async def transfer(self, target: str) -> bool:
        _log.warning("AudioSocket can't transfer a call; connect to Asterisk by SIP for that.")
        return False

    async def hang_up(self) -> None:
        self._timer.cancel()
        self._send(_HANG_UP, b"")
        self._writer.close()

    async def _message(self) -> tuple[int, bytes]:
        kind, size = _HEAD.unpack(await self._reader.readexactly(_HEAD.size))
        return kind, await self._reader.readexactly(size)

    def _send(self, kind: int, payload: bytes) -> None:
        if not self._writer.is_closing() and self._writer.transport.get_write_buffer_size() < _MOST_UNSENT:
            self._writer.write(_HEAD.pack(kind, len(payload)) + payload)

    def _keep_alive(self) -> None:
        if not self._played:
            self._send(_AUDIO, _SILENCE)
        self._played, self._timer = False, self._loop.call_later(_KEEP_ALIVE, self._keep_alive)


@asynccontextmanager
async def listening(settings: AudioSocketSettings, on_ring: OnRing) -> AsyncIterator[int]:
    """Yields the port."""

    async def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = writer.get_extra_info("peername")
        if not (peer and is_within(peer[0], settings.allow)):
            _log.warning("A connection from %s was refused: it is not in MINUTKA_AUDIOSOCKET_ALLOW.", peer and peer[0])
            return writer.close()
        line = AudioSocketLine(reader, writer)
        if await line.introduce():
            on_ring(line)
        else:
            await line.hang_up()

    try:
        server = await asyncio.start_server(connected, *settings.listen, backlog=512)
    except OSError as error:
        raise SettingsError(f"MINUTKA_AUDIOSOCKET_LISTEN can't be used: {error}") from None
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
