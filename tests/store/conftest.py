"""The store's tests run on SQLite, and on the PostgreSQL server that CINGULUM_TEST_POSTGRES names."""

import os
import uuid

import pytest
from sqlalchemy import create_engine, make_url

from cingulum.store.database import Database
from cingulum.store.store import Store


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        yield tmp_path / "brain.db"
        return
    if not (server := os.environ.get("CINGULUM_TEST_POSTGRES")):
        (pytest.fail if os.environ.get("CINGULUM_TEST_SERVICES") else pytest.skip)("CINGULUM_TEST_POSTGRES is not set")
    name = f"test_{uuid.uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as admin:
        admin.exec_driver_sql(f"create database {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        admin.exec_driver_sql(f"drop database {name} with (force)")
    engine.dispose()


@pytest.fixture
def store(location):
    database = Database(location)
    yield Store.open(database)
    database.close()
