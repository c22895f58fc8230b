"""Two machines, each with a folder of its own, on one record."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime

import psycopg
import pytest
from helpers import eventually, files_holding, run, run_json

import cingulum
from cingulum.intake import erased_elsewhere
from cingulum.store import feed, jobs
from cingulum.store.write import Operation
from cingulum.tenants import Tenants, custody, following

SECRET = "The safe is behind the zanzibarite painting"


@pytest.fixture
def folders(postgres, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.toml").write_text(f'[record]\nurl = "{postgres}"\n[embedder]\nmodel = "off"\n')
    return tmp_path / "a", tmp_path / "b"


@pytest.fixture
def pair(folders):
    with cingulum.open(folders[0]) as a, cingulum.open(folders[1]) as b:
        yield a, b


@pytest.fixture
def servers(folders):
    with Tenants(folders[0]) as a, Tenants(folders[1]) as b:
        yield a, b


def holding(folder):
    """With the indexes of words from before any erase, which are compressed."""
    return [*files_holding(folder, "zanzibar"), *folder.rglob("words-0/*")]


def found(brain, query):
    return [hit.id for hit in brain.recall(query).hits]


def test_owners_at_one_address_are_apart(postgres, embedder):
    with cingulum.open(postgres, owner="ada", embedder=embedder) as ada:
        id = ada.remember(SECRET).id
        assert found(ada, "where is the safe?") == [id]
        assert ada.get(id[:6]).id == id
    with cingulum.open(postgres, owner="bob", embedder=embedder) as bob:
        assert found(bob, "where is the safe?") == []
        assert not files_holding(bob.path, "zanzibar")
    with pytest.raises(cingulum.InvalidInput, match="cannot name an owner"):
        cingulum.open(postgres, owner="../ada")


def test_a_missing_driver_is_named(postgres, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg.sql", None)
    with pytest.raises(cingulum.InvalidInput, match=r"\[postgres\]"):
        cingulum.open(postgres, embedder="off")


def test_the_feed_does_not_skip_a_transaction_that_commits_late(pair, postgres):
    a, b = pair
    first = a.remember("The kettle is in the second cupboard").id
    store = a._desk.store
    (ordinal,) = feed.after(store, 0, 10)[1]
    waiting = "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"
    with ThreadPoolExecutor(1) as pool, psycopg.connect(postgres, autocommit=True) as admin, ExitStack() as held:
        late = held.enter_context(store.write(Operation("edit", "agent"), datetime.now(UTC)))
        late.changed.append(ordinal)
        overtaking = pool.submit(b.remember, "The ladder is in the shed")
        eventually(lambda: overtaking.done() or admin.execute(waiting).fetchone()[0])
        position, _ = feed.after(b._desk.store, 0, 10)
        assert found(a, "kettle") == [first]
        with cingulum.open(a.path, owner="bob") as bob:
            assert bob.remember("Another owner does not wait").id
        held.close()
        second = overtaking.result().id
    assert feed.after(b._desk.store, position, 10)[1] == [ordinal, ordinal + 1]
    assert found(a, "ladder") == [second]


def test_a_write_can_read_when_every_connection_is_taken(folders):
    config = folders[0] / "config.toml"
    config.write_text(config.read_text().replace("[record]", "[record]\nconnections = 1"))
    with cingulum.open(folders[0]) as brain, ThreadPoolExecutor(4) as pool:
        store = brain._desk.store
        with store.write(Operation("edit", "agent"), datetime.now(UTC)):
            assert feed.head(store).feed == 0
        assert len({*pool.map(lambda word: brain.remember(word).id, ["Tea", "Ladders", "Otters", "Jazz"])}) == 4


def test_one_machine_sleeps_a_brain_at_a_time(pair):
    a, b = pair
    with jobs.claim(a._desk.store, "asleep"), pytest.raises(cingulum.InvalidInput, match="asleep already"):
        b.sleep()
    assert not b.sleep().stopped


def test_identity_and_core_knowledge_reach_the_other_machine(pair):
    a, b = pair
    a.core.write("identity", "You are Wren.")
    a.core.write("user", "Ada deploys with password=correct-horse-9981")
    assert b.core.identity() == "You are Wren."
    assert "Ada deploys" in b.core.text() and "correct-horse" not in b.core.text()
    b.core.write("user", "")
    assert a.core.documents() == {}
    (a.path / "identity.md").write_text("You are Finch.")
    assert a.core.identity() == "You are Finch."
    for name in ("identity", "../up", ""):
        with pytest.raises(cingulum.InvalidInput):
            a.core.write(name, "You are Crow.")


def test_the_terminal_takes_an_address_and_lets_only_a_person_set_the_identity(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    (file := tmp_path / "voice.md").write_text("You are Crow.")
    with cingulum.open(postgres) as brain:
        brain.core.write("identity", "You are Wren.")
    assert "needs a person" in run("core", "identity", "--set", file, "--brain", postgres).stderr
    assert run_json("core", "--brain", postgres) == {"identity": "You are Wren."}


def test_a_skill_is_patched_undone_and_erased_across_machines(pair, postgres):
    a, b = pair

    def write(brain, step):
        return brain.skills.write("open-safe", "Open the safe", steps=[step], check="It is open")

    write(a, "Move the painting")
    assert b"Move the painting" in b.skills.read("open-safe")
    a.undo()
    assert "open-safe" not in [each.name for brain in (b, a) for each in brain.skills.list()]
    skill = write(a, "Move the painting")
    assert write(b, "Move the zanzibarite painting").id == skill.id
    assert b"zanzibarite" in a.skills.read("open-safe")
    assert len(a.skills.versions("open-safe")) == 2
    a.erase(skill.id)
    b._erased_elsewhere.follow(wait=True)
    assert "open-safe" not in [each.name for each in b.skills.list()]
    assert holding(a.path) == holding(b.path) == []
    with psycopg.connect(postgres) as admin:
        assert admin.execute("select count(*) from skill_files").fetchone() == (0,)


def test_an_erase_reaches_the_other_machines_files_at_its_next_call(pair, monkeypatch):
    monkeypatch.setattr(erased_elsewhere, "LOOK_SECONDS", 0)
    a, b = pair
    id = a.remember(SECRET).id
    a.working.hold("chat", "The kettle is on")
    b.working.hold("chat", SECRET)
    b.reindex()
    b.files.sync()
    assert {path.relative_to(b.path).parts[0] for path in holding(b.path)} >= {"memories", "index"}
    assert "write-ahead log" in " ".join(a.erase(id).out_of_reach)
    b._erased_elsewhere._due = 0
    assert found(b, "safe") == found(a, "safe") == []
    b.close()
    b = cingulum.open(b.path)
    b._desk.index.catch_up()
    b.close()
    assert holding(b.path) == []
    assert len(a.working.slots("chat")) == 1


def test_a_server_purges_what_another_erased_though_the_owner_makes_no_call(servers):
    a, b = servers
    with b.using("ada", actor="agent") as brain:
        id, kept = brain.remember(SECRET).id, brain.remember("The ladder is in the shed").id
        brain.working.hold("chat", SECRET)
        brain.reindex()
    b.pool.let_go(["ada"])
    assert {path.relative_to(b.homes.folder("ada")).parts[0] for path in holding(b.folder)} == {"index", "working.db"}
    with a.using("ada", actor="person") as brain:
        brain.erase(id)
    following.follow(b)
    assert holding(b.folder) == []
    with b.using("ada", actor="agent") as brain:
        assert found(brain, "ladder") == [kept]


def test_a_new_owner_of_an_erased_name_inherits_no_files(postgres, servers):
    with cingulum.open(postgres, owner="ada", embedder="off") as brain:
        brain.remember(SECRET)
    assert files_holding(brain.path, "zanzibar")
    custody.erase(servers[0], "ada")
    with cingulum.open(postgres, owner="ada", embedder="off") as brain:
        assert found(brain, "safe") == files_holding(brain.path, "zanzibar") == []
