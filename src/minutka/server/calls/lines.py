"""The server's telephone lines: who answers a call, and placing one."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING

from sqlalchemy.exc import OperationalError

from minutka import voice
from minutka.errors import MinutkaError
from minutka.exact_json import Json
from minutka.phone import audiosocket
from minutka.phone.dialling import open_sip, place_call
from minutka.phone.numbers import agent_for, parse_dialled
from minutka.phone.seams import RATE, Ringing
from minutka.phone.settings import PhoneSettings
from minutka.server.calls import storage
from minutka.server.calls.calls import Calls
from minutka.server.refusals import Refusal
from minutka.server.service import GRACE_SECONDS

if TYPE_CHECKING:
    from minutka.phone.sip import Sip

_LOOK_FOR_CHANGES = 5
_log = logging.getLogger(__name__)


class Lines:
    def __init__(self, calls: Calls) -> None:
        self._calls, self._service, self._settings = calls, calls.service, PhoneSettings.from_environment()
        self._sip: Sip | None = None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """On the way out, new calls are stopped first, and the SIP stack last."""
        settings = self._settings
        async with AsyncExitStack() as stack:
            if settings.sip or settings.audiosocket:
                voice.require_extra()
            if settings.sip:
                self._sip = await stack.enter_async_context(open_sip(settings.sip, self._ring, self._calls.most))
            stack.push_async_callback(self._calls.end_all, GRACE_SECONDS)
            if self._sip:
                stack.push_async_callback(self._sip.stop_ringing)
            if settings.audiosocket:
                port = await stack.enter_async_context(audiosocket.listening(settings.audiosocket, self._ring))
                _log.info("AudioSocket: listening on %s:%s", settings.audiosocket.listen[0], port)
            stack.callback(self._calls.spawn(self._calls.recordings.follow_deletions()).cancel)
            if settings.sip or settings.audiosocket:
                stack.callback(self._calls.spawn(self._stay_ready()).cancel)
            yield

    async def place(self, agent: str, to: str, variables: Mapping[str, Json], id: str | None) -> str:
        """Returns the conversation's id before the number is dialled. An id that exists is not dialled again."""
        dialled, sip, account = parse_dialled(to), self._sip, self._settings.sip
        if not (sip and account):
            raise Refusal(409, "a call needs a SIP account: set MINUTKA_SIP_SERVER and MINUTKA_SIP_USER")
        if id and id in await self._service.database.read(storage.existing, [id]):
            return id
        given = {"call.from": account.user, **variables, "call.to": dialled.number}
        begun: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        async def placing() -> None:
            await self._calls.prepare(agent, RATE)
            async with self._calls.begin(agent, given, "outbound", id=id) as call:
                begun.set_result(call.held.id)
                if not call.held.leased.turns:  # or a request with the same key came first
                    await place_call(sip, dialled, call.held, call.converse, call.report)

        task = self._calls.spawn(placing())
        task.add_done_callback(lambda _: begun.cancel())
        await asyncio.wait([begun])
        if begun.cancelled():
            task.result()
        return begun.result()

    def _ring(self, line: Ringing) -> None:
        self._calls.spawn(self._take(line))

    async def _take(self, line: Ringing) -> None:
        try:
            agent = agent_for(line.called, await self._routes())
            if agent is None:
                raise Refusal(404, f"no agent answers the number {line.called}; see MINUTKA_ROUTES")
            await self._calls.prepare(agent, RATE)
            async with self._calls.begin(agent, {"call.from": line.caller, "call.to": line.called}, "phone") as call:
                if await line.answer():
                    await call.converse(line)
                else:
                    async for _ in call.held.finish("missed"):
                        pass
        finally:
            await line.hang_up()

    async def _routes(self) -> Mapping[str, str]:
        if self._settings.routes:
            return self._settings.routes
        published = [agent.name for agent in await self._service.agents.every() if agent.published]
        return {"*": published[0]} if len(published) == 1 else {}

    async def _stay_ready(self) -> None:
        """Any replica may publish, so new versions are looked for; their phrases are then ready for the first call."""
        complaints: dict[str, str] = {}
        while True:
            with suppress(OperationalError):
                for agent in set((await self._routes()).values()):
                    try:
                        await self._calls.prepare(agent, RATE)
                    except MinutkaError as error:
                        if complaints.get(agent) != str(error):
                            _log.warning("the agent can't take calls: %s", error, extra={"agent": agent})
                        complaints[agent] = str(error)
            await asyncio.sleep(_LOOK_FOR_CHANGES * (12 if complaints else 1))
