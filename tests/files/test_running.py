import gc
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from files.hands import FACTS, change, commit, contents, file, git, some, soon, titles, write
from helpers import repository

import cingulum
from cingulum.files import sync


def on_record(folder):
    """Read behind the brain's back, since no call to it may be needed."""
    with closing(sqlite3.connect(folder / "brain.db")) as record:
        return set(record.execute("select title, about from memories where state = 'current'"))


@pytest.fixture(params=["polled", "watched", "unwatchable"])
def running(request, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    if request.param != "polled":
        monkeypatch.setattr(sync, "SMALL", -1)
    if request.param == "unwatchable":
        monkeypatch.setattr("watchfiles.watch", refuse)
    with cingulum.open(embedder="off") as opened:
        yield opened


@pytest.mark.slow
def test_hand_edits_take_effect_within_two_seconds(running, folder):
    first, second, third = (file(running, id) for id in some(running))
    note = write(folder / "memories/user/tea.md", "I drink green tea")
    soon(lambda: ("I drink green tea", "user") in on_record(folder))
    change(first, "cents", "mills")
    soon(lambda: ("Money is stored as integer mills", "project") in on_record(folder))
    second.rename(note.with_name("otters.md"))
    soon(lambda: (FACTS[1], "user") in on_record(folder))
    third.unlink()
    soon(lambda: len(on_record(folder)) == 3)
    (folder / "memories/user").rename(folder / "memories/reference")
    soon(lambda: (FACTS[1], "reference") in on_record(folder))
    assert not running.files.problems()


@pytest.mark.slow
def test_saving_by_rename_forgets_nothing(running):
    path = file(running, id := running.remember("The port is 80").id)
    text = path.read_text()
    for number in range(81, 87):
        path.rename(path.with_suffix(".md~"))
        time.sleep(0.25)
        path.write_text(text.replace("is 80", f"is {number}"))
        time.sleep(0.35)  # Polling cannot see a file that is back for less than the time between two looks.
    soon(lambda: running.get(id).title == "The port is 86")
    assert {each.memory.state for each in running.history(id)} == {"current"}


@pytest.mark.slow
def test_the_folder_lives_in_git(folder, tmp_path):
    with cingulum.open(embedder="off") as brain:
        first, second, _ = some(brain, origin="person")
        brain.link(first, "supports", second)
        commit(repository(folder))
        assert all(name.endswith((".md", ".gitignore")) for name in git(folder, "ls-files").split())
        brain.recall("money")
        brain.sleep()
        brain.files.sync()
        assert git(folder, "status", "--porcelain") == ""

        git(tmp_path, "clone", folder, "clone")
        with cingulum.open(tmp_path / "clone", embedder="off") as clone:
            assert titles(clone) == sorted(FACTS) and git(clone.path, "status", "--porcelain") == ""
            assert len(clone.files.trust().trusted) == 3 and git(clone.path, "status", "--porcelain") == ""
            clone.edit(first, body="No floats")
            clone.forget(second)
            added = clone.remember("The port is 80", about="project").id
        commit(tmp_path / "clone")
        git(folder, "pull", tmp_path / "clone")
        report = brain.files.sync()
        assert (brain.get(first).body, brain.get(second).state) == ("No floats", "forgotten")
        assert brain.get(added).origin == "agent" and not report.problems
        assert git(folder, "status", "--porcelain") == ""

        git(folder, "checkout", "HEAD~1")
        brain.files.sync()
        assert titles(brain) == sorted(FACTS) and brain.get(first).body == ""


WRITER = """
import sys, time, cingulum
with cingulum.open(embedder="off") as brain:
    for number in range(30):
        id = brain.remember(f"Marker {sys.argv[1]}q{number}z stands", scope=f"{sys.argv[1]}{number}").id
        brain.edit(id, body="Edited", about="reference" if number % 2 else "user")
        if number % 3 == 0:
            forgetting = brain.forget(id)
        if number % 6 == 0:
            brain.undo(forgetting)
        time.sleep(0.02)
    assert not brain.files.problems(), brain.files.problems()
"""


@pytest.mark.slow
def test_another_processs_writes_are_never_taken_for_hand_edits(running, folder):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name]) for name in "abc"]
    while any(writer.poll() is None for writer in writers):
        running.files.sync()
        time.sleep(0.05)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    kept = running.memories(scope="*", state=None)
    assert {each.actor for memory in kept for each in running.history(memory.id)} == {"agent"}
    assert len(contents(folder / "memories")) - 1 == len(titles(running)) == 75


def test_a_write_whose_file_a_crash_cut_off_is_written_later(quiet, folder):
    quiet._desk.followers.clear()
    id = quiet.remember("The port is 80").id
    with cingulum.open(embedder="off") as later:
        assert file(later, id).exists()


def test_a_folder_that_cannot_be_written_does_not_fail_a_write(quiet, folder):
    write(folder / "memories/project", "in the way")
    id = quiet.remember("The port is 80", about="project").id
    assert "cannot be written" in quiet.files.problems()[0]
    (folder / "memories/project").unlink()
    assert not quiet.files.sync().problems and file(quiet, id).exists()


@pytest.mark.slow
@pytest.mark.parametrize("small", [1000, -1])
def test_a_program_that_never_closes_its_brain_exits_cleanly(small):
    program = (
        f"import sys, time, cingulum, cingulum.files.sync as sync; sync.SMALL = {small}\n"
        "brain = cingulum.open(embedder='off'); brain.remember('The port is 80')\n"
        "assert 'ruamel.yaml' not in sys.modules; time.sleep(1)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=30)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_dropped_brain_stops_watching():
    before = set(threading.enumerate())
    cingulum.open(embedder="off")
    (watcher,) = set(threading.enumerate()) - before
    soon(lambda: gc.collect() >= 0 and not watcher.is_alive())
