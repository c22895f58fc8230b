"""The store's tests run on SQLite and on PostgreSQL."""

import pytest

from cingulum.store.database import Database
from cingulum.store.store import Store


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    return tmp_path / "brain.db" if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
def store(location):
    database = Database(location)
    yield Store.open(database)
    database.close()
