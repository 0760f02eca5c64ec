"""The server's agents: drafts, published versions and rollback."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass

from minutka.agent.agent import Agent
from minutka.agent.loading import parse_agent
from minutka.agent.source import MAX_BYTES
from minutka.server.refusals import Refusal
from minutka.store import agents as stored
from minutka.store.agents import StoredAgent, Version
from minutka.store.database import Database

_CACHED = 200


@dataclass(frozen=True)
class Edition:
    """One text of an agent, ready to run."""

    agent: Agent
    source: str
    version: int | None
    """None for a draft."""


class Agents:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._parsed: OrderedDict[str, Agent] = OrderedDict()

    async def every(self) -> list[StoredAgent]:
        return await self._database.read(stored.every)

    async def get(self, name: str) -> StoredAgent:
        if found := await self._database.read(stored.one, name):
            return found
        raise Refusal(404, f"there is no agent {name}")

    async def save_draft(self, name: str, text: str, revision: int | None = None) -> int:
        """A draft may have mistakes. With `revision`, it is saved only over that revision; 0 means a new agent."""
        if not name.strip() or len(name) > 100 or not name.isprintable() or "/" in name:
            raise Refusal(422, "an agent's name has up to 100 characters, and no slash")
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise Refusal(413, "the agent file is larger than the limit of 1 MB")
        saved = await self._database.write(stored.save_draft, name, text, revision)
        if saved is None:
            cause = f"someone has changed {name} since revision {revision}" if revision else f"{name} already exists"
            raise Refusal(409, cause)
        return saved

    async def save_scenarios(self, name: str, text: str, was: str | None = None) -> None:
        """With `was`, they are saved only over that text."""
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise Refusal(413, "the scenarios are larger than the limit of 1 MB")
        if not await self._database.write(stored.save_scenarios, name, text, was):
            await self.get(name)
            raise Refusal(409, f"someone has just changed the scenarios of {name}; try again")

    async def publish(self, name: str, text: str | None = None) -> int:
        """Publishes this text, or else the draft. Raises AgentError if it has mistakes."""
        draft = (await self.get(name)).draft
        text = draft if text is None else text
        await self.check(name, text)
        return await self._database.write(stored.publish, name, text)

    async def install(self, text: str, source: str = "agent") -> tuple[str, int]:
        """Publishes a file under its own name. A draft with unpublished edits is left as it is."""
        name = (await asyncio.to_thread(parse_agent, text, source)).name
        before = await self._database.read(stored.one, name)
        if before is None or (before.published and before.draft == await self.text_of(name, before.published)):
            await self.save_draft(name, text)
        return name, await self.publish(name, text)

    async def roll_back(self, name: str, number: int) -> None:
        """New conversations get this version again. The draft stays as it is."""
        await self._version(name, number)
        await self._database.write(stored.make_current, name, number)

    async def remove(self, name: str) -> None:
        if not await self._database.write(stored.remove, name):
            raise Refusal(404, f"there is no agent {name}")

    async def versions(self, name: str) -> list[Version]:
        await self.get(name)
        return await self._database.read(stored.versions_of, name)

    async def text_of(self, name: str, number: int) -> str:
        return await self._database.read(stored.source_text, (await self._version(name, number)).source)

    async def check(self, name: str, text: str) -> Agent:
        agent = await asyncio.to_thread(parse_agent, text, name)
        if agent.name != name:
            raise Refusal(422, f"the file names its agent {agent.name}, not {name}")
        return agent

    async def edition(self, name: str, draft: bool = False) -> Edition:
        if draft:
            text = (await self.get(name)).draft
            await self.check(name, text)
            source = await self._database.write(stored.keep_source, text)
            return Edition(await self.by_source(source), source, None)
        version = await self._database.read(stored.published, name)
        if version is None:
            await self.get(name)
            raise Refusal(409, f"the agent {name} is not published yet")
        return Edition(await self.by_source(version.source), version.source, version.number)

    async def by_source(self, source: str) -> Agent:
        if source not in self._parsed:
            agent = await asyncio.to_thread(parse_agent, await self._database.read(stored.source_text, source))
            self._parsed.setdefault(source, agent)
            if len(self._parsed) > _CACHED:
                self._parsed.popitem(last=False)
        self._parsed.move_to_end(source)
        return self._parsed[source]

    async def _version(self, name: str, number: int) -> Version:
        if found := next((version for version in await self.versions(name) if version.number == number), None):
            return found
        raise Refusal(404, f"the agent {name} has no version {number}")
