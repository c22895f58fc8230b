"""Access counts and the log. They are buffered, and live in files of their own that can be lost."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, Float, Integer, MetaData, Table, Text, func, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.schema import CreateTable

from cingulum.errors import StorageError
from cingulum.store.database import CHURN_PRAGMAS, Database
from cingulum.store.rows import batches
from cingulum.store.schema import Instant

log = logging.getLogger("cingulum")

FLUSH_SECONDS = 5.0
MAX_LOG_ROWS = 100_000

_metadata = MetaData()
# `shown` counts places in a list of hits, and `opened` the times that someone asked for the item itself.
accesses = Table(
    "accesses",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("shown", Integer, nullable=False),
    Column("opened", Integer, nullable=False),
)
# Never text that anyone wrote: a query can hold a secret, or words that are later erased.
events = Table(
    "events",
    _metadata,
    Column("number", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("name", Text, nullable=False),
    Column("milliseconds", Float, nullable=False),
    Column("outcome", Text, nullable=False),
)


class _LosableFile:
    """A one-table database that is made on first use, and made again if it is damaged."""

    def __init__(self, path: Path, table: Table) -> None:
        self._path = path
        self._table = table
        self._database: Database | None = None
        self._lock = threading.Lock()

    def exists(self) -> bool:
        return self._path.exists()

    @contextmanager
    def using(self, *, write: bool) -> Iterator[Connection]:
        database = self._ready()
        with database.writing() if write else database.reading() as connection:
            yield connection

    def _ready(self) -> Database:
        with self._lock:
            if self._database is None:
                try:
                    self._database = self._open()
                except StorageError as error:
                    if "not a database" not in str(error) and "malformed" not in str(error):
                        raise
                    for suffix in ("", "-wal", "-shm"):
                        Path(f"{self._path}{suffix}").unlink(missing_ok=True)
                    self._database = self._open()
            return self._database

    def _open(self) -> Database:
        database = Database(self._path, CHURN_PRAGMAS)
        database.use_write_ahead_log()
        with database.reading() as connection:
            connection.execute(CreateTable(self._table, if_not_exists=True))
        return database

    def close(self) -> None:
        if self._database:
            self._database.close()


class Churn:
    def __init__(self, folder: Path, owner: str) -> None:
        self._owner = owner
        self._working = _LosableFile(folder / "working.db", accesses)
        self._logs = _LosableFile(folder / "logs.db", events)
        self._lock = threading.Lock()
        self._flushing = threading.Lock()
        self._timer: threading.Timer | None = None
        self._shown: Counter[str] = Counter()
        self._opened: Counter[str] = Counter()
        self._events: list[dict[str, Any]] = []

    def count(self, *, shown: Iterable[str] = (), opened: Iterable[str] = ()) -> None:
        with self._buffers():
            self._shown.update(shown)
            self._opened.update(opened)

    def log(self, at: datetime, name: str, milliseconds: float, outcome: str) -> None:
        with self._buffers():
            self._events.append(
                {"owner": self._owner, "at": at, "name": name, "milliseconds": milliseconds, "outcome": outcome}
            )

    @contextmanager
    def _buffers(self) -> Iterator[None]:
        with self._lock:
            yield
            if self._timer is None:
                self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        with self._flushing:
            with self._lock:
                if self._timer:
                    self._timer.cancel()
                shown, opened, logged = self._shown, self._opened, self._events
                self._timer, self._shown, self._opened, self._events = None, Counter(), Counter(), []
            try:
                self._save_counts(shown, opened)
                self._save_events(logged)
            except (StorageError, OSError) as error:
                log.warning("Access counts and log entries were dropped: %s", error)

    def _save_counts(self, shown: Counter[str], opened: Counter[str]) -> None:
        if rows := [
            {"owner": self._owner, "id": id, "shown": shown[id], "opened": opened[id]} for id in shown | opened
        ]:
            upsert = insert(accesses)
            sums = {name: accesses.c[name] + upsert.excluded[name] for name in ("shown", "opened")}
            with self._working.using(write=True) as connection:
                connection.execute(upsert.on_conflict_do_update(index_elements=["owner", "id"], set_=sums), rows)

    def _save_events(self, rows: list[dict[str, Any]]) -> None:
        if rows:
            with self._logs.using(write=True) as connection:
                connection.execute(events.insert(), rows)
                newest = select(func.max(events.c.number)).scalar_subquery()
                connection.execute(events.delete().where(events.c.number <= newest - MAX_LOG_ROWS))

    def drop(self, ids: list[str]) -> None:
        self.flush()
        if self._working.exists():
            with self._working.using(write=True) as connection:
                for some in batches(ids):
                    connection.execute(
                        accesses.delete().where(accesses.c.owner == self._owner, accesses.c.id.in_(some))
                    )

    def close(self) -> None:
        self.flush()
        self._working.close()
        self._logs.close()
