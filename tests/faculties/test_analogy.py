import numpy as np
import pytest
from helpers import configure, ids, run_json

import cingulum
from cingulum.mind.analogy import mapping, wording
from cingulum.toolbox import think

PROBLEM = "Log files are never deleted, so they pile up until the disk is full and the service crashes"
TWIN = "Nobody ever cleared the leaves, and they accumulated until the gutter overflowed"
FIX = "Put a monthly clear-out in the calendar"


def plant(brain, **options):
    alike = brain.remember("The log files on that disk are unreadable to the service", "Add an ACL", kind="scar")
    brain.remember("The painters arrived too early, so the finish was ruined", "Wait for a sign-off", kind="scar")
    return brain.remember(TWIN, FIX, kind="scar", **options).id, alike.id


@pytest.mark.slow
def test_a_twin_beats_the_word_alike_that_recall_prefers_through_each_door(brain):
    twin, alike = plant(brain)
    assert ids(brain.recall(PROBLEM))[0] == alike
    best = brain.analogies(PROBLEM)[0]
    assert (best.hit.id, best.solution) == (twin, FIX)
    assert {("Log files", "leaves"), ("disk", "gutter")} <= set(best.parts)
    assert FIX in think.tool(brain, lambda: "s")("analogy", PROBLEM)
    assert run_json("analogy", PROBLEM)[0]["hit"]["id"] == twin


@pytest.mark.parametrize("off", [False, True])
def test_it_is_offered_unasked_once_and_only_for_a_problem(folder, embedder, off):
    configure(folder, 'off = ["analogy"]' * off)
    with cingulum.open(embedder=embedder) as brain:
        plant(brain)
        assert wording.HEADING not in brain.perceive("Delete the logs and add a chart of the full disk", "s").text
        assert (FIX in brain.perceive(PROBLEM, "s").text) != off
        assert FIX not in brain.perceive(PROBLEM, "s").text


def test_by_words_alone_it_keeps_to_its_scope_and_follows_edits():
    with cingulum.open(embedder="off") as brain:
        twin, _ = plant(brain, scope="home")
        assert not brain.analogies(PROBLEM, scope="work")
        found = brain.analogies(PROBLEM, scope="home")
        assert found[0].hit.id == twin and "words alone" in found.degraded[0]
        brain.edit(twin, title="The gutter is green")
        assert not brain.analogies(PROBLEM, scope="home")
        with pytest.raises(cingulum.Error):
            brain.analogies(" ")


def test_a_solved_conversation_is_a_case_until_it_is_erased(brain):
    reply = "Put a monthly clear-out in the calendar, and fit a mesh over it."
    brain.perceive(TWIN, "autumn")
    brain.record("autumn", [cingulum.Turn("user", TWIN), cingulum.Turn("assistant", reply)])
    brain.audit(reply, "autumn", [])
    brain.perceive("Perfect, that worked, thanks!", "autumn")
    assert not brain.analogies(PROBLEM)
    assert brain.conclude("autumn") == "success"
    assert brain.analogies(PROBLEM)[0].solution == reply
    brain.erase("autumn")
    assert not brain.analogies(PROBLEM)


def test_parts_are_mapped_by_their_differences_and_not_greedily():
    assert mapping.assign(np.array([[9, 8], [8, 1], [0, 0]])) == [(0, 1), (1, 0)]
    source, order = np.random.default_rng(0).normal(size=(5, 30)), [3, 0, 4, 1, 2]
    assert [order[column] for _, column in mapping.relational(source, source[order] + 7)] == [0, 1, 2, 3, 4]
