"""`export` and then `import` loses nothing but what is listed here, each with its reason."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest
from helpers import files_holding
from release import lived, views
from serving import Served

import cingulum
from cingulum import records
from cingulum.importers import run
from cingulum.mind import kinds
from cingulum.store.carried import FEED_READERS
from cingulum.store.schema import metadata

SECRET = "ghp_" + "a1B2c3D4e5F6" * 3
TABLES_LEFT = {
    "owners": "counters, which are each brain's own",
    "feed": "the order in which this brain's index and files follow it",
    "entry_revisions": "marks for caches",
    "undo_records": "the import is one operation, and undo takes that back",
    "undo_rows": "the same",
    "nights": "reports on operations that can no longer be undone",
    "imported_files": "stamps of files on one machine; what they held is known by its keys",
    "answers": "a server's answers to requests that may be repeated",
    "tokens": "an export must not open a server",
    "jobs": "the leases of running servers",
    "core_texts": "they may become files; compared through the interface",
    "skill_files": "only a shared record holds them; compared through the interface",
}
COLUMNS_LEFT = {
    "memories": {"operation": "now the import"},
    "turns": {
        "operation": "now the import",
        "written_at": "when it reached this brain",
        "session_serial": "a counter",
        "position": "the gaps that erasing left are closed; the order is compared",
        "previous": "follows from the order",
    },
    "sessions": {"serial": "a counter", "next_position": "as for turns", "last_spoken": "follows from the order"},
    "operations": {"serial": "a counter", "deliberate": "a bare undo must pass over them", "undoes": "as for undo"},
    "readings": {"held_until": "a lease"},
}


@pytest.fixture(scope="module")
def life(tmp_path_factory, embedder):
    root = tmp_path_factory.mktemp("life")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(root))
        patch.delenv("CINGULUM_DATABASE", raising=False)
        clock, names = lived.live(root / "brain", embedder)
        with lived.opened(root / "brain", "off", clock) as brain:
            said = views.said(brain)
            brain.export(root / "export")
            return SimpleNamespace(export=root / "export", clock=clock, said=said, rows=views.rows(brain), **names)


@pytest.fixture
def empty(life, folder):
    with lived.opened(folder, "off", life.clock) as brain:
        yield brain


def carried(rows):
    """The rows that an export answers for."""
    taken_back = {row["id"] for row in rows["memories"] if not row["operation"]}
    rows = {name: [row for row in table if row.get("ordinal") not in taken_back] for name, table in rows.items()}
    in_history, named = {row["operation"] for row in rows["versions"]}, {row["entity"] for row in rows["mentions"]}

    def place(row, column):
        return sum(turn["session"] == row["session"] and turn["position"] < row[column] for turn in rows["turns"])

    rows |= {
        "operations": [row for row in rows["operations"] if row["id"] in in_history],
        "entities": [row for row in rows["entities"] if row["id"] in named],
        "faculty_states": [
            {**row, "state": json.loads(row["state"])}
            for row in rows["faculty_states"]
            if row["faculty"] not in FEED_READERS
        ],
        "entries": [{**row, "data": json.loads(row["data"])} for row in rows["entries"]],
        # A turn with no key is given its id as one, by which a second import knows it.
        "turns": [{**row, "key": row["key"] or row["id"], "place": place(row, "position")} for row in rows["turns"]],
        "readings": [
            row | {name: place(row, name) for name in ("position", "until", "invited")} for row in rows["readings"]
        ],
    }
    return {
        name: sorted(
            ({column: row[column] for column in row if column not in COLUMNS_LEFT.get(name, ())} for row in table),
            key=lambda row: [str(row.get(column)) for column in ("id", "ordinal", "source", "target", *row)],
        )
        for name, table in rows.items()
        if name not in TABLES_LEFT
    }


def assert_whole(brain, life):
    before, after = carried(life.rows), carried(views.rows(brain))
    for table in before:
        assert views.differences(before[table], after[table], table) == []
    said = views.said(brain)
    for subject in ("core", "skills", "skill files", "routines", "intentions", "goals", "entities", "excluded"):
        assert said[subject] == life.said[subject]
    assert said["history"][life.money] == life.said["history"][life.money]


@pytest.mark.slow
def test_the_life_has_every_kind_of_record(life):
    assert [name for name in metadata.tables if not life.rows[name]] == ["skill_files"]
    assert {row["kind"] for row in life.rows["entries"]} == {
        name for name, kind in kinds.every().items() if kind.__module__.startswith("cingulum.")
    }
    for table, column, choices in [
        ("memories", "kind", records.Kind),
        ("memories", "about", records.About),
        ("memories", "origin", records.Origin),
        ("memories", "standing", records.Standing),
        ("memories", "state", records.State),
        ("links", "type", records.LinkType),
        ("links", "made_by", records.LinkMaker),
    ]:
        assert {row[column] for row in life.rows[table]} == set(get_args(choices))
    for table in ("memories", "turns", "links", "entities", "sessions"):
        unused = [column for column in life.rows[table][0] if not any(row[column] for row in life.rows[table])]
        assert set(unused) <= {"utc_offset", "checked"}


@pytest.mark.slow
def test_nothing_is_lost_and_a_second_import_adds_nothing(life, empty):
    assert empty.import_from(life.export, trust=True).problems == []
    assert_whole(empty, life)
    assert "version: 3" in Path(empty.files.path(life.money)).read_text()
    assert empty.skills.restore("tidy-inbox").description == "Tidy the inbox."
    assert empty.remember("Anything", key="money").id == life.money

    empty.feedback(helped=[life.event])
    before = carried(views.rows(empty))
    shutil.copytree(life.export, "copy")
    assert empty.import_from("copy", trust=True).operation is None
    assert carried(views.rows(empty)) == before
    (note := empty.path.parent / "key.md").write_text(lived.ERASED)
    assert empty.import_from(note).memories == 0


def test_nothing_is_lost_on_the_way_to_postgresql_and_back(life, empty, postgres, tmp_path):
    with lived.opened(postgres, "off", life.clock) as shared:
        assert shared.import_from(life.export, trust=True).problems == []
        assert_whole(shared, life)
        assert len(views.rows(shared)["skill_files"]) == sum(len(each[-1]) for each in life.said["skills"].values())
        shared.export(tmp_path / "back")
    assert empty.import_from(tmp_path / "back", trust=True).problems == []
    assert_whole(empty, life)


@pytest.mark.slow
def test_only_the_folder_of_a_routine_is_lost_on_the_way_through_a_server(life, empty, tmp_path):
    server = Served(tmp_path / "server", config='[embedder]\nmodel = "off"', clock=life.clock)
    with server, cingulum.open(server.url, token=server.token()) as remote:
        assert remote.import_from(life.export, trust=True).problems == []
        remote.export(tmp_path / "back")
    assert empty.import_from(tmp_path / "back", trust=True).problems == []
    before, after = carried(life.rows), carried(views.rows(empty))
    (lost,) = views.differences(before, after)
    assert lost.endswith("/data/folder: '/' is now ''")
    assert views.said(empty)["core"] == life.said["core"]


def test_an_import_that_is_cut_off_is_finished_by_the_next(life, empty, monkeypatch):
    def fail(*_):
        raise cingulum.StorageError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(cingulum.StorageError):
        patch.setattr(run.Importer, "_restore_links", fail)
        empty.import_from(life.export, trust=True)
    assert empty.get(life.money).version == 1
    empty.import_from(life.export, trust=True)
    assert_whole(empty, life)


def test_without_trust_an_export_certifies_starts_and_suppresses_nothing(life, empty):
    report = empty.import_from(life.export)
    rows, before = views.rows(empty), carried(life.rows)
    assert report.problems == [] and any("--trust" in hint for hint in report.hints)
    assert not [row for row in (*rows["memories"], *rows["versions"]) if row["standing"] == "verified" or row["pinned"]]
    assert [(each.memory.title, each.actor) for each in empty.history(life.money)][::2] == [
        ("Money is stored as cents", "import"),
        (lived.MONEY, "import"),
    ]
    for table in ("operations", "entities"):
        assert not {row["id"] for row in rows[table]} & {row["id"] for row in life.rows[table]}
    assert carried(rows)["links"] == before["links"]
    assert [row["helped"] for row in rows["memories"] if row["id"] == life.event] == [2]
    assert not any(rows[table] for table in ("tombstones", "exclusions", "readings", "core_texts"))
    assert not any(row["key"] for row in rows["memories"]) and not empty.core.text()
    assert not any(each.is_live for each in empty.routines.list(scope="*"))
    assert not empty.skills.get("tidy-inbox").approved

    assert empty.undo().undid == report.operation
    assert not empty.memories(scope="*") and not empty.sessions(scope="*")


def tampered(life, tmp_path, change):
    shutil.copytree(life.export, export := tmp_path / "tampered")
    lines = [json.loads(line) for line in (export / "record.jsonl").read_bytes().splitlines()]
    change(lines, next(each for each in lines if each.get("id") == life.money))
    (export / "record.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    return export


def test_no_secret_comes_in_by_the_record_even_with_trust(life, empty, tmp_path):
    def smuggle(lines, money):
        first = money["versions"][0]
        first |= dict.fromkeys(["operation", "action", "actor"], SECRET)
        first["memory"] |= dict.fromkeys(["title", "body", "reason", "session", "replaced_by"], SECRET)
        first["memory"]["sources"] = [SECRET]
        money |= {
            "key": SECRET,
            "names": [{**dict.fromkeys(["name", "role", "entity", "identity"], SECRET), "scope": ""}],
        }
        lines.append({"cingulum": "calibration", "faculty": SECRET, "state": {SECRET: 1}})
        lines.append({"cingulum": "calibration", "faculty": "affect", "state": {SECRET: "x"}})
        lines.append({"cingulum": "tombstone", "digest": SECRET, "at": "2025-01-01T00:00:00Z"})
        lines.extend({"cingulum": "exclusion", "what": what, "name": SECRET} for what in ("scope", "session"))

    export = tampered(life, tmp_path, smuggle)
    (export / "identity.md").write_text(f"My token is {SECRET}")
    (export / "core" / f"{SECRET}.md").write_text("Named after it")
    report = empty.import_from(export, trust=True)
    assert report.problem_count == 4 and SECRET not in str([each.message for each in report.problems])
    assert len(empty.history(life.money)) == 3
    assert not files_holding(empty.path, SECRET) and not list(empty.path.rglob("ghp_*"))


def test_a_bad_line_of_the_record_is_reported_and_costs_only_itself(life, empty, tmp_path):
    def spoil(lines, money):
        skill = next(each for each in lines if each["cingulum"] == "skill_version")
        tie = {"type": "related", "target": life.event, "made_by": "use", "at": "2025-01-01T00:00:00Z"}
        lines[1:1] = [
            {**money, "stability": -1, "difficulty": 5, "rehearsed_at": "2025-01-01T00:00:00Z"},
            {**money, "intensity": 9},
            {**money, "links": [{**tie, "weight": 7}]},
            {**money, "versions": "many"},
            {**skill, "files": {"../../out.md": "", **skill["files"]}},
            {**skill, "files": {"SKILL.md": "?"}},
        ]

    report = empty.import_from(tampered(life, tmp_path, spoil), trust=True)
    assert [each.line for each in report.problems] == [2, 3, 4, 5, 6, 7]
    assert_whole(empty, life)


def test_a_memory_that_has_only_lapsed_keeps_its_strength(empty, tmp_path):
    with cingulum.open(tmp_path / "first", embedder="off") as first:
        ignored, failed = first.remember("Tea is free").id, first.remember("The port is 7070").id
        first.feedback(ignored=[ignored], failed=[failed])
        before = [first.profile(id).stability for id in (ignored, failed)]
        first.export(tmp_path / "lapsed")
    assert empty.import_from(tmp_path / "lapsed").problems == []
    assert [empty.profile(id).stability for id in (ignored, failed)] == before


def test_an_edit_to_the_exported_file_wins_over_the_record(life, empty, tmp_path):
    shutil.copytree(life.export, export := tmp_path / "edited")
    (file,) = export.rglob("to-rotate-logs-*.md")
    file.write_text(file.read_text().replace("\ncauses:", "\nunread:"))
    (file,) = export.rglob("money-*.md")
    file.write_text(file.read_text().replace("integer cents", "mills"))
    empty.import_from(export, trust=True)
    assert empty.history(life.money)[-1].memory == empty.get(life.money)
    assert empty.get(life.money).title == "Money is stored as mills"
    assert {row["type"] for row in views.rows(empty)["links"]} == set(get_args(records.LinkType)) - {"causes"}


def test_a_later_format_is_refused_before_anything_is_written(life, empty, tmp_path):
    with pytest.raises(cingulum.InvalidInput, match="export format 99"):
        empty.import_from(tampered(life, tmp_path, lambda lines, _: lines[0].update(format=99)))
    assert not views.rows(empty)["memories"]
