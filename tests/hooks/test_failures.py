"""Whatever happens, the hook exits 0 in time with valid output. `agents.hook` checks that on every call."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import configure, files_holding
from hooks.agents import HOOK, Agent, context, end_residents, eventually, hook, resident, residents, said

import cingulum
from cingulum import settings
from cingulum.hooks import quarters

pytestmark = pytest.mark.usefixtures("wordy")


def test_garbage_and_bad_arguments_start_nothing(folder, agent):
    odd = [b"", b"\xff\xfe\x00garbage", b"[1]", b"{" * 100_000, b"[" * 100_000 + b"}", b'{"hook_event_name": 3}']
    for garbage in (*odd, agent.payload("Unheard"), agent.payload("Stop", session_id=[]), b"x" * 50_000_000):
        assert hook("claude-code", input=garbage) == {}
    assert hook("cursor", input=b"garbage") == {"continue": True}
    for arguments in ([], ["--help"], ["vim"], ["codex", "--brain"], ["codex", "extra"]):
        assert hook(*arguments, input=agent.payload("SessionStart")) == {}
    assert subprocess.run(f"'{HOOK}' codex <&- >&- 2>&-", shell=True).returncode == 0
    assert not folder.exists()


@pytest.mark.slow
def test_input_that_is_never_closed(agent):
    hooks = [subprocess.Popen([HOOK, "codex"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for each, written in zip(hooks, (agent.payload("SessionStart"), b'{"session_id": '), strict=True):
        each.stdin.write(written)
        each.stdin.flush()
    assert [each.wait(6) for each in hooks] == [0, 0]
    whole, cut = (json.loads(each.communicate()[0]) for each in hooks)
    assert context(whole) and cut == {}


@pytest.mark.slow
def test_a_killed_resident_is_replaced_and_a_hung_one_too(folder, agent):
    agent.start()
    end_residents(folder)
    assert "systemMessage" not in agent.prompt("First, the invoices")
    hung = resident(folder)
    os.kill(hung, signal.SIGSTOP)
    started = time.monotonic()
    assert "memory is down" in agent.prompt("Second, the receipts")["systemMessage"]
    assert time.monotonic() - started < 6
    assert not files_holding(folder / "resident", "receipts")
    assert "systemMessage" not in agent.prompt("Third, the refunds")
    eventually(lambda: len(said(agent.session)) >= 2)
    assert len(residents(folder)) == 1 and resident(folder) != hung


@pytest.mark.slow
def test_a_damaged_brain_is_reported_once_and_caught_up_when_mended(folder, agent, project):
    folder.mkdir()
    (folder / "brain.db").write_bytes(b"not a database" * 1000)
    (folder / "identity.md").write_text("You are Wren.")
    private, cursor = Agent("codex", "private-session", project), Agent("cursor", "cursor-session", project)
    first = agent.start()
    assert list(first) == ["systemMessage"] and "brain.db" in first["systemMessage"]
    assert agent.prompt("Plan the harbour migration") == agent.reply("It has three steps.") == {}
    assert cursor.start() == {} and cursor.prompt("Hello")["continue"] is True
    private.prompt("#private Zanzibar")
    private.transcript.unlink()
    private.reply("Yes, Zanzibar.")
    assert len(residents(folder)) == 1 and not files_holding(folder, "harbour")

    end_residents(folder)
    (folder / "brain.db").unlink()
    Agent("gemini", "another-session", project).start()
    eventually(lambda: len(said(agent.session)) == 2 and not list((folder / "resident" / "notes").iterdir()))
    assert "Wren" in context(agent.prompt("Go on with step one"))
    assert not files_holding(folder, "Zanzibar")


def test_a_brain_that_cannot_be_a_folder_is_mentioned_only_at_the_start(folder, agent):
    folder.write_text("a file")
    assert "memory is down" in agent.start()["systemMessage"]
    assert agent.prompt("Hello") == agent.reply("Hello.") == {}


@pytest.mark.slow
def test_bad_settings_are_named_and_mending_them_is_enough(folder, agent):
    configure(folder, "[hooks]\nidle = 3\n")
    assert "idle is not a setting" in agent.start()["systemMessage"]
    configure(folder, "")
    assert context(agent.prompt("Hello again"))


@pytest.mark.slow
def test_a_long_path_with_spaces_and_a_console_that_is_not_utf8(tmp_path, project):
    folder = tmp_path / "José María" / ("a long name " * 10).strip()
    fact = "The café in 東京 opens at nine"
    with cingulum.open(folder) as brain:
        brain.remember(fact)
    console = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    payload = Agent("codex", "s/../é", project).payload("UserPromptSubmit", prompt="When does the café in 東京 open?")
    try:
        assert fact in context(hook("codex", "--brain", folder, input=payload, env=console))
        assert (folder / "resident" / "socket").is_socket()
    finally:
        end_residents(folder)


def test_the_hook_imports_nothing_heavy():
    def loaded(imports):
        code = f"import sys, {imports}; print(*sys.modules)"
        return set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split())

    extra = loaded("cingulum.hooks.command") - loaded("json, socket")
    assert {name.partition(".")[0] for name in extra} - {"zlib"} == {"cingulum"}


@pytest.mark.parametrize("data", [None, "/data here", "relative"])
def test_the_default_folder_is_the_librarys(monkeypatch, data):
    monkeypatch.delenv("CINGULUM_HOME")
    if data:
        monkeypatch.setenv("XDG_DATA_HOME", data)
    assert quarters.default_folder() == str(settings.default_folder())
