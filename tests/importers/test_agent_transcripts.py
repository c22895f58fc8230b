import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
import zstandard
from importers.readers import jsonl, message, read, write

from cingulum.importers.items import Conversation, Place, Said
from cingulum.records import ToolCall, ToolResult

NOON = "2026-02-03T12:00:00Z"


def claude(uuid, content, kind="user", **fields):
    header = {"type": kind, "uuid": uuid, "sessionId": "s1", "cwd": "/shop", "timestamp": NOON}
    return header | {"message": message(content, kind)} | fields


def codex(layer, kind, **payload):
    return {"timestamp": NOON, "type": layer, "payload": {"type": kind, **payload}}


def response(role, text):
    return codex("response_item", "message", role=role, content=[{"type": "input_text", "text": text}])


def event(role, text):
    return codex("event_msg", "user_message" if role == "user" else "agent_message", message=text)


def item(role, text):
    kind = "UserMessage" if role == "user" else "AgentMessage"
    return codex("event_msg", "item_completed", item={"type": kind, "content": [{"type": "Text", "text": text}]})


CODEX_HEADER = codex("session_meta", "", id="c1", cwd="/shop", git={"repository_url": "git@example.com:a/shop.git"})


def test_claude_code_keeps_thinking_tools_time_and_the_first_folder(tmp_path):
    blocks = [
        {"type": "thinking", "thinking": "List first"},
        {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "ls"}},
    ]
    failure = [{"type": "tool_result", "tool_use_id": "t1", "content": "denied", "is_error": True}]
    lines = jsonl(
        {"type": "file-history-snapshot"},
        claude("u1", "What is here?"),
        claude("a1", blocks, "assistant"),
        claude("u2", failure, cwd="/shop/web"),
        {"type": "custom-title", "customTitle": "Tour"},
        {"type": "ai-title", "aiTitle": "Listing files"},
    )
    result = read(tmp_path / "x.jsonl", lines)
    asked, called, answered = result.turns
    assert result.keys == [("s1", "u1"), ("s1", "a1"), ("s1", "u2")]
    assert asked.at == datetime(2026, 2, 3, 12, tzinfo=UTC)
    assert (called.thinking, called.tool_calls) == ("List first", (ToolCall("Bash", '{"command": "ls"}', "t1"),))
    assert (answered.speaker, answered.tool_results) == ("tool", (ToolResult("denied", False, "t1"),))
    assert {said.conversation.place for said in result.of(Said)} == {Place(folder="/shop")}
    assert [header.title for header in result.of(Conversation)] == ["Tour"]


def test_claude_code_calls_only_the_person_user(tmp_path):
    queued = {"type": "queued_command", "prompt": "Also the docs", "commandMode": "prompt"}
    lines = jsonl(
        claude("1", "<system-reminder>recalled</system-reminder>\nFix it<ide_selection>x</ide_selection>"),
        claude("2", "<command-name>/clear</command-name><command-args></command-args>"),
        claude("3", "[Request interrupted by user]"),
        claude("4", "A skill's body", isMeta=True),
        claude("5", "So far: tests", isCompactSummary=True),
        claude("6", "", "attachment", attachment={"type": "hook_additional_context", "content": "recalled"}),
        claude("7", "", "attachment", attachment=queued),
        claude("8", "Search the repo", isSidechain=True, agentId="a9"),
    )
    result = read(tmp_path / "x.jsonl", lines)
    assert result.dialogue == [
        ("user", "Fix it"),
        ("system", "So far: tests"),
        ("user", "Also the docs"),
        ("system", "Search the repo"),
    ]
    assert result.keys[-1] == ("s1-agent-a9", "8")


@pytest.mark.parametrize(
    "layers", [(event,), (item,), (response,), (response, event), (event, response), (response, item, event)]
)
def test_codex_gives_each_message_once_and_the_same_keys_as_it_grows(tmp_path, layers):
    dialogue = [("user", "Go"), ("assistant", "Ok"), ("assistant", "Ok"), ("user", "Go"), ("assistant", "Ok")]
    records = [CODEX_HEADER, response("user", "<environment_context>x</environment_context>")]
    records += [layer(*said) for said in dialogue for layer in layers]
    whole = read(tmp_path / "r.jsonl", jsonl(*records))
    assert whole.dialogue == dialogue
    assert len(set(whole.keys)) == len(dialogue)
    for length in range(1, len(records)):
        keys = read(tmp_path / "r.jsonl", jsonl(*records[:length])).keys
        assert keys == whole.keys[: len(keys)]


def test_codex_reads_compressed_rollouts_with_tools_and_remote(tmp_path):
    lines = jsonl(
        CODEX_HEADER,
        codex("event_msg", "agent_reasoning", text="Build"),
        codex("response_item", "reasoning", summary=[{"type": "summary_text", "text": "Build"}]),
        codex("response_item", "function_call", name="shell", arguments="make", call_id="k"),
        codex("event_msg", "item_completed", item={"type": "CommandExecution", "id": "k", "command": ["make"]}),
        codex("response_item", "function_call_output", output="Exit code: 2", call_id="k"),
    )
    result = read(tmp_path / "r.jsonl.zst", zstandard.compress(lines.encode()))
    thought, call, output = result.turns
    assert (thought.thinking, call.tool_calls) == ("Build", (ToolCall("shell", "make", "k"),))
    assert output.tool_results == (ToolResult("Exit code: 2", False, "k"),)
    assert result.items[0].conversation.place == Place("/shop", "git@example.com:a/shop.git")


def test_a_codex_subagents_prompt_is_not_the_person(tmp_path):
    header = codex("session_meta", "", id="c2", source={"subagent": "review"})
    result = read(tmp_path / "r.jsonl", jsonl(header, CODEX_HEADER, event("user", "Review this")))
    assert (result.dialogue, result.keys[0][0]) == ([("system", "Review this")], "c2")


def test_openclaw(tmp_path):
    call = [{"type": "toolCall", "id": "t", "name": "exec", "arguments": {}}]
    lines = jsonl(
        {"type": "session", "id": "o1", "version": 3, "cwd": "/shop", "timestamp": NOON},
        {"type": "custom_message", "id": "0", "content": "injected"},
        {"type": "message", "id": "1", "message": message("Read HEARTBEAT.md if it exists")},
        {"type": "message", "id": "2", "message": message(call, "assistant")},
        {"type": "message", "id": "3", "message": message("done", "toolResult", toolCallId="t")},
        {"type": "message", "id": "4", "message": message("Thanks")},
    )
    result = read(tmp_path / "o.jsonl", lines)
    assert [turn.speaker for turn in result.turns] == ["system", "assistant", "tool", "user"]
    assert result.turns[2].tool_results == (ToolResult("done", True, "t"),)
    assert {turn.at for turn in result.turns} == {datetime.fromisoformat(NOON)}


def test_hermes_file_log_and_database_are_the_same_session(tmp_path):
    name = "20260203_120000_ab12"
    calls = [{"id": "t", "type": "function", "function": {"name": "terminal", "arguments": "{}"}}]
    messages = [message("Hi"), message(None, "assistant", tool_calls=calls), message("ok", "tool", tool_call_id="t")]
    file = read(tmp_path / "a.json", {"messages": messages, "session_id": name, "session_start": NOON})
    log = write(
        tmp_path / f"{name}.jsonl", jsonl({"role": "session_meta"}, *(m | {"timestamp": NOON} for m in messages))
    )
    with closing(sqlite3.connect(tmp_path / "state.db")) as database, database:
        database.execute("CREATE TABLE sessions (id, source, started_at, title)")
        database.execute("INSERT INTO sessions VALUES (?, 'cli', 1770120000, 'Hello')", (name,))
        database.execute(
            "CREATE TABLE messages"
            " (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_call_id, timestamp)"
        )
        for each in [*messages, messages[0]]:
            encoded = json.dumps(calls) if "tool_calls" in each else None
            row = (name, each["role"], each["content"], encoded, each.get("tool_call_id"))
            database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, 1770120001)", row)
    stored = read(tmp_path / "state.db")
    assert file.keys == read(log).keys == stored.keys
    assert file.turns[1].tool_calls == stored.turns[1].tool_calls == (ToolCall("terminal", "{}", "t"),)
    assert stored.items[0].conversation == Conversation(name, "hermes", "Hello")
