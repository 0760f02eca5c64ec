"""Ties a reply given through the chat completions API to the conversation that it came from."""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from minutka.store.tables import chat_links, conversations

_MOST_CANDIDATES = 200


@dataclass(frozen=True)
class Link:
    token: str
    conversation: str
    scope: str
    history: str
    """A hash of all that the caller had said by then."""
    reply: str
    private: bool
    """The conversation holds something that its words don't show, so it is not interchangeable with a twin."""
    claimed_by: str | None = None


def add(connection: Connection, link: Link) -> None:
    connection.execute(insert(chat_links), vars(link))


def by_token(connection: Connection, token: str) -> Link | None:
    row = connection.execute(select(chat_links).where(chat_links.c.token == token)).first()
    return Link(*row) if row else None


def unclaimed(connection: Connection, history: str) -> list[Link]:
    statement = select(chat_links).join(conversations).where(conversations.c.end_reason.is_(None))
    statement = statement.where(chat_links.c.history == history, chat_links.c.claimed_by.is_(None))
    return [Link(*row) for row in connection.execute(statement.limit(_MOST_CANDIDATES))]


def is_plain(connection: Connection, history: str) -> bool:
    kinds = select(chat_links.c.private).where(chat_links.c.history == history).distinct()
    return list(connection.execute(kinds).scalars()) == [False]


def claim(connection: Connection, token: str, history: str | None) -> bool:
    """With no history, the claim is given back."""
    statement = update(chat_links).where(chat_links.c.token == token)
    if history:
        statement = statement.where(chat_links.c.claimed_by.is_(None))
    return bool(connection.execute(statement.values(claimed_by=history)).rowcount)
