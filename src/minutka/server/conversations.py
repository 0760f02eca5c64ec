"""Opens and holds conversations: one holder at a time, across all replicas, in the order of asking."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from uuid import uuid4

from sqlalchemy.exc import OperationalError

from minutka import exact_json
from minutka.errors import MinutkaError
from minutka.exact_json import Json, as_text
from minutka.server.agents import Agents
from minutka.server.held import HeldConversation
from minutka.server.options import Options
from minutka.server.refusals import NoConversation, Refusal
from minutka.store import conversations as stored
from minutka.store.conversations import Leased, Turn
from minutka.store.database import Database

MAX_WAITING = 20
_MAX_VARIABLES = 100_000
_LONGEST_WAIT = 60
_log = logging.getLogger(__name__)


class AlreadyDone(Exception):
    """An earlier request with the same idempotency key has made this turn."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn


class Conversations:
    def __init__(
        self, database: Database, agents: Agents, options: Options, deliver: Callable[[str], None], most: float
    ) -> None:
        self._database, self._agents, self._options = database, agents, options
        self._deliver, self._most = deliver, most
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._waiting = Counter[str]()
        self.leases: set[Leased] = set()
        self.open_count = 0
        self._counting = asyncio.Lock()

    @asynccontextmanager
    async def begin(
        self,
        agent: str,
        variables: Mapping[str, Json] | None = None,
        *,
        channel: str = "api",
        draft: bool = False,
        voice: bool = False,
        outbound: bool = False,
        id: str | None = None,
        key: str | None = None,
    ) -> AsyncIterator[HeldConversation]:
        """A new conversation, held. If one with this `id` exists, that one is held, as `hold` would."""
        edition, given = await self._agents.edition(agent, draft), dict(variables or {})
        if len(exact_json.encode(given)) > _MAX_VARIABLES:
            raise Refusal(413, "the starting variables are larger than the limit of 100 kB")
        with self._options.runtime() as runtime:
            call = runtime.conversation(edition.agent, given, id=id, voice=voice)
        number = given.get("call.to" if outbound else "call.from")
        line = None if number is None else as_text(number)
        leased = Leased(call.id, uuid4().hex, edition.source, edition.version, call.snapshot(), turns=0, line=line)
        async with self._queue(call.id):
            async with self._room_for(call.id):
                is_new = await self._database.jot(stored.create, leased, agent, channel, given)
            if not is_new:
                leased = await self._take(call.id, key)
            async with self._holding(leased) as held:
                yield held

    @asynccontextmanager
    async def hold(self, id: str, key: str | None = None) -> AsyncIterator[HeldConversation]:
        """Raises AlreadyDone if a turn with this idempotency key is stored."""
        async with self._queue(id), self._holding(await self._take(id, key)) as held:
            yield held

    @asynccontextmanager
    async def _room_for(self, id: str) -> AsyncIterator[None]:
        """Conversations are counted, and opened one by one, only once the limit is near."""
        self.open_count += 1
        if self.open_count <= self._most / 2:
            yield
            return
        async with self._counting:
            is_full = await self._database.read(stored.count_open) >= self._most
            if is_full and not await self._database.read(stored.exists, id):
                cause = f"{self._most:.0f} conversations are open, which is the limit (MINUTKA_MAX_CONVERSATIONS)"
                raise Refusal(429, cause)
            yield

    @asynccontextmanager
    async def _queue(self, id: str) -> AsyncIterator[None]:
        if self._waiting[id] >= MAX_WAITING:
            raise Refusal(429, f"{MAX_WAITING} messages are already waiting for this conversation")
        self._waiting[id] += 1
        try:
            try:
                async with asyncio.timeout(_LONGEST_WAIT):
                    await self._locks[id].acquire()
            except TimeoutError:
                raise _busy() from None
            try:
                yield
            finally:
                self._locks[id].release()
        finally:
            self._waiting[id] -= 1
            if not self._waiting[id]:
                del self._waiting[id], self._locks[id]

    async def _take(self, id: str, key: str | None) -> Leased:
        lease, give_up_at, pause = uuid4().hex, time.monotonic() + _LONGEST_WAIT, 0.01
        while not (taken := await self._database.jot(stored.take, id, lease, key)):
            if not await self._database.read(stored.exists, id):
                raise NoConversation(id)
            if time.monotonic() > give_up_at:
                raise _busy()
            await asyncio.sleep(pause := min(pause * 1.5, 0.2))
        if isinstance(taken, Turn):
            raise AlreadyDone(taken)
        return taken

    @asynccontextmanager
    async def _holding(self, leased: Leased) -> AsyncIterator[HeldConversation]:
        renewed, held = replace(leased, snapshot=""), None
        self.leases.add(renewed)
        try:
            with self._options.runtime() as runtime:
                agent = await self._agents.by_source(leased.source)
                held = HeldConversation(agent, leased, runtime, self._database, self._deliver)
                try:
                    yield held
                finally:
                    await _settle(held)
        finally:
            self.leases.discard(renewed)
            if held is None or held.has_lease:
                with suppress(OperationalError):  # it runs out by itself
                    await self._database.jot(stored.release, leased.id, leased.lease)


async def _settle(held: HeldConversation) -> None:
    """The lease is kept until a write or an ending that an interruption left in flight is stored."""
    await held.saved()
    held.one_turn = True
    try:
        async for _ in held.settle() if held.can_store else held.call.settle():
            pass
    except (MinutkaError, OperationalError):
        _log.warning("an interrupted turn could not be stored", extra={"conversation": held.id})


def _busy() -> Refusal:
    return Refusal(409, "the conversation is busy with an earlier message or a call; try again")
