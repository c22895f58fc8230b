"""The record at one moment, as an SQLite file. Tables are read from the database, so an older format copies too."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, MetaData, func, select

from cingulum.errors import StorageError
from cingulum.store import formats, tenancy, wall
from cingulum.store.database import BUSY_SECONDS, Database

# A server's tokens, kept answers and leases belong to the present.
LEFT_OUT = ("tokens", "answers", "jobs")
# In working.db: what is learned, and what is known of the files. Live sessions are emptied, and spending is left be.
LASTING, PASSING = ("files", "file_positions", "counts", "sightings", "notes"), ("slots", "session_states")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def record(database: Database, target: Path, format: int, only: str | None = None) -> None:
    """Of every owner, or `only` of one. Writers go on meanwhile."""
    if not database.is_sqlite:
        with closing(Database(target)) as copy, copy.writing() as writer, database.altering() as reader:
            formats.build(writer, format)
            _copy_rows(reader, writer, only)
        return
    with _connected(target) as new:
        with _connected(Path(database.name)) as old:
            old.backup(new)
        new.execute("pragma journal_mode = off")
        if found := damage(target):
            raise StorageError(f"{database.name} is damaged ({found}); see `cingulum doctor`")
        new.execute("pragma secure_delete = on")
        for name in _tables(new).keys() - {formats.VERSION_TABLE}:
            if name in LEFT_OUT:
                new.execute(f'delete from "{name}"')
            elif only:
                new.execute(f'delete from "{name}" where owner != ?', [only])
        if only:
            new.execute("vacuum")


def _copy_rows(reader: Connection, writer: Connection, only: str | None) -> None:
    (shape := MetaData()).reflect(writer)
    tables = [table for name, table in shape.tables.items() if name not in (*LEFT_OUT, formats.VERSION_TABLE)]
    reader.commit()
    reader.exec_driver_sql("begin isolation level repeatable read read only")
    reader.execute(select(func.set_config(wall.SETTING, wall.SERVER, True)))
    for owner in [only] if only else [*reader.scalars(select(shape.tables["owners"].c.owner)), tenancy.ERASED]:
        reader.execute(select(func.set_config(wall.SETTING, owner, True)))
        for table in tables:
            query = select(table).where(table.c.owner == owner)
            with reader.execute(query, execution_options={"yield_per": tenancy.BATCH}) as result:
                for rows in result.partitions():
                    writer.execute(table.insert(), [row._asdict() for row in rows])


def damage(path: Path) -> str:
    """What is wrong with an SQLite file, if anything. One that is only locked or out of reach raises."""
    try:
        with _connected(path) as connection:
            (verdict,) = connection.execute("pragma integrity_check(1)").fetchone()
    except StorageError as error:
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
            raise
        return str(error.__cause__)
    return "" if verdict == "ok" else " ".join(verdict.split())


def carry_working(source: Path, target: Path) -> None:
    """Make what lasts in one working.db that of another, in place, since others may have it open."""
    if target.exists() and damage(target):
        for suffix in ("", "-wal", "-shm"):
            Path(f"{target}{suffix}").unlink(missing_ok=True)
    with _connected(target) as connection:
        connection.execute("attach ? as source", [str(source) if source.exists() and not damage(source) else ""])
        connection.execute("pragma main.secure_delete = on")
        connection.execute("begin")
        connection.execute("pragma main.user_version = 0")  # Takes the write lock of the target alone.
        had, given = _tables(connection), _tables(connection, "source")
        for name in (*LASTING, *PASSING):
            if name in had:
                connection.execute(f'delete from main."{name}"')
            if name in LASTING and name in given:
                if name not in had:
                    connection.execute(given[name])
                connection.execute(f'insert into main."{name}" select * from source."{name}"')
        connection.execute("commit")


def _tables(connection: sqlite3.Connection, schema: str = "main") -> dict[str, str]:
    query = f"select name, sql from {schema}.sqlite_master where type = 'table' and name not like 'sqlite%'"
    return dict(connection.execute(query))


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise StorageError(f"{path}: {error}") from error
