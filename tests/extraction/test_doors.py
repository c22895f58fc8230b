import shutil

import pytest
from extraction.reading import proposing, talk
from helpers import repository, run, run_json, transcript
from hooks.agents import Agent, end_residents, eventually

import cingulum

BEES = proposing("The user keeps bees")


@pytest.mark.slow
def test_a_story_is_shelved_read_and_cited(scripted, tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    (story := tmp_path / "story.txt").write_text("I grew up\nin Leeds.\n\nI keep bees.\n")
    refused = run("extract", "--story", story)
    assert refused.returncode == 1 and "no language model" in refused.stderr
    scripted.say(BEES)
    (saved,) = run_json("extract", "--story", story, "--model", scripted.model)["saved"]
    with cingulum.open(embedder="off") as brain:
        (session,) = brain.sessions()
        turns = brain.read(session.id).turns
    assert [each.text for each in turns] == ["I grew up in Leeds.", "I keep bees."]
    assert f"sources  {turns[1].id[:9]}" in run("show", saved["id"]).stdout


def test_an_import_is_read_only_on_request_even_afterwards(reader, scripted, tmp_path):
    path = transcript(tmp_path / "old.jsonl", "old", tmp_path, ["I flew to Lyon yesterday.", "Nice."])
    assert reader.import_from(path).extracted is None and reader.extraction.waiting() == 0
    scripted.say(proposing(("The user flew to Lyon", "event")))
    (saved,) = reader.import_from(path, extract=True).extracted.saved
    assert saved.title == "The user flew to Lyon on 3 March 2025"


def test_sources_travel_in_files_and_exports_and_a_notes_own_are_left_alone(brain, folder, tmp_path):
    (turn,) = talk(brain, "talk", "I keep bees.")
    saved = brain.remember("The user keeps bees", sources=[turn])
    brain.export(tmp_path / "export")
    shutil.copytree(folder / "memories", tmp_path / "copy" / "memories")
    (note := tmp_path / "copy" / "memories" / "note.md").write_text(
        "---\nsources:\n  - a book\n---\n# Hives need shade\n"
    )
    with (
        cingulum.open(tmp_path / "copy", embedder="off") as copy,
        cingulum.open(tmp_path / "new", embedder="off") as new,
    ):
        new.import_from(tmp_path / "export")
        assert copy.get(saved.id).sources == new.get(saved.id).sources == (turn,)
        (hives,) = (each for each in copy.memories() if each.id != saved.id)
        copy.edit(hives.id, body="In summer.")
    assert hives.sources == () and "a book" in note.read_text() and "In summer." in note.read_text()


@pytest.mark.slow
@pytest.mark.usefixtures("with_background")
def test_the_resident_reads_a_coding_session_when_it_ends(scripted, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    scripted.say(BEES)
    agent = Agent("claude-code", "coding", repository(tmp_path / "shop"))
    try:
        agent.prompt("I keep bees.")
        agent.reply("Noted.")
        agent.end()
        with cingulum.open() as brain:
            (memory,) = eventually(lambda: brain.memories(scope="*"), 30)
        assert (memory.title, memory.session) == ("The user keeps bees", "coding")
    finally:
        end_residents(folder)
