"""The tables. Times are seconds since the epoch. A change here needs a migration."""

from typing import Any

from sqlalchemy import Boolean, Column, Dialect, Double, ForeignKey, Index, Integer, MetaData, Table, TypeDecorator
from sqlalchemy import Text as PlainText

from minutka import exact_json
from minutka.exact_json import Json


class Text(TypeDecorator[str]):
    """PostgreSQL refuses a NUL, and both databases refuse half of a surrogate pair."""

    impl = PlainText
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\x00", "\ufffd").encode(errors="replace").decode()


class ExactJson(TypeDecorator[Json]):
    """Kept as text, since the databases' own JSON types would round long numbers."""

    impl = PlainText
    cache_ok = True

    def process_bind_param(self, value: Json, dialect: Dialect) -> str:
        return exact_json.dumps(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Json:
        return value and exact_json.decode(value)


def _column(name: str, kind: Any, nullable: bool = False, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=nullable, **options)


def _owner(**options: Any) -> Column[str]:
    """Deleting a conversation deletes everything that belongs to it."""
    return Column("conversation", Text, ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False, **options)


metadata = MetaData()

sources = Table("sources", metadata, _column("hash", Text, primary_key=True), _column("text", Text))

agents = Table(
    "agents",
    metadata,
    _column("name", Text, primary_key=True),
    _column("draft", Text),
    _column("revision", Integer),
    _column("published", Integer, nullable=True),
    _column("scenarios", Text),
    _column("updated_at", Double),
)

versions = Table(
    "versions",
    metadata,
    Column("agent", Text, ForeignKey("agents.name", ondelete="CASCADE"), primary_key=True),
    _column("number", Integer, primary_key=True),
    Column("source", Text, ForeignKey("sources.hash"), nullable=False),
    _column("created_at", Double),
)

conversations = Table(
    "conversations",
    metadata,
    _column("id", Text, primary_key=True),
    _column("agent", Text),
    _column("version", Integer, nullable=True),  # none for a draft
    Column("source", Text, ForeignKey("sources.hash"), nullable=False),
    _column("channel", Text),
    _column("caller", Text, nullable=True, index=True),
    _column("started_at", Double),
    _column("ended_at", Double, nullable=True),
    _column("end_reason", Text, nullable=True),
    _column("turns", Integer),
    _column("wait", Double, nullable=True),
    _column("variables", ExactJson),
    _column("results", ExactJson),
    _column("search", Text),
    Index("ix_conversations_started", "started_at", "id"),
    Index("ix_conversations_agent", "agent", "started_at", "id"),
    # Charts are counted from this index alone.
    Index("ix_conversations_totals", "started_at", "agent", "end_reason", "wait", "version"),
)

# Apart from `conversations`, so that history scans small rows. A turn starts from this row alone.
states = Table(
    "states",
    metadata,
    _owner(primary_key=True),
    _column("lease", Text, nullable=True),
    _column("lease_until", Double),
    _column("idle_since", Double, nullable=True, index=True),
    _column("line", Text, nullable=True),
    _column("turns", Integer),
    _column("wait", Double, nullable=True),
    _column("opening", ExactJson),
    _column("transcript", ExactJson),
    _column("snapshot", Text),
)

turns = Table(
    "turns",
    metadata,
    _owner(primary_key=True),
    _column("number", Integer, primary_key=True),
    _column("at", Double),
    _column("key", Text, nullable=True),
    _column("text", ExactJson),
    _column("events", ExactJson),
)

request_runs = Table(
    "request_runs",
    metadata,
    _owner(index=True),
    _column("at", Double),
    _column("agent", Text),
    _column("request", Text),
    _column("ok", Boolean),
    _column("seconds", Double),
    _column("is_draft", Boolean),
    Index("ix_request_runs_totals", "agent", "request", "at", "ok", "seconds", "is_draft"),
)

deliveries = Table(
    "deliveries",
    metadata,
    _owner(primary_key=True),
    _column("request", Text, primary_key=True),
    _column("status", Text, index=True),
    _column("attempts", Integer),
    _column("error", Text, nullable=True),
    _column("saved", ExactJson),
    _column("updated_at", Double),
)

chat_links = Table(
    "chat_links",
    metadata,
    _owner(primary_key=True),
    _column("mark", Text, index=True),
    _column("scope", Text),
    _column("history", Text, nullable=True, index=True),
    _column("reply", Text, nullable=True),
    _column("private", Boolean),
    _column("previous", Text, nullable=True),
)

chat_writes = Table(
    "chat_writes",
    metadata,
    _column("request", Text, primary_key=True),
    _owner(index=True),
    _column("at", Double),
    _column("answered", Boolean),
)

credentials = Table(
    "credentials",
    metadata,
    _column("hash", Text, primary_key=True),
    _column("kind", Text),
    _column("name", Text),
    _column("created_at", Double),
    _column("expires_at", Double, nullable=True),
)

secrets = Table(
    "secrets", metadata, _column("name", Text, primary_key=True), _column("sealed", Text), _column("updated_at", Double)
)

tokens = Table(
    "tokens",
    metadata,
    _column("key", Text, primary_key=True),
    _column("sealed", Text, nullable=True),
    _column("lease", Text, nullable=True),
    _column("lease_until", Double),
)

options = Table("options", metadata, _column("name", Text, primary_key=True), _column("value", ExactJson))

replicas = Table("replicas", metadata, _column("id", Text, primary_key=True), _column("seen_at", Double))
