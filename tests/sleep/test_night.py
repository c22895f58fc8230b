import gzip
import sqlite3
import threading

import pytest
from helpers import configure, files_holding, ids, run, run_json

import cingulum
from cingulum import Link

WORDINGS = ("The office dog likes short walks", "The office dog likes brief walks")


def snapshot(brain):
    profiles = [brain.profile(each.id) for each in brain.memories(state=None, limit=1000)]
    return {each.memory.id: (each.memory.state, each.memory.reason, each.strength, each.links) for each in profiles}


@pytest.fixture
def tired(aging, clock):
    """A brain with something for every part of a night."""
    saved = [
        aging.remember(title, session="s")
        for title in (
            *WORDINGS,
            "The mail relay is down",
            "Tea is free",
            "Cups are in the left cupboard",
            "Desks are bookable",
            "Parking costs extra",
        )
    ]
    aging.feedback(helped=[saved[5].id, saved[6].id])
    aging.recall("tea")
    clock.wait(days=30)
    aging.feedback(helped=[saved[3].id, saved[4].id])
    clock.wait(days=40)
    return aging, [each.id for each in saved]


def test_a_night_does_what_its_dry_run_says_and_one_undo_takes_it_back(tired):
    brain, (kept, reworded, status, *_) = tired
    before = snapshot(brain)
    foreseen = brain.sleep(dry_run=True)
    assert snapshot(brain) == before and foreseen.operation is None
    night = brain.sleep()
    assert (night.merged, night.expired, night.links_pruned) == ({reworded: kept}, [status], 1)
    assert night.replayed and night.links_strengthened and night.logs_archived == ["2025-01"]
    for part in ("merged", "expired", "replayed", "links_strengthened", "links_pruned", "logs_archived"):
        assert getattr(foreseen, part) == getattr(night, part)
    assert all(brain.profile(id).strength > before[id][2] for id in night.replayed)
    assert [id for id in ids(brain.recall("dog and walks")) if id in (kept, reworded)] == [kept]
    assert not brain.undo().skipped and snapshot(brain) == before
    assert not brain.sleep().merged


@pytest.mark.parametrize(
    "other",
    [
        {"title": WORDINGS[1], "body": "She has a bad hip"},
        {"title": WORDINGS[1], "scope": "elsewhere"},
        {"title": "The office dog likes short walks and long naps"},
        {"title": "The office dog likes short muddy walks"},
    ],
)
def test_a_merge_must_be_faithful_to_both(brain, other):
    brain.remember(WORDINGS[0], "Take the red lead")
    brain.remember(**other)
    assert not brain.sleep().merged


def test_the_better_standing_survives_and_evidence_is_not_carried_over(brain):
    plain, typed = brain.remember(WORDINGS[0]), brain.remember(WORDINGS[1], origin="person")
    proof = brain.remember("She turns back at the corner", links=[Link("supports", plain.id)])
    assert not brain.sleep(dry_run=True).merged
    brain.undo(proof.operation)
    assert brain.sleep().merged == {plain.id: typed.id}


def test_erasing_a_memory_erases_what_was_merged_into_it(brain, folder):
    kept, reworded = (brain.remember(title).id for title in WORDINGS)
    brain.sleep()
    assert brain.erase(kept).ids == [kept, reworded] and not files_holding(folder, "walks")


def test_without_its_model_sleep_says_so_and_merges_later(folder, embedder, tmp_path):
    configure(folder, f"sleep.entailer = '{tmp_path / 'absent'}'")
    with cingulum.open(embedder=embedder) as brain:
        for title in WORDINGS:
            brain.remember(title)
        night = brain.sleep()
    assert not night.merged and "plain rewordings" in night.left[0]
    configure(folder, "")
    with cingulum.open(embedder=embedder) as brain:
        assert brain.sleep().merged


@pytest.mark.slow
def test_an_important_memory_outlasts_its_unreplayed_twin(tmp_path, embedder, clock):
    left = {}
    for replays in (0, 20):
        configure(tmp_path / str(replays), f"sleep.replays = {replays}")
        with cingulum.open(tmp_path / str(replays), embedder=embedder, clock=clock) as brain:
            saved = [
                brain.remember(title, kind="event")
                for title in ("I was terrified when the disks failed", "We moved desks")
            ]
            for _ in range(36):
                clock.wait(days=10)
                brain.sleep()
            left[replays] = [brain.profile(each.id).strength for each in saved]
    assert left[20][0] > 0.85 > left[0][0] and left[20][1] == left[0][1]


@pytest.mark.slow
def test_sleep_stops_rather_than_shrink_the_brain_too_much(brain):
    for number in range(12):
        brain.remember(f"Runner {number} is offline")
    done = run("sleep", "--now", "2099-01-01")
    assert done.returncode == 1 and "max_shrink" in done.stdout and len(brain.memories()) == 12
    assert "Would expire 12 statuses" in run("sleep", "--now", "2099-01-01", "--dry-run").stdout
    assert len(run_json("sleep", "--now", "2099-01-01", "--force")["expired"]) == 12
    assert "Undid sleep (12 items)" in run("undo").stdout and len(brain.memories()) == 12


def test_logs_are_archived_by_month_and_kept_for_a_year(aging, clock, folder):
    aging.recall("anything")
    clock.wait(days=31)
    aging.recall("anything")
    assert aging.sleep().logs_archived == ["2025-01"] and not aging.sleep().logs_archived
    assert gzip.decompress((folder / "logs" / "2025-01.jsonl.gz").read_bytes()).count(b"recall fast") == 1
    clock.wait(days=365)
    night = aging.sleep()
    assert (night.logs_archived, night.logs_deleted) == (["2025-02"], ["2025-01"])


def test_a_writer_gets_in_between_the_transactions_of_a_night(folder, clock, monkeypatch):
    """Field report: upkeep held one long transaction."""
    monkeypatch.setattr("cingulum.sleep.night.BATCH", 2)
    with cingulum.open(embedder="off", clock=clock) as brain, cingulum.open(embedder="off") as other:
        for number in range(6):
            brain.remember(f"Runner {number} is offline")
        clock.wait(days=30)
        expired_so_far = []

        def write_from_another_thread(_):
            writer = threading.Thread(target=other.record, args=("s", [cingulum.Turn("user", "Still here")]))
            writer.start()
            writer.join(30)
            assert not writer.is_alive()
            expired_so_far.append(other.status().outdated)

        brain._desk.followers.append(write_from_another_thread)
        brain.sleep()
    assert {2, 4, 6} <= set(expired_so_far)


@pytest.mark.slow
def test_status_tries_a_real_write(brain, folder):
    """Field report: writes failed while health said fine."""
    holder = sqlite3.connect(folder / "brain.db", isolation_level=None)
    holder.execute("begin immediate")
    assert "locked" in " ".join(brain.status().degraded)
    holder.close()
    assert not brain.status().degraded


def test_the_command_can_look_ahead(brain):
    status = brain.remember("The runner is offline", kind="status")
    assert run_json("sleep", "--dry-run", "--force", "--now", "in 30 days")["expired"] == [status.id]
    assert "--now takes a date" in run("sleep", "--now", "whenever").stderr
