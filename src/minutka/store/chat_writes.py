"""Chat completions requests that have led to a write. Each may do so in only one conversation a day."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from minutka.errors import MinutkaError
from minutka.store.database import insert_or_ignore
from minutka.store.tables import chat_writes

_KEPT_FOR = 86_400
_W = chat_writes.c


class AlreadyWritten(MinutkaError):
    """The same request has led to a write in another conversation."""


def check(connection: Connection, requests: Sequence[str], conversation: str) -> None:
    others = select(_W.request).where(_W.request.in_(requests), _W.conversation != conversation)
    if connection.execute(others.where(_W.at > time.time() - _KEPT_FOR)).first():
        raise AlreadyWritten


def claim(connection: Connection, requests: Sequence[str], conversation: str) -> None:
    """The last of `requests` is the one at hand, and the others are its shorter forms."""
    now = time.time()
    connection.execute(delete(chat_writes).where(_W.request == requests[-1], _W.at <= now - _KEPT_FOR))
    insert_or_ignore(connection, chat_writes, request=requests[-1], conversation=conversation, at=now)
    check(connection, requests, conversation)
