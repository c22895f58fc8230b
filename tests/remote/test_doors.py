"""The terminal, MCP and chat against a server."""

import json
from pathlib import Path

import pytest
from doors.test_mcp import converse
from helpers import repository, run, run_json
from hooks.agents import end_residents
from scripted import Call

import cingulum
from cingulum.chat import findings
from cingulum.chat.citations import Cited
from cingulum.remote.address import Address


@pytest.mark.slow
def test_after_a_login_every_door_finds_the_token_and_none_shows_it(served, tmp_path):
    token, there = served.token(), ("--brain", served.url)
    assert "cingulum login" in run("connect", "claude-code", *there).stderr
    assert run("login", served.url, input="wrong\n", stdin=None).returncode == 1
    done = run("login", served.url, input=f"{token}\n", stdin=None)
    kept = Path(Address(served.url).folder, "login")
    assert "as ada" in done.stdout and token not in done.stdout and kept.stat().st_mode & 0o777 == 0o600

    here = repository(tmp_path / "here", "git@example.com:acme/shop.git")
    elsewhere = repository(tmp_path / "elsewhere", "https://example.com/acme/shop")
    assert run_json("remember", "Money is stored as integer cents", *there, cwd=here)["scope"] == "shop"
    env = {"CINGULUM_HOME": served.url, "CLAUDE_PROJECT_DIR": str(elsewhere)}
    recalled, status = converse(("recall", {"query": "cents"}), ("status", {}), env=env)
    assert "integer cents" in recalled and not status.startswith("error")

    assert f"sent to {served.url}" in run_json("connect", "claude-code", *there)["captured"]
    written = (Path.home() / ".claude" / "settings.json").read_text()
    assert served.url in written and token not in written
    try:
        checks = {each["name"]: each for each in json.loads(run("doctor", "--json", *there).stdout)["checks"]}
    finally:
        end_residents(served.url)
    assert all(checks[name]["ok"] for name in ("server", "hook", "claude-code")), checks

    kept.chmod(0o644)
    with pytest.raises(cingulum.Unauthorized, match="others may read"):
        cingulum.open(served.url)
    assert run_json("logout", served.url) == {"deleted": True} and not kept.exists()


def test_a_chat_uses_the_clients_model_and_the_servers_memory(served, scripted):
    scripted.say(Call("remember", title="The user's dog is called Biscuit"), "Noted.")
    with cingulum.open(served.url, token=served.token(role="agent"), model=scripted.model) as brain:
        with cingulum.Chat(brain, mode="agent") as chat:
            assert chat.send("My dog is called Biscuit").text == "Noted."
        assert [each.title for each in brain.memories()] == ["The user's dog is called Biscuit"]
        assert [turn.text for turn in brain.read(chat.session).turns if turn.text] == [
            "My dog is called Biscuit",
            "Noted.",
        ]
        assert brain.models.spent()[0].calls == 2
        assert any(line.startswith("On the server") and "no language model" in line for line in chat.news())


def test_a_finding_is_checked_on_the_client_and_kept_on_the_server(served):
    with cingulum.open(served.url, token=served.token(role="agent")) as brain:
        (turn,) = brain.record("talk", [cingulum.Turn("Priya", "I adopted a beagle called Biscuit in March.")])
        cited = Cited("Priya adopted a beagle called Biscuit [1].", {1: brain.recall("beagle").hits[0]}, [])
        (saved,) = findings.keep(brain, "Which dog did Priya adopt?", cited, None)
        assert (brain.get(saved.id).origin, brain.get(saved.id).sources) == ("extractor", (turn,))
