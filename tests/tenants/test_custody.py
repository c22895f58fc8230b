"""Moving, exporting, importing and erasing an owner."""

import json
import os
import signal
import sys
from itertools import count

import pytest
from click.testing import CliRunner
from helpers import files_holding, ids, run_json

import cingulum
from cingulum import Turn
from cingulum.cli import app
from cingulum.store import tenancy, tokens
from cingulum.tenants import custody, parcel

OWNER = "quillon"


def skill_in(folder):
    (folder / "moor").mkdir(exist_ok=True)
    (folder / "moor" / "SKILL.md").write_text("---\nname: moor\ndescription: Tie up a boat.\n---\nUse two lines.\n")
    return folder / "moor"


def live(tenants, owner=OWNER, word="zanzibar"):
    with tenants.using(owner, actor="person") as brain:
        kept = [brain.remember(title).id for title in (f"The boat is in {word}", "Tea is at four", "Maria Lopez sings")]
        brain.link(kept[0], "related", kept[1])
        brain.record("s", [Turn("user", f"We sailed to {word}")])
        brain.goals.add(f"Return to {word}")
        brain.skills.install(skill_in(tenants.folder.parent))
        brain.working.hold("s", f"The tide in {word} is low")
        (brain.path / "identity.md").write_text(f"I am from {word}.")
        brain.core.write("crew", "The crew is four.")
    return kept


def rows(tenants, owner=OWNER):
    with tenants.homes.opened(owner) as store:
        return {table.name: sorted(map(repr, store.rows(store.select(table)))) for table in tenancy.tables()}


def test_a_move_there_and_back_keeps_every_row_while_a_server_runs(hosting, url):
    server, command = hosting(url=url), hosting(url=url)
    (boat, *_), _ = live(server), live(server, "bob", "oslo")
    before, bobs = rows(server), rows(server, "bob")
    for to in ("folder", "shared"):
        assert custody.move(command.homes, OWNER, to) == sum(map(len, before.values()))
        assert (server.homes.storage(OWNER), rows(server)) == (to, before)
        assert bool(files_holding(server.folder / "owners" / OWNER, "We sailed")) == (to == "folder")
        assert (OWNER in tenancy.enrolled(server.database)) == (to == "shared")
        with server.using(OWNER, actor="agent") as brain:
            assert ids(brain.recall("Where is the boat?"))[0] == boat
    assert rows(server, "bob") == bobs
    with server.using(OWNER, actor="agent"), pytest.raises(cingulum.StorageError, match="nothing was changed"):
        custody.move(command.homes, OWNER, "folder", patience=0.1)


def test_a_copy_that_differs_is_not_switched_to(hosting, monkeypatch):
    tenants, sums = hosting(), count()
    live(tenants)
    before = rows(tenants)
    monkeypatch.setattr(tenancy, "_checksum", lambda _: next(sums))
    with pytest.raises(cingulum.StorageError, match="differs"):
        custody.move(tenants.homes, OWNER, "folder")
    assert (tenants.homes.storage(OWNER), rows(tenants)) == ("shared", before)


def killed_at(step, work):
    """Run it in a process that is killed before its nth commit or change to a file. False if it got to the end."""
    if (child := os.fork()) == 0:
        steps = count()

        def watch(frame, event, called):
            is_step = getattr(called, "__name__", "") in ("commit", "unlink", "rename", "fsync")
            if event == "c_call" and is_step and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.setprofile(watch)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("start", "to"), [("shared", "folder"), ("folder", "shared")])
def test_a_move_that_is_killed_at_any_step_loses_nothing(hosting, start, to):
    tenants = hosting()
    live(tenants)
    tenants.close()
    before, homes = rows(tenants), tenants.homes
    for step in count():
        custody.move(homes, OWNER, start)
        homes.shared.close()  # A connection must not cross a fork.
        was_killed = killed_at(step, lambda: custody.move(homes, OWNER, to))
        assert rows(tenants) == before
        custody.move(homes, OWNER, to)
        assert (homes.storage(OWNER), rows(tenants)) == (to, before)
        assert len(list(homes.folder(OWNER).glob("*brain.db"))) + (OWNER in tenancy.enrolled(homes.shared)) == 1
        if not was_killed:
            break
    assert step > 5


def edit(export, words, old=None, new=None):
    (path,) = (each for each in export.glob("memories/*/*.md") if f"# {words}" in each.read_text())
    path.write_text(path.read_text().replace(old, new)) if old else path.unlink()


def test_an_export_that_was_cut_short_makes_no_owner(hosting, tmp_path, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    tenants = hosting()
    with tenants.using(OWNER, actor="person") as brain:
        brain.remember("Tea is at four")
    monkeypatch.setattr(parcel, "_digests", die)
    with pytest.raises(KeyboardInterrupt):
        parcel.export(tenants, OWNER, tmp_path / "export")
    with pytest.raises(cingulum.InvalidInput, match="is an unfinished export"):
        parcel.take_in(tenants, "bob", tmp_path / "export")


@pytest.mark.slow
def test_an_export_opens_whole_and_comes_back_with_its_edits(hosting, url, tmp_path, embedder):
    storage = "shared" if url else "folder"
    tenants, export = hosting(f'storage = "{storage}"', url=url), tmp_path / "export"
    (boat, tea, maria), _ = live(tenants), live(tenants, "bob", "oslo")
    parcel.export(tenants, OWNER, export)
    assert not files_holding(export, "oslo")
    edit(export, "The boat", "zanzibar", "mombasa")
    with cingulum.open(export, embedder=embedder) as brain:
        assert brain.recall("Where is the boat?").hits[0].text == "The boat is in mombasa"
        assert [len(each) for each in (brain.read("s").turns, brain.goals.list(), brain.working.slots("s"))] == [1] * 3
        assert brain.core.text() == "I am from zanzibar.\n\nThe crew is four."
    edit(export, "Tea is")
    (export / "memories" / "note.md").write_text("# The anchor is new\n")
    (export / "identity.md").write_text("I am at sea.")
    skill = export / "skills" / "moor" / "SKILL.md"
    skill.write_text(skill.read_text().replace("a boat", "a ship"))
    (export / "core" / "crew.md").unlink()
    with tenants.using(OWNER, actor="agent") as brain:
        brain.remember("The mast was mended since")
        brain.edit(maria, title="Maria Lopez dances")
        brain.edit(boat, title="The boat is in lamu")

    done = parcel.take_in(tenants, OWNER, export)
    assert (done.rows, done.edited, done.added, done.forgotten, done.files, done.problems) == (0, 1, 1, 1, 3, [])
    again = parcel.take_in(tenants, OWNER, export)
    assert (again.edited, again.added, again.forgotten) == (0, 0, 0)
    assert parcel.take_in(tenants, "heir", export).rows
    both = {"The boat is in mombasa", "The anchor is new"}
    since = {"The mast was mended since", "Maria Lopez dances"}
    for owner, titles in ((OWNER, both | since), ("heir", both | {"Maria Lopez sings"})):
        with tenants.using(owner, actor="agent") as brain:
            assert {each.title for each in brain.memories()} == titles
            assert (ids(brain.recall("mombasa"))[0], brain.get(tea).state) == (boat, "forgotten")
            assert (brain.core.text(), len(brain.goals.list())) == ("I am at sea.", 1)
            assert brain.skills.get("moor").description == "Tie up a ship."
    with pytest.raises(cingulum.InvalidInput, match="erase the owner first"):
        parcel.take_in(tenants, "bob", export)
    (export / "core" / "bobs.md").symlink_to(tenants.homes.folder("bob") / "identity.md")
    with pytest.raises(cingulum.InvalidInput, match="is a link"):
        parcel.take_in(tenants, OWNER, export)


@pytest.mark.parametrize("storage", ["shared", "folder"])
def test_erase_leaves_no_byte_of_the_owner_and_all_of_the_others(hosting, storage):
    server = hosting(f'storage = "{storage}"\nowner_files = true')
    live(server), live(server, "bob", "oslo")
    _, secret = tokens.create(server.database, OWNER, "person")
    _, bobs_secret = tokens.create(server.database, "bob", "person", [OWNER, "acme"])
    bobs = rows(server, "bob")
    assert files_holding(server.folder, "zanzibar")
    assert custody.erase(server, OWNER) == 1
    assert rows(server, "bob") == bobs
    server.tending.beat()
    assert files_holding(server.folder, "zanzibar") == files_holding(server.folder, OWNER) == []
    assert not list(server.folder.rglob(f"*{OWNER}*"))
    assert tokens.find(server.database, secret) is None
    assert tokens.find(server.database, bobs_secret).organisations == ("acme",)
    with pytest.raises(cingulum.NotFound):
        custody.erase(server, OWNER)


def test_another_server_clears_its_folder_of_an_erased_owner(hosting, postgres, tmp_path):
    one, second, third = (hosting(url=postgres, at=tmp_path / name) for name in "abc")
    live(second), live(third), live(second, "bob", "oslo")
    third.pool.let_go([OWNER])
    custody.erase(one, OWNER)
    second.tending.beat()
    assert [path.name for path in second.folder.glob("owners/[!.]*")] == ["bob"]
    with third.using(OWNER, actor="agent") as brain:
        assert (brain.core.text(), brain.working.slots("s"), brain.memories()) == ("", [], [])
        (brain.path / "identity.md").write_text("I am new.")
    third.tending.beat()
    assert files_holding(third.folder, "I am new.")


def test_the_commands(hosting, tmp_path):
    live(hosting())

    def owners(*arguments):
        return json.loads(CliRunner().invoke(app, ["owners", *arguments, "--json"], catch_exceptions=False).stdout)

    assert owners("move", OWNER, "--to", "folder")["rows"]
    assert owners("export", OWNER, str(tmp_path / "out"))["rows"]
    with pytest.raises(cingulum.InvalidInput, match="--yes"):
        owners("erase", OWNER)
    assert owners("erase", OWNER, "--yes") == {"owner": OWNER, "tokens": 0}
    assert owners("import", "heir", str(tmp_path / "out"))["rows"]
    assert run_json("owners", "list") == [
        {"name": "heir", "storage": "shared", "memories": 3, "turns": 1, "moving": False}
    ]


def test_a_plain_export_has_the_identity_and_an_import_takes_it_for_no_note(brain, tmp_path):
    brain.core.write("crew", "The crew is four.")
    (brain.path / "identity.md").write_text("I am at sea.")
    brain.remember("Tea is at four")
    brain.export(tmp_path / "out")
    assert (tmp_path / "out" / "identity.md").read_text() == "I am at sea.\n"
    assert (tmp_path / "out" / "core" / "crew.md").read_text() == "The crew is four.\n"
    brain.import_from(tmp_path / "out")
    assert [each.title for each in brain.memories()] == ["Tea is at four"]


@pytest.mark.slow
def test_erasing_an_owner_drops_their_lance_tables_and_nobody_elses(hosting, tmp_path):
    lance = tmp_path / "lance"
    server = hosting(f'[index]\nurl = "{lance}"')
    for owner in (OWNER, "bob"):
        with server.using(owner, actor="person") as brain:
            brain.remember("The boat is in the harbour")
            assert not brain.reindex(missing_only=True)
    held = {path for path in lance.rglob("*") if path.is_file()}
    custody.erase(server, OWNER)
    left = {path for path in lance.rglob("*") if path.is_file()}
    assert any(OWNER in str(path) for path in held) and not any(OWNER in str(path) for path in left)
    with server.using("bob", actor="person") as brain:
        found = brain.recall("boat")
        assert left and found.hits and not found.degraded
