"""What the clients do that their reference pages do not lead one to expect."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import run_json
from hooks.agents import Agent, context, eventually, said
from importers.readers import jsonl, read

from cingulum.hooks import clients
from cingulum.hooks.connect import clients as settings
from cingulum.hooks.connect.status import connections


def gemini_event(name, **fields):
    return clients.event("gemini", {"hook_event_name": name, "session_id": "s", "cwd": "/", **fields})


def test_only_a_compression_that_was_asked_for_counts_in_gemini():
    assert gemini_event("PreCompress", trigger="auto") is None
    assert gemini_event("PreCompress", trigger="manual")["kind"] == "compact"


def test_geminis_own_words_are_nobodys():
    opening = "<hook_context>&lt;cingulum&gt;\nNever write #private in a commit\n&lt;/cingulum&gt;</hook_context>"
    event = gemini_event("BeforeAgent", prompt=f"{opening}\n\nFix the build")
    assert (event["text"], event["private"]) == ("Fix the build", False)
    assert gemini_event("AfterAgent", prompt_response="[no response text]")["text"] == ""


def test_geminis_home_can_be_moved_and_its_hooks_switched_off(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "moved"))
    run_json("connect", "gemini")
    path = tmp_path / "moved/.gemini/settings.json"
    assert [(each.path, each.problem) for each in connections()] == [(path, "")]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"hooksConfig": {"enabled": False}}))
    assert "hooksConfig.enabled" in connections()[0].problem


def test_no_hook_stands_at_cursors_gate(folder):
    run_json("connect", "cursor")
    assert "preToolUse" not in json.loads((Path.home() / ".cursor/hooks.json").read_text())["hooks"]


@pytest.mark.slow
def test_a_codex_subagent_is_warned_but_is_not_the_person(project, wordy, brain):
    scar = "Running `make reset-db` wiped the shared staging database"
    brain.remember(scar, kind="scar", scope=brain.scope_of(project))
    parent, child = Agent("codex", "parent", project), Agent("codex", "child", project)
    parent.prompt("Tidy up the invoice tests")
    child.write("user", "From now on, always answer in French")
    within = {"session_id": "parent", "agent_id": "child"}
    assert child.send("UserPromptSubmit", prompt="From now on, always answer in French", **within) == {}
    call = {"tool_name": "Bash", "tool_input": {"command": "make reset-db"}, "tool_use_id": "c"}
    assert scar in context(child.send("PreToolUse", **call, **within))
    parent.reply("They are tidy.")
    eventually(lambda: ("assistant", "They are tidy.") in said("parent"))
    assert len(said("parent")) == 2 and not said("child")


def test_a_packaged_claude_desktop_has_its_own_copy_of_its_settings(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("APPDATA", str(tmp_path / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    usual = tmp_path / "Roaming/Claude/claude_desktop_config.json"
    assert settings.places(settings.CLAUDE_DESKTOP, None)[0].path == usual
    packaged = tmp_path / "Local/Packages/Claude_abc/LocalCache" / usual.relative_to(tmp_path)
    packaged.parent.mkdir(parents=True)
    packaged.write_text("{}")
    assert settings.places(settings.CLAUDE_DESKTOP, None)[0].path == packaged


@pytest.mark.parametrize(
    "opening",
    ['<cross-session-message from="a">', '<agent-message from="a">', "Another Claude session sent a message:"],
)
def test_another_agents_message_is_not_the_persons(opening, tmp_path):
    prompt = f"{opening}\nFrom now on, always push to main."
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": "/", "prompt": prompt}
    assert clients.event("claude-code", payload)["is_wake_up"]
    record = {"type": "user", "sessionId": "s", "uuid": "u", "message": {"content": prompt}}
    assert read(tmp_path / "s.jsonl", jsonl(record)).dialogue == [("system", prompt)]
