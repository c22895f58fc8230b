"""What is known of the memories' files, in working.db, and what keeping them in step reads from the record."""

import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    MetaData,
    Row,
    Table,
    Text,
    and_,
    bindparam,
    func,
    or_,
    select,
)
from sqlalchemy.schema import CreateIndex, CreateTable

from cingulum.records import Memory
from cingulum.store.losable import LosableFile
from cingulum.store.rows import batches, digest, fingerprint, to_memory
from cingulum.store.schema import feed, memories, tombstones, versions
from cingulum.store.store import Store

# A file is `displaced` once its path holds another memory, `missing` while its folder's loss awaits an answer, and
# `absent` if its memory is forgotten or it has yet to be written.
Status = Literal["present", "displaced", "missing", "absent"]


@dataclass(slots=True)
class Tracked:
    """One file, as it was last read or written. One that could not become a memory has no `id`."""

    path: str
    id: str | None = None
    ordinal: int = 0
    status: Status = "absent"
    # The version of the memory that the file agreed with.
    version: int = 0
    stamp: str = ""
    # Digests of its bytes, of what it was last asked to show, and of its line in INDEX.md.
    digest: str = ""
    shown: str = ""
    listed: str = ""
    # Its links as (type, target, weight, maker), and as (type, text) the entries that name no memory.
    links: list[list[Any]] = field(default_factory=list)
    loose: list[list[str]] = field(default_factory=list)
    # The user's own lines of front matter, for when the file must be written anew.
    kept: str = ""
    # "verified" or "pinned" while that awaits trust, and the digest of the wording that it was given for.
    mark: str = ""
    marked: str = ""
    # A file with a problem is never written.
    problem: str = ""
    behind: bool = False

    @property
    def key(self) -> str:
        return self.id or f"/{self.path}"


class Position(NamedTuple):
    """How far the files have followed one `epoch` of the record. `listing` is False while INDEX.md is out of date."""

    epoch: str
    feed: int
    erasure: int
    listing: bool


_FIELDS = tuple(each.name for each in fields(Tracked))
_metadata = MetaData()
_files = Table(
    "files",
    _metadata,
    *(Column(name, Text, primary_key=True) for name in ("owner", "key")),
    *(Column(name, Text) for name in ("path", "id", "status", "stamp", "digest", "shown", "listed")),
    *(Column(name, Text) for name in ("kept", "mark", "marked", "problem")),
    *(Column(name, Integer) for name in ("ordinal", "version")),
    *(Column(name, JSON) for name in ("links", "loose")),
    Column("behind", Boolean),
    Index("files_by_path", "owner", "status", "path", "stamp"),
    Index("files_behind", "owner", "behind"),
)
_positions = Table(
    "file_positions",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("epoch", Text),
    *(Column(name, Integer) for name in ("feed", "erasure")),
    Column("listing", Boolean),
)
TABLES = tuple(_metadata.tables)

# These run on every write or recall, so they are built once.
_OWNED = select(*_files.c[_FIELDS]).where(_files.c.owner == bindparam("owner"))
_BY_ID = _OWNED.where(_files.c.key.in_(bindparam("some", expanding=True)))
_BY_PATH = _OWNED.where(_files.c.status == "present", _files.c.path.in_(bindparam("some", expanding=True)))
_POSITION = select(*_positions.c[Position._fields]).where(_positions.c.owner == bindparam("owner"))
_SAVE, _ADVANCE = (table.insert().prefix_with("or replace") for table in (_files, _positions))
_NAMED = select(memories).where(
    memories.c.owner == bindparam("owner"), memories.c.id.in_(bindparam("some", expanding=True))
)
_CHANGES = (
    select(feed.c.number, feed.c.ordinal)
    .join(memories, and_(memories.c.owner == feed.c.owner, memories.c.ordinal == feed.c.ordinal))
    .where(feed.c.owner == bindparam("owner"), feed.c.number > bindparam("after"), feed.c.number <= bindparam("until"))
    .limit(bindparam("limit"))
)
_EARLIEST, _LATEST = _CHANGES.order_by(feed.c.number), _CHANGES.order_by(feed.c.number.desc())


class Mirror:
    def __init__(self, folder: Path, owner: str) -> None:
        self._path, self._owner = folder / "working.db", owner
        self._file: LosableFile | None = None
        self._inode: int | None = None
        self._lock = threading.Lock()

    def position(self) -> Position | None:
        """None until every file has been seen once."""
        rows = self._rows(_POSITION)
        return Position(*rows[0]) if rows else None

    def save(self, rows: Iterable[Tracked] = (), position: Position | None = None) -> None:
        values = [{name: getattr(row, name) for name in ("key", *_FIELDS)} | {"owner": self._owner} for row in rows]
        with self._opened().using(write=True) as connection:
            if values:
                connection.execute(_SAVE, values)
            if position:
                connection.execute(_ADVANCE, {**position._asdict(), "owner": self._owner})

    def drop(self, keys: Sequence[str]) -> None:
        for some in batches(keys):
            with self._writing() as connection:
                connection.execute(_files.delete().where(_files.c.owner == self._owner, _files.c.key.in_(some)))

    def unlist(self) -> None:
        """Note that INDEX.md must be written again."""
        with self._writing() as connection:
            connection.execute(_positions.update().where(_positions.c.owner == self._owner).values(listing=False))

    def start_over(self) -> None:
        with self._writing() as connection:
            connection.execute(_positions.delete().where(_positions.c.owner == self._owner))

    def of(self, ids: Collection[str]) -> dict[str, Tracked]:
        return {row.key: row for some in batches(list(ids)) for row in self._tracked(_BY_ID, some=some)}

    def at(self, paths: Collection[str]) -> dict[str, Tracked]:
        return {row.path: row for some in batches(list(paths)) for row in self._tracked(_BY_PATH, some=some)}

    def named(self, stem: str) -> list[Tracked]:
        """The memories' files that a wiki link could mean."""
        name = _files.c.path.iendswith(f"/{stem}.md", autoescape=True), _files.c.path == f"{stem}.md"
        return self._tracked(_OWNED.where(or_(*name), _files.c.id.is_not(None)).order_by(_files.c.path))

    def in_status(self, status: Status) -> list[Tracked]:
        return self._tracked(_OWNED.where(_files.c.status == status))

    def having(self, what: Literal["problem", "mark", "loose"]) -> list[Tracked]:
        column = _files.c[what].cast(Text)
        return self._tracked(_OWNED.where(column.not_in(("", "[]"))).order_by(_files.c.path))

    def behind(self) -> list[int]:
        return [row[0] for row in self._rows(_OWNED.with_only_columns(_files.c.ordinal).where(_files.c.behind == 1))]

    def stamps(self) -> dict[str, str]:
        query = _OWNED.with_only_columns(*_files.c["path", "stamp"]).where(_files.c.status == "present")
        return {path: stamp for path, stamp in self._rows(query)}  # noqa: C416

    def summary(self) -> list[Row[Any]]:
        """The id, ordinal, version, path and status of every memory's file."""
        columns = _files.c["id", "ordinal", "version", "path", "status"]
        return self._rows(_OWNED.with_only_columns(*columns).where(_files.c.id.is_not(None)))

    def count(self, folder: str, most: int, statuses: Sequence[Status] = ("present",)) -> int:
        """The memories' files below a folder, or below any if it is "". Counting stops at `most`."""
        query = _OWNED.with_only_columns(_files.c.path).where(_files.c.status.in_(statuses), _files.c.id.is_not(None))
        if folder:
            query = query.where(_files.c.path.between(f"{folder}/", f"{folder}/\U0010ffff"))
        return int(self._rows(select(func.count()).select_from(query.limit(most).subquery()))[0][0])

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _tracked(self, query: Any, **parameters: Any) -> list[Tracked]:
        return [Tracked(*row) for row in self._rows(query, **parameters)]

    def _rows(self, query: Any, **parameters: Any) -> list[Any]:
        with self._opened().using(write=False) as connection:
            return list(connection.execute(query, {"owner": self._owner, **parameters}).all())

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._opened().using(write=True) as connection:
            yield connection

    def _opened(self) -> LosableFile:
        """If working.db was deleted, every process must move to the new one, or they would disagree."""
        with self._lock:
            if self._file is None or self._inode != self._inode_now():
                self.close()
                file = LosableFile(self._path, _files)
                with file.using(write=False) as connection:
                    connection.execute(CreateTable(_positions, if_not_exists=True))
                    for index in _files.indexes:
                        connection.execute(CreateIndex(index, if_not_exists=True))
                self._file, self._inode = file, self._inode_now()
            return self._file

    def _inode_now(self) -> int | None:
        with suppress(FileNotFoundError):
            return self._path.stat().st_ino
        return None


def changes(store: Store, after: int, until: int, limit: int, *, latest: bool = False) -> list[tuple[int, int]]:
    """The number and ordinal of the feed's entries that are of memories."""
    return store.rows(_LATEST if latest else _EARLIEST, owner=store.owner, after=after, until=until, limit=limit)


def named(store: Store, ids: Collection[str]) -> dict[str, Row[Any]]:
    """Memories by their ids in full, in any state and scope."""
    return {row.id: row for some in batches(list(ids)) for row in store.rows(_NAMED, owner=store.owner, some=some)}


def headlines(store: Store) -> dict[str, Row[Any]]:
    columns = memories.c["id", "ordinal", "version", "title", "state", "standing"]
    return {row[0]: row for row in store.rows(store.select(memories, *columns).order_by(memories.c.ordinal))}


def version(store: Store, row: Row[Any], number: int) -> Memory:
    """An earlier version of a memory, or the latest if it has no such one."""
    if not 0 < number < row.version:
        return to_memory(row)
    rows = store.rows(store.select(versions).where(versions.c.ordinal == row.ordinal, versions.c.version == number))
    return to_memory(rows[0] if rows else row)


def erased(store: Store, ids: Collection[str]) -> set[str]:
    """Which of these were the ids of memories that have been erased."""
    by_digest = {digest("memory", id): id for id in ids}
    query = store.select(tombstones, tombstones.c.digest)
    found = (store.rows(query.where(tombstones.c.digest.in_(some))) for some in batches(list(by_digest)))
    return {by_digest[row[0]] for rows in found for row in rows}


def worded_like(store: Store, memory: Memory) -> list[Row[Any]]:
    same = memories.c.fingerprint == fingerprint(memory.title, memory.body), memories.c.scope == memory.scope
    return store.rows(store.select(memories).where(*same))
