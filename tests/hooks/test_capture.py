import json
import signal
from pathlib import Path

import pytest
from helpers import files_holding, run, run_json
from hooks.agents import CLIENTS, Agent, context, end_residents, eventually, said, shelf

import cingulum
from cingulum.hooks.events import Event
from cingulum.importers import following

pytestmark = pytest.mark.usefixtures("wordy")

OWN_RECALL = {
    "claude-code": "mcp__plugin_cingulum_cingulum__recall",
    "codex": "mcp__cingulum__recall",
    "cursor": "MCP:recall",
    "gemini": "mcp_cingulum_recall",
}


def settle(folder):
    """A resident that is told to leave first does all that it has in hand."""
    end_residents(folder, signal.SIGTERM)


@pytest.mark.slow
def test_recalled_text_is_never_captured_and_never_corroborates(folder, project):
    fact = "The staging database listens on port 6543"
    with cingulum.open(project=project) as brain:
        saved = brain.remember(fact)
    agents = [Agent(client, f"{client}-session", project) for client in CLIENTS]
    for agent in agents:
        assert fact in context(agent.prompt("Which port does the staging database listen on?"))
        agent.use(OWN_RECALL[agent.client], {"query": "staging"}, fact)
        agent.run('cingulum recall "staging"', fact)
        agent.write("user", f"Stop hook feedback:\n<cingulum>\n{fact}\n</cingulum>")
        agent.reply("It is in my notes.")
    settle(folder)
    with cingulum.open() as brain, cingulum.open(Path.home() / "imported") as imported:
        assert brain.get(saved.id).standing == "unreviewed" and len(brain.memories(scope="*")) == 1
        for agent in agents:
            copies = [shelf(agent.session)]
            if agent.transcript:
                imported.import_from(agent.transcript)
                copies.append(imported.read(agent.session).turns)
            for turns in copies:
                assert len(turns) == 6 and not any("6543" in turn.text + turn.details for turn in turns)
        with pytest.raises(cingulum.NotFound):
            cingulum.open(actor="hook").undo()
        assert brain.undo().action == "remember"


@pytest.mark.slow
def test_a_taste_that_the_assistant_repeats_is_the_users(folder, project):
    agents = [Agent(client, f"{client}-session", project) for client in CLIENTS]
    for agent in agents:
        agent.prompt("I prefer tabs to spaces.")
        agent.reply("Noted: tabs to spaces.")
    settle(folder)
    for agent in agents:
        assert said(agent.session) == [("user", "I prefer tabs to spaces."), ("assistant", "Noted: tabs to spaces.")]


@pytest.mark.slow
def test_a_transcript_that_lags_or_is_missing_loses_nothing_and_doubles_nothing(folder, project):
    late, never, missing = (Agent("claude-code", f"{name}-session", project) for name in ("late", "never", "missing"))
    exchange = [("user", "Name the branch"), ("assistant", "It is called harbour.")]
    missing.write = lambda *_: None
    for agent in (late, never, missing):
        agent.prompt(exchange[0][1])
        agent.reply(exchange[1][1], written=False)
    late.write("assistant", exchange[1][1])
    for agent in (late, never, missing):
        eventually(lambda: said(agent.session) == exchange)  # noqa: B023
    never.write("assistant", exchange[1][1])
    never.end()
    settle(folder)
    assert run_json("import", never.transcript)["turns"] == 0
    assert said(never.session) == said(late.session) == exchange


@pytest.mark.parametrize("client", following.FORMATS)
def test_a_follower_reads_each_line_once_and_waits_for_half_a_line(client, project):
    agent = Agent(client, "long-session", project)
    for text in ("one", "two", "three"):
        agent.write("user", text)
    whole = agent.transcript.read_bytes()
    agent.transcript.write_bytes(whole[:-20])
    follower = following.Follower(client, agent.transcript)
    assert [each.turn.text for each in follower.read()] == ["one", "two"]
    agent.transcript.write_bytes(whole + b"not json\n[]\n")
    agent.write("user", "four")
    assert not follower.was_rewritten()
    assert [each.turn.text for each in follower.read()] == ["three", "four"]
    assert not list(follower.read())
    agent.transcript.write_bytes(b"\n" + agent.transcript.read_bytes())
    assert follower.was_rewritten()


def test_codex_may_name_our_server_apart_from_the_tool(project):
    item = {"type": "McpToolCall", "id": "c1", "server": "cingulum", "tool": "read", "result": "recalled"}
    items = [item, item | {"id": "c2", "server": "files", "result": "a file"}]
    lines = [{"type": "session_meta", "payload": {"id": "rollout"}}]
    lines += [{"type": "event_msg", "payload": {"type": "item_completed", "item": each}} for each in items]
    (path := project / "rollout.jsonl").write_text("\n".join(map(json.dumps, lines)))
    turns = [each.turn for each in following.Follower("codex", path).read()]
    assert [turn.tool_results[0].output for turn in turns] == ["", "a file"]


@pytest.mark.parametrize(
    ("client", "response", "output", "ok"),
    [
        ("claude-code", {"stdout": "Exit code: 1", "stderr": "note"}, "Exit code: 1\nnote", True),
        ("claude-code", [{"type": "text", "text": "found"}], "found", True),
        ("codex", "Process exited with code 2\nboom", "Process exited with code 2\nboom", False),
        ("codex", '{"output": "boom", "metadata": {"exit_code": 1}}', "boom", False),
        ("cursor", '{"exitCode": 3, "stdout": "boom"}', "boom", False),
        ("gemini", {"llmContent": "no such file", "error": {"message": "x"}}, "no such file", False),
        ("gemini", None, "", True),
    ],
)
def test_a_tools_result_is_read_from_each_shape(client, response, output, ok):
    result = Event(client=client, kind="after_tool", session="s", folder="/", output=response).result
    assert (result.output, result.ok) == (output, ok)


@pytest.mark.slow
def test_private_sessions_leave_nothing_in_the_brain(folder, project):
    agents = [Agent(client, f"{client}-session", project) for client in ("claude-code", "gemini")]
    for agent in agents:
        agent.prompt("Why is this.#private undefined?")
        agent.reply("It is never set.")
        assert "not capturing" in agent.prompt("#private From now on, always call me Zanzibar")["systemMessage"]
        agent.reply("Yes, Zanzibar.")
    switched_off = Agent("codex", "codex-session", project, {"CINGULUM_CAPTURE": "off"})
    assert context(switched_off.prompt("From now on, always call me Zanzibar"))
    switched_off.reply("Yes, Zanzibar.")
    unheard = Agent("claude-code", "unheard-session", project)
    for text in ("Hello there", "#private Zanzibar", "Zanzibar again"):
        unheard.write("user", text)
    unheard.reply("Yes, Zanzibar.")
    settle(folder)
    assert [len(said(each.session)) for each in (*agents, switched_off, unheard)] == [2, 2, 0, 1]
    assert len(run_json("capture")["sessions"]) == 4

    assert run("capture", "--on", "--session", agents[0].session).returncode == 0
    agents[0].prompt("Back to work")
    agents[0].reply("Ready.")
    settle(folder)
    assert [text for _, text in said(agents[0].session)[2:]] == ["Back to work", "Ready."]
    assert not files_holding(folder, "Zanzibar")


@pytest.mark.slow
def test_a_project_can_be_left_out_and_taken_back(folder, agent, project):
    assert "in no project" in run("capture", "--off").stderr
    assert run_json("capture", "--off", cwd=project) == {"scopes": ["my-shop"], "sessions": [], "captured_here": False}
    agent.prompt("Tell me about Zanzibar")
    agent.reply("Zanzibar is an island.")
    assert "are captured" in run("capture", "--on", cwd=project).stdout
    agent.prompt("And Malta?")
    settle(folder)
    assert said(agent.session) == [("user", "And Malta?")]
