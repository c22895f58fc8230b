import json
import os
import shutil
import socket
import stat
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from helpers import configure, files_holding, run, run_json
from hooks.agents import HOOK, Agent, context, end_residents, eventually, resident, residents, said

import cingulum
from cingulum.hooks import journal

pytestmark = pytest.mark.usefixtures("wordy")


def log(folder):
    return (folder / "resident" / "log").read_text()


@pytest.mark.slow
def test_fifty_hooks_at_once_start_one_process(folder, project):
    agents = [Agent("gemini", f"session-{number:02}", project) for number in range(50)]
    hooks = [subprocess.Popen([HOOK, "gemini"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in agents]
    for each, agent in zip(hooks, agents, strict=True):
        each.stdin.write(agent.payload("BeforeAgent", prompt="Look at the invoices"))
        each.stdin.close()
    seen = set()
    eventually(lambda: seen.update(residents(folder)) or all(each.poll() == 0 for each in hooks), 20)
    assert all(isinstance(json.loads(each.stdout.read()), dict) for each in hooks)
    with cingulum.open() as brain:
        eventually(lambda: len(brain.sessions(scope="*")) == 50)
    assert seen == set(residents(folder)) == {resident(folder)}


@pytest.mark.slow
def test_when_idle_it_concludes_sleeps_once_a_day_and_exits(folder, agent, project):
    configure(folder, "[hooks]\nidle_seconds = 1\n")
    with cingulum.open() as brain:
        lapsed = brain.remember("The runner is offline", kind="status", at=datetime.now(UTC) - timedelta(30))
    before = set(Path.home().rglob("*"))
    for _ in range(2):
        agent.prompt("Plan the harbour migration")
        eventually(lambda: not residents(folder))
    assert log(folder).count("Slept.") == 1 and log(folder).count("it is idle") == 2
    with cingulum.open(project=project) as brain:
        assert brain.get(lapsed.id).reason == "expired" and brain.live_session() is None
    assert not files_holding(folder / "resident", "harbour")
    assert {path for path in set(Path.home().rglob("*")) - before if folder not in path.parents} == {agent.transcript}
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.slow
def test_it_makes_way_for_new_settings_and_new_code_and_leaves_with_its_brain(folder, project, tmp_path):
    package = shutil.copytree(Path(cingulum.__file__).parent, tmp_path / "installed" / "cingulum")
    agent = Agent("claude-code", "first-session", project, {"PYTHONPATH": str(package.parent)})
    agent.start()
    first = resident(folder)
    assert stat.S_IMODE((folder / "resident").stat().st_mode) == 0o700
    assert os.getsid(first) == first
    if (working := Path(f"/proc/{first}/cwd")).exists():
        assert working.resolve() == Path("/")

    configure(folder, "[perceive]\nbudget = 300\n")
    assert context(agent.start()) and resident(folder) != first
    (package / "brain.py").touch()
    eventually(lambda: not residents(folder))
    assert "the settings changed" in log(folder) and "the installed code changed" in log(folder)

    assert context(agent.start())
    eventually(lambda: list((folder / "resident" / "bookmarks").iterdir()))
    folder.rename(tmp_path / "wastebasket")
    eventually(lambda: not residents(folder))
    assert not folder.exists()


@pytest.mark.slow
def test_where_no_socket_can_be_made_a_loopback_port_needs_the_secret(folder, agent):
    (folder / "resident" / "socket").mkdir(parents=True)
    assert context(agent.start())
    path = folder / "resident" / "address"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    for request in (b'{"secret": "wrong", "event": {}}\n', b"{}\n", b"garbage\n"):
        with socket.create_connection(("127.0.0.1", json.loads(path.read_text())["port"]), 5) as end:
            end.sendall(request)
            assert end.recv(1) == b""
    assert "systemMessage" not in agent.prompt("Still there?")


@pytest.mark.slow
def test_the_next_resident_takes_up_a_session_that_was_left_open(folder, agent, project):
    agent.prompt("Name the branch")
    eventually(lambda: list((folder / "resident").glob("bookmarks/*")))
    end_residents(folder)
    agent.write("assistant", "It is called harbour.")
    Agent("gemini", "another-session", project).start()
    eventually(lambda: len(said(agent.session)) == 2)


def test_the_log_keeps_no_message_of_an_unforeseen_error():
    words = "what the user " + "said"
    try:
        raise KeyError(words)
    except KeyError as error:
        logged = journal._WithoutMessages().formatException((KeyError, error, error.__traceback__))
    assert "KeyError" in logged and words not in logged


@pytest.mark.slow
def test_doctor_writes_and_recalls_and_leaves_no_trace(folder, monkeypatch):
    monkeypatch.delenv("CINGULUM_EMBEDDER")
    with cingulum.open(embedder="off") as brain:
        brain.remember("Money is stored as integer cents")
    for _ in range(2):
        report = run_json("doctor")
        assert [each["name"] for each in report["checks"]] == ["model", "record", "index", "files", "hook", "clients"]
        assert f"process {resident(folder)}" in report["checks"][4]["detail"]
    with cingulum.open(embedder="off") as brain:
        assert not brain.recall("doctor hammer", scope="*", within="turns").hits and not brain.sessions(scope="*")
        brain.export(Path.home() / "export")
        assert not files_holding(Path.home() / "export", "hammer") + files_holding(folder / "memories", "hammer")
        assert brain.undo().action == "remember"


def test_doctor_says_how_to_mend_what_fails(folder):
    folder.mkdir()
    (folder / "brain.db").write_bytes(b"not a database" * 1000)
    (settings := Path.home() / ".claude" / "settings.json").parent.mkdir()
    moved = {"hooks": [{"type": "command", "command": "/moved/cingulum-hook claude-code"}]}
    settings.write_text(json.dumps({"hooks": {"Stop": [moved]}}))
    done = run("doctor", "--json")
    failures = {each["name"]: each["mend"] for each in json.loads(done.stdout)["checks"] if not each["ok"]}
    assert done.returncode == 1 and set(failures) == {"record", "claude-code"}
    assert "backup" in failures["record"] and "cingulum connect claude-code" in failures["claude-code"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "named"),
    [('audit.patterns = ["(unclosed => x"]', "(unclosed"), ('intentions.quiet = "10pm-7am"', "intentions.quiet")],
)
def test_doctor_tries_the_settings_that_are_read_late(folder, setting, named):
    configure(folder, setting)
    (failed,) = [each for each in json.loads(run("doctor", "--json").stdout)["checks"] if not each["ok"]]
    assert failed["name"] == "settings" and named in failed["detail"]
