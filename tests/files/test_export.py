import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from importers.readers import read

from cingulum.errors import InvalidInput
from cingulum.files import markdown
from cingulum.files.export import write_export
from cingulum.importers.items import Conversation, Place, Said
from cingulum.records import Memory, Session, StoredTurn, ToolCall, ToolResult, Turn

WHEN = datetime(2026, 1, 2, 3, 4, 5, 678, tzinfo=UTC)
MEMORY = Memory(
    id="0123",
    title="Money: [cents]",
    body="---\n# Why\nFloats",
    kind="rule",
    about="project",
    origin="person",
    standing="verified",
    scope="acme:web",
    at=WHEN,
    written_at=WHEN,
)


def test_an_export_is_read_back_without_loss(tmp_path):
    memories = [
        MEMORY,
        replace(MEMORY, id="2", state="outdated", until=WHEN, replaced_by="0123", version=3, scope=""),
        replace(MEMORY, id="3", title="../CON", body="  a\r\nb\n"),
        replace(MEMORY, id="4", title="記憶", body="", about="user", scope="no"),
    ]
    session = Session(id="s", title="T", scope="acme", source="codex", started_at=WHEN, ended_at=WHEN, turns=1)
    tools = {"tool_calls": (ToolCall("a", "b", "c"),), "tool_results": (ToolResult("d", False, "c"),)}
    said = {"speaker": "Ada", "text": " a\u2028\r\n", "at": WHEN, "thinking": "hm", **tools}
    turn = StoredTurn(id="t", session="s", position=0, scope="acme", state="forgotten", **said)
    assert write_export(tmp_path / "out", iter(memories), [(session, iter([turn]))]) == (4, 1)
    *read_back, last = read(tmp_path / "out").items
    assert sorted(read_back, key=lambda memory: memory.id) == memories
    conversation = Conversation("s", "codex", "T", Place(scope="acme"))
    assert last == Said(conversation, Turn(**said, key="t"), 2, "t", "forgotten")
    links = re.findall(r"\]\((\S+\.md)\)", (tmp_path / "out/memories/INDEX.md").read_text(encoding="utf-8"))
    assert [(tmp_path / "out/memories" / link).is_file() for link in links] == [True] * 4


def test_an_empty_export_holds_nothing_and_a_used_folder_is_refused(tmp_path):
    assert write_export(tmp_path / "out", [], []) == (0, 0)
    assert read(tmp_path / "out").items == []
    with pytest.raises(InvalidInput, match="not an empty folder"):
        write_export(tmp_path / "out", [], [])


@settings(deadline=None)
@given(title=st.text(min_size=1, max_size=40).filter(str.strip), body=st.text(), scope=st.text(max_size=20))
def test_any_text_survives_markdown(title, body, scope):
    memory = replace(MEMORY, title=title, body=body, scope=scope)
    assert markdown.parse(markdown.render(memory)) == memory


def test_an_edit_wins_over_the_exact_copy():
    text = markdown.render(replace(MEMORY, body="old\r\n"))
    assert markdown.parse(text.replace("\nold\n", "\nnew\n")).body == "new"


@pytest.mark.parametrize(("old", "new"), [("kind: rule", "kind: x"), ("\nat: '", "\nat: 'x"), ("# Money", "Money")])
def test_a_damaged_memory_is_reported(tmp_path, old, new):
    result = read(tmp_path / "a.md", markdown.render(MEMORY).replace(old, new))
    assert (result.problem_lines, len(result.items)) == ([1], 1)
