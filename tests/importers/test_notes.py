from importers.readers import jsonl, read, write

from cingulum.importers.items import Note, Place
from cingulum.records import MAX_BODY_BYTES, MAX_TITLE_CHARACTERS


def test_a_short_note_is_one_note_wherever_it_lies(tmp_path):
    text = "# Money\n\nPrices are integer cents. Floats lost a cent.\n\n## Steps\n\n1. Round\n2. Store\n"
    [note] = read(tmp_path / "a.md", text).items
    assert note.title == "Money: Prices are integer cents."
    assert note.body.endswith("2. Store")
    assert read(tmp_path / "other/b.txt", text.replace("\n", "\r\n")).items[0].key == note.key


def test_a_list_is_split_by_item_under_its_headings(tmp_path):
    notes = read(tmp_path / "a.md", "# Ada\n\n## Food\n- Likes tea\n- Hates kale\n  - even fried\n").items
    assert [(note.title, note.line) for note in notes] == [("Ada > Food: Likes tea", 4), ("Ada > Food: Hates kale", 5)]
    assert "even fried" in notes[1].body


def test_lines_are_split_but_wrapped_prose_is_not(tmp_path):
    assert read(tmp_path / "a.txt", "Port is 80\nAda likes tea\n").titles == ["Port is 80", "Ada likes tea"]
    prose = "We moved the billing service to a new cluster because the old\none kept running out of memory.\n"
    assert read(tmp_path / "b.txt", prose).titles == [" ".join(prose.split())]


def test_a_long_file_is_split_by_heading_but_not_inside_code(tmp_path):
    text = f"# Build\n\nUse make. {'More. ' * 300}\n\n```\n# comment\n- flag\n```\n\n"
    text += "Ship\n====\nAvoid:\n- Fridays\n# Ask Bo"
    build, ship, bare = read(tmp_path / "a.md", text).items
    assert (build.title, ship.body, bare.title) == ("Build: Use make.", "Avoid:\n- Fridays", "Ask Bo")
    assert "# comment\n- flag" in build.body


def test_text_over_the_limits_is_split_and_none_is_lost(tmp_path):
    words = [f"wörd{number}" for number in range(40_000)]
    notes = read(tmp_path / "a.txt", " ".join(words)).items
    assert " ".join(note.body for note in notes).split() == words
    assert all(len(note.title) <= MAX_TITLE_CHARACTERS and len(note.body.encode()) <= MAX_BODY_BYTES for note in notes)


def test_claude_code_memory_takes_its_folder_from_a_transcript(tmp_path):
    write(tmp_path / "-shop/s.jsonl", jsonl({"type": "summary"}, {"type": "user", "cwd": "/shop"}))
    write(tmp_path / "-shop/memory/MEMORY.md", "# Index\n\n- [Tabs](tabs.md) — indentation\n")
    front = "name: tabs\ndescription: Style: use tabs\nmetadata:\n  type: feedback\n  modified: 2026-01-05"
    write(tmp_path / "-shop/memory/tabs.md", f"---\n{front}\n---\n\n- Always\n- Everywhere\n")
    [note] = read(tmp_path / "-shop/memory").items
    assert (note.title, note.body, note.about) == ("Style: use tabs", "- Always\n- Everywhere", "workstyle")
    assert (note.place, note.at.day) == (Place(folder="/shop"), 5)


def test_hermes_entries(tmp_path):
    notes = read(tmp_path / "USER.md", "Lives in Oslo\n§\nReads § 12 often\n").items
    assert [(note.title, note.about) for note in notes] == [("Lives in Oslo", "user"), ("Reads § 12 often", "user")]


def test_mcp_memory_graph(tmp_path):
    entity = {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Prefers tea"]}
    relation = {"type": "relation", "from": "Ada", "to": "Acme", "relationType": "works_at"}
    lines = read(tmp_path / "memory.json", jsonl(entity, {"type": "entity"}, relation))
    graph = read(tmp_path / "graph.json", {"entities": [entity], "relations": [relation]})
    assert lines.titles == graph.titles == ["Ada (person): Prefers tea", "Ada works at Acme"]
    assert lines.problem_lines == [2]


def test_mem0_results(tmp_path):
    results = [{"id": "1", "memory": "Likes tea", "user_id": "ada", "created_at": "2025-05-01T10:00:00-07:00"}, {}]
    result = read(tmp_path / "m.json", {"count": 2, "results": results})
    [note] = result.of(Note)
    assert (note.title, note.about, note.at.year, len(result.problem_lines)) == ("ada: Likes tea", "user", 2025, 1)


def test_front_matter_from_a_json_writer_gives_whole_characters_and_no_warning(recwarn):
    from cingulum.files import front_matter

    text = '---\ntitle: &a "Ship it \\ud83d\\ude80"\nname: &a "Half \\ud800"\n---\n'
    assert front_matter.split(text)[1] == {"title": "Ship it 🚀", "name": "Half \ufffd"} and not recwarn.list
