"""Row-level security, under each kind of login, against queries that forget their owner."""

import logging
import traceback
import uuid
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import Boolean, LargeBinary, Text, make_url, select

import cingulum
from cingulum.store import formats, schema, tenancy, tokens
from cingulum.store.database import Database
from cingulum.store.store import Store

OWNED = [table for table in schema.metadata.sorted_tables if "owner" in table.c]


@pytest.fixture(params=["superuser", "plain", "bypassrls"])
def address(request, postgres):
    if request.param == "superuser":
        yield postgres
        return
    url, role = make_url(postgres), f"role_{uuid.uuid4().hex}"
    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute(f"create role {role} login password 'p' {'' if request.param == 'plain' else request.param}")
        admin.execute(f"alter database {url.database} owner to {role}")
        yield url.set(username=role, password="p").render_as_string(hide_password=False)
        admin.execute(f"reassign owned by {role} to current_user; drop owned by {role}; drop role {role}")


def a_row(table, owner):
    def value(column):
        if isinstance(column.type, schema.Instant | schema.Ids):
            return schema._EPOCH if isinstance(column.type, schema.Instant) else ()
        return {Text: "x", Boolean: False, LargeBinary: b"x"}.get(type(column.type), 1)

    return {column.name: value(column) for column in table.c} | {"owner": owner}


def test_a_query_that_forgets_its_owner_reaches_nobody_else_in_any_table(address):
    with closing(Database(address, connections=1)) as database:
        formats.prepare(database)
        ada, bob = Store(database, "ada"), Store(database, "bob's %s")
        for table in OWNED:
            for store in (ada, bob):
                with store.writing() as connection:
                    connection.execute(table.insert(), a_row(table, store.owner))
            assert [row.owner for row in bob.rows(select(table))] == [bob.owner], table.name
            for planting in (table.insert().values(a_row(table, "eve")), table.update().values(owner="eve")):
                with pytest.raises(cingulum.StorageError, match="row-level security"), bob.writing() as connection:
                    connection.execute(planting)
            with bob.writing() as connection:
                assert connection.execute(table.delete()).rowcount == 1
            with database.writing() as connection:
                assert connection.execute(table.delete()).rowcount == 0
                assert len(connection.execute(select(table)).all()) == (table is schema.owners)
            assert [row.owner for row in ada.rows(select(table))] == ["ada"]
        assert tenancy.enrolled(database) == ["ada"]
        token, secret = tokens.create(database, "ada", "person")
        assert tokens.find(database, secret) == token
        assert ada.rows(select(schema.tokens)) == []


def test_a_connection_keeps_nothing_of_its_last_owner(postgres):
    with closing(Database(postgres, connections=1)) as database:
        ada, seen = Store.open(database, "ada"), set()
        for ending in ("commit", "rollback", "close"):
            with ada.reading() as connection:
                seen.add(connection.exec_driver_sql("select pg_backend_pid()").scalar())
                getattr(connection, ending)()
            if ending == "close":
                assert ada.rows(select(schema.owners))
            with database.altering() as connection:
                pid, owner = connection.exec_driver_sql(
                    "select pg_backend_pid(), current_setting('cingulum.owner')"
                ).one()
            assert (seen, owner) == ({pid}, "")


def test_opening_mends_a_wall_that_was_taken_down(postgres):
    with closing(Database(postgres)) as database, psycopg.connect(postgres, autocommit=True) as admin:
        ada, _ = Store.open(database, "ada"), Store.open(database, "bob")
        admin.execute("alter table owners disable row level security")
        assert len(ada.rows(select(schema.owners))) == 2
        assert len(Store.open(database, "ada").rows(select(schema.owners))) == 1
        unforced = "select relname from pg_class where relnamespace = 'public'::regnamespace and relkind = 'r'"
        assert admin.execute(f"{unforced} and not relforcerowsecurity").fetchall() == [(formats.VERSION_TABLE,)]


def test_another_programs_tables_are_left_alone(postgres):
    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute("create table sessions (cookie text)")
    with pytest.raises(cingulum.StorageError, match="another program"):
        cingulum.open(postgres, embedder="off")


def test_no_password_reaches_a_message_a_log_or_a_path(postgres, caplog):
    caplog.set_level(logging.DEBUG)
    url = make_url(postgres)
    password = url.password or "hunter2"
    where = f"{url.host}:{url.port}"
    with cingulum.open(f"postgresql://{url.username}:{password}@{where}/{url.database}", embedder="off") as brain:
        brain.remember("The staging port is 8443")
        told = [repr(brain.settings), repr(brain.status())]
    for wrong in (
        f"postgresql://{url.username}:{password}@{where}/absent",
        f"postgresql://{url.username}@{where}/absent?password={password}",
        f"postgresql://{url.username}:a@{password}@{where}/absent",
        f"postgresql://{url.username}:{password}@{where}",
    ):
        with pytest.raises(cingulum.Error) as raised:
            cingulum.open(wrong, embedder="off")
        told += traceback.format_exception(raised.value)
    told += [f"{path} {path.read_bytes() if path.is_file() else ''}" for path in Path.home().rglob("*")]
    assert password not in " ".join([*told, caplog.text])
