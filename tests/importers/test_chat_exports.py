import json

import pytest
from importers.readers import read

from cingulum.importers.items import Note
from cingulum.records import ToolCall


def node(name, parent, role, text, second, **fields):
    content = {"content_type": "text", "parts": [text, {"content_type": "image_asset_pointer"}]}
    message = {"id": name, "author": {"role": role}, "content": content, "create_time": 1767583900 + second}
    return {name: {"parent": parent, "message": message | fields}}


@pytest.mark.parametrize(("current", "reply"), [("old", "First try"), ("gone", "Second try"), (None, "Second try")])
def test_chatgpt_follows_the_kept_branch(tmp_path, current, reply):
    mapping = {
        "root": {"parent": None, "message": None},
        **node("hidden", "root", "system", "x", 0, metadata={"is_visually_hidden_from_conversation": True}),
        **node("ask", "hidden", "user", "Sum it", 1),
        **node("call", "ask", "assistant", "1+1", 2, recipient="python"),
        **node("new", "call", "assistant", "Second try", 4),
        **node("old", "call", "assistant", "First try", 3),
    }
    result = read(tmp_path / "conversations.json", [{"id": "c", "mapping": mapping, "current_node": current}])
    assert result.texts == ["Sum it", "", reply]
    assert result.turns[1].tool_calls == (ToolCall("python", "1+1"),)


@pytest.mark.parametrize("parent", ["c", "missing"])
def test_chatgpt_survives_a_cycle_or_a_lost_link(tmp_path, parent):
    mapping = node("a", "b" if parent == "c" else None, "user", "A", 1) | node("b", "a", "assistant", "B", 2)
    mapping |= node("c", "b" if parent == "c" else parent, "user", "C", 3)
    assert read(tmp_path / "c.json", [{"id": "c", "mapping": mapping, "current_node": "c"}]).texts == ["A", "B", "C"]


def test_claude_ai_drops_abandoned_branches_and_keeps_uploads_apart(tmp_path):
    upload = {"file_name": "a.txt", "extracted_content": "Terms"}
    messages = [
        {"uuid": "1", "parent_message_uuid": "root", "sender": "human", "text": "Read it", "attachments": [upload]},
        {"uuid": "2", "parent_message_uuid": "1", "sender": "assistant", "text": "Abandoned"},
        {"uuid": "3", "parent_message_uuid": "1", "sender": "assistant", "content": [{"type": "text", "text": "Kept"}]},
    ]
    result = read(tmp_path / "conversations.json", [{"uuid": "c", "chat_messages": messages}, {"uuid": "broken"}])
    assert result.dialogue == [("user", "Read it"), ("system", "Attached a.txt:\nTerms"), ("assistant", "Kept")]
    assert len(result.problem_lines) == 1


def test_claude_ai_memories_and_projects(tmp_path):
    memories = [{"conversations_memory": "**Work**\n\nAda is a vet.", "project_memories": {"p": "Uses Rust."}}]
    notes = read(tmp_path / "memories.json", memories).of(Note)
    assert [(note.about, note.title) for note in notes] == [("user", "Work: Ada is a vet."), ("project", "Uses Rust.")]
    documents = [{"filename": "tone.md", "content": "Be brief."}, {"filename": "empty.md"}]
    project = {"uuid": "p", "name": "Shop", "description": "Sells tea", "docs": documents}
    assert read(tmp_path / "p.json", project).titles == ["Shop: Sells tea", "Shop, tone.md: Be brief."]


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(("whole", "broken"), [('"name"', 'name"'), ('"human"', '"human'), ("}]}", "}]")])
def test_a_broken_conversation_in_a_one_line_export_costs_only_itself(tmp_path, place, whole, broken):
    messages = [{"uuid": "1", "sender": "human", "text": "a"}, {"uuid": "2", "sender": "assistant", "text": "b"}]
    elements = [json.dumps({"uuid": name, "name": "", "summary": "", "chat_messages": messages}) for name in "xyz"]
    elements[place] = elements[place].replace(whole, broken)
    result = read(tmp_path / "conversations.json", f"[{', '.join(elements)}]")
    assert {session for session, _ in result.keys} == set("xyz") - {"xyz"[place]}
    assert result.problem_lines == [1]
