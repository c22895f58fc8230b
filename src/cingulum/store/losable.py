"""An SQLite file whose loss costs nothing that was acknowledged."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Table
from sqlalchemy.schema import CreateTable

from cingulum.errors import StorageError
from cingulum.store.database import CHURN_PRAGMAS, Database


class LosableFile:
    """One table of a database that is made on first use, and made again if it is damaged."""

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

    def purge(self) -> bool:
        """Drop every trace of deleted rows, of any table in the file."""
        return not self.exists() or self._ready().purge()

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
