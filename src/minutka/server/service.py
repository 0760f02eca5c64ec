"""The server's parts, put together. The API, the console and the phone lines all work through this."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from uuid import uuid4

from sqlalchemy.exc import OperationalError

from minutka.errors import MinutkaError
from minutka.server.access import Access
from minutka.server.agents import Agents
from minutka.server.conversations import Conversations
from minutka.server.deliveries import Deliveries
from minutka.server.history import History
from minutka.server.housekeeping import Housekeeping
from minutka.server.options import Options
from minutka.server.settings import ServerSettings
from minutka.server.tasks import Tasks
from minutka.server.turns import Turns
from minutka.server.vault import Vault
from minutka.store import replicas
from minutka.store.database import Database, database_url

GRACE_SECONDS = 30
_log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings, self.replica = settings, uuid4().hex
        self.database = database = Database(database_url(settings.database_url, settings.library.data))
        self.access = Access(database, settings.api_key)
        self.vault = Vault(database, settings)
        self.options = Options(database, settings, self.vault)
        self.agents = Agents(database)
        self.history = History(database, self.agents)
        self.deliveries = Deliveries(database, self.agents, self.options, self.replica)
        self.conversations = Conversations(
            database, self.agents, self.options, self.deliveries.schedule, settings.max_conversations
        )
        self.turns = Turns(self.conversations)
        self._background = Tasks()

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Service"]:
        """On the way out, turns in progress are given time to finish and be stored."""
        async with AsyncExitStack() as stack:
            stack.callback(self.database.close)
            await asyncio.to_thread(self.database.migrate)
            await self.vault.refresh()
            await self.options.refresh()
            stack.push_async_callback(self.options.aclose)
            housekeeping = Housekeeping(self)
            await housekeeping.stay_alive()
            stack.push_async_callback(self._check_out)
            await self.deliveries.launch()
            stack.push_async_callback(self.deliveries.aclose)
            for job in housekeeping.jobs():
                self._background.spawn(job)
            stack.push_async_callback(self._background.cancel)
            stack.push_async_callback(self.turns.tasks.drain, GRACE_SECONDS)
            yield self

    def warm_up(self, name: str) -> None:
        """Start loading the model for a published agent, so that its first caller does not wait."""
        self._background.spawn(self._prepare(name))

    async def _prepare(self, name: str) -> None:
        try:
            with self.options.runtime() as runtime:
                await runtime.prepare((await self.agents.edition(name)).agent)
        except MinutkaError as error:
            _log.warning("the agent is not ready: %s", error, extra={"agent": name})

    async def _check_out(self) -> None:
        with suppress(OperationalError):  # the others see that it has gone silent
            await self.database.write(replicas.check_out, self.replica)
