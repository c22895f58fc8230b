"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, InterfaceError, ProgrammingError

from cingulum.errors import InvalidInput, StorageError
from cingulum.settings import RecordSettings, Settings
from cingulum.store import sqlite
from cingulum.store.postgres import Postgres
from cingulum.store.schema import metadata

T = TypeVar("T")

# Outlasts the longest write that we make: the rewrite of a large file after an erase.
BUSY_SECONDS = 60
PROBE_SECONDS = 2
RETRY_SECONDS = 0.02
SEE_DOCTOR = "`cingulum doctor` names any damage, and says how to mend it"
# While this is in a brain's folder, its record takes no writes but a restore's.
RESTORING = ".restoring"

# The record is synced on every commit and overwrites what it deletes. Churn may lose its last moments.
# On macOS only a full sync gets past the drive's cache.
RECORD_PRAGMAS = (
    "synchronous = full",
    "fullfsync = on",
    "secure_delete = on",
    "cache_size = -16000",
    "journal_size_limit = 16000000",
)
CHURN_PRAGMAS = ("synchronous = normal", "cache_size = -500", "wal_autocheckpoint = 200")

# PostgreSQL's codes for a missing privilege and for a missing schema.
_SET_UP_WRONGLY = ("42501", "3F000")
_TOO_LARGE = "54000"


def _cause(error: BaseException | None) -> str:
    """Of text that it cannot decode, SQLite's message would quote the words."""
    said = str(error).splitlines()[0].partition(" with text '")[0]
    is_passing = not isinstance(error, sqlite3.Error) or any(word in said for word in ("locked", "full"))
    return said if is_passing else f"{said}; {SEE_DOCTOR}"


class Database:
    """On PostgreSQL a transaction reaches the rows of the `owner` that it names and no others.

    One that names none reaches only the server's own tables and the list of owners.
    """

    def __init__(
        self,
        location: Path | str,
        pragmas: tuple[str, ...] = RECORD_PRAGMAS,
        connections: int = RecordSettings().connections,
    ) -> None:
        self._postgres: Postgres | None = None
        self.is_sqlite = isinstance(location, Path)
        # The brain's folder on this machine, where that is known.
        self.folder = location.parent if isinstance(location, Path) else None
        self.yields_to_restore = True
        self._is_record_file, self._inode = self.is_sqlite and pragmas == RECORD_PRAGMAS, 0
        if isinstance(location, Path):
            self._engine = sqlite.engine(location, pragmas, connections, BUSY_SECONDS)
            self.name = str(location)
        else:
            self._postgres = Postgres(location, connections, BUSY_SECONDS)
            self._engine, self.name = self._postgres.engine, self._postgres.name

    def use_write_ahead_log(self) -> None:
        """Changing the journal mode ignores the busy time-out, so processes that race to do it must retry."""
        deadline = time.monotonic() + BUSY_SECONDS
        while self.is_sqlite:
            try:
                with self.reading() as connection:
                    connection.exec_driver_sql("pragma journal_mode = wal")
                return
            except StorageError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(RETRY_SECONDS)

    def reading(self, owner: str | None = None) -> AbstractContextManager[Connection]:
        return self._connected(lambda: self._postgres.transaction(owner) if self._postgres else self._engine.connect())

    def altering(self) -> AbstractContextManager[Connection]:
        """On PostgreSQL, with the login's own rights. The caller commits."""
        return self._connected(lambda: self._postgres.altering() if self._postgres else self._engine.connect())

    def rows(self, owner: str, statement: Any, parameters: dict[str, Any]) -> list[Any]:
        if postgres := self._postgres:
            with self._connected(lambda: nullcontext(postgres.rows(owner, statement, parameters))) as rows:
                return rows
        with self.reading() as connection:
            return list(connection.execute(statement, parameters).all())

    @contextmanager
    def _connected(self, connect: Callable[[], AbstractContextManager[T]]) -> Iterator[T]:
        try:
            with connect() as connection:
                self._refuse_if_replaced()
                yield connection
        except DBAPIError as error:
            if (code := getattr(error.orig, "sqlstate", "")) == _TOO_LARGE:
                raise InvalidInput("a key or a name is too long for PostgreSQL's index; shorten it") from error
            is_set_up_wrongly = code in _SET_UP_WRONGLY or not error.statement
            is_ours = isinstance(error, IntegrityError | ProgrammingError | DataError | InterfaceError)
            if is_ours and not is_set_up_wrongly and not error.connection_invalidated:
                raise  # Our own mistakes, which a tidy message would hide.
            raise StorageError(f"{self.name}: {_cause(error.orig)}") from error
        except UnicodeDecodeError as error:  # SQLite's own message can quote a garbled schema.
            if "malformed" not in str(error.object[:30]):
                raise
            raise StorageError(f"{self.name}: its schema is garbled; {SEE_DOCTOR}") from error

    def _refuse_if_replaced(self) -> None:
        """Our connections would go on reading and writing the file that was moved away."""
        if self._is_record_file:
            with suppress(OSError):
                inode = Path(self.name).stat().st_ino
                self._inode = self._inode or inode
                if inode != self._inode:
                    raise StorageError(f"{self.name} was replaced while it was open; open the brain again")

    @contextmanager
    def writing(self, owner: str | None = None) -> Iterator[Connection]:
        with self.reading(owner) as connection:
            if self.is_sqlite:
                # A read that turns into a write fails at once, whatever the time-out.
                connection.exec_driver_sql("begin immediate")
            yield connection
            # Last, with the lock held: a restore then either waits for this write, or this write sees its sign.
            if owner and self.yields_to_restore and self.folder and (self.folder / RESTORING).exists():
                raise StorageError(
                    "the brain is being restored, so nothing was written; try again, or if the restore was cut "
                    "short, finish it with `cingulum status`"
                )
            connection.commit()

    def try_writing(self, statement: Any, owner: str) -> None:
        """Commit one statement, waiting only as long as a healthy brain could need."""
        with self.reading(owner) as connection:
            waiting = "pragma busy_timeout = {}" if self.is_sqlite else "set local lock_timeout = {}"
            connection.exec_driver_sql(waiting.format(PROBE_SECONDS * 1000))
            try:
                connection.execute(statement)
                connection.commit()
            finally:
                if self.is_sqlite:
                    connection.exec_driver_sql(waiting.format(BUSY_SECONDS * 1000))

    def purge(self) -> bool:
        """Drop every trace of deleted rows. False if a reader kept the old log alive."""
        with self.altering() as connection:
            if not self.is_sqlite:
                connection.commit()  # It cannot run in a transaction.
                connection.exec_driver_sql(f"vacuum (skip_locked) {', '.join(metadata.tables)}")
                return True
            # secure_delete misses the copies that rebalancing leaves in a page's unused space.
            connection.exec_driver_sql("vacuum")
            deadline = time.monotonic() + BUSY_SECONDS
            while connection.exec_driver_sql("pragma wal_checkpoint(truncate)").one()[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(RETRY_SECONDS)
            return True

    def close(self) -> None:
        self._engine.dispose()


def of(folder: Path, settings: Settings) -> Database:
    """The record of the brain, or of the server, in this folder."""
    if settings.record.connections < 1:
        raise InvalidInput("record.connections must be at least 1")
    database = Database(settings.record.url or folder / "brain.db", connections=settings.record.connections)
    database.folder = folder
    return database
