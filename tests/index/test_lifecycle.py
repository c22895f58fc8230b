import shutil
import subprocess
import sys

import pytest
from helpers import ids

import cingulum
from cingulum import Turn
from cingulum.index import index
from cingulum.index.arrays import locked

PARAPHRASE = "how do we represent prices?"


class Narrowed:
    """The real embedder, cut down to other dimensions."""

    def __init__(self, real, name):
        self._real, self.name = real, name

    def embed(self, texts, *, query=False):
        return self._real.embed(texts, query=query)[:, :256]


@pytest.fixture
def fact(brain):
    brain.record("s", [Turn("user", f"Small talk about the weather on day {number}") for number in range(80)])
    return brain.remember("Money is stored as integer cents").id


def test_with_the_index_deleted_everything_comes_back(brain, fact, folder, embedder):
    before = ids(brain.recall(PARAPHRASE))
    shutil.rmtree(folder / "index")
    assert ids(brain.recall(PARAPHRASE))[0] == before[0] == fact
    brain.close()
    shutil.rmtree(folder / "index")
    with cingulum.open(embedder=embedder) as reopened:
        found = reopened.recall(PARAPHRASE, limit=100)
    assert (len(found.hits), found.degraded) == (81, [])


@pytest.mark.parametrize("name", ["rows", "terms", "values", "spans", "meta.json", "columns/counters"])
def test_a_damaged_index_is_rebuilt(brain, fact, folder, embedder, name):
    brain.close()
    next((folder / "index").rglob(name)).write_bytes(b"junk")
    with cingulum.open(embedder=embedder) as reopened:
        assert ids(reopened.recall(PARAPHRASE))[0] == fact


def test_another_embedder_works_at_once_and_its_vectors_are_rebuilt(brain, fact, folder, embedder):
    """Field report: an embedder with other dimensions crashed the next write."""
    (folder / "config.toml").write_text("[recall]\nwait_seconds = 0")
    with cingulum.open(embedder=Narrowed(embedder, "narrow")) as changed:
        assert changed.status().awaiting_vectors == 81
        changed.remember("The office closes at six")
        assert ids(changed.recall("cents"))[0] == fact
        changed.reindex(missing_only=True)
        assert ids(changed.recall(PARAPHRASE))[0] == fact
    assert {path.read_text() for path in folder.rglob("model")} == {embedder.name, "narrow"}


def test_new_dimensions_under_an_old_name_degrade_until_a_reindex(fact, embedder):
    with cingulum.open(embedder=Narrowed(embedder, embedder.name)) as changed:
        changed.remember("The office closes at six")
        found = changed.recall("cents")
        assert ids(found) == [fact] and "reindex" in found.degraded[0]
        changed.reindex()
        assert not changed.recall(PARAPHRASE).degraded


def test_a_reader_covers_a_bounded_tail_and_says_when_it_cannot(brain, fact, folder, monkeypatch):
    monkeypatch.setattr(index, "MAX_TAIL", 100)
    monkeypatch.setattr("cingulum.index.index.LOCK_SECONDS", 0.1)
    (folder / "config.toml").write_text("[recall]\nwait_seconds = 0")
    with locked(next(folder.rglob("words.lock")), 1), cingulum.open(embedder="off") as other:
        late = other.record("late", [Turn("user", f"Uncommitted w{number}x") for number in range(90)])
        found = other.recall("w0x")
        assert ids(found)[0] == late[0] and len(found.degraded) == 1
        other.record("later", [Turn("user", "More") for _ in range(90)])
        assert "not indexed yet" in other.recall("w0x").degraded[-1]
    assert ids(brain.recall("w0x"))[0] == late[0]


@pytest.mark.slow
def test_an_older_copy_of_the_record_does_not_use_the_newer_index(brain, fact, folder, embedder, tmp_path):
    brain.close()
    shutil.copy(folder / "brain.db", tmp_path / "old.db")
    with cingulum.open(embedder=embedder) as later:
        later.remember("Parrots can live for eighty years")
    shutil.copy(tmp_path / "old.db", folder / "brain.db")
    with cingulum.open(embedder=embedder) as restored:
        id = restored.remember("The office closes at six").id
        assert ids(restored.recall("office"))[0] == id


@pytest.mark.slow
def test_a_program_that_ends_during_a_rebuild_exits_cleanly(brain, fact, folder):
    with cingulum.open(embedder="off") as quick:
        quick.record("many", [Turn("user", f"Remark number {number}") for number in range(3000)])
    code = "import cingulum; assert cingulum.open().recall('cents', 10**12).degraded"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
