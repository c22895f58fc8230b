import pytest
from helpers import ids, repository, transcript, when

import cingulum
from cingulum import ToolCall, Turn
from cingulum.importers import run

TALK = ["Why do customers get two emails?", "The job runs twice after a worker restart."]


def test_turns_keep_their_time_and_their_projects_scope(brain, tmp_path, embedder):
    shop = repository(tmp_path / "checkout", "git@example.com:acme/shop.git")
    (shop / "src").mkdir()
    report = brain.import_from(transcript(tmp_path / "a.jsonl", "a", shop / "src", TALK))
    assert (report.turns, report.sessions, report.scopes) == (2, 1, ["shop"])
    assert not brain.recall("two emails").hits
    clone = repository(tmp_path / "elsewhere", "https://someone@example.com/Acme/shop")
    with cingulum.open(project=clone, embedder=embedder) as inside:
        hit = inside.recall("duplicate mail sent to clients").hits[0]
    assert (hit.text, hit.at, hit.session) == (TALK[0], when("2025-03-04T09:00"), "a")


def test_nothing_is_added_twice_even_when_a_transcript_grows(brain, tmp_path):
    path = transcript(tmp_path / "a.jsonl", "a", tmp_path, TALK)
    brain.import_from(path)
    assert brain.import_from(path).unchanged_files == 1
    grown = brain.import_from(transcript(path, "a", tmp_path, [*TALK, "Add a unique key."]))
    assert (grown.turns, grown.known) == (1, 2)
    assert [turn.text for turn in brain.read("a").turns] == [*TALK, "Add a unique key."]


def test_an_interrupted_import_resumes(brain, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "BATCH_ITEMS", 10)
    path = transcript(tmp_path / "a.jsonl", "a", tmp_path, [f"Message {number}" for number in range(35)])

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        brain.import_from(path, progress=interrupt)
    report = brain.import_from(path)
    assert (report.known, report.turns, brain.status().awaiting_vectors) == (10, 25, 0)


def test_a_broken_record_is_reported_and_the_rest_imported(brain, tmp_path):
    path = transcript(tmp_path / "a.jsonl", "a", tmp_path, TALK)
    first, second = path.read_text().splitlines()
    path.write_text(f'{first}\n{{"type": "user", \n{second}\n')
    report = brain.import_from(path)
    assert (report.turns, [(each.file, each.line) for each in report.problems]) == (2, [(str(path), 2)])


def test_an_import_is_one_undo_and_can_be_made_again(brain, tmp_path):
    transcript(tmp_path / "a.jsonl", "a", tmp_path, TALK)
    (tmp_path / "note.md").write_text("Invoices are numbered per country.\n")
    brain.import_from(tmp_path)
    assert len(brain.undo().restored) == 3
    assert not brain.recall("emails and invoices", scope="*").hits
    again = brain.import_from(tmp_path, scope="work")
    assert (again.turns, again.memories) == (2, 1)
    assert len(brain.recall("emails and invoices", scope="work").hits) == 3


def test_what_was_erased_or_forgotten_does_not_come_back(brain, tmp_path):
    path = transcript(tmp_path / "a.jsonl", "a", tmp_path, TALK)
    brain.import_from(path)
    first, second = brain.read("a").turns
    brain.erase(first.id)
    brain.forget(second.id)
    assert brain.import_from(transcript(path, "a", tmp_path, [*TALK, "More"])).turns == 1
    assert [turn.text for turn in brain.read("a").turns] == ["More"]


def test_an_export_is_taken_back_whole_but_verified_only_on_trust(brain, tmp_path, embedder):
    old = brain.remember("The port is 80", scope="web")
    new = brain.remember("The port is 443", "TLS only.", replaces=old.id, origin="person")
    turns = brain.record("s", [Turn("user", "hello"), Turn("assistant", "", None, "hm", [ToolCall("ls", "{}", "c")])])
    brain.export(tmp_path / "out")
    assert brain.import_from(tmp_path / "out").known == 4
    for name, trust, standing in (("wary", False, "unreviewed"), ("trusting", True, "verified")):
        with cingulum.open(tmp_path / name, embedder=embedder) as copy:
            copy.import_from(tmp_path / "out", trust=trust)
            assert (copy.get(new.id).standing, copy.get(new.id).origin) == (standing, "person")
            assert (copy.get(old.id).replaced_by, copy.get(old.id).at) == (new.id, brain.get(old.id).at)
            assert copy.get(turns[1]).details == brain.get(turns[1]).details
            assert ids(copy.recall("port", scope="web"))[0] == new.id


def test_namesake_projects_find_their_own_scopes_after_a_restore(tmp_path):
    first, second = (repository(tmp_path / team, f"https://example.com/{team}/api") for team in "ab")
    for project in (first, second):
        with cingulum.open(project=project, embedder="off") as brain:
            brain.remember(f"Team {project.name} owns this")
            brain.export(tmp_path / f"after-{project.name}")
    with cingulum.open(tmp_path / "new", embedder="off") as restored:
        assert not restored.import_from(tmp_path / "after-b").problems
    with cingulum.open(tmp_path / "new", project=second, embedder="off") as restored:
        assert [memory.title for memory in restored.memories()] == ["Team b owns this"]


def test_a_private_session_is_left_out_until_it_is_included(brain, tmp_path):
    path = transcript(tmp_path / "t.jsonl", "s1", tmp_path, ["Plan the surprise party", "Here is a plan"])
    brain.capture.exclude(session="s1")
    report = brain.import_from(path)
    assert not report.turns and "private" in report.hints[0]
    brain.capture.include(session="s1")
    assert brain.import_from(path).turns == 2


def test_a_guessed_code_page_is_named(brain, tmp_path):
    (note := tmp_path / "note.txt").write_text("The café opens at nine.", "utf-8")
    assert not any("guessed" in hint for hint in brain.import_from(note).hints)
    note.write_text("The café closes at five.", "cp1252")
    assert any("guessed to be cp1252" in hint for hint in brain.import_from(note).hints)
