"""Stamp, check and upgrade the record's format."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import NoResultFound

from cingulum.errors import NewerFormat, StorageError
from cingulum.store import wall
from cingulum.store.database import Database
from cingulum.store.postgres import side_folder
from cingulum.store.schema import FORMAT, metadata

log = logging.getLogger("cingulum")

# "CING": marks an SQLite file as ours, and names our lock on PostgreSQL.
APPLICATION_ID = 0x43494E47
# Alembic's revision ids are the format numbers.
VERSION_TABLE = "cingulum_format"
MIGRATIONS = Path(__file__).with_name("migrations")


def prepare(database: Database, *, back_up: bool = True) -> None:
    """Bring the record to the current format, in one transaction, or refuse it untouched.

    An older format is backed up first, unless the record is itself a copy.
    """
    if database.is_sqlite:
        _prepare_file(database, back_up)
    else:
        _prepare_postgres(database, back_up)


def is_ours(database: Database) -> bool:
    """False for another program's file, and for a later version's."""
    with database.reading() as connection:
        try:
            _format_of(database, connection)
        except (StorageError, NoResultFound, ValueError):
            return False
    return True


def build(connection: Connection, format: int) -> None:
    """The empty tables of this format, or of an earlier one, in a new SQLite file."""
    _migrate(connection, str(format))
    _stamp_file(connection, format)


def _stamp_file(connection: Connection, format: int) -> None:
    connection.exec_driver_sql(f"pragma application_id = {APPLICATION_ID}")
    connection.exec_driver_sql(f"pragma user_version = {format}")


@contextmanager
def _backed_up(database: Database, found: int) -> Iterator[None]:
    """Round a migration from the format `found`, which does not begin unless the backup is on disk."""
    if not found:
        yield
        return
    from cingulum.store import archive, snapshots

    try:
        folder = archive.folder_in(database.folder or side_folder(database.name))
    except OSError as error:
        raise StorageError(f"cannot back up {database.name} before its upgrade: {error}") from error
    with archive.writing(path := archive.new_name(folder, f"format-{found}"), found) as writer:
        snapshots.record(database, copy := writer.scratch / archive.RECORD, found)
        writer.add(archive.RECORD, copy)
    try:
        yield
    except Exception:
        path.unlink()  # The record is as it was, and every new try would leave another copy.
        raise
    log.warning("%s is upgraded from format %s to %s. A backup of it is in %s", database.name, found, FORMAT, path)


def _prepare_file(database: Database, back_up: bool) -> None:
    with database.reading() as connection:
        connection.exec_driver_sql("begin")  # One snapshot, as another process may be creating the file.
        if _format_of(database, connection) == FORMAT:
            return
    database.use_write_ahead_log()
    with database.writing() as connection:
        if (found := _format_of(database, connection)) < FORMAT:
            with _backed_up(database, found if back_up else 0):
                _migrate(connection)
                _stamp_file(connection, FORMAT)


def _prepare_postgres(database: Database, back_up: bool) -> None:
    """It also mends the wall, should anyone have taken part of it down."""
    with database.altering() as connection:
        if _format_of(database, connection) == FORMAT and not wall.gaps(connection):
            return
    with database.altering() as connection:
        connection.exec_driver_sql(f"select pg_advisory_xact_lock({APPLICATION_ID})")
        found = _format_of(database, connection)
        if not found and set(inspect(connection).get_table_names()) & set(metadata.tables):
            raise StorageError(f"{database.name} has another program's tables; give the brain a database of its own")
        if found < FORMAT:
            with _backed_up(database, found if back_up else 0):
                wall.lower(connection)
                _migrate(connection)
                _order_by_bytes(connection)
        wall.build(connection)
        connection.commit()


def _order_by_bytes(connection: Connection) -> None:
    """As SQLite does. An index then also stays valid when the system's locales change."""
    by_locale = connection.exec_driver_sql(
        "select table_name, column_name from information_schema.columns "
        "where table_schema = current_schema() and data_type = 'text' and collation_name is null"
    ).all()
    for table in metadata.tables:
        if changes := [f'alter "{column}" type text collate "C"' for its, column in by_locale if its == table]:
            connection.exec_driver_sql(f'alter table "{table}" {", ".join(changes)}')


def _format_of(database: Database, connection: Connection) -> int:
    found = 0
    if database.is_sqlite:
        if connection.exec_driver_sql("pragma application_id").scalar() == APPLICATION_ID:
            found = connection.exec_driver_sql("pragma user_version").scalar_one()
        elif inspect(connection).get_table_names():
            raise StorageError(f"{database.name} is another program's database, not a brain")
    if inspect(connection).has_table(VERSION_TABLE):
        found = max(found, int(connection.exec_driver_sql(f"select version_num from {VERSION_TABLE}").scalar_one()))
    if found > FORMAT:
        raise NewerFormat(f"{database.name} has format {found}, newer than this version's {FORMAT}; upgrade Cingulum")
    return found


def _migrate(connection: Connection, to: str = "head") -> None:
    from alembic.config import Config
    from alembic.operations import Operations
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    # Each step is handed its operations: Alembic's module-level `op` is not safe between threads.
    for step in reversed(list(scripts.iterate_revisions(to, context.get_current_revision()))):
        step.module.upgrade(Operations(context))
    context.stamp(scripts, to)
