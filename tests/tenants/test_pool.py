"""Owners take turns at a few open brains, and none can reach another's rows or folder."""

import gc
import re
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import ids
from sqlalchemy import event

import cingulum
from cingulum import Turn
from cingulum.brain import Brain
from cingulum.store import tenancy
from cingulum.tenants.pool import Pool


def test_the_least_recently_used_is_closed_and_never_one_in_use():
    log = []

    @contextmanager
    def opener(name):
        log.append(f"+{name}")
        yield name
        log.append(f"-{name}")

    pool = Pool(2)
    with pool.using("held", opener):
        for name in "aab":
            with pool.using(name, opener):
                pass
    for name, in_passing in (("held", False), ("c", False), ("guest", True)):
        with pool.using(name, opener, in_passing=in_passing):
            pass
    assert log == ["+held", "+a", "+b", "-a", "+c", "-b", "+guest", "-guest"]


def test_a_race_opens_once_and_a_failure_is_not_kept():
    opened, start = [], threading.Barrier(8)

    @contextmanager
    def opener(name):
        opened.append(name)
        threading.Event().wait(0.05)
        if len(opened) == 1:
            raise cingulum.StorageError("not yet")
        yield object()

    def use(_):
        start.wait()
        with pool.using("a", opener) as thing:
            return thing

    pool = Pool(2)
    with pytest.raises(cingulum.StorageError), pool.using("a", opener):
        pass
    assert pool.names() == []
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(use, range(8)))) == 1
    assert len(opened) == 2


@pytest.mark.slow
@pytest.mark.parametrize("storage", ["shared", "folder"])
def test_closed_brains_leave_nothing_behind(hosting, storage):
    tenants, brains = hosting(f'open_brains = 2\nstorage = "{storage}"'), []

    def serve(owners):
        for owner in owners:
            with tenants.using(owner, actor="agent") as brain:
                saved = brain.remember(f"The cat of {owner} is called Tom")
                assert ids(brain.recall("cat")) == [saved.id]
                brain.perceive("What is my cat called?", "s")
                brains.append(weakref.ref(brain))
        del brain
        gc.collect()
        return len(list(Path("/dev/fd").iterdir())), sum("model" not in each.name for each in threading.enumerate())

    before, after = serve("abc"), serve("defg")
    assert after[0] <= before[0]
    assert after[1] <= before[1]
    assert sum(each() is not None for each in brains) == 2
    assert not list(tenants.folder.glob("owners/*/memories"))
    assert bool(list(tenants.folder.glob("owners/*/brain.db"))) == (storage == "folder")


@pytest.mark.parametrize(
    "name", ["", "Ada", "..", "a/b", "a\\b", "../ada", ".wanted", "ada.", "ada ", "ada\n", "é", "nul", "a" * 101, None]
)
def test_a_name_that_could_share_or_leave_a_folder_is_refused(hosting, name):
    tenants = hosting()
    for owner, organisations in ((name, ()), ("ada", [name])):
        with pytest.raises(cingulum.InvalidInput), tenants.using(owner, actor="agent", organisations=organisations):
            pass
    assert not (tenants.folder / "owners").exists()


def test_every_statement_on_shared_storage_names_the_owner(hosting, tmp_path):
    tenants, unowned, seen = hosting(), [], set()
    names = "|".join(table.name for table in tenancy.tables())

    @event.listens_for(tenants.database._engine, "before_cursor_execute")
    def check(_connection, _cursor, statement, parameters, *_):
        read = re.findall(rf"(?:FROM|JOIN|UPDATE) ({names})\b(?: AS (\w+))?", statement)
        seen.update(table for table, _ in read)
        for name in (called := [alias or table for table, alias in read]):
            if len(re.findall(rf"\b{name}\.owner\b(?= =)|(?<== ){name}\.owner\b", statement)) < called.count(name):
                unowned.append(statement)
        if read and "'ada'" not in repr(parameters):
            unowned.append(statement)

    with tenants.using("ada", actor="person") as brain:
        old = brain.remember("Maria Lopez lives in Leeds")
        new = brain.remember("Maria Lopez lives in York", replaces=old.id)
        other = brain.remember("Never deploy on Fridays", kind="rule", links=[cingulum.Link("related", new.id)])
        brain.record("s", [Turn("user", "Maria Lopez lives in Leeds"), Turn("assistant", "Noted.")])
        brain.perceive("Where does Maria live?", "s", start=True)
        brain.audit("In York.", "s")
        brain.conclude("s")
        brain.goals.add("Ship the report")
        brain.extraction.request("s")
        brain.feedback(helped=[new.id, other.id])
        brain.edit(other.id, body="It broke once.")
        for read in (brain.get, brain.history, brain.profile):
            read(new.id)
        for listing in (brain.memories, brain.sessions, brain.status, brain.beat, brain.sleep, brain.reindex):
            listing()
        brain.recall("Where did Maria live last year?")
        brain.undo(brain.forget(other.id))
        brain.export(tmp_path / "export")
        brain.erase(old.id, "s")
    assert not unowned
    assert len(seen) > 0.75 * len(tenancy.tables())


def test_a_server_runs_no_owners_commands(hosting, tmp_path):
    skill = tmp_path / "mark"
    skill.mkdir()
    steps = f"## Steps\n\n1. Mark it: `touch {tmp_path}/ran`\n"
    (skill / "SKILL.md").write_text(f"---\nname: mark\ndescription: Leave a mark.\n---\n{steps}")
    with hosting().using("ada", actor="person") as brain:
        brain.skills.install(skill)
        brain.skills.approve("mark", brain.skills.get("mark").version)
        with pytest.raises(cingulum.InvalidInput, match="runs no commands"):
            brain.skills.run("mark")
    assert not (tmp_path / "ran").exists()


def test_each_owner_sleeps_once_a_night_on_one_of_the_servers(hosting, monkeypatch):
    one, another, nights, sleep = hosting("open_brains = 1"), hosting("open_brains = 1"), [], Brain.sleep

    def counted(brain):
        nights.append(brain.path.name)
        if nights == ["ada"]:
            raise cingulum.StorageError("the disk is full")
        return sleep(brain)

    for owner in ("ada", "bob"):
        with one.using(owner, actor="agent") as brain:
            brain.remember("Tea is at four")
    monkeypatch.setattr(Brain, "sleep", counted)
    one.tending.sleep()
    assert one.pool.names() == ["bob"]
    another.tending.sleep()
    one.tending.sleep()
    assert nights == ["ada", "bob", "ada"]
