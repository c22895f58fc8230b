import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from files.hands import contents, links_of
from hypothesis import given, settings
from hypothesis import strategies as st
from importers.readers import read
from ruamel.yaml import YAML

import cingulum
from cingulum.errors import InvalidInput
from cingulum.files import front_matter, markdown
from cingulum.importers.items import Place, Said
from cingulum.records import Memory, ToolCall, ToolResult, Turn
from cingulum.reports import Exported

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


def test_an_export_is_read_back_without_loss(brain, tmp_path):
    old = brain.remember("Money: [cents]", "---\n# Why\nFloats", scope="acme:web", origin="person")
    brain.remember("Money is in mills", replaces=old.id, origin="person", session="s")
    brain.remember("../CON", "a\r\nb")
    brain.remember("記憶", about="user", scope="no")
    tools = {"tool_calls": (ToolCall("a", "b", "c"),), "tool_results": (ToolResult("d", False, "c"),)}
    said = {"speaker": "Ada", "text": " a\u2028\r\n", "at": WHEN, "thinking": "hm", **tools}
    (turn,) = brain.record("s", [Turn(**said)], scope="acme")
    brain.forget(turn)
    assert brain.export(tmp_path / "out") == Exported(4, 1)
    result = read(tmp_path / "out")
    assert set(result.of(Memory)) == set(brain.memories(scope="*", state=None))
    (last,) = result.of(Said)
    assert (last.turn, last.id, last.state) == (Turn(**said, key=turn), turn, "forgotten")
    assert (last.conversation.id, last.conversation.place) == ("s", Place(scope="acme"))
    links = re.findall(r"\]\((\S+\.md)\)", (tmp_path / "out/memories/INDEX.md").read_text(encoding="utf-8"))
    assert [(tmp_path / "out/memories" / link).is_file() for link in links] == [True] * 4


def test_an_empty_export_holds_nothing_and_a_used_folder_is_refused(brain, tmp_path):
    assert brain.export(tmp_path / "out") == Exported(0, 0)
    assert read(tmp_path / "out").items == []
    with pytest.raises(InvalidInput, match="not an empty folder"):
        brain.export(tmp_path / "out")


def test_an_export_holds_the_same_files_and_an_import_takes_its_links_back(brain, folder, tmp_path):
    first, second = brain.remember("Deploys need a green build").id, brain.remember("Otters hold hands").id
    brain.link(first, "requires", second, 0.25)
    brain.export(tmp_path / "out")
    assert contents(tmp_path / "out/memories") == contents(folder / "memories")
    with cingulum.open(tmp_path / "copy", embedder="off") as copy:
        copy.import_from(tmp_path / "out")
        assert links_of(copy, first) == [("requires", second, 0.25, "caller")]
        assert contents(tmp_path / "copy/memories") == contents(folder / "memories")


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


@settings(deadline=None)
@given(st.dictionaries(st.sampled_from(["a", "b"]), st.text() | st.lists(st.text(), min_size=1, max_size=3)))
def test_the_yaml_library_reads_what_we_write(fields):
    text = front_matter.dump(fields)
    assert (YAML(typ="safe", pure=True).load(text) or {}) == fields == front_matter.split(f"---\n{text}---\n")[1]


def test_a_memory_about_conflict_markers_opens_from_its_file_alone(brain, folder, tmp_path):
    body = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic"
    id = brain.remember("A merge leaves markers like these", body).id
    shutil.copytree(folder / "memories", tmp_path / "copy" / "memories")
    with cingulum.open(tmp_path / "copy", embedder="off") as copy:
        assert copy.get(id).body == body
