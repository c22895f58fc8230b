import os
import pty
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from files.hands import change, settings
from helpers import run, run_json


@pytest.fixture(autouse=True)
def _without_a_model(monkeypatch, tmp_path):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)


@contextmanager
def terminal(typed=""):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    yield theirs
    os.close(ours), os.close(theirs)


@pytest.mark.slow
@pytest.mark.parametrize("enabled", [True, False])
def test_edit_opens_the_editor_and_only_a_person_verifies(monkeypatch, folder, enabled):
    settings(folder, enabled=enabled)
    id = run_json("remember", "The port is 80")["id"]
    assert "no terminal" in run("edit", id).stderr
    monkeypatch.setenv("EDITOR", "sed -i.bak s/is.80/is-81/")
    with terminal() as person:
        assert "Edited" in run("edit", id[:9], stdin=person).stdout
    assert [(each["title"], each["standing"]) for each in run_json("list")] == [("The port is-81", "verified")]
    assert run_json("edit", id)["operation"] is None
    run_json("edit", id, "--title", "The port is 82", "--kind", "rule")
    assert [(each["kind"], each["standing"]) for each in run_json("list")] == [("rule", "unreviewed")]


def test_a_malformed_edit_keeps_the_persons_text(monkeypatch):
    id = run_json("remember", "The port is 80")["id"]
    monkeypatch.setenv("VISUAL", "sed -i.bak -e s/fact/fcat/ -e s/port/gate/")
    done = run("edit", id)
    assert done.returncode == 1 and "`kind` must be" in done.stderr
    assert "The gate is 80" in Path(re.search(r"kept in (.*)", done.stderr)[1]).read_text()


@pytest.mark.slow
def test_files_reports_asks_and_trusts(folder, tmp_path):
    with terminal() as person:
        id = run_json("remember", "The port is 80", stdin=person)["id"]
    shutil.copytree(folder / "memories", tmp_path / "copy/memories")
    change(next(folder.glob("memories/*/*.md")), "is 80", "is 81")
    assert run_json("files")["edited"] == [id]
    shutil.rmtree(folder / "memories")
    assert "--forget-missing" in run("files").stdout
    with terminal("restore\n") as person:
        assert "1 file written" in run("files", stdin=person).stdout

    assert "needs a person" in run("files", "--trust", "--brain", tmp_path / "copy").stderr
    assert run_json("files", "--brain", tmp_path / "copy")["untrusted"] == 1
    with terminal() as person:
        assert run_json("files", "--trust", "--brain", tmp_path / "copy", stdin=person)["trusted"] == [id]
