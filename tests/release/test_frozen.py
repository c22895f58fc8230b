"""Every format that was ever released opens whole. Mend the code when these fail, never the frozen files."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest
from helpers import ids
from release import freeze, lived, views
from sqlalchemy import create_engine, inspect

import cingulum
from cingulum.store.schema import FORMAT, metadata


@pytest.fixture(params=range(1, FORMAT + 1))
def frozen(request, folder):
    place = freeze.HERE / f"format-{request.param}"
    with zipfile.ZipFile(place / "brain.zip") as archive:
        archive.extractall(folder)
    expected = json.loads((place / "expected.json").read_bytes())
    now = datetime.fromisoformat(expected.pop("now"))
    return SimpleNamespace(export=place / "export.zip", clock=lambda: now, **expected.pop("names"), **expected)


def test_it_opens_whole_and_goes_on_living(frozen, folder, embedder):
    with lived.opened(folder, embedder, frozen.clock) as brain:
        assert views.differences(frozen.said, views.said(brain)) == []
        rows = views.rows(brain)
        assert [name for name, count in frozen.rows.items() if len(rows[name]) < count] == []
        assert brain.settings.lifecycle.status_days == 5
        assert brain.files.problems() == [] and brain.skills.refused() == {}

        assert brain.reindex(missing_only=True) == []
        assert ids(brain.recall("how do we represent prices?", scope="shop", within="memories"))[0] == frozen.money
        assert brain.recall("tax table", scope="*", within="turns").hits[0].session == "imported"

        assert brain.undo(frozen.forgetting).restored == [frozen.forgotten]
        assert brain.get(frozen.forgotten).state == "current"
        assert brain.remember("Anything", key="money").id == frozen.money
        saved = brain.remember("Otters hold hands when they sleep")
        assert ids(brain.recall("otters"))[0] == saved.id
        (note := folder.parent / "key.md").write_text(lived.ERASED)
        assert brain.import_from(note).memories == 0
        assert not brain.sleep().stopped


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_its_export_is_taken_back_whole(frozen, engine, request, tmp_path):
    location = request.getfixturevalue("postgres") if engine == "postgresql" else tmp_path / "new"
    with lived.opened(location, "off", frozen.clock) as brain:
        assert brain.import_from(frozen.export, trust=True).problems == []
        said = views.said(brain)
    # The tests of the round trip give the reasons for these.
    taken_back = [id for id, each in frozen.said["history"].items() if each[-1]["action"] == "undo"]
    left = (*taken_back, "/key: None", "/position", "/sources/s")
    assert [each for each in views.differences(frozen.said, said) if not any(mark in each for mark in left)] == []
    assert said["sources"].keys() == frozen.said["sources"].keys()


def test_an_old_brain_and_a_new_one_have_the_same_tables(frozen, folder, tmp_path):
    """A released migration that is edited would leave old brains and new ones with different tables."""
    for each in (folder, tmp_path / "new"):
        cingulum.open(each, embedder="off").close()
    assert _shape(f"sqlite:///{folder}/brain.db") == _shape(f"sqlite:///{tmp_path}/new/brain.db")
    with closing(sqlite3.connect(folder / "brain.db")) as connection:
        assert connection.execute("pragma user_version").fetchone() == (FORMAT,)


def test_postgresql_has_the_same_tables(frozen, folder, postgres):
    for each in (folder, postgres):
        cingulum.open(each, embedder="off").close()
    assert _shape(postgres.replace("postgresql:", "postgresql+psycopg:")) == _shape(f"sqlite:///{folder}/brain.db")


def _shape(url):
    engine = create_engine(url)
    with engine.connect() as connection:
        seen = inspect(connection)
        shape = {
            name: (
                {each["name"]: (each["type"].python_type, each["nullable"]) for each in seen.get_columns(name)},
                seen.get_pk_constraint(name)["constrained_columns"],
                {each["name"]: (each["column_names"], bool(each["unique"])) for each in seen.get_indexes(name)},
            )
            for name in metadata.tables
        }
    engine.dispose()
    return shape


def test_a_frozen_format_is_not_overwritten_unasked(monkeypatch):
    monkeypatch.setattr(freeze, "freeze", (frozen := []).append)
    with pytest.raises(SystemExit, match="is frozen"):
        freeze.main([])
    freeze.main(["--overwrite"])
    assert frozen == [freeze.HERE / f"format-{FORMAT}"]
