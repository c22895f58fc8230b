"""Connections that leave a file as they found it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from cingulum.errors import StorageError
from cingulum.store import feed
from cingulum.store.database import BUSY_SECONDS, Database
from cingulum.store.store import Store

# What reading a damaged file can raise: SQLite's own message may quote bytes that are not text.
UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)


def lenient(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _connect(path: Path) -> sqlite3.Connection:
    """A writer would fold a log into the file as it closed, and a mere reader would leave an empty log behind."""
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    address = f"{path.absolute().as_uri()}?mode={mode}"
    connection = sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
    connection.execute("pragma query_only = on")
    return connection


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(_connect(path)) as connection:
        connection.text_factory = lenient
        connection.execute("begin")
        yield connection


def integrity(connection: sqlite3.Connection) -> str:
    """The first thing that SQLite's own checks find wrong, if any."""
    (verdict,) = connection.execute("pragma integrity_check(1)").fetchone()
    if verdict != "ok":
        return f"fails SQLite's integrity check ({ascii(verdict.splitlines()[-1])[1:-1]})"
    return "fails SQLite's foreign key check" if connection.execute("pragma foreign_key_check").fetchone() else ""


def complaint(error: BaseException) -> str:
    said = str(error).partition(" (")[0] if isinstance(error, sqlite3.Error) else "its structure is garbled"
    return f"cannot be read by SQLite ({said})"


class Untouched(Database):
    """A record in a file, only to be read."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._engine = create_engine("sqlite://", creator=lambda: _connect(path), poolclass=QueuePool)


def has_owner(store: Store) -> bool:
    """False too for a database that is out of reach, or has no tables yet."""
    try:
        feed.head(store)
    except (StorageError, DBAPIError):
        return False
    return True


def tracked_files(working: Path, owner: str) -> list[Any]:
    """What working.db knows of the memories' files: nothing, if it is gone or damaged."""
    query = "select path, id, stamp, digest, version, status, behind from files where owner = ? and id is not null"
    return _rows(working, query, owner)


def files_position(working: Path, owner: str) -> Any:
    rows = _rows(working, "select epoch, feed, listing from file_positions where owner = ?", owner)
    return rows[0] if rows else None


def _rows(path: Path, query: str, *parameters: object) -> list[Any]:
    try:
        with snapshot(path) as connection:
            connection.row_factory = sqlite3.Row
            return connection.execute(query, parameters).fetchall()
    except UNREADABLE:
        return []
