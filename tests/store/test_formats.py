import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from cingulum import NewerFormat, StorageError
from cingulum.store import feed, formats, schema
from cingulum.store.database import Database
from cingulum.store.store import Store


def test_the_migrations_build_the_schema_that_the_code_uses(store):
    with store.database.altering() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": formats.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == str(schema.FORMAT)


def test_every_row_has_an_owner():
    tables = schema.metadata.tables
    unowned = {name for name, table in tables.items() if table.primary_key.columns[0].name != "owner"}
    assert unowned == {"tokens"}


def test_a_newer_format_is_refused(store):
    with store.database.altering() as connection:
        connection.exec_driver_sql(f"update {formats.VERSION_TABLE} set version_num = '{schema.FORMAT + 1}'")
        connection.commit()
    with pytest.raises(NewerFormat, match="upgrade Cingulum"):
        Store.open(store.database)


def test_a_failed_migration_leaves_nothing_behind(location, monkeypatch):
    migrate = formats._migrate

    def fail_at_the_end(connection):
        migrate(connection)
        raise OSError("power cut")

    database = Database(location)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="power cut"):
        patch.setattr(formats, "_migrate", fail_at_the_end)
        Store.open(database)
    assert feed.head(Store.open(database)).feed == 0
    database.close()


def test_openers_that_race_agree_on_one_record(location):
    databases = [Database(location) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        epochs = set(pool.map(lambda database: feed.head(Store.open(database)).epoch, databases))
    for database in databases:
        database.close()
    assert len(epochs) == 1


def test_another_programs_database_is_left_untouched(tmp_path):
    path = tmp_path / "brain.db"
    with sqlite3.connect(path) as other:
        other.execute("create table recipes (name)")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="another program"):
        Store.open(Database(path))
    assert path.read_bytes() == before
