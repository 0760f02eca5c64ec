"""Chat completions requests that have led to a write, and whether the client got the answer. They count for a day."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from minutka.store.database import insert_or_ignore
from minutka.store.tables import chat_writes

_KEPT_FOR = 86_400
_W = chat_writes.c


def is_free(connection: Connection, requests: Sequence[str], conversation: str, is_repeat: bool) -> bool:
    """Another conversation's write stands in the way of a known repeat, and of anyone while its answer is owed."""
    others = select(_W.request).where(_W.request.in_(requests), _W.conversation != conversation)
    standing = others.where(_W.at > time.time() - _KEPT_FOR, *([] if is_repeat else [~_W.answered]))
    return connection.execute(standing).first() is None


def claim(connection: Connection, requests: Sequence[str], conversation: str, is_repeat: bool) -> bool:
    """The last of `requests` is the one at hand, and the others are its shorter forms."""
    if not is_free(connection, requests, conversation, is_repeat):
        return False
    now, request = time.time(), requests[-1]
    connection.execute(delete(chat_writes).where(_W.request == request, _W.answered | (_W.at <= now - _KEPT_FOR)))
    insert_or_ignore(connection, chat_writes, request=request, conversation=conversation, at=now, answered=False)
    return is_free(connection, [request], conversation, is_repeat)  # another replica may have come first


def answer(connection: Connection, conversation: str) -> None:
    connection.execute(update(chat_writes).where(_W.conversation == conversation).values(answered=True))
