"""How a conversation that is held through the chat completions API is found again."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from minutka.store.database import insert_or_ignore
from minutka.store.tables import chat_links, conversations

_MOST_CANDIDATES = 200
_L = chat_links.c


@dataclass(frozen=True)
class Link:
    conversation: str
    mark: str
    scope: str
    history: str | None
    """A hash of all that the caller has said. None once the client has shown that it keeps marks."""
    reply: str | None = None
    """None while it is being made."""
    private: bool = True
    """The conversation may hold something that its words don't show, so it is not interchangeable with a twin."""
    previous: str | None = None
    """The history that its latest request answered."""


def add(connection: Connection, link: Link) -> None:
    insert_or_ignore(connection, chat_links, **vars(link))


def marked(connection: Connection, mark: str, scope: str) -> Link | None:
    row = connection.execute(select(chat_links).where(_L.mark == mark, _L.scope == scope)).first()
    return Link(*row) if row else None


def open_at(connection: Connection, histories: Sequence[str]) -> list[Link]:
    """Newest first."""
    statement = select(chat_links).join(conversations).order_by(conversations.c.started_at.desc())
    statement = statement.where(_L.history.in_(histories), conversations.c.end_reason.is_(None))
    return [Link(*row) for row in connection.execute(statement.limit(_MOST_CANDIDATES))]


def hide(connection: Connection, link: Link) -> bool:
    """From now on only its mark finds it. Returns False if a twin has just taken it."""
    return bool(connection.execute(update(chat_links).where(_L.mark == link.mark).values(history=None)).rowcount)


def take(connection: Connection, link: Link, mark: str, previous: str, history: str) -> bool:
    """Returns False if another request came first."""
    unchanged = update(chat_links).where(_L.mark == link.mark, _L.history == link.history)
    moved = unchanged.values(mark=mark, previous=previous, history=history, reply=None, private=True)
    return bool(connection.execute(moved).rowcount)


def answer(connection: Connection, mark: str, history: str, reply: str, private: bool) -> None:
    """Does nothing if a later request has already moved the link on."""
    unchanged = update(chat_links).where(_L.mark == mark, _L.history == history)
    connection.execute(unchanged.values(reply=reply, private=private))
