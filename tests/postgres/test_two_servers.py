"""Two `cingulum serve` processes on a PostgreSQL of the test's own, which it may crash."""

import glob
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import psycopg
import pytest
from helpers import eventually, files_holding

from cingulum.store import formats, tokens
from cingulum.store.database import Database

CLIENTS, WRITES = 4, 8


class Cluster:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.getuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgresql://cingulum@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "-U", "cingulum", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self):
        # Set so, a crash loses the last ten seconds of any client that does not ask for better.
        careless = "-c synchronous_commit=off -c wal_writer_delay=10s -c fsync=off"
        self._run("pg_ctl", "-l", "log", "-w", "start", "-o", f"-h 127.0.0.1 -p {self._port} -k '' {careless}")

    def crash(self, check=True):
        self._run("pg_ctl", "-m", "immediate", "stop", check=check)

    def _run(self, program, *arguments, check=True):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check, stdout=subprocess.DEVNULL)


@pytest.fixture
def cluster():
    found = [*glob.glob("/usr/lib/postgresql/*/bin/initdb"), *filter(None, [shutil.which("initdb")])]  # noqa: PTH207
    if not (found and os.environ.get("CINGULUM_TEST_POSTGRES")):
        refuse = pytest.fail if os.environ.get("CINGULUM_TEST_SERVICES") else pytest.skip
        refuse("CINGULUM_TEST_POSTGRES is not set, or PostgreSQL's initdb is not installed")
    with tempfile.TemporaryDirectory() as folder:
        own = Cluster(Path(found[0]).resolve().parent, folder)
        try:
            own.start()
            yield own
        finally:
            own.crash(check=False)


@pytest.fixture
def servers(cluster, tmp_path):
    """Both start at once, on an empty database."""
    with ExitStack() as stack:
        started = []
        for folder in (tmp_path / "a", tmp_path / "b"):
            folder.mkdir()
            (folder / "config.toml").write_text('[embedder]\nmodel = "off"\n[server]\nrequests_a_minute = 0\n')
            command = [sys.executable, "-m", "cingulum", "serve", "-q", "--port", "0", "--brain", folder]
            environment = {**os.environ, "CINGULUM_DATABASE": cluster.url}
            process = stack.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            process.folder = folder
            started.append(process)
        for process in started:
            process.url = process.stdout.readline().split()[-1]
        yield started


@pytest.fixture
def post(cluster, servers):
    with closing(Database(cluster.url)) as database:
        formats.prepare(database)
        _, secret = tokens.create(database, "ada", "person")
    with httpx2.Client(headers={"Authorization": f"Bearer {secret}"}, timeout=30, trust_env=False) as client:
        yield lambda server, name, key="", **given: client.post(
            f"{server.url}/v1/{name}", json=given, headers={"Idempotency-Key": key} if key else {}
        )


def say(post, server, session, text):
    return post(server, "record", f"{session} {text}", session=session, turns=[{"speaker": "user", "text": text}])


def under_load(post, servers, session, mishap):
    """Each client repeats a write on the other server until it is acknowledged. Gives those, and how many failed."""
    acknowledged, failed, over = [], [], threading.Event()

    def write(server, text):
        try:
            answer = say(post, server, session, text)
        except httpx2.TransportError:
            failed.append(text)
            return False
        assert answer.status_code in (200, 503), answer.text
        (acknowledged if answer.is_success else failed).append(text)
        return answer.is_success

    def client(number):
        for count in range(WRITES):
            if count == WRITES - 1:
                assert over.wait(60)
            text, order = f"client {number} says {count}", servers[:: -1 if (number + count) % 2 else 1]
            eventually(lambda: any(write(server, text) for server in order), 60)  # noqa: B023

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client, number) for number in range(CLIENTS)]
        try:
            eventually(lambda: len(acknowledged) >= 2 * CLIENTS, 60)
            mishap()
        finally:
            over.set()
        for each in clients:
            each.result()
    return sorted(acknowledged), len(failed)


def stored(cluster, session):
    with psycopg.connect(cluster.url) as admin:
        return sorted(row[0] for row in admin.execute("select text from turns where session = %s", [session]))


@pytest.mark.slow
def test_two_servers_share_one_brain_and_lose_nothing_acknowledged(cluster, servers, post):
    a, b = servers

    def recalled(server, query):
        return [hit["id"] for hit in post(server, "recall", query=query).json()["hits"]]

    id = post(a, "remember", "once", title="The safe is behind the zanzibarite painting").json()["id"]
    assert recalled(b, "where is the safe?") == [id]
    assert post(b, "remember", "once", title="The safe is behind the zanzibarite painting").json()["id"] == id
    goals = [post(server, "goals.add", "twice", title="Paint the fence").json()["id"] for server in servers]
    assert [each["id"] for each in post(b, "goals.list").json()] * 2 == goals

    assert post(b, "working.hold", session="chat", text="The zanzibarite painting is heavy").is_success
    assert files_holding(b.folder, "zanzibarite")
    assert post(a, "erase", ids=[id]).is_success
    assert recalled(b, "where is the safe?") == []
    eventually(lambda: (b.folder / "owners/ada/.erasures").exists())
    assert not files_holding(b.folder, "zanzibarite")

    def crash_the_database():
        cluster.crash()
        assert post(a, "recall", query="safe").status_code == 503
        cluster.start()

    for session, mishap in (("crash", crash_the_database), ("kill", a.kill)):
        acknowledged, failures = under_load(post, servers, session, mishap)
        assert failures and len(acknowledged) == CLIENTS * WRITES
        assert stored(cluster, session) == acknowledged
        # As if every answer had been lost on its way.
        assert all(say(post, b, session, text).is_success for text in acknowledged)
        assert stored(cluster, session) == acknowledged
    assert len(post(b, "recall", query="client says", limit=200).json()["hits"]) == 2 * CLIENTS * WRITES
