"""Ties a reply given through the chat completions API to the conversation that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, insert, select, update

from minutka.store.tables import chat_links, conversations

_MOST_CANDIDATES = 200
_CLOSED = "closed"
_OPEN = select(chat_links).join(conversations)
_OPEN = _OPEN.where(conversations.c.end_reason.is_(None), chat_links.c.claimed_by.is_(None))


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


def add(connection: Connection, link: Link, replayed: bool) -> Link:
    """The link as stored. A conversation has one open link at most, or two callers could each claim one."""
    own = chat_links.c.conversation == link.conversation
    if replayed:
        same = select(chat_links).where(own, chat_links.c.history == link.history, chat_links.c.reply == link.reply)
        if row := connection.execute(same).first():
            return Link(*row)
    connection.execute(update(chat_links).where(own, chat_links.c.claimed_by.is_(None)).values(claimed_by=_CLOSED))
    link = replace(link, private=link.private or _differs_from_a_twin(connection, link))
    connection.execute(insert(chat_links), vars(link))
    return link


def _differs_from_a_twin(connection: Connection, link: Link) -> bool:
    """The same words can meet another version of the agent, or be understood in another way."""
    own, twin = conversations.alias(), conversations
    statement = _OPEN.join(own, own.c.id == link.conversation).where(
        chat_links.c.history == link.history,
        chat_links.c.reply == link.reply,
        ~chat_links.c.private,
        (twin.c.source != own.c.source) | (twin.c.variables != own.c.variables),
    )
    return connection.execute(statement.limit(1)).first() is not None


def by_token(connection: Connection, token: str) -> Link | None:
    row = connection.execute(select(chat_links).where(chat_links.c.token == token)).first()
    return Link(*row) if row else None


def unclaimed(connection: Connection, history: str) -> list[Link]:
    statement = _OPEN.where(chat_links.c.history == history).order_by(conversations.c.started_at.desc())
    return [Link(*row) for row in connection.execute(statement.limit(_MOST_CANDIDATES))]


def claimed(connection: Connection, history: str, claimant: str) -> list[Link]:
    statement = select(chat_links).where(chat_links.c.history == history, chat_links.c.claimed_by == claimant)
    return [Link(*row) for row in connection.execute(statement.limit(2))]


def close(connection: Connection, tokens: Sequence[str]) -> None:
    """From now on only their tokens find these."""
    still_open = chat_links.c.token.in_(tokens) & chat_links.c.claimed_by.is_(None)
    connection.execute(update(chat_links).where(still_open).values(claimed_by=_CLOSED))


def is_plain(connection: Connection, history: str) -> bool:
    kinds = select(chat_links.c.private).where(chat_links.c.history == history).distinct()
    return list(connection.execute(kinds).scalars()) == [False]


def claim(connection: Connection, token: str, claimant: str | None) -> bool:
    """With no claimant, the claim is given back."""
    statement = update(chat_links).where(chat_links.c.token == token)
    if claimant:
        statement = statement.where(chat_links.c.claimed_by.is_(None))
    return bool(connection.execute(statement.values(claimed_by=claimant)).rowcount)
