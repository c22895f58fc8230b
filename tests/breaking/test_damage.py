"""Damage is named without a change, mended where it can be derived, and never passed off as an empty brain."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import files_holding
from hooks.agents import end_residents
from serving import Served

import cingulum
from cingulum import Turn
from cingulum.hooks import checks
from cingulum.hooks.quarters import Quarters
from cingulum.store.states import States

LONG = "A turn that overflows its page. " * 400


@pytest.fixture(autouse=True)
def _no_embedder(monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")


def live_in(location):
    with cingulum.open(location) as brain:
        brain.record("talk", [Turn("user", f"Remark {number} on the harbour") for number in range(70)])
        brain.record("long", [Turn("user", LONG)])
        cents, _ = (brain.remember(title).id for title in ("Money is stored as integer cents", "Zanzibar is the code"))
        brain.link(_, "related", cents)
        return held(brain)


def held(brain):
    turns = [(turn.id, turn.text) for each in brain.sessions() for turn in brain.read(each.id).turns]
    return sorted((each.id, each.text) for each in brain.memories()), sorted(turns)


@pytest.fixture
def lived(folder):
    return live_in(folder)


def plant(folder, statement):
    with closing(sqlite3.connect(folder / "brain.db")) as record, record:
        record.executescript(statement)


def named(location):
    return [f"{each.path.name} {each.problem}" for each in checks.damage(str(location))]


def mended(location):
    done = checks.mend(str(location))
    assert not done.failures and not named(location)
    with cingulum.open(location) as brain:
        return held(brain), " ".join(done.notes)


@pytest.mark.slow
def test_a_sample_of_every_damage_to_every_file():
    command = [sys.executable, "-m", "benchmarks.guarantees.damage", "--sample", "5", "--only", "^(?!.*vectors)"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "| All | 5 |" in done.stdout, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("update memories set title = 'Money is stored as floats' where title like 'Money%'", "memories.title or body"),
        ("update memories set kind = 'rumour'; update turns set tools = '{'", "turns.tools"),
        ("delete from sessions; update links set target = 999", "turns without a session"),
        ("delete from memories; delete from versions; update owners set ordinal = 3", "counters that are behind"),
        ("drop table tombstones", "lacks tombstones"),
    ],
)
def test_planted_rows_are_noticed_and_nothing_is_lost(folder, lived, statement, fault):
    plant(folder, statement)
    assert fault in named(folder)[0]
    assert mended(folder)[0] == lived


def test_rows_are_carved_from_a_record_whose_first_pages_are_gone(folder, lived):
    with (folder / "brain.db").open("r+b") as file:
        file.write(bytes(4096))
    with pytest.raises(cingulum.StorageError, match="cingulum doctor"):
        cingulum.open()
    now, said = mended(folder)
    assert now == lived and "Every memory and turn" in said and "cingulum restore" in said
    with cingulum.open() as brain:
        assert brain.profile(brain.recall("Zanzibar").hits[0].id).links


def test_a_deleted_record_is_refused_and_its_loss_is_counted(folder, lived):
    (folder / "brain.db").unlink()
    with pytest.raises(cingulum.StorageError, match=r"brain\.db is missing.*cingulum doctor"):
        cingulum.open()
    now, said = mended(folder)
    assert now == (lived[0], []) and "Lost: 71 turns" in said and "Markdown files: 2 memories" in said


@pytest.mark.slow
def test_words_that_changed_under_the_index_are_noticed(folder, lived):
    plant(folder, "update turns set text = 'Remark on the weather' where position = 3")
    (found,) = named(folder)
    assert found.startswith("brain.db") and "other words than were indexed" in found
    assert "talk" in mended(folder)[1]


def test_a_record_that_another_program_has_open_is_left_alone(folder, lived):
    plant(folder, "delete from sessions")
    holding = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); print(c.execute('select 1 from feed')); input()"
    command = [sys.executable, "-u", "-c", holding, folder / "brain.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        done = checks.mend(str(folder))
        other.communicate(b"\n")
    assert "another program" in done.failures[0] and not (folder / "damaged").exists()


@pytest.mark.slow
def test_a_resident_makes_way_for_a_repair(folder, lived):

    try:
        assert all(check.ok for check in checks.examine(str(folder), Path.cwd()))
        assert Quarters(str(folder)).is_occupied()
        plant(folder, "delete from feed where number = 2")
        assert mended(folder)[0] == lived and not Quarters(str(folder)).is_occupied()
    finally:
        end_residents(folder)


@pytest.mark.parametrize("config", ["# Mine\n\n[recall\n", "# Mine\n[recall]\nwait_secs = 2\n\n[files]\n"])
def test_a_broken_setting_is_named_with_its_line_and_kept(folder, config):
    folder.mkdir()
    (folder / "config.toml").write_text(config)
    assert "line 3" in named(folder)[0] and not checks.mend(str(folder)).mended
    assert [(each.name, each.read_text()) for each in folder.iterdir()] == [("config.toml", config)]


def test_a_persons_edit_is_no_damage_and_their_slip_is_never_overwritten(folder, lived):
    (file,) = folder.glob("memories/*/money*.md")
    file.write_text(edited := file.read_text().replace("cents", "pence, not pounds"))
    assert not named(folder)
    file.write_text(slip := edited.replace("kind: ", "kind: ["))
    assert "is not taken in" in named(folder)[0] and not checks.mend(str(folder)).mended
    assert file.read_text() == slip


def test_erase_removes_or_names_what_was_set_aside(folder, lived):
    plant(folder, "delete from sessions")
    mended(folder)
    with cingulum.open() as brain:
        erased = brain.erase(brain.recall("Zanzibar").hits[0].id)
    (aside,) = (folder / "damaged").glob("*/")
    assert [each.name for each in aside.iterdir()] == ["brain.db"]
    assert any(aside.name in each for each in erased.out_of_reach)
    shutil.rmtree(aside)
    assert not files_holding(folder, "Zanzibar")


def test_a_losable_file_that_turns_out_damaged_fails_once(folder, clock):
    folder.mkdir()
    with closing(States(folder, "local")) as states:
        states.put("talk", "", clock(), {})
    with (folder / "working.db").open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)
    with closing(States(folder, "local")) as states:
        with pytest.raises(cingulum.StorageError, match=r"working\.db"):
            states.latest(1)
        assert states.latest(1) == {}


def test_the_index_of_a_record_in_postgresql_is_checked_and_mended(folder, postgres):
    folder.mkdir()
    (folder / "config.toml").write_text(f"[record]\nurl = {json.dumps(postgres)}")
    assert not named(folder)
    lived = live_in(folder)
    terms = next(folder.glob("index/*/*/columns/terms"))
    terms.write_bytes(b"\x07" + terms.read_bytes()[:-1])
    assert named(folder)[0].startswith("terms differs from the record")
    assert mended(folder)[0] == lived and not (folder / "brain.db").exists()


def test_a_server_whose_embedder_is_off_is_well(tmp_path, monkeypatch):

    with Served(tmp_path / "server") as server:
        monkeypatch.setenv("CINGULUM_TOKEN", server.token(role="reader"))
        try:
            found = {each.name: each for each in checks.examine(server.url, Path.cwd())}
        finally:
            end_residents(server.url)
        assert found["record"].ok and "embedder is off" in found["record"].detail
        assert not named(server.folder) and not checks.mend(server.url).mended
