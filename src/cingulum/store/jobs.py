"""Leases in the record, by which one process among many does each of an owner's background jobs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, literal_column
from sqlalchemy.dialects import postgresql, sqlite

from cingulum.errors import StorageError
from cingulum.store.rows import new_id
from cingulum.store.schema import jobs
from cingulum.store.store import Store

log = logging.getLogger("cingulum")

# How long a dead worker's job waits. It outlasts a restart of the database, so that a live one keeps its job.
LEASE_SECONDS = 60.0
RENEWALS_A_LEASE = 6


class Claim:
    def __init__(self, store: Store, name: str, seconds: float) -> None:
        self._store = store
        self._name = name
        self._lasts = int(seconds * 1000)
        self._holder = new_id("w")
        self._lost = False
        # The database's clock, so that those of the servers need not agree.
        self._now: ColumnElement[int] = literal_column(
            "cast((julianday('now') - 2440587.5) * 86400000 as integer)"
            if store.database.is_sqlite
            else "cast(extract(epoch from clock_timestamp()) * 1000 as bigint)",
            BigInteger,
        )

    def check(self) -> None:
        """Long work calls this between its steps, since a worker that stalls for a whole lease is replaced."""
        if self._lost:
            raise StorageError(f"another process has taken over the job {self._name}")

    def _take(self, every: float) -> bool:
        held = {"holder": self._holder, "held_until": self._now + self._lasts}
        insert = (sqlite.insert if self._store.database.is_sqlite else postgresql.insert)(jobs)
        statement = insert.values(owner=self._store.owner, name=self._name, done_at=0, **held).on_conflict_do_update(
            index_elements=["owner", "name"],
            set_=held,
            where=(jobs.c.held_until <= self._now) & (jobs.c.done_at <= self._now - int(every * 1000)),
        )
        with self._store.writing() as connection:
            return connection.execute(statement.returning(jobs.c.holder)).first() is not None

    def _renew_until(self, ended: threading.Event) -> None:
        while not self._lost and not ended.wait(self._lasts / 1000 / RENEWALS_A_LEASE):
            self._set(held_until=self._now + self._lasts)

    def _set(self, **values: Any) -> None:
        mine = (jobs.c.owner == self._store.owner, jobs.c.name == self._name, jobs.c.holder == self._holder)
        try:
            with self._store.writing() as connection:
                self._lost = not connection.execute(jobs.update().where(*mine).values(values)).rowcount
        except StorageError as error:  # The lease then runs out by itself.
            log.warning("Could not update the lease on the job %s: %s", self._name, error)


@contextmanager
def claim(store: Store, name: str, *, every: float = 0, seconds: float = LEASE_SECONDS) -> Iterator[Claim | None]:
    """None if another process has the job, or has finished it within `every` seconds. A job that raises is not done."""
    mine = Claim(store, name, seconds)
    if not mine._take(every):
        yield None
        return
    ended = threading.Event()
    renewing = threading.Thread(target=mine._renew_until, args=[ended], name="cingulum-lease", daemon=True)
    renewing.start()
    done = {}
    try:
        yield mine
        done = {"done_at": mine._now}
    finally:
        ended.set()
        renewing.join()
        mine._set(held_until=0, **done)
