"""All of one owner's rows at once. The tables are read from the schema, so that a new one cannot be missed."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, Table, func, select

from cingulum.errors import StorageError
from cingulum.store.database import BUSY_SECONDS, Database
from cingulum.store.rows import new_id
from cingulum.store.schema import answers, entries, jobs, memories, metadata, owners, tombstones, turns
from cingulum.store.store import LOCAL_OWNER, Store

First = Callable[[Connection], object] | None

BATCH = 500
# No owner can have this name. Its tombstones are the digests of owners who were erased.
ERASED = ".erased"
# In the folder of an owner whose name was erased before: when that was.
SINCE = "since"


def tables() -> list[Table]:
    return [table for table in metadata.sorted_tables if "owner" in table.c]


def is_enrolled(store: Store) -> bool:
    return bool(store.rows(store.select(owners, owners.c.epoch)))


def enrolled(database: Database) -> list[str]:
    with database.reading() as connection:
        return list(connection.scalars(select(owners.c.owner)))


def holdings(store: Store) -> tuple[int, int, int]:
    """How many memories, turns and entries there are, in any state."""
    counts = (store.select(table, func.count()).scalar_subquery() for table in (memories, turns, entries))
    kept, said, noted = store.rows(select(*counts))[0]
    return kept, said, noted


def copy(source: Store, target: Store, *, anew: bool = False, first: First = None) -> int:
    """Make the target's rows those of the source at one moment, or change nothing. Gives how many there are.

    A copy that is `anew` has an epoch of its own, so that no index mistakes it for the original, and none of the
    server's leases and kept answers. `first` runs in the target's transaction, before anything is changed.
    """
    with _still(source) as reader:
        return _copy(reader, source, target, anew, first)


def move(source: Store, target: Store, switch: Callable[[], object]) -> int:
    """Copy, switch, then delete. On PostgreSQL the owner's writers, on any machine, are held off throughout."""
    with _still(source) as reader:
        count = _copy(reader, source, target, anew=False)
        switch()
        if not source.database.is_sqlite:
            _delete(reader, source)
            return count
    delete(source)
    return count


def delete(store: Store) -> None:
    with store.writing() as connection:
        connection.execute(store.select(owners).with_for_update())
        _delete(connection, store)


def note_erasure(database: Database, digest: str, at: datetime | None = None) -> None:
    with database.writing(ERASED) as connection:
        connection.execute(tombstones.delete().where(tombstones.c.owner == ERASED, tombstones.c.digest == digest))
        connection.execute(tombstones.insert().values(owner=ERASED, digest=digest, at=at or datetime.now(UTC)))


def erasures(database: Database, digest: str | None = None) -> dict[str, datetime]:
    store = Store(database, ERASED)
    query = store.select(tombstones, tombstones.c.digest, tombstones.c.at)
    return dict(store.rows(query.where(tombstones.c.digest == digest) if digest else query))


def copy_side_file(source: Path, target: Path, owner: str, without: Sequence[str] = ()) -> None:
    """A copy of working.db or logs.db, as the file of a brain of its own. Tables that are `without` are left out."""
    try:
        with closing(sqlite3.connect(source, BUSY_SECONDS)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
            for (name,) in new.execute("select name from sqlite_master where type = 'table'").fetchall():
                if name in without:
                    new.execute(f'drop table "{name}"')
                else:
                    new.execute(f'delete from "{name}" where owner != ?', [owner])
                    new.execute(f'update "{name}" set owner = ?', [LOCAL_OWNER])
            new.commit()
            new.execute("vacuum")
    except sqlite3.Error as error:
        raise StorageError(f"cannot copy {source}: {error}") from error


@contextmanager
def _still(store: Store) -> Iterator[Connection]:
    """SQLite gives a snapshot, and so keeps no other owner waiting."""
    with store.reading() if store.database.is_sqlite else store.writing() as connection:
        if store.database.is_sqlite:
            connection.exec_driver_sql("begin")
        if not connection.execute(store.select(owners).with_for_update()).first():
            raise StorageError(f"{store.database.name} holds no brain of {store.owner}")
        yield connection


def _copy(reader: Connection, source: Store, target: Store, anew: bool, first: First = None) -> int:
    count = 0
    with target.writing() as writer:
        if first:
            first(writer)
        _delete(writer, target)
        for table in (each for each in tables() if not (anew and each in (answers, jobs))):
            sent = 0
            for rows in _batches(reader, source, table):
                writer.execute(table.insert(), [{**row._asdict(), "owner": target.owner} for row in rows])
                sent, count = sent + _checksum(rows), count + len(rows)
            if sum(map(_checksum, _batches(writer, target, table))) != sent:
                raise StorageError(f"the copy of {table.name} differs from the original, so nothing was changed")
        if anew:
            writer.execute(owners.update().where(owners.c.owner == target.owner).values(epoch=new_id("e")))
    return count


def _batches(connection: Connection, store: Store, table: Table) -> Iterator[Sequence[Row[Any]]]:
    query = store.select(table, *(column for column in table.c if column.name != "owner"))
    with connection.execute(query, execution_options={"yield_per": BATCH}) as result:
        yield from result.partitions()


def _checksum(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the engines order text differently."""
    return sum(int.from_bytes(hashlib.sha256(ascii(tuple(row)).encode()).digest()) for row in rows)


def _delete(connection: Connection, store: Store) -> None:
    for table in tables():
        connection.execute(table.delete().where(table.c.owner == store.owner))
