"""The record's tables. A change here needs a migration in store/migrations."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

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


class Ids(TypeDecorator[tuple[str, ...]]):
    """A few ids, with spaces between."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: Dialect) -> str:
        return " ".join(value or ())

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[str, ...]:
        return tuple((value or "").split())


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
        *_required(Boolean, "pinned"),
        *_required(Text, "reason"),
        Column("session", Text),
        *_required(Ids, "sources"),
    ]


def _partial(name: str, column: str, condition: str) -> Index:
    return Index(name, "owner", column, sqlite_where=text(condition), postgresql_where=text(condition))


# What waits for a person. A query repeats the condition word for word, or the planner passes the index over.
QUARANTINED = "state = 'current' and standing = 'quarantined'"
UNCHECKED = "state = 'current' and standing in ('unreviewed', 'corroborated')"
_DISPUTING = "type = 'contradicts' or type = 'replaces'"

# One row an owner. A write locks it until commit, so the numbers that it hands out commit in order.
owners = _table("owners", *_required(Text, "epoch"), *_required(BigInteger, "feed", "ordinal", "serial", "erasure"))

# Memories and turns share one run of ordinals, by which the index knows them. `operation` is the write whose
# effect the row now shows; it is empty once the write that created the row has been undone. The columns
# after `key` are learned, and have no versions. `uncompared` is null once the gate has set it beside its neighbours.
memories = _table(
    "memories",
    _key("ordinal", BigInteger),
    *_memory_content(),
    *_required(Integer, "version"),
    *_required(Text, "fingerprint", "operation"),
    Column("key", Text),
    Column("stability", Float),
    Column("difficulty", Float),
    Column("rehearsed_at", Instant),
    *_required(Float, "intensity"),
    *_required(Integer, "helped", "ignored"),
    Column("restated_at", Instant),
    Column("uncompared", Boolean),
    Index("memories_pinned", "owner", "ordinal", sqlite_where=text("pinned = 1"), postgresql_where=text("pinned")),
    _partial("memories_uncompared", "ordinal", "uncompared is not null"),
    _partial("memories_replaced", "until", "replaced_by is not null"),
    _partial("memories_quarantined", "ordinal", QUARANTINED),
    _partial("memories_unchecked", "ordinal", UNCHECKED),
    _partial("memories_by_session", "session", "session is not null"),
    _partial("memories_drawn", "ordinal", "session is null and sources != ''"),
    _partial("memories_by_successor", "replaced_by", "replaced_by is not null"),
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

# Between memories, by ordinal. `at` is when it was stated or last used. Sleep has `checked` whether its ends are one.
links = _table(
    "links",
    _key("source", BigInteger),
    _key("target", BigInteger),
    _key("type"),
    _key("made_by"),
    *_required(Float, "weight"),
    *_required(Instant, "at"),
    *_required(Boolean, "checked"),
    # It holds every column, or else SQLite would sooner walk all of an owner's links.
    Index("links_by_target", "owner", "target", "weight", "at", "checked"),
    Index("links_strongest_from", "owner", "type", "source", "weight"),
    Index("links_strongest_to", "owner", "type", "target", "weight"),
    Index(
        "links_disputing",
        "owner",
        "type",
        "weight",
        "at",
        sqlite_where=text(_DISPUTING),
        postgresql_where=text(_DISPUTING),
    ),
    sqlite_with_rowid=False,
)

# An entity lives in one scope. Those that are the same share an `identity`, unless a person has set one `apart`.
entities = _table(
    "entities",
    _key("id"),
    *_required(Text, "identity", "scope"),
    *_required(Boolean, "apart"),
    Index("entities_by_identity", "owner", "identity"),
)

# The names stand only here, so they go when their memory is erased. `given` is the first word, in lower case.
mentions = _table(
    "mentions",
    _key("ordinal", BigInteger),
    _key("number", Integer),
    *_required(Text, "name", "given", "role", "entity"),
    Index("mentions_by_name", "owner", "given"),
    Index("mentions_by_entity", "owner", "entity"),
    sqlite_with_rowid=False,
)

# `state` is that of its turns: "current" while any shows, else "forgotten" or "withdrawn". The count and the times are
# of the turns in that state.
sessions = _table(
    "sessions",
    _key("id"),
    *_required(BigInteger, "serial", "next_position", "last_spoken"),
    *_required(Text, "title", "scope", "source", "state"),
    *_required(BigInteger, "turns"),
    *_required(Instant, "started_at", "ended_at"),
    Index("sessions_by_time", "owner", "state", "ended_at", "serial"),
    Index("sessions_by_scope", "owner", "state", "scope", "ended_at", "serial"),
    Index("sessions_by_source", "owner", "state", "source", "ended_at", "serial"),
)

# `previous` is the ordinal of the last turn before this one in which something was said, or 0. `utc_offset`, in
# seconds, tells which day "yesterday" was for the speaker. A turn that `echoes` what a replaced memory said carries
# that memory's `newer` and `until`.
turns = _table(
    "turns",
    _key("ordinal", BigInteger),
    *_required(Text, "id", "session", "scope", "state", "speaker", "operation"),
    *_required(BigInteger, "session_serial", "position", "previous", "utc_offset"),
    *_required(Instant, "at", "written_at"),
    Column("key", Text),
    *_required(Text, "text", "thinking", "tools"),
    Column("echoes", BigInteger),
    Column("newer", Text),
    Column("until", Instant),
    _partial("turns_by_echo", "echoes", "echoes is not null"),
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

# How to put back a row that has no versions: its key, and its other values as JSON, or null if it was not there.
undo_rows = _table(
    "undo_rows",
    _key("operation"),
    _key("serial", BigInteger),
    *_required(Text, "table_name", "key"),
    Column("before", Text),
    Column("after", Text),
    Column("ordinal", BigInteger),
    sqlite_with_rowid=False,
)

feed = _table("feed", _key("number", BigInteger), *_required(BigInteger, "ordinal"), sqlite_with_rowid=False)

tombstones = _table("tombstones", _key("digest"), *_required(Instant, "at"))

# What each faculty has learned, as JSON.
faculty_states = _table("faculty_states", _key("faculty"), *_required(Text, "state"))

# What faculties keep besides memories, such as goals and reminders. `data` is JSON, whose fields each `kind` defines.
entries = _table(
    "entries",
    _key("id"),
    *_required(Text, "kind", "key", "scope", "state", "data"),
    *_required(Instant, "at"),
    *_required(Ids, "sources"),
    Index("entries_by_key", "owner", "kind", "key"),
)

# It changes with any entry of the kind, so that a reader knows when its copy is stale.
entry_revisions = _table("entry_revisions", _key("kind"), *_required(Text, "revision"))

# The last few nights' reports, as JSON. `report` has ids and counts, and `remarks` the sentences, until any erase.
nights = _table("nights", _key("serial", BigInteger), *_required(Text, "report"), Column("remarks", Text))

aliases = _table("aliases", _key("alias"), *_required(Text, "scope"))

# A "scope" or a "session" that is not to be captured.
exclusions = _table("exclusions", _key("what"), _key("name"))

# The extractor's queue, which holds no text. It has read a session up to a `piece` of the turn at `position`, and is to
# read on to `until`; a person asked for what lies before `invited`. Part 0 moves along the session, and any other is
# a window that was given up on. A row is `held_until` a time by its `holder`'s lease, or else after a `failure`.
readings = _table(
    "readings",
    _key("session"),
    _key("part", BigInteger),
    *_required(BigInteger, "position", "piece", "until", "invited"),
    *_required(Instant, "due_at", "held_until"),
    *_required(Text, "holder", "failure"),
    *_required(Integer, "attempts"),
    _partial("readings_unread", "due_at", "position < until"),
)

imported_files = _table("imported_files", _key("digest"), *_required(Instant, "at"))

# What a write with an Idempotency-Key answered. `answer` is null while it runs, and empty after an erase.
answers = _table(
    "answers",
    _key("key"),
    *_required(Text, "request"),
    Column("answer", Text),
    *_required(Instant, "at"),
    Index("answers_by_time", "owner", "at"),
)

# A server's own table, and the only one without an `owner`: it is read in order to learn who the owner is.
tokens = Table(
    "tokens",
    metadata,
    _key("digest"),
    *_required(Text, "id", "holder", "role", "label"),
    *_required(Ids, "organisations"),
    *_required(Instant, "created_at"),
    Column("revoked_at", Instant),
)

# A background job is its `holder`'s until the lease runs out. Times are milliseconds by the database's clock.
jobs = _table("jobs", _key("name"), *_required(Text, "holder"), *_required(BigInteger, "held_until", "done_at"))

# The identity and core knowledge of a person who has no files beside the brain, each by the name of its document.
core_texts = _table("core_texts", _key("name"), *_required(Text, "text"))

# Every version of each skill, where the record is shared between machines. `skill` is the id of its entry.
skill_files = _table(
    "skill_files",
    *map(_key, ("skill", "version", "path")),
    *_required(Boolean, "executable"),
    *_required(LargeBinary, "data"),
)
