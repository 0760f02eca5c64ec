"""Agents: a draft that is edited, and numbered versions that never change."""

import time
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from minutka.store.database import insert_or_ignore
from minutka.store.tables import agents, sources, versions


@dataclass(frozen=True)
class StoredAgent:
    name: str
    draft: str
    revision: int
    """Counts the saves of the draft, so that an editor can tell that another has saved meanwhile."""
    published: int | None
    scenarios: str
    updated_at: float


@dataclass(frozen=True)
class Version:
    number: int
    source: str
    created_at: float


def keep_source(connection: Connection, text: str) -> str:
    digest = sha256(text.encode()).hexdigest()
    insert_or_ignore(connection, sources, hash=digest, text=text)
    return digest


def source_text(connection: Connection, digest: str) -> str:
    text: str = connection.execute(select(sources.c.text).where(sources.c.hash == digest)).scalar_one()
    return text


def every(connection: Connection) -> list[StoredAgent]:
    return [StoredAgent(*row) for row in connection.execute(select(agents).order_by(agents.c.name))]


def one(connection: Connection, name: str) -> StoredAgent | None:
    row = connection.execute(select(agents).where(agents.c.name == name)).first()
    return StoredAgent(*row) if row else None


def save_draft(connection: Connection, name: str, text: str, revision: int | None) -> int | None:
    """The new revision; None if `revision` is given and is not the stored one. Revision 0 means a new agent."""
    now = time.time()
    if not revision and insert_or_ignore(
        connection, agents, name=name, draft=text, revision=1, scenarios="", updated_at=now
    ):
        return 1
    statement = update(agents).where(agents.c.name == name)
    if revision is not None:
        statement = statement.where(agents.c.revision == revision)
    statement = statement.values(draft=text, revision=agents.c.revision + 1, updated_at=now)
    return connection.execute(statement.returning(agents.c.revision)).scalar()


def save_scenarios(connection: Connection, name: str, text: str, was: str | None) -> bool:
    statement = update(agents).where(agents.c.name == name).values(scenarios=text)
    return bool(connection.execute(statement if was is None else statement.where(agents.c.scenarios == was)).rowcount)


def publish(connection: Connection, name: str, text: str) -> int:
    """The version's number. Publishing what is already published makes no new version."""
    connection.execute(select(agents.c.name).where(agents.c.name == name).with_for_update())
    digest, current = keep_source(connection, text), published(connection, name)
    if current and current.source == digest:
        return current.number
    last = connection.execute(select(func.max(versions.c.number)).where(versions.c.agent == name)).scalar()
    number = (last or 0) + 1
    connection.execute(insert(versions).values(agent=name, number=number, source=digest, created_at=time.time()))
    make_current(connection, name, number)
    return number


def make_current(connection: Connection, name: str, number: int) -> None:
    connection.execute(update(agents).where(agents.c.name == name).values(published=number, updated_at=time.time()))


_VERSION = select(versions.c.number, versions.c.source, versions.c.created_at)
_IS_CURRENT = (agents.c.name == versions.c.agent) & (agents.c.published == versions.c.number)
_PUBLISHED = _VERSION.join(agents, _IS_CURRENT).where(agents.c.name == bindparam("name"))


def published(connection: Connection, name: str) -> Version | None:
    row = connection.execute(_PUBLISHED, {"name": name}).first()
    return Version(*row) if row else None


def versions_of(connection: Connection, name: str) -> list[Version]:
    rows = connection.execute(_VERSION.where(versions.c.agent == name).order_by(versions.c.number.desc()))
    return [Version(*row) for row in rows]


def remove(connection: Connection, name: str) -> bool:
    """Its conversations stay, with the sources that they ran."""
    return bool(connection.execute(delete(agents).where(agents.c.name == name)).rowcount)
