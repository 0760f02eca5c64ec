"""An account with a SIP provider or a PBX. A process can have one open at a time."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from typing import Self

import baresip

from minutka.errors import SettingsError
from minutka.phone.numbers import Dialled, sip_address
from minutka.phone.origins import Origins
from minutka.phone.seams import NotConnected, OnRing
from minutka.phone.settings import SipSettings
from minutka.phone.sip_line import SipLine

# Often enough to keep a NAT's mapping open.
_REGISTER_EVERY = 60
_DEAD_AFTER = 60
_REASONS = dict.fromkeys((486, 600, 603), "busy") | dict.fromkeys((408, 480, 487), "no_answer")
_log = logging.getLogger(__name__)


class Sip:
    """Without `on_ring` it only places calls, and does not register, so it takes no calls from a running server."""

    def __init__(self, settings: SipSettings, on_ring: OnRing | None = None, most_calls: int = 2) -> None:
        self._settings, self._on_ring, self._most_calls = settings, on_ring, most_calls
        self._registers = bool(on_ring and settings.register)
        self._origins = Origins(settings.allow) if on_ring and settings.allow else None
        if on_ring and not (self._registers or self._origins):
            raise SettingsError("With MINUTKA_SIP_REGISTER=false, MINUTKA_SIP_ALLOW must list the provider's addresses")
        self._stack, self._tasks = AsyncExitStack(), set[asyncio.Task[None]]()
        self.registered: bool | None = None

    async def __aenter__(self) -> Self:
        # The trace holds digests of the password, and the rest would repeat what is reported here.
        logging.getLogger("baresip").setLevel(logging.CRITICAL)
        trace = logging.getLogger("baresip.native.sip")
        trace.propagate, trace.handlers = False, [self._origins or logging.NullHandler()]
        trace.setLevel(logging.DEBUG)
        runtime = baresip.Runtime()
        try:
            account = self._account()
            await runtime.start(self._config())
            self._stack.push_async_callback(runtime.close)
            self._agent = await baresip.UserAgent.create(runtime, account, transfer_policy="reject")
        except (baresip.BaresipError, ValueError) as error:
            await self._stack.aclose()
            raise SettingsError(f"SIP could not start; check the MINUTKA_SIP_ settings: {error}") from None
        self._agent.on_incoming(lambda call: self._keep(asyncio.create_task(self._screen(call))))
        if self._registers:
            self._agent.on(self._follow_registration)
            self._keep(asyncio.create_task(self._register()))
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.stop_ringing()
        await self._stack.aclose()

    async def stop_ringing(self) -> None:
        self._on_ring = None
        self._agent.off(self._follow_registration)
        with suppress(baresip.BaresipError):
            await self._agent.unregister(timeout=2)

    async def dial(self, dialled: Dialled) -> SipLine:
        """Returns once the call is answered. Raises NotConnected."""
        settings, line = self._settings, None
        try:
            call = await self._start_call(sip_address(dialled.number, settings.server))
            line = SipLine(call, settings.server)
            await call.wait_established(settings.ring_seconds)
            await line.press(dialled.keys)
        except baresip.CallTimeout:
            raise NotConnected("no_answer", f"nobody answered in {settings.ring_seconds:g} s") from None
        except baresip.BaresipError as error:
            raise NotConnected(_REASONS.get(getattr(error, "status", 0), "not_connected"), str(error)) from None
        except asyncio.CancelledError:
            if line:
                await line.hang_up()
            raise
        return line

    async def _start_call(self, address: str) -> baresip.Call:
        """The library follows a call only once `dial` returns, by when a nearby PBX may have answered or refused it."""
        early: list[baresip.StackEvent] = []

        def keep(event: baresip.StackEvent) -> None:
            early.append(event)

        self._agent.on(keep)
        try:
            call = await self._agent.dial(address)
        finally:
            self._agent.off(keep)
        for event in early:
            call._on_stack_event(event)
        return call

    def _account(self) -> baresip.Account:
        settings = self._settings
        return baresip.Account(
            settings.user,
            settings.server,
            settings.password,
            registrar=settings.proxy,
            reg_interval=_REGISTER_EVERY if self._registers else 0,
            transport=settings.transport,
            audio_codecs=("pcma", "pcmu"),
            dtmf_mode="auto",
            auth_user=settings.auth_user,
            extra_params=("catchall=yes", f"check_origin={'no' if self._origins else 'yes'}"),
        )

    def _config(self) -> baresip.Config:
        settings, (host, port) = self._settings, self._settings.listen
        lines = [
            f"sip_listen {f'[{host}]' if ':' in host else host}:{port if self._on_ring else 0}",
            f"sip_transports {settings.transport}",
            f"rtp_ports {settings.rtp_ports}",
            "call_hold_other_calls no",
            # It suits a loudspeaker: it delays all audio by 0.1 s, and drops what comes later, along with its digits.
            "audio_jitter_buffer_type off",
            *([] if self._origins else ["filter_registrar udp,tcp"]),
        ]
        return baresip.Config(
            net_interface=None if host in ("0.0.0.0", "::") else host,
            expose_headers=("To",),
            sip_trace=self._origins is not None,
            max_concurrent_calls=self._most_calls,
            rtp_timeout=_DEAD_AFTER,
            extra_config_text="\n".join(lines),
        )

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _screen(self, call: baresip.Call) -> None:
        line = SipLine(call, self._settings.server)
        if self._origins and not await self._origins.admit(call.call_id):
            _log.warning("A call was refused: it did not come from an address in MINUTKA_SIP_ALLOW.")
        elif self._on_ring:
            return self._on_ring(line)
        await line.hang_up()

    async def _register(self) -> None:
        """After the first success the stack keeps the registration alive itself."""
        while True:
            try:
                await self._agent.register(timeout=35)
                return
            except baresip.BaresipError as error:
                self._registration_failed(str(error))
            await asyncio.sleep(_REGISTER_EVERY)

    def _follow_registration(self, event: baresip.StackEvent) -> None:
        if event.event is baresip.Event.REGISTER_FAIL:
            self._registration_failed(event.text or "no reason given")
        elif event.event is baresip.Event.REGISTER_OK and not self.registered:
            self.registered = True
            _log.info("SIP: registered with %s as %s", self._settings.server, self._settings.user)

    def _registration_failed(self, cause: str) -> None:
        if self.registered is not False:
            advice = "check MINUTKA_SIP_SERVER, MINUTKA_SIP_USER and MINUTKA_SIP_PASSWORD"
            _log.error("SIP: not registered with %s (%s); %s", self._settings.server, cause, advice)
        self.registered = False
