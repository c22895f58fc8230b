import pytest
from helpers import files_holding, ids, repository, transcript

import cingulum
from cingulum import Turn

SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


def test_an_import_goes_into_its_projects_scope_once(brain, open_brain, tmp_path):
    project = repository(tmp_path / "checkout", "git@example.com:acme/shop.git")
    (history := tmp_path / "history").mkdir()
    transcript(history / "a.jsonl", "old", project / "src", ["Where is the tax table?", "In rates.csv."])
    transcript(history / "b.jsonl", "hidden", project, ["This one is private"])
    (history / "notes.md").write_text("# Parking\n\nVisitors park behind the bakery.\n")
    (history / "broken.json").write_text("{ not JSON")
    brain.capture.exclude(session="hidden")

    report = brain.import_from(history)
    assert (report.files, report.turns, report.sessions, report.memories) == (4, 2, 1, 1)
    assert [each.file for each in report.problems] == [str(history / "broken.json")]
    clone = open_brain(project=repository(tmp_path / "elsewhere", "https://example.com/acme/shop"))
    assert clone.scope == brain.scope_of(project) == "shop"
    assert clone.recall("tax table").hits[0].session == "old"
    assert not brain.recall("tax table", within="turns").hits

    again = brain.import_from(history)
    assert (again.turns, again.memories) == (0, 0)
    brain.undo(report.operation)
    assert not clone.recall("tax table bakery").hits
    with pytest.raises(cingulum.InvalidInput, match="does not exist"):
        brain.import_from(tmp_path / "absent")


def test_an_export_goes_to_another_brain_and_comes_back(brain, embedder, tmp_path):
    first = brain.remember("Money is stored as integer cents", origin="person").id
    brain.record("talk", [Turn("user", "Refunds lost a cent")])
    brain.goals.add("Ship the billing rewrite")
    exported = brain.export(tmp_path / "out")
    assert (exported.memories, exported.turns) == (1, 1)
    with pytest.raises(cingulum.InvalidInput, match="empty"):
        brain.export(tmp_path / "out")

    with cingulum.open(tmp_path / "laptop", embedder=embedder) as laptop:
        laptop.import_from(tmp_path / "out", trust=True)
        assert laptop.get(first) == brain.get(first)
        assert laptop.read("talk").turns[0].id == brain.read("talk").turns[0].id
        second = laptop.remember("Prices are shown with tax", links=[cingulum.Link("related", first)], origin="person")
        laptop.goals.add("Learn Portuguese")
        laptop.export(tmp_path / "back")
    report = brain.import_from(tmp_path / "back")
    assert (report.memories, report.turns, report.problem_count) == (1, 0, 0)
    assert brain.get(second.id).standing == "unreviewed"
    assert first in str(brain.profile(second.id).links)
    assert len(brain.goals.list()) == 2


def test_erase_leaves_nothing_and_an_import_does_not_bring_it_back(brain, tmp_path):
    doomed = brain.remember("The vault is behind the zanzibarqux painting").id
    brain.edit(doomed, body="Second floor")
    kept = brain.remember("The gallery has one painting").id
    assert ids(brain.recall("zanzibarqux"))[0] == doomed
    brain.export(tmp_path / "before")

    assert doomed in brain.erase(doomed).ids
    with pytest.raises(cingulum.NotFound):
        brain.get(doomed)
    assert ids(brain.recall("zanzibarqux painting")) == [kept]
    brain.export(tmp_path / "after")
    places = (tmp_path / "after", tmp_path / "server", tmp_path.home())
    assert not [path for place in places for path in files_holding(place, "zanzibarqux")]
    assert brain.import_from(tmp_path / "before").memories == 0


def test_no_secret_is_stored(brain, tmp_path):
    saved = brain.remember("The release bot has a token", f"It is {SECRET}")
    brain.record("talk", [Turn("user", f"export GITHUB_TOKEN={SECRET}")])
    assert saved.redacted and "[redacted:" in brain.get(saved.id).body
    assert "[redacted:" in brain.read("talk").turns[0].text
    assert SECRET not in str(brain.recall("release bot token"))
    brain.export(tmp_path / "out")
    assert not files_holding(tmp_path, SECRET) and not files_holding(tmp_path.home(), SECRET)
