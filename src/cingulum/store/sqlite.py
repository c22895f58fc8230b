"""Engines for SQLite files. They share what they have compiled, since a server opens files all day long."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Dialect, Engine, QueuePool, create_engine, event
from sqlalchemy.util import LRUCache

_COMPILED: LRUCache[Any, Any] = LRUCache(1000)


@cache
def _dialect() -> Dialect:
    """A compiled statement is kept for one dialect object, which its first connection sets up."""
    first = create_engine("sqlite://")
    first.connect().close()
    first.dispose()
    return first.dialect


def _roll_back(connection: sqlite3.Connection | None, _: object) -> None:
    """SQLAlchemy takes a failed commit for the transaction's end. SQLite may keep it open, with the write lock."""
    if connection and connection.in_transaction:
        connection.rollback()


def engine(path: Path, pragmas: Sequence[str], kept: int, busy_seconds: float) -> Engine:
    """`kept` connections stay open once they have been needed."""

    def connect() -> Any:
        connection = sqlite3.connect(path, busy_seconds, isolation_level=None, check_same_thread=False)
        try:
            for pragma in pragmas:
                connection.execute(f"pragma {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    pool = QueuePool(connect, pool_size=kept, max_overflow=-1, use_lifo=True, dialect=_dialect())
    event.listen(pool, "checkin", _roll_back)
    address = URL.create("sqlite", database=str(path))
    return Engine(pool, _dialect(), address, hide_parameters=True, execution_options={"compiled_cache": _COMPILED})
