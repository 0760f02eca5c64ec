"""The queries that calls add to those of any conversation."""

from bisect import bisect
from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from minutka.exact_json import Json
from minutka.store.conversations import turns_of
from minutka.store.tables import conversations, turns


def add_to_traces(connection: Connection, id: str, notes: Sequence[tuple[float, dict[str, Json]]]) -> None:
    """A turn is stored before its audio is played, so each note joins the turn that was the last at its time."""
    stored, changed = turns_of(connection, id), set()
    for at, note in notes if stored else ():
        index = max(bisect(stored, at, key=lambda turn: turn.at) - 1, 0)
        stored[index].events.append(note | {"at": round(max(at - stored[index].at, 0), 4)})
        changed.add(index)
    for turn in map(stored.__getitem__, changed):
        which = (turns.c.conversation == id, turns.c.number == turn.number)
        connection.execute(update(turns).where(*which).values(events=turn.events))


def existing(connection: Connection, ids: Sequence[str]) -> set[str]:
    return set(connection.execute(select(conversations.c.id).where(conversations.c.id.in_(ids))).scalars())
