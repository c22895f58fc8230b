import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from helpers import ids, when

import cingulum
from cingulum import InvalidInput, NotFound, Turn


def test_a_fact_is_found_by_paraphrase_with_its_label_and_reasons(brain):
    saved = brain.remember("Money is stored as integer cents", body="Floats lost a cent on refunds")
    brain.remember("The office closes at six")
    hit = brain.recall("how do we represent prices?").hits[0]
    assert (hit.id, hit.label, hit.session) == (saved.id, "reconstruction", None)
    assert hit.score == pytest.approx(sum(hit.why.values()), abs=1e-4)
    assert hit.why["meaning"] > 0


def test_a_turn_is_a_quote_with_its_session_and_time(brain):
    at = when("2023-05-08T13:56")
    recorded = brain.record("chat", [Turn("user", "I adopted a puppy", at), Turn("assistant", "Well done!", at)])
    hit = brain.recall("new dog").hits[0]
    assert (hit.id, hit.session, hit.at, hit.label, hit.text) == (recorded[0], "chat", at, "quote", "I adopted a puppy")


def test_only_a_person_verifies_and_dreams_are_not_recalled(brain):
    by_origin = {
        origin: brain.remember(f"The {origin} likes tea", origin=origin) for origin in ("person", "agent", "dream")
    }
    assert [brain.get(saved.id).standing for saved in by_origin.values()] == ["verified", "unreviewed", "quarantined"]
    assert by_origin["dream"].outcome == "quarantined"
    labels = {hit.id: hit.label for hit in brain.recall("who likes tea").hits}
    assert labels == {by_origin["person"].id: "solid", by_origin["agent"].id: "reconstruction"}


def test_repetition_and_use_raise_no_standing(brain):
    saved = brain.remember("Builds run on Tuesdays")
    for _ in range(5):
        assert brain.remember("builds run on  tuesdays.").id == saved.id
        brain.recall("builds")
    assert brain.get(saved.id).standing == "unreviewed"


@pytest.mark.parametrize(
    ("title", "kind", "about"),
    [
        ("Never push to main on a Friday", "rule", "project"),
        ("We chose Postgres because of row locks", "decision", "project"),
        ("A retry did not fix the duplicate emails", "scar", "project"),
        ("To release, tag main and push the tag", "procedure", "project"),
        ("Staging is down", "status", "project"),
        ("I live in Lisbon", "fact", "user"),
        ("I prefer small commits", "fact", "workstyle"),
        ("The runbook is at https://example.com/runbook", "fact", "reference"),
    ],
)
def test_kind_and_subject_are_inferred(brain, title, kind, about):
    stored = brain.get(brain.remember(title).id)
    assert (stored.kind, stored.about) == (kind, about)


def test_what_is_about_the_user_is_global_unless_a_scope_is_named(embedder):
    with cingulum.open(scope="shop", embedder=embedder) as brain:
        assert brain.remember("I live in Lisbon").scope == ""
        assert brain.remember("I like tea", scope="home").scope == "home"
        assert brain.remember("Carts expire after a day").scope == "shop"


def test_a_replaced_memory_ranks_below_its_successor_and_names_it(brain):
    old = brain.remember("We deploy from the main branch")
    new = brain.remember("Releases now ship from trunk-stable", replaces=old.id)
    first, second = brain.recall("which branch do we deploy from?").hits
    assert (new.outcome, first.id, first.outdated) == ("replaced", new.id, False)
    assert (second.id, second.outdated, second.newer) == (old.id, True, new.id)


def test_forget_hides_and_a_bare_undo_passes_over_captured_turns(brain):
    saved = brain.remember("The wiki is read-only")
    brain.forget(saved.id)
    turns = brain.record("s", [Turn("user", "good morning")])
    assert saved.id not in ids(brain.recall("wiki"))
    assert brain.undo().action == "forget"
    assert ids(brain.recall("wiki"))[0] == saved.id
    brain.undo(turns.operation)
    assert ids(brain.recall("good morning")) == [saved.id]


def test_reading_from_a_turn_opens_just_before_it(brain):
    turns = brain.record("long", [Turn("user", f"Point {number}") for number in range(20)])
    page = brain.read(turns[10], limit=5)
    assert ([turn.position for turn in page.turns], page.next) == ([7, 8, 9, 10, 11], 12)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda brain: brain.remember("  "), "empty"),
        (lambda brain: brain.remember(None), "must be text"),
        (lambda brain: brain.remember("x" * 501), "500 characters"),
        (lambda brain: brain.remember("Fact", "é" * 50_001), "100 KB"),
        (lambda brain: brain.remember("Fact", kind="opinion"), "one of fact"),
        (lambda brain: brain.remember("Fact", scope=":".join("a" * 17)), "16 levels"),
        (lambda brain: brain.remember("Fact", scope="a::b"), "not a scope"),
        (lambda brain: brain.remember("Fact", scope="*"), "only for reading"),
        (lambda brain: brain.remember("Fact", at="yesterday"), "datetime"),
        (lambda brain: brain.remember("Fact", at=datetime.min), "calendar"),
        (lambda brain: brain.record("s", [Turn("user", "fine"), {"text": "no"}]), "cingulum.Turn"),
        (lambda brain: brain.record("", [Turn("user", "hi")]), "empty"),
        (lambda brain: brain.recall(""), "empty"),
        (lambda brain: brain.recall("x", limit=0), "1 or more"),
        (lambda brain: brain.recall("x", within="files"), "one of all"),
    ],
)
def test_bad_input_is_refused_by_name_and_stores_nothing(brain, call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call(brain)
    assert brain.status().scopes == {}


def test_unknown_ids_and_a_closed_brain_are_errors(brain):
    for call in (brain.get, brain.forget, brain.erase, brain.read, brain.undo):
        with pytest.raises(NotFound):
            call("m0000000")
    brain.close()
    with pytest.raises(cingulum.Error, match="closed"):
        brain.recall("anything")


def test_text_that_no_database_can_hold_is_marked_not_refused(brain):
    (id,) = brain.record("s", [Turn("user", "null\0 and half \ud83d an emoji")])
    assert brain.get(id).text == "null\ufffd and half \ufffd an emoji"


@pytest.mark.slow
def test_threads_share_one_brain(brain):
    def write_and_find(number):
        id = brain.remember(f"Locker {number} opens with the word zq{number}x").id
        return ids(brain.recall(f"zq{number}x"))[0] == id

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(write_and_find, range(90)))


def test_access_counts_are_buffered_and_their_files_can_be_damaged(brain, folder):
    brain.remember("Counted")
    for name in ("working.db", "logs.db"):
        (folder / name).write_bytes(b"not a database" * 100)
    brain.recall("counted")
    brain.close()
    assert sqlite3.connect(folder / "working.db").execute("select ordinal from sightings").fetchall() == [(1,)]
    assert sqlite3.connect(folder / "logs.db").execute("select name from events").fetchall() == [("recall fast",)]


@pytest.mark.parametrize(
    ("config", "cause"),
    [("[embeder]", "not a setting"), ("[recall]\nwait_seconds = 'x'", "a number"), ("[recall", "config.toml")],
)
def test_a_bad_setting_is_named(folder, config, cause):
    folder.mkdir()
    (folder / "config.toml").write_text(config)
    with pytest.raises(InvalidInput, match=cause):
        cingulum.open()


@pytest.mark.slow
def test_heavy_imports_wait_until_they_are_used(brain):
    def loaded_by(code):
        listing = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
        return set(listing.split())

    assert not loaded_by("import cingulum") & {"numpy", "sqlalchemy"}
    brain.remember("Fetches the model")
    assert not loaded_by("import cingulum; cingulum.open().recall('x')") & {"alembic", "huggingface_hub", "mcp", "onnx"}
