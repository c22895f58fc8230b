"""Leases, on both engines."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from helpers import eventually

from cingulum import StorageError
from cingulum.store.database import Database
from cingulum.store.jobs import claim
from cingulum.store.schema import jobs
from cingulum.store.store import Store

WORKER = """
import sys
from cingulum.store.database import Database
from cingulum.store.jobs import claim
from cingulum.store.store import Store

with claim(Store(Database(sys.argv[1]), "local"), "sleep", seconds=1.5) as mine:
    print(bool(mine), flush=True)
    sys.stdin.read()
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    location = tmp_path / "brain.db" if request.param == "sqlite" else request.getfixturevalue("postgres")
    with closing(Database(location)) as database:
        yield Store.open(database)


def takes(store, name="sleep", **options):
    with claim(store, name, **options) as mine:
        return bool(mine)


def test_of_many_that_race_one_gets_the_job(store):
    together = Barrier(8)

    def race(_):
        together.wait()
        with claim(store, "sleep") as mine:
            together.wait()
            return bool(mine)

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(race, range(8))) == 1


def test_a_job_is_done_once_in_its_period_unless_it_failed(store):
    with pytest.raises(ZeroDivisionError), claim(store, "sleep", every=3600):
        _ = 1 / 0
    assert [takes(store, every=3600), takes(store, every=3600), takes(store)] == [True, False, True]
    assert takes(store, "pull", every=3600)
    assert takes(Store.open(store.database, "bob"), every=3600)


def test_a_worker_that_was_replaced_is_told_and_frees_nothing(store):
    def is_told():
        try:
            mine.check()
        except StorageError:
            return True

    with claim(store, "sleep", seconds=0.3) as mine:
        with store.writing() as connection:
            connection.execute(jobs.update().values(holder="another", held_until=2**62))
        eventually(is_told)
    assert not takes(store)


@pytest.mark.slow
def test_a_job_is_renewed_while_its_worker_lives_and_freed_when_it_dies(postgres):
    with closing(Database(postgres)) as database:
        store = Store.open(database)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", WORKER, postgres], text=True, **pipes) as worker:
            assert worker.stdout.readline() == "True\n"
            first = store.rows(store.select(jobs))[0].held_until
            eventually(lambda: store.rows(store.select(jobs))[0].held_until > first + 1500)
            assert not takes(store)
            worker.kill()
        eventually(lambda: takes(store))
