import shutil
from dataclasses import replace

import pytest
from files.hands import FACTS, change, contents, file, links_of, listed, lose, settings, some, titles, write
from helpers import files_holding, when

import cingulum

pytestmark = pytest.mark.usefixtures("unwatched")


def test_deleting_forgets_and_putting_back_revives(quiet):
    first, *_ = some(quiet, origin="person")
    path = file(quiet, first)
    data = path.read_bytes()
    path.unlink()
    assert not quiet.recall("money cents").hits and quiet.get(first).state == "forgotten"
    assert "Money" not in listed(quiet)
    write(path, data)
    assert quiet.files.sync().revived == [first]
    assert (quiet.get(first).state, quiet.get(first).standing) == ("current", "verified") and "Money" in listed(quiet)


def test_deleting_the_only_file_forgets(quiet):
    file(quiet, id := quiet.remember("The port is 80").id).unlink()
    report = quiet.files.sync()
    assert report.forgotten == [id]
    quiet.undo(report.operations[0])
    assert file(quiet, id).exists()


def _empty(path):
    lose(path, "*")


@pytest.mark.parametrize(("what", "how"), [("", shutil.rmtree), ("project", shutil.rmtree), ("project", _empty)])
@pytest.mark.parametrize("answer", ["restore", "forget_missing"])
def test_a_missing_folder_forgets_nothing_until_it_is_answered(quiet, folder, what, how, answer):
    ids = some(quiet)
    quiet.remember("I drink green tea", about="user")
    how(folder / "memories" / what)
    later = quiet.remember("The port is 80", about="project").id
    report = quiet.files.sync()
    assert not report.forgotten and "--restore" in report.problems[0] and len(titles(quiet)) == 5
    assert not list(folder.glob("memories/project/*"))
    assert not getattr(quiet.files, answer)().problems and file(quiet, later).exists()
    assert {quiet.get(id).state for id in ids} == {"current" if answer == "restore" else "forgotten"}
    assert len(list(folder.glob("memories/*/*.md"))) == len(titles(quiet)) == len(listed(quiet).splitlines()) - 2


def test_a_folder_that_comes_back_catches_up(quiet, folder, tmp_path):
    first, second, _ = some(quiet)
    (folder / "memories").rename(tmp_path / "away")
    quiet.files.sync()
    quiet.edit(first, body="No floats")
    quiet.forget(second)
    later = quiet.remember("I drink green tea", about="user").id
    (tmp_path / "away").rename(folder / "memories")
    report = quiet.files.sync()
    assert not report.problems and not report.operations and quiet.files.path(second) is None
    assert "No floats" in file(quiet, first).read_text() and file(quiet, later).exists()


def test_an_erased_memory_leaves_no_trace_and_does_not_come_back(quiet, folder):
    id = quiet.remember("The vault word is zanzibarqux").id
    other = quiet.remember("Otters hold hands", links=[cingulum.Link("supports", id)]).id
    path = file(quiet, id)
    data = path.read_bytes()
    write(folder / "memories/.trash/old.md", data)
    assert len(quiet.erase(id).out_of_reach) == 2
    assert not files_holding(folder, "zanzibarqux") and not list(folder.rglob("*zanzibarqux*"))
    assert "supports" not in file(quiet, other).read_text()
    write(path, data)
    assert "erased" in quiet.files.sync().problems[0] and titles(quiet) == ["Otters hold hands"]


def test_erase_reaches_the_files_while_they_are_off_and_names_what_it_cannot(folder):
    with cingulum.open(embedder="off") as brain:
        id = brain.remember("The vault word is zanzibarqux").id
        broken, _, _ = (file(brain, each) for each in some(brain, links=[cingulum.Link("supports", id)]))
    change(broken, "kind:", "kind: [")
    settings(folder, enabled=False)
    with cingulum.open(embedder="off") as brain:
        assert f"memories/project/{broken.name}" in brain.erase(id).out_of_reach
    assert files_holding(folder, "zanzibarqux") == [broken]


def test_files_can_be_off_and_are_written_when_turned_on(folder):
    settings(folder, enabled=False)
    with cingulum.open(embedder="off") as brain:
        some(brain)
        assert not (folder / "memories").exists() and not (folder / ".gitignore").exists()
        with pytest.raises(cingulum.InvalidInput, match="off"):
            brain.files.sync()
    settings(folder, enabled=True)
    with cingulum.open(embedder="off") as brain:
        assert len(contents(folder / "memories")) == 4 and all(fact in listed(brain) for fact in FACTS)


@pytest.mark.parametrize("running", [False, True])
def test_losing_working_db_loses_no_edit_and_forgets_nothing(folder, running):
    brain = cingulum.open(embedder="off")
    ids = some(brain)
    edited, renamed, deleted = (file(brain, id) for id in ids)
    running or brain.close()
    change(edited, "cents", "mills")
    renamed.rename(renamed.with_name("otters.md"))
    deleted.unlink()
    lose(folder, "working.db*")
    with brain if running else cingulum.open(embedder="off") as brain:
        assert not brain.files.sync().problems
        assert titles(brain) == sorted(fact.replace("cents", "mills") for fact in FACTS)
        assert {path.name for path in edited.parent.iterdir()} == {edited.name, "otters.md", deleted.name}


def test_an_older_record_put_back_learns_from_the_files(folder, tmp_path):
    with cingulum.open(embedder="off") as brain:
        first = brain.remember("The port is 80").id
    shutil.copy(folder / "brain.db", tmp_path)
    with cingulum.open(embedder="off") as brain:
        brain.edit(first, title="The port is 81")
        brain.remember("Otters hold hands")
    shutil.copy(tmp_path / "brain.db", folder)
    with cingulum.open(embedder="off") as brain:
        assert titles(brain) == ["Otters hold hands", "The port is 81"]


def test_the_markdown_alone_opens_as_the_same_memories(brain, folder, tmp_path, embedder):
    old = brain.remember("The API listens on port 80", scope="acme:web", at=when("2024-05-06T07:08:09.5")).id
    new = brain.remember("The API listens on port 443", "TLS.", replaces=old, origin="person", session="s 1").id
    first, second, _ = some(brain)
    alike = brain.remember("Refunds are stored as integer cents too", about="project").id
    dream = brain.remember("Perhaps the kettle is haunted", origin="dream").id
    brain.link(first, "requires", second, 0.3)
    brain.link(second, "causes", first)
    brain.review.pin(first)
    every = [memory.id for memory in brain.memories(scope="*", state=None)] + [dream]
    assert "gate" in [link[3] for link in links_of(brain, alike)]
    shutil.copytree(folder / "memories", tmp_path / "copy/memories")

    with cingulum.open(tmp_path / "copy", embedder=embedder) as copy:
        assert copy.get(new).standing == "unreviewed" and not copy.core.pinned()
        assert "2 memories are marked verified" in copy.status().degraded[0]
        assert copy.recall("how are prices represented", within="memories").hits[0].id in (first, alike)
    assert contents(tmp_path / "copy/memories") == contents(folder / "memories")
    lose(tmp_path / "copy", "working.db*")
    with cingulum.open(tmp_path / "copy", embedder=embedder) as copy:
        assert sorted(copy.files.trust().trusted) == sorted([new, first]) and not copy.files.problems()
        for id in every:
            ours, theirs = brain.get(id), copy.get(id)
            assert replace(theirs, version=ours.version) == ours and links_of(copy, id) == links_of(brain, id)


def test_a_mark_that_awaits_trust_lapses_when_the_words_change(quiet, folder, tmp_path):
    id = quiet.remember("The port is 80", origin="person").id
    shutil.copytree(folder / "memories", tmp_path / "copy/memories")
    with cingulum.open(tmp_path / "copy", embedder="off") as copy:
        change(file(copy, id), "is 80", "is 666")
        assert not copy.files.trust().trusted and copy.get(id).standing == "unreviewed"


def test_a_link_to_a_memory_about_a_key_is_not_taken_for_a_secret(quiet, folder, tmp_path):
    facts = ("The API key is rotated monthly", "Password: see the vault", "The secret token", "sk live key")
    links = [cingulum.Link("supports", quiet.remember(title).id) for title in facts]
    id = quiet.remember("Otters hold hands", links=links).id
    shutil.copytree(folder / "memories", tmp_path / "copy/memories")
    with cingulum.open(tmp_path / "copy", embedder="off") as copy:
        assert not copy.files.problems() and len(links_of(copy, id)) == 4


def test_a_large_brain_opens_without_a_scan_and_checks_its_hits(folder, monkeypatch):
    monkeypatch.setattr("cingulum.files.sync.SMALL", 2)
    with cingulum.open(embedder="off") as brain:
        first, second, _ = (file(brain, id) for id in some(brain))
    change(first, "cents", "mills")
    change(second, "hands", "paws")
    with cingulum.open(embedder="off") as brain:
        assert brain.recall("money").hits[0].text.endswith("mills") and FACTS[1] in titles(brain)
    assert "mills" in listed(brain) and "cents]" not in listed(brain)
