import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

import cingulum
from cingulum import NewerFormat, StorageError
from cingulum.store import archive, feed, formats, schema, snapshots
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


NEXT_FORMAT = """
import sqlalchemy as sa

revision, down_revision = "{}", "{}"


def upgrade(op):
    op.add_column("memories", sa.Column("colour", sa.Text))
    op.execute("update memories set title = 'Migrated'")
"""


@pytest.fixture
def upgrade(location, tmp_path, monkeypatch):
    """A brain with one memory, and a function that opens it as the next version would."""
    if isinstance(location, str):
        (tmp_path / "config.toml").write_text(f'[record]\nurl = "{location}"\n')
    with cingulum.open(tmp_path, embedder="off") as brain:
        brain.remember("Ada drinks oolong tea")
    steps = shutil.copytree(formats.MIGRATIONS, tmp_path / "migrations")
    (steps / "versions" / "next.py").write_text(NEXT_FORMAT.format(schema.FORMAT + 1, schema.FORMAT))

    def titles():
        with monkeypatch.context() as patch:
            patch.setattr(formats, "MIGRATIONS", steps)
            patch.setattr(formats, "FORMAT", schema.FORMAT + 1)
            with cingulum.open(tmp_path, embedder="off") as brain:
                return [memory.title for memory in brain.memories()]

    return titles


def test_a_migration_backs_up_first_and_says_where(upgrade, tmp_path, caplog):
    assert archive.kept_in(tmp_path) == []
    assert upgrade() == upgrade() == ["Migrated"]
    (kept,) = archive.kept_in(tmp_path)
    assert str(kept) in caplog.text and archive.read(kept).format == schema.FORMAT
    cingulum.restore(kept, tmp_path / "back")
    with cingulum.open(tmp_path / "back", embedder="off") as brain:
        (memory,) = brain.memories()
        assert memory.title == "Ada drinks oolong tea" and brain.files.path(memory.id)


def test_no_backup_means_no_migration(upgrade, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(snapshots, "record", full)
    with pytest.raises(StorageError, match="cannot write the backup"):
        upgrade()
    with cingulum.open(tmp_path, embedder="off") as brain:
        assert [memory.title for memory in brain.memories()] == ["Ada drinks oolong tea"]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_an_older_backup_is_migrated_as_it_is_restored(upgrade, tmp_path, monkeypatch):
    upgrade()
    monkeypatch.setattr(formats, "MIGRATIONS", tmp_path / "migrations")
    monkeypatch.setattr(formats, "FORMAT", schema.FORMAT + 1)
    cingulum.restore(*archive.kept_in(tmp_path), tmp_path / "back")
    with cingulum.open(tmp_path / "back", embedder="off") as brain:
        assert [memory.title for memory in brain.memories()] == ["Migrated"]
