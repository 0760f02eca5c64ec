"""One SIP call, in G.711."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

from baresip import BaresipError, Call, CallState

from minutka.phone.numbers import number_in, sip_address
from minutka.phone.seams import RATE

_POLL = 0.02
_MOST_AT_ONCE = 16_000
_TRANSFER_WITHIN = 45
_COMMA = 2
_PLAYED_WITHIN = 3
_log = logging.getLogger(__name__)


class SipLine:
    rate = RATE
    lead = 0.16

    def __init__(self, call: Call, server: str) -> None:
        self._call, self._server, self._loop = call, server, asyncio.get_running_loop()
        self.caller, self.called = number_in(call.peer), number_in(call.headers.get("To"))
        self._keys: list[str] = []
        self._unsent = bytearray()
        self._flushed_by: float | None = None
        call.on_dtmf(lambda pressed: self._keys.append(pressed.digit))

    async def answer(self) -> bool:
        with suppress(BaresipError):
            await self._call.answer(video=True)  # without it the stack follows the answer with a re-INVITE
            await self._call.wait_established()
            return True
        return False

    async def incoming(self) -> AsyncIterator[bytes | str]:
        while self._call.state is not CallState.CLOSED:
            audio = b""
            with suppress(BaresipError):  # there is no audio during a hold or a renegotiation
                audio = self._call.audio.read(_MOST_AT_ONCE)
            if audio:
                yield audio
            while self._keys:
                yield self._keys.pop(0)
            self._write()
            await asyncio.sleep(_POLL)

    def play(self, audio: bytes) -> None:
        self._unsent += audio
        del self._unsent[:-_MOST_AT_ONCE]
        self._write()

    def clear(self) -> None:
        self._unsent.clear()
        with suppress(BaresipError):
            self._call.audio.flush_tx()
        # The stack flushes at its next tick, and would take new audio along with the old.
        self._flushed_by = self._loop.time() + 2 * _POLL

    async def press(self, keys: str) -> None:
        with suppress(BaresipError):
            for key in keys:
                await (asyncio.sleep(_COMMA) if key == "," else self._call.send_dtmf(key))
                await asyncio.sleep(0.1)

    async def transfer(self, target: str) -> bool:
        await self._played_out()
        try:
            await self._call.transfer(sip_address(target, self._server), timeout=_TRANSFER_WITHIN)
        except (BaresipError, ValueError) as error:
            _log.warning("The transfer failed: %s", error)
            return False
        return True

    async def hang_up(self) -> None:
        await self._played_out()
        with suppress(BaresipError):
            await (self._call.reject() if self._call.state is CallState.INCOMING else self._call.hangup())

    def _write(self) -> None:
        if self._flushed_by and self._loop.time() >= self._flushed_by and not self._stack_has_audio():
            self._flushed_by = None
        if self._unsent and not self._flushed_by:
            with suppress(BaresipError):
                del self._unsent[: self._call.audio.write(bytes(self._unsent))]

    def _stack_has_audio(self) -> bool:
        with suppress(BaresipError):
            return bool(self._call.audio.info().tx_buffered)
        return False

    async def _played_out(self) -> None:
        """On a busy machine the stack's thread lags behind the clock, and still holds the last words."""
        deadline = self._loop.time() + _PLAYED_WITHIN
        while self._stack_has_audio() and self._loop.time() < deadline:  # noqa: ASYNC110 (the stack has no event for it)
            await asyncio.sleep(_POLL)
