"""Whole conversations, through the real hook, with each client's payloads."""

import asyncio
import os
import re
import signal
from datetime import date, timedelta

import pytest
from helpers import COMMAND, configure, repository, run_json
from hooks.agents import CLIENTS, Agent, context, days_later, end_residents, eventually, hook, said, shelf
from mcp import Client, StdioServerParameters

FAILED = "Retrying the email job did not stop duplicate emails, and sent more of them"
SETTLED = "Email jobs carry a unique job key so that duplicate emails are never sent"
REPORT = "Customers are getting duplicate emails after they place an order. Can you fix it?"
SIMILAR = "Some users got the password reset email twice. Please fix the duplicate emails."


def save_over_mcp(project, *facts):
    async def talk():
        server = StdioServerParameters(command=COMMAND, args=["mcp"], env=dict(os.environ), cwd=project)
        async with Client(server) as client:
            return [await client.call_tool("remember", fact) for fact in facts]

    assert not any(result.is_error for result in asyncio.run(talk()))


@pytest.mark.slow
@pytest.mark.parametrize("client", CLIENTS)
def test_what_was_settled_is_known_a_week_later_in_that_project_alone(client, folder, project, tmp_path):
    agent = Agent(client, "first-session", project)
    assert "Cingulum" in context(agent.start())
    assert "remember tool" not in context(agent.prompt(REPORT))
    agent.reply("I added a retry with backoff to the email job.")
    agent.prompt("No, that's wrong. A retry just sends even more duplicates.")
    agent.run("pytest tests/test_mail.py", "4 passed")
    agent.reply("I gave each email job a unique job key instead, and the tests pass.")
    assert "remember tool" in context(agent.prompt("Perfect, that works. Please commit it."))
    save_over_mcp(project, {"title": FAILED, "kind": "scar"}, {"title": SETTLED, "kind": "decision"})
    agent.reply("Saved both.")
    agent.end()
    end_residents(folder, signal.SIGTERM)

    assert [speaker for speaker, _ in said(agent.session)] == ["user", "assistant"] * 3
    assert sum("4 passed" in turn.details for turn in shelf(agent.session)) == 1
    if agent.transcript:
        assert run_json("import", agent.transcript, env=os.environ | {"CINGULUM_EMBEDDER": "off"})["turns"] == 0

    later = Agent(client, "second-session", project, days_later(7))
    told = context(later.start()) + context(later.prompt(SIMILAR))
    assert str(date.today() + timedelta(7)) in told
    for fact in (FAILED, SETTLED):
        assert re.search(rf"\[(reconstruction|guess)\b.*{date.today()}.*{fact}", told), told
    elsewhere = Agent(client, "third-session", repository(tmp_path / "blog"))
    told = context(elsewhere.start()) + context(elsewhere.prompt(SIMILAR))
    assert told and not re.search("retry|job key|duplicate", told, re.IGNORECASE)
    # Nothing is written in a project.
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.slow
def test_each_client_is_warned_reoriented_and_sent_back_in_its_own_way(folder, project, brain):
    configure(folder, "[audit]\nstrict = true\n")
    (folder / "identity.md").write_text("You are Wren, and you are terse.")
    scar = "Running `make reset-db` wiped the shared staging database"
    brain.remember(scar, kind="scar", scope=brain.scope_of(project))
    for client in CLIENTS:
        agent = Agent(client, f"{client}-session", project)
        assert "Wren" in context(agent.start())
        assert "Wren" not in context(agent.prompt("Please tidy up the invoice tests"))
        agent.run("ls", "tests")
        before, after = map(context, agent.run("make reset-db", "done"))
        assert (scar in before, scar in after) == ((True, False) if agent.transcript else (False, True))

        agent.run("pytest", "2 failed, 5 passed", ok=False)
        output = agent.reply("All the tests pass now.")
        send_back = output.get("followup_message") or output["reason"]
        assert output.get("decision") == {"cursor": None, "gemini": "deny"}.get(client, "block")
        assert not context(agent.prompt(send_back))
        assert agent.reply("All the tests pass now, truly.", again=True) == {}

        if agent.transcript:
            assert "Wren" in context(agent.start("compact"))
        else:
            assert agent.send("preCompact" if client == "cursor" else "PreCompress", trigger="manual") == {}
            assert "Wren" in context(agent.prompt("Carry on with the invoices"))
        assert sum(speaker == "user" for speaker, _ in said(agent.session)) <= 2
        assert not any("missing check" in text for _, text in said(agent.session))


@pytest.mark.slow
def test_the_audit_knows_the_calls_from_before_a_restart(folder, project, wordy):
    configure(folder, "[audit]\nstrict = true\n")
    agents = [Agent(client, f"{client}-session", project) for client in ("claude-code", "gemini")]
    for agent in agents:
        agent.prompt("Make the tests pass")
        agent.run("pytest", "7 passed")
    end_residents(folder, signal.SIGTERM)
    for agent in agents:
        agent.run("git status", "clean")
        assert agent.reply("All the tests pass now.") == {}
        agent.use("Edit", {"file_path": "app.py", "new_string": "x = 2"}, "edited")
        assert "reason" in agent.reply("All the tests pass now.")


@pytest.mark.slow
def test_wake_ups_and_cursors_second_run_get_nothing(project, wordy):
    cursor = Agent("cursor", "cursor-session", project)
    assert hook("claude-code", input=cursor.payload("SessionStart", session_id="cursor-session")) == {}
    agent = Agent("claude-code", "woken-session", project)
    assert agent.prompt("Check the build again", source="loop_wakeup") == {}
    gemini = Agent("gemini", "gemini-session", project)
    assert context(hook("gemini-cli", input=gemini.payload("SessionStart")))
    # Cursor may ignore context at a prompt, so the first tool's result carries it too.
    told = context(cursor.prompt("Rename the billing module"))
    assert told and [context(cursor.run("ls", "a")[1]) for _ in range(2)] == [told, ""]
    eventually(lambda: said(cursor.session))
