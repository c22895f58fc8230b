"""An SQLite file whose loss costs nothing that was acknowledged."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Table
from sqlalchemy.schema import CreateTable

from cingulum.errors import StorageError
from cingulum.store.database import CHURN_PRAGMAS, Database

log = logging.getLogger("cingulum")


def _is_damage(error: StorageError) -> bool:
    """As against a full disk, a lock or a permission, which a new file would not cure."""
    code = getattr(getattr(error.__cause__, "orig", None), "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class LosableFile:
    """One table of a database that is made on first use, and made again if it is damaged, deleted or set aside."""

    def __init__(self, path: Path, table: Table) -> None:
        self._path = path
        self._table = table
        self._database: Database | None = None
        self._inode: int | None = None
        self._lock = threading.Lock()

    def exists(self) -> bool:
        return self._path.exists()

    @contextmanager
    def using(self, *, write: bool) -> Iterator[Connection]:
        """Damage that shows only now fails this use, and the next one has a new file."""
        database = self._ready()
        with self._discarding_damage(), database.writing() if write else database.reading() as connection:
            yield connection

    def purge(self) -> bool:
        """Drop every trace of deleted rows, of any table in the file."""
        try:
            with self._discarding_damage():
                return not self.exists() or self._ready().purge()
        except StorageError as error:
            if _is_damage(error):
                return True
            raise

    def _ready(self) -> Database:
        with self._lock:
            if self._database is None or self._inode != self._inode_now():
                self.close()
                self._database, self._inode = None, self._inode_now()
                try:
                    with self._discarding_damage():
                        self._database = self._open()
                except StorageError as error:
                    if not _is_damage(error):
                        raise
                    self._database = self._open()
                self._inode = self._inode_now()
            return self._database

    def _open(self) -> Database:
        database = Database(self._path, CHURN_PRAGMAS)
        try:
            database.use_write_ahead_log()
            with database.reading() as connection:
                connection.execute(CreateTable(self._table, if_not_exists=True))
        except StorageError:
            database.close()
            raise
        return database

    @contextmanager
    def _discarding_damage(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            # If it is another file by now, someone else has seen to it.
            if _is_damage(error) and self._inode == self._inode_now():
                log.warning("%s was damaged, and starts afresh. It held no memory and no conversation.", self._path)
                for suffix in ("-wal", "-shm", ""):
                    with suppress(OSError):  # Windows refuses while another program has it open.
                        Path(f"{self._path}{suffix}").unlink()
                self._inode = None
            raise

    def _inode_now(self) -> int:
        try:
            return self._path.stat().st_ino
        except OSError:
            return 0

    def close(self) -> None:
        if self._database:
            self._database.close()
