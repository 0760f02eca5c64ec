"""Sends on_end requests until they arrive. DBOS keeps the schedule across crashes; the table keeps what is owed."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from hashlib import sha256

from dbos import DBOS, SetWorkflowID
from sqlalchemy.exc import OperationalError

from minutka import exact_json
from minutka.agent.agent import Agent
from minutka.dialog.state import read_snapshot
from minutka.requests.outcome import Outcome
from minutka.server.agents import Agents
from minutka.server.options import Options
from minutka.server.refusals import Refusal
from minutka.server.tasks import Tasks
from minutka.store import deliveries as stored
from minutka.store import replicas
from minutka.store.database import Database
from minutka.store.deliveries import Delivery

MAX_ATTEMPTS = 35
"""With pauses that double from a second up to an hour, this is about a day."""
_AT_ONCE = 50
_GRACE_SECONDS = 10
_PAUSE_WHEN_UNABLE = 5
_QUEUE = "deliveries"
_log = logging.getLogger(__name__)
# DBOS is one for each process, and its workflows are plain functions, so they find the service here.
_rounds: list[Callable[[str], Awaitable[float | None]]] = []


@DBOS.step(name="round")
async def _round(conversation: str) -> float | None:
    return await _rounds[0](conversation)


@DBOS.workflow(name="deliver")
async def _deliver(conversation: str) -> None:
    while (pause := await _round(conversation)) is not None:
        await DBOS.sleep_async(pause)


class Deliveries:
    def __init__(self, database: Database, agents: Agents, options: Options, replica: str) -> None:
        self._database, self._agents, self._options, self._replica = database, agents, options, replica
        self._sending = asyncio.Semaphore(_AT_ONCE)
        self._tasks = Tasks()
        self._is_stopping = False

    async def launch(self) -> None:
        loop = asyncio.get_running_loop()
        # Workflows run on DBOS's own loop, and each round comes back to this one, which owns the connections.
        _rounds[:] = [lambda id: asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._round(id), loop))]
        await asyncio.to_thread(self._launch)

    def _launch(self) -> None:
        url = self._database.url
        if self._database.is_sqlite:
            url = url.set(database=f"{url.database}.jobs")
        DBOS(
            config={
                "name": "minutka",
                "system_database_url": url.render_as_string(hide_password=False),
                "executor_id": self._replica,
                "application_version": "1",  # fixed, so that a new release takes over the old one's jobs
                "enable_otlp": False,
                "log_level": "WARNING",
                "sys_db_pool_size": 5,
                "max_executor_threads": 8,
                "notification_listener_polling_interval_sec": 0.1,  # stopping waits for one such pause
            }
        )
        DBOS.launch()
        DBOS.register_queue(_QUEUE, polling_interval_sec=0.25)

    async def aclose(self) -> None:
        """Requests under way get time to be answered, so that the next start does not send them again."""
        self._is_stopping = True
        await self._tasks.drain(_GRACE_SECONDS)
        await asyncio.to_thread(DBOS.destroy)

    def schedule(self, conversation: str) -> None:
        """The caller does not wait for this. If it fails, `recover` starts the job."""
        self._tasks.spawn(asyncio.to_thread(_start, conversation))

    async def retry(self, conversation: str) -> None:
        if not await self._database.write(stored.retry_failed, conversation):
            raise Refusal(404, f"the conversation {conversation} has no failed on_end request")
        await self.recover()

    async def recover(self) -> None:
        """Takes over the jobs of dead replicas, and starts those that a crash or a restore left unstarted."""
        jobs = await asyncio.to_thread(DBOS.list_workflows, load_input=False, load_output=False)
        owing, alive = await self._database.read(stored.owing), await self._database.read(replicas.alive)
        over = {job.workflow_id for job in jobs if job.status not in ("PENDING", "ENQUEUED")}
        dead = {job.executor_id or "" for job in jobs if job.status == "PENDING"} - alive - {self._replica}
        if over:
            await asyncio.to_thread(DBOS.delete_workflows, list(over))
        if dead:
            await asyncio.to_thread(DBOS.recover_workflows, list(dead))
        for conversation in owing - ({job.workflow_id for job in jobs} - over):
            await asyncio.to_thread(_start, conversation)

    async def _round(self, conversation: str) -> float | None:
        """Tries each request that is owed, in order. Returns the pause before the next round, if one is needed."""
        try:
            async with self._sending:
                if self._is_stopping:
                    return _PAUSE_WHEN_UNABLE
                waiting = await self._tasks.spawn(self._attempt_all(conversation))
        except OperationalError:
            return _PAUSE_WHEN_UNABLE
        return min(2 ** (max(delivery.attempts for delivery in waiting) - 1), 3600) if waiting else None

    async def _attempt_all(self, conversation: str) -> list[Delivery]:
        found = await self._database.read(stored.source_and_snapshot, conversation)
        if found is None:
            return []
        agent, state = await self._agents.by_source(found[0]), read_snapshot(found[1])
        owed = {
            delivery.request: delivery for delivery in await self._database.read(stored.of_conversation, conversation)
        }
        waiting: list[Delivery] = []
        for delivery in (owed[name] for name in agent.requests_run("on_end") if name in owed):
            awaited = {saved for earlier in waiting for saved in agent.requests[earlier.request].save}
            if delivery.status == "pending" and awaited.isdisjoint(agent.sends[delivery.request]):
                delivery = await self._attempt(agent, exact_json.dumps(state), delivery)
            if delivery.status == "pending":
                waiting.append(delivery)
            state.values |= delivery.saved
        return waiting

    async def _attempt(self, agent: Agent, snapshot: str, delivery: Delivery) -> Delivery:
        key = sha256(f"{delivery.conversation} {delivery.request}".encode()).hexdigest()[:32]
        with self._options.runtime() as runtime:
            outcome = await runtime.send_on_end(agent, snapshot, delivery.request, key)
        attempts = delivery.attempts + 1
        delivery = replace(
            delivery, attempts=attempts, error=outcome.error, saved=outcome.saved, updated_at=time.time()
        )
        if outcome.ok:
            delivery = replace(delivery, status="sent")
        elif attempts >= MAX_ATTEMPTS or not _may_pass(outcome):
            delivery = replace(delivery, status="failed")
            facts = {"conversation": delivery.conversation, "request": delivery.request, "status": outcome.status}
            _log.error("an on_end request has finally failed", extra=facts)
        await self._database.write(stored.record, delivery, outcome.seconds)
        return delivery


def _may_pass(outcome: Outcome) -> bool:
    return outcome.status is None or outcome.status >= 500 or outcome.status in (408, 425, 429)


def _start(conversation: str) -> None:
    try:
        with SetWorkflowID(conversation):
            # A workflow that is started directly keeps a thread while it sleeps; a queued one does not.
            DBOS.enqueue_workflow(_QUEUE, _deliver, conversation)
    except Exception:
        _log.exception("a delivery will be started later", extra={"conversation": conversation})
