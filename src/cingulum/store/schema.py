"""The record's tables. A change here needs a migration in store/migrations."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Dialect, Index, Integer, MetaData, Table, Text, TypeDecorator

FORMAT = 1

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Instant(TypeDecorator[datetime]):
    """Microseconds since 1970 in UTC, which sort and compare alike on every engine."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


metadata = MetaData()


def _table(name: str, *parts: Any, **options: Any) -> Table:
    return Table(name, metadata, Column("owner", Text, primary_key=True), *parts, **options)


def _key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _memory_content() -> list[Column[Any]]:
    return [
        *_required(Text, "id", "title", "body", "kind", "about", "origin", "standing", "state", "scope"),
        *_required(Instant, "at", "written_at"),
        Column("until", Instant),
        Column("replaced_by", Text),
    ]


# One row an owner. A write locks it until commit, so the numbers that it hands out commit in order.
owners = _table("owners", *_required(Text, "epoch"), *_required(BigInteger, "feed", "ordinal", "serial", "erasure"))

# Memories and turns share one run of ordinals, by which the index knows them. `operation` is the write whose
# effect the row now shows; it is empty once the write that created the row has been undone.
memories = _table(
    "memories",
    _key("ordinal", BigInteger),
    *_memory_content(),
    *_required(Integer, "version"),
    *_required(Text, "fingerprint", "operation"),
    Column("key", Text),
    Index("memories_by_id", "owner", "id", unique=True),
    Index("memories_by_key", "owner", "key", unique=True),
    Index("memories_by_fingerprint", "owner", "fingerprint"),
    Index("memories_by_time", "owner", "at"),
)

versions = _table(
    "versions",
    _key("ordinal", BigInteger),
    _key("version", Integer),
    *_memory_content(),
    *_required(Text, "operation"),
    *_required(Instant, "changed_at"),
)

sessions = _table(
    "sessions",
    _key("id"),
    *_required(BigInteger, "serial", "next_position", "last_spoken"),
    *_required(Text, "title", "scope", "source"),
)

# `previous` is the ordinal of the last turn before this one in which something was said, or 0. `utc_offset`, in
# seconds, tells which day "yesterday" was for the speaker.
turns = _table(
    "turns",
    _key("ordinal", BigInteger),
    *_required(Text, "id", "session", "scope", "state", "speaker", "operation"),
    *_required(BigInteger, "session_serial", "position", "previous", "utc_offset"),
    *_required(Instant, "at", "written_at"),
    Column("key", Text),
    *_required(Text, "text", "thinking", "tools"),
    Index("turns_by_id", "owner", "id", unique=True),
    Index("turns_by_key", "owner", "session", "key", unique=True),
    Index("turns_in_order", "owner", "session", "position", unique=True),
)

operations = _table(
    "operations",
    _key("id"),
    *_required(BigInteger, "serial"),
    *_required(Text, "action", "actor"),
    *_required(Boolean, "deliberate", "undone"),
    *_required(Instant, "at"),
    Column("undoes", Text),
    Index("operations_by_actor", "owner", "actor", "deliberate", "undone", "serial"),
)

# How to put an item back. A memory returns to `version`; with none, only its state changes.
undo_records = _table(
    "undo_records",
    _key("operation"),
    _key("ordinal", BigInteger),
    *_required(Text, "before", "after", "state"),
    Column("version", Integer),
    sqlite_with_rowid=False,
)

feed = _table("feed", _key("number", BigInteger), *_required(BigInteger, "ordinal"), sqlite_with_rowid=False)

tombstones = _table("tombstones", _key("digest"), *_required(Instant, "at"))

# What each faculty has learned, as JSON.
faculty_states = _table("faculty_states", _key("faculty"), *_required(Text, "state"))

aliases = _table("aliases", _key("alias"), *_required(Text, "scope"))

imported_files = _table("imported_files", _key("digest"), *_required(Instant, "at"))
