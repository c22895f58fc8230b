"""Every test gets a scratch home and brain, and the real embedder from a shared model cache."""

import gc
import os
import shutil
import uuid
from contextlib import closing
from pathlib import Path

import hypothesis
import pytest
from helpers import Clock
from scripted import Scripted
from sqlalchemy import make_url

import cingulum
from cingulum.models.embedder import OnnxEmbedder
from cingulum.settings import EmbedderSettings
from cingulum.store import formats
from cingulum.store.database import Database

# A run must not pass or fail by luck. `--hypothesis-profile default` searches afresh.
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None)
hypothesis.settings.load_profile("seeded")

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
os.environ.setdefault("HF_HOME", str(_CACHE / "huggingface"))
_FOREIGN = (
    "ANTHROPIC_",
    "OPENAI_",
    "CLAUDE_",
    "CODEX_",
    "GEMINI_",
    "JINA_",
    "OLLAMA_",
    "XDG_DATA_",
    "CINGULUM_DATABASE",
    "CINGULUM_EMBEDDER",
    "CINGULUM_MODEL",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """What needs PostgreSQL or S3 goes with the slow tests, so that `make test` is the same on every machine."""
    for item in items:
        cases = item.callspec.id.split("-") if hasattr(item, "callspec") else []
        if {*item.fixturenames, *cases} & {"postgres", "postgresql", "s3"}:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Or every full collection would walk all the modules and tests."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _scratch_environment(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_FOREIGN)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("CINGULUM_HOME", str(home / "a brain"))
    monkeypatch.chdir(home)


@pytest.fixture
def folder():
    return Path(os.environ["CINGULUM_HOME"])


@pytest.fixture(scope="session")
def embedder():
    return OnnxEmbedder(EmbedderSettings().model)


@pytest.fixture(scope="session")
def _empty_record(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "brain.db"
    with closing(Database(path)) as database:
        formats.prepare(database)
    return path


@pytest.fixture
def _tables(_empty_record, folder):
    """Making them anew would be half the cost of most tests."""
    if not folder.exists():
        folder.mkdir(mode=0o700)
        shutil.copy(_empty_record, folder)


@pytest.fixture
def brain(embedder, _tables):
    with cingulum.open(embedder=embedder) as opened:
        yield opened


@pytest.fixture
def postgres():
    """The address of an empty database, on the server that CINGULUM_TEST_POSTGRES names."""
    if not (named := os.environ.get("CINGULUM_TEST_POSTGRES")):
        (pytest.fail if os.environ.get("CINGULUM_TEST_SERVICES") else pytest.skip)("CINGULUM_TEST_POSTGRES is not set")
    import psycopg

    server, name = make_url(named).set(drivername="postgresql"), f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server.render_as_string(hide_password=False), autocommit=True) as admin:
        admin.execute(f"create database {name}")
        yield server.set(database=name).render_as_string(hide_password=False)
        admin.execute(f"drop database {name} with (force)")


@pytest.fixture
def scripted():
    server = Scripted()
    yield server
    server.close()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def aging(embedder, clock, _tables):
    """A brain whose time moves only when the test moves it."""
    with cingulum.open(embedder=embedder, clock=clock) as opened:
        yield opened


@pytest.fixture
def served(tmp_path, embedder):
    from serving import Served

    with Served(tmp_path / "server", embedder) as server:
        yield server
