import json
import os
import shutil
import sqlite3
import threading
import tracemalloc
import zipfile
from contextlib import closing
from itertools import count

import pytest
from click.testing import CliRunner
from helpers import configure, files_holding

import cingulum
from cingulum import InvalidInput, NewerFormat, NotFound, StorageError, Turn
from cingulum.backups import homes, restoring
from cingulum.backups.present import Present
from cingulum.cli import app
from cingulum.files import watcher
from cingulum.index.columns import Columns
from cingulum.index.index import Index
from cingulum.index.words import Words
from cingulum.store import archive, feed, replacing, snapshots, tenancy, tokens
from cingulum.tenants import Tenants, custody

TEA, VAN, LATER = "Ada drinks oolong tea", "The van is parked in Quillon street", "The zeppelin leaves on Friday"
SKILL = "---\nname: deploy\ndescription: Deploy the site\n---\nRun the script.\n"


def opened(folder, **options):
    return cingulum.open(folder, embedder="off", **options)


def titles(brain):
    return {memory.title for memory in brain.memories()}


def rows(brain):
    store, tables = brain._desk.store, [each for each in tenancy.tables() if each.name != "owners"]
    return {table.name: sorted(map(repr, store.rows(store.select(table)))) for table in tables}


def written(folder):
    return {name: (folder / name).read_bytes() for name in homes.files(folder, ("identity.md", "core", "memories"), [])}


def file_of(brain, id):
    return brain.path / brain.files.path(id)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "copy.zip"


@pytest.fixture
def lived(folder):
    configure(folder, '[embedder]\nmodel = "off"\n')
    (folder / "identity.md").write_text("I am brief.")
    with opened(folder) as brain:
        brain.tea, brain.van = brain.remember(TEA).id, brain.remember(VAN).id
        brain.turns = brain.record("talk", [Turn(speaker="user", text=text) for text in ("Hello", "I hide a kumquat")])
        yield brain


@pytest.mark.slow
def test_all_comes_back_into_an_absent_brain(lived, folder, file, tmp_path):
    (skill := folder / "skills" / "deploy").mkdir(parents=True)
    (skill / "SKILL.md").write_text(SKILL)
    (skill / "run.sh").write_text("echo done")
    (skill / "run.sh").chmod(0o700)
    lived.goals.add("Ship it")
    path = file_of(lived, lived.van)
    path.with_name("my own name.md").write_text(path.read_text().replace("Quillon", "Mill"))
    path.unlink()
    (folder / "resident").mkdir()
    (folder / "resident" / "key").write_text("private")
    tokens.create(lived._desk.store.database, "local", "person")

    lived.backup(file)
    assert file.stat().st_mode & 0o777 == 0o600 and list(tmp_path.iterdir()) == [file]
    assert not [name for name in zipfile.ZipFile(file).namelist() if name.startswith(("index", "resident"))]
    assert cingulum.restore(file, tmp_path / "new").kept == []
    with opened(tmp_path / "new") as new:
        assert "The van is parked in Mill street" in titles(new)
        assert "deploy" in [each.name for each in new.skills.list()]
        assert new.files.at_open.operations == [] and new.files.problems() == []
        assert rows(new) == rows(lived) and written(new.path) == written(folder)
        assert feed.head(new._desk.store).epoch != feed.head(lived._desk.store).epoch
        assert os.access(new.path / "skills" / "deploy" / "run.sh", os.X_OK)
        assert tokens.listed(new._desk.store.database) == []
        assert new.recall("kumquat").hits[0].id == lived.turns[1]


def test_a_backup_among_writers_is_of_one_moment(lived, folder, tmp_path):
    stop, acknowledged = threading.Event(), []

    def write():
        with opened(folder) as other:
            while not stop.is_set():
                acknowledged.extend(other.record("busy", [Turn(speaker="user", text="more")] * 3))

    (writer := threading.Thread(target=write)).start()
    try:
        while not acknowledged:
            stop.wait(0.01)
        before = list(acknowledged)
        lived.backup(tmp_path / "busy.zip")
    finally:
        stop.set()
        writer.join()
    cingulum.restore(tmp_path / "busy.zip", tmp_path / "new")
    with opened(tmp_path / "new") as new:
        talk = new.read("busy")
    assert [turn.id for turn in talk.turns] == acknowledged[: talk.session.turns]
    assert len(talk.turns) >= len(before) and len(talk.turns) % 3 == 0


def test_a_live_brain_sees_the_restore_and_can_go_back(lived, folder, file):
    lived.backup(file)
    then = rows(lived), written(folder)
    lived.remember(LATER)
    lived.edit(lived.tea, title="Ada drinks coffee")
    lived.forget(lived.van)
    (folder / "identity.md").write_text("I am wordy.")
    (folder / "memories" / ".git").mkdir()
    (folder / "memories" / ".git" / "HEAD").write_text("main")
    lived.files.sync()
    assert lived.recall("zeppelin").hits
    now = rows(lived), written(folder)

    (kept,) = cingulum.restore(file, folder).kept
    assert lived.files.sync().operations == []
    assert (rows(lived), written(folder)) == then
    assert lived.recall("oolong").hits[0].id == lived.tea and not lived.recall("zeppelin").hits
    assert (folder / "memories" / ".git" / "HEAD").exists()

    cingulum.restore(kept, folder)
    assert lived.files.sync().operations == []
    assert (rows(lived), written(folder)) == now


@pytest.mark.slow
def test_what_was_erased_stays_erased_and_erase_names_the_copies(lived, folder, file):
    goal = lived.goals.add("Buy a xylophone")
    inside = lived.backup().path
    erased = lived.erase(lived.van, lived.turns[1], goal.id)
    assert inside in erased.out_of_reach
    shutil.move(inside, file)

    done = cingulum.restore(file, folder)
    assert done.erased == 3 and titles(lived) == {TEA} and not lived.goals.list()
    assert [turn.text for turn in lived.read("talk").turns] == ["Hello"]
    assert not [path for word in ("Quillon", "kumquat", "xylophone") for path in files_holding(folder, word)]
    assert cingulum.restore(file, folder).erased == 3
    assert done.kept[0] in lived.erase(lived.tea).out_of_reach


def test_a_damaged_brain_is_set_aside(lived, folder, file):
    lived.backup(file)
    lived.close()
    for name in ("brain.db", "working.db", "config.toml"):
        (folder / name).write_bytes(b"\xff rubbish" * 500)
    done = cingulum.restore(file, folder)
    assert "erase it again" in done.problems[0]
    assert (folder / done.kept[1] / "brain.db").read_bytes() == b"\xff rubbish" * 500
    assert zipfile.ZipFile(done.kept[0]).read("config.toml").startswith(b"\xff rubbish")
    with cingulum.open(folder) as brain:
        assert titles(brain) == {TEA, VAN} and brain.settings.embedder.model == "off"


def test_whoever_holds_a_record_that_was_set_aside_is_told(lived, folder, file):
    lived.backup(file)
    lived.erase(lived.van)
    with closing(sqlite3.connect(folder / "brain.db")) as record:
        record.execute("pragma user_version = 99")
    assert cingulum.restore(file, folder).erased == 1
    with pytest.raises(StorageError, match="replaced while it was open"):
        lived.remember(LATER)
    lived.close()
    with opened(folder) as brain:
        assert titles(brain) == {TEA}


def test_a_bad_archive_is_refused_before_anything_is_touched(lived, file, tmp_path):
    lived.backup(file)
    whole = file.read_bytes()
    with zipfile.ZipFile(file) as zipped:
        entries = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(entries.pop(archive.MANIFEST))

    def repacked(changes, **said):
        with zipfile.ZipFile(bad := tmp_path / "bad.zip", "w") as zipped:
            for name, data in (entries | changes | {archive.MANIFEST: json.dumps(manifest | said)}).items():
                if data is not None:
                    zipped.writestr(name, data)
        return bad.read_bytes()

    def escaping(name):
        return repacked(
            {name: entries["identity.md"]}, entries=manifest["entries"] | {name: manifest["entries"]["identity.md"]}
        )

    middle = len(whole) // 2
    cases = [
        (whole[:middle], InvalidInput, "damaged"),
        (whole[:middle] + bytes(40) + whole[middle + 40 :], InvalidInput, "damaged"),
        (b"", InvalidInput, "no backup"),
        (repacked({"identity.md": b"I am BRIEF."}), InvalidInput, "checksum"),
        (repacked({"identity.md": None}), InvalidInput, "not those of its manifest"),
        (repacked({"core/more.md": b"x"}), InvalidInput, "not those of its manifest"),
        (repacked({}, format=99), NewerFormat, "upgrade"),
        (repacked({}, layout=99, novelty=1), NewerFormat, "upgrade"),
        (repacked({}, entries=7), InvalidInput, "damaged"),
        *((escaping(name), InvalidInput, "leads out") for name in ("../out", f"{tmp_path}/out", "core\\..\\out")),
    ]
    for data, error, words in cases:
        file.write_bytes(data)
        with pytest.raises(error, match=words):
            cingulum.restore(file, tmp_path / "new")
        assert {path.name for path in tmp_path.iterdir()} == {"copy.zip", "bad.zip"}


def test_a_backup_replaces_only_a_backup_and_only_when_whole(lived, folder, file, monkeypatch):
    file.write_text("my thesis")
    for place, words in ((file, "no backup"), (folder / "core" / "b.zip", "own files"), (file / "b", "no folder")):
        with pytest.raises(InvalidInput, match=words):
            lived.backup(place)
    file.unlink()
    lived.backup(file)
    whole = file.read_bytes()

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(snapshots, "record", full)
    with pytest.raises(StorageError, match="No space"):
        lived.backup(file)
    assert file.read_bytes() == whole and list(file.parent.iterdir()) == [file]


@pytest.mark.slow
def test_memory_does_not_grow_with_the_bytes(lived, folder, file, tmp_path):
    with (folder / "memories" / "film.bin").open("wb") as film:
        film.truncate(size := 24 << 20)
    tracemalloc.start()
    lived.backup(file)
    cingulum.restore(file, tmp_path / "new")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 2 and (tmp_path / "new" / "memories" / "film.bin").stat().st_size == size


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    ("where", "step", "is_restored"),
    [
        (Present, "keep", False),
        (restoring, "_commit", True),
        (tenancy, "_delete", True),
        (replacing, "replace", True),
        (shutil, "copy", True),
        (snapshots, "_connected", False),
    ],
)
def test_a_killed_restore_leaves_the_state_before_or_after(lived, folder, file, where, step, is_restored):
    lived.backup(file)
    then = rows(lived), written(folder)
    lived.remember(LATER)
    lived.edit(lived.tea, title="Ada drinks coffee")
    lived.files.sync()
    now = rows(lived), written(folder)
    lived.close()
    if not (child := os.fork()):
        try:
            real = getattr(where, step)
            setattr(where, step, lambda *given: (real(*given), os._exit(9)))
            cingulum.restore(file, folder)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    with opened(folder) as brain:
        assert (rows(brain), written(folder)) == (then if is_restored else now)
        assert brain.remember("It takes writes").outcome == "stored"
    if is_restored:
        assert any(b"zeppelin" in zipfile.ZipFile(each).read("brain.db") for each in folder.glob("backups/*.zip"))


def test_no_write_is_acknowledged_between_the_kept_copy_and_the_restore(lived, folder, file, monkeypatch):
    lived.backup(file)
    commit = restoring._commit

    def write_first(*given):
        with pytest.raises(StorageError, match="being restored"):
            lived.remember(LATER)
        commit(*given)

    monkeypatch.setattr(restoring, "_commit", write_first)
    cingulum.restore(file, folder)
    assert lived.remember(LATER).outcome == "stored"


@pytest.mark.slow
def test_a_server_with_many_owners(folder, file, tmp_path):
    configure(folder, '[embedder]\nmodel = "off"\n')

    def held(tenants):
        found = {}
        for name in set(tenants.homes.names()) - {"local"}:
            with tenants.visiting(name) as brain:
                found[name] = tenants.homes.storage(name), titles(brain)
        return found

    def tell(tenants, name, title):
        with tenants.using(name, actor="agent") as brain:
            brain.remember(title)

    with Tenants(folder) as tenants:
        for name in ("ada", "bob", "eve"):
            tell(tenants, name, TEA)
        custody.move(tenants.homes, "bob", "folder")
        token, secret = tokens.create(tenants.database, "ada", "person")
        then = held(tenants)
        with opened(folder) as brain:
            brain.backup(file)
        for name in ("ada", "bob", "new"):
            tell(tenants, name, LATER)
        custody.erase(tenants, "eve")
        tokens.revoke(tenants.database, token.id)
        done = cingulum.restore(file, folder)
        assert held(tenants) == {"ada": ("shared", {TEA}), "bob": ("folder", {TEA}), "new": ("shared", {LATER})}
        assert "eve was erased" in done.problems[0] and "new" in done.problems[1]
        assert tokens.find(tenants.database, secret) is None
    cingulum.restore(file, tmp_path / "other")
    with Tenants(tmp_path / "other") as tenants:
        assert held(tenants) == then


@pytest.mark.slow
def test_between_engines_and_within_postgresql(lived, postgres, file, tmp_path, monkeypatch):
    lived.backup(file)
    configure(there := tmp_path / "there", f'[record]\nurl = "{postgres}"\n')
    configure(tmp_path / "far", f'[record]\nurl = "{postgres}"\n')
    cingulum.restore(file, there)
    with opened(there) as brain, opened(there, owner="ada") as ada, opened(tmp_path / "far") as elsewhere:
        assert not (there / "brain.db").exists() and rows(brain) == rows(lived)
        ada.remember("Ada keeps bees")
        assert ada.backup(tmp_path / "ada.zip").owners == ["ada"]
        assert TEA.encode() not in zipfile.ZipFile(tmp_path / "ada.zip").read("brain.db")
        brain.backup(file)
        assert b"postgresql" not in zipfile.ZipFile(file).read("config.toml")
        ada.remember(LATER)
        brain.erase(lived.van)
        commit = restoring._commit
        with monkeypatch.context() as patch:
            patch.setattr(restoring, "_commit", lambda *given: (elsewhere.remember("A late word"), commit(*given)))
            done = cingulum.restore(file, there)
        assert elsewhere.files.sync().operations == []
        assert titles(brain) == {TEA} and titles(ada) == {"Ada keeps bees"}
        assert b"A late word" in zipfile.ZipFile(done.kept[-1]).read("brain.db")
        with pytest.raises(NotFound):
            brain.get(lived.van)
    assert cingulum.restore(file, tmp_path / "back").owners == ["ada", "local"]
    with opened(tmp_path / "back") as back:
        assert back._desk.store.database.is_sqlite and rows(back) == rows(lived)


@pytest.mark.slow
def test_another_machines_files_do_not_undo_a_restore(postgres, file, tmp_path):
    here, far = tmp_path / "here", tmp_path / "far"
    for each in (here, far):
        configure(each, f'[record]\nurl = "{postgres}"\n[embedder]\nmodel = "off"\n')
    with opened(here) as brain, opened(far) as elsewhere:
        tea = brain.remember(TEA).id
        brain.backup(file)
        elsewhere.edit(tea, title="Ada drinks coffee")
        elsewhere.remember(LATER)
        elsewhere.erase(elsewhere.remember("I hide a kumquat").id)
        by_hand = file_of(elsewhere, elsewhere.remember(VAN).id)
    by_hand.write_text(by_hand.read_text().replace("Quillon", "Mill"))
    cingulum.restore(file, here)
    with opened(here) as brain:
        brain.reindex()
    with opened(far) as elsewhere:
        assert titles(elsewhere) == {TEA, "The van is parked in Mill street"} and not elsewhere.files.problems()
        assert TEA in file_of(elsewhere, tea).read_text()
        (kept,) = archive.kept_in(far)
        assert len(list(kept.rglob("*.md"))) == 2 and files_holding(kept, "coffee")
        (later,) = files_holding(kept, "zeppelin")
        later.rename(far / "memories" / later.name)
        elsewhere.files.sync()
        assert LATER in titles(elsewhere)


def test_the_first_write_after_a_restore_gets_its_file_at_once(folder, file, monkeypatch):
    monkeypatch.setattr(watcher, "POLL_SECONDS", 3600)
    monkeypatch.setattr("cingulum.files.live.OVERDUE_SECONDS", 3600)
    with opened(folder) as brain:
        brain.backup(file)
        brain.remember(TEA)
        cingulum.restore(file, folder)
        assert brain.files.path(brain.remember(VAN).id)


@pytest.mark.parametrize("part", [Columns, Words])
def test_an_index_that_is_being_built_does_not_wait_for_what_a_restore_took(lived, folder, file, monkeypatch, part):
    lived.backup(file)
    lived.remember(LATER)
    advance, calls = part.advance, count()

    def restore_first(*given):
        if not (number := next(calls)):
            cingulum.restore(file, folder)
        assert number < 20, "it would go on for ever"
        advance(*given)

    monkeypatch.setattr(part, "advance", restore_first)
    monkeypatch.setattr(Index, "catch_up_in_background", lambda _: None)
    assert lived.reindex() == []
    found = lived.recall("oolong zeppelin")
    assert [hit.id for hit in found.hits] == [lived.tea]


def test_at_the_terminal(lived, folder, file, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    assert str(file) in run("backup", file)
    lived.remember(LATER)
    for arguments, words in (
        (["restore", file], "--yes"),
        (["backup", "--brain", tmp_path / "typo"], "no brain"),
        (["backup", "--brain", "http://127.0.0.1:9"], "own machine"),
        (["restore", file, "--yes", "--brain", "http://127.0.0.1:9"], "own machine"),
    ):
        with pytest.raises(InvalidInput, match=words):
            run(*arguments)
    assert LATER in titles(lived)
    assert f"kept in {folder / 'backups'}" in run("restore", file, "--yes") and LATER not in titles(lived)
    assert "Restored" in run("restore", file, "--brain", tmp_path / "new")
