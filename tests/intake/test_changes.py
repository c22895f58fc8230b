import json

import pytest
from helpers import ids, when

import cingulum
from cingulum import Link, Turn
from cingulum.display import text

JANUARY, MARCH, JUNE = (when(f"2025-{month}-01T10:00") for month in ("01", "03", "06"))


@pytest.mark.parametrize("model", ["default", "off"])
@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("I work at Halden Freight", "I now work at Bellmark", "Where do I work?"),
        ("I love oysters", "I hate oysters", "Do I like oysters?"),
    ],
)
def test_the_newer_stands_and_the_older_is_history(embedder, model, first, second, question):
    """Field reports: the old employer ranked first; love and hate deleted each other."""
    with cingulum.open(embedder=embedder if model == "default" else "off") as brain:
        old, new = brain.remember(first, at=JANUARY), brain.remember(second, at=JUNE)
        assert (new.outcome, new.replaced) == ("replaced", [old.id])
        hits = [(hit.id, hit.outdated, hit.newer) for hit in brain.recall(question).hits]
        assert hits == [(new.id, False, None), (old.id, True, new.id)]
        assert ids(brain.recall(question, as_of=MARCH)) == [old.id]
        brain.undo()
        assert [(hit.id, hit.outdated) for hit in brain.recall(question).hits] == [(old.id, False)]


def test_an_unrelated_duty_does_not_retire_a_job_title(brain):
    """Field report."""
    saved = [brain.remember(title) for title in ("Wanda is a principal designer", "Wanda runs the fire drills")]
    assert [(hit.outdated, hit.newer) for hit in brain.recall("Wanda").hits] == [(False, None)] * len(saved)


def test_two_headings_are_no_change_of_mind(brain):
    for older, newer in (("Norway", "Portugal"), ("Harbour Lights (season 1)", "Harbour Lights (season 2)")):
        brain.remember(older, "An article")
        brain.remember(newer, "Another article")
        assert not any(hit.newer for hit in brain.recall(older).hits)


def test_newer_means_when_it_was_true(brain):
    new = brain.remember("The retry limit is 5", at=JUNE)
    old = brain.remember("The retry limit is 3", at=JANUARY)
    assert old.outcome == "stored" and "history" in old.advice[0]
    assert (brain.get(old.id).replaced_by, brain.get(old.id).until, brain.get(new.id).state) == (
        new.id,
        JUNE,
        "current",
    )


def test_an_import_finds_changes_by_their_dates(brain, tmp_path):
    (tmp_path / "a-2025-06-01.md").write_text("- The retry limit is 5\n")
    (tmp_path / "b-2025-01-01.md").write_text("- The retry limit is 3\n")
    brain.import_from(tmp_path)
    assert [each.title for each in brain.memories()] == ["The retry limit is 5"]


@pytest.fixture
def unsure(brain):
    return brain.remember("I live in Ghent", at=JANUARY), brain.remember("I live in Tallinn", at=MARCH)


def test_when_unsure_both_stand_and_the_newer_leads(brain, unsure):
    old, new = unsure
    assert new.outcome == "stored" and [each.id for each in new.similar] == [old.id]
    hits = [(hit.id, hit.outdated, hit.newer) for hit in brain.recall("Do I live in Ghent?").hits]
    assert hits == [(new.id, False, None), (old.id, False, new.id)]
    assert [(hit.id, hit.newer) for hit in brain.recall("Ghent", as_of=JANUARY).hits] == [(old.id, None)]
    brain.forget(new.id)
    assert [(hit.id, hit.newer) for hit in brain.recall("Ghent").hits] == [(old.id, None)]


def test_news_of_what_happened_leads_the_state_that_it_ends_and_no_other(brain):
    state, lasting = brain.remember("Uncle Joris is in hospital"), brain.remember("The tax service is written in Go")
    assert [each.id for each in brain.remember("Uncle Joris was discharged and is resting at home").similar] == [
        state.id
    ]
    assert lasting.id not in [each.id for each in brain.remember("We fixed a rounding bug in the tax service").similar]


def test_the_caller_settles_a_doubt_either_way(brain, unsure):
    old, new = unsure
    assert brain.remember("I live in Tallinn", replaces=old.id).id == new.id
    assert brain.get(old.id).state == "outdated"
    brain.undo()
    brain.remember("I live in Tallinn", links=[Link("related", old.id)])
    assert not any(hit.newer for hit in brain.recall("Where do I live?").hits)


def test_saying_the_older_again_makes_it_the_newer(brain, unsure):
    old, new = unsure
    assert brain.remember("I live in Ghent", at=JUNE).id == old.id
    assert [(hit.id, hit.newer) for hit in brain.recall("Where do I live?").hits] == [(old.id, None), (new.id, old.id)]


@pytest.mark.parametrize("explicit", [True, False])
def test_a_lower_standing_never_retires_a_verified_memory(brain, explicit):
    typed = brain.remember("The retry limit is 3", origin="person")
    claim = brain.remember("The retry limit is 5", replaces=typed.id if explicit else None)
    assert (claim.outcome, claim.conflicts) == ("stored", [typed.id])
    hits = {hit.id: (hit.label, hit.outdated, hit.newer) for hit in brain.recall("What is the retry limit?").hits}
    assert hits == {typed.id: ("solid", False, claim.id), claim.id: ("guess", False, None)}
    brain.link(claim.id, "related", typed.id)
    case = brain.review.queue()[0]
    assert (case.what, case.memory.id, case.other.id) == ("conflict", claim.id, typed.id)


def test_a_project_neither_retires_nor_leaks_into_what_is_global(brain):
    shared = brain.remember("The retry limit is 3", scope="")
    own = brain.remember("The retry limit is 5", scope="shop")
    assert ids(brain.recall("retry limit", scope="shop"))[0] == own.id
    assert [(hit.id, hit.outdated, hit.newer) for hit in brain.recall("retry limit", scope="lab").hits] == [
        (shared.id, False, None)
    ]
    assert not brain.profile(shared.id).links


@pytest.mark.parametrize("turns_arrive", ["before", "after", "by import"])
def test_an_old_turn_that_states_a_replaced_value_is_marked_on_every_path(brain, tmp_path, turns_arrive):
    """Field report: it was injected as current."""
    said = ["Heads up, the metrics port is 7070 on every box.", "Our parking permit is number 7070."]

    def shelve():
        if turns_arrive != "by import":
            return brain.record("s", [Turn("user", each, JANUARY) for each in said])
        lines = [
            {"session_id": "s", "role": "user", "content": each, "timestamp": JANUARY.isoformat()} for each in said
        ]
        (tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return brain.import_from(tmp_path / "chat.jsonl")

    if turns_arrive == "before":
        shelve()
    brain.remember("The metrics port is 7070", at=JANUARY)
    new = brain.remember("The metrics port is 7171", at=JUNE)
    if turns_arrive != "before":
        shelve()
    session = brain.sessions()[0].id
    stating, other = brain.read(session).turns
    assert (stating.state, stating.newer, other.state) == ("outdated", new.id, "current")
    assert "outdated" in text.episode(brain.episode("the talk about the metrics port"))
    hits = brain.recall("Which port is for metrics on the boxes?").hits
    assert hits[0].id == new.id and [hit.newer for hit in hits if hit.outdated] == [new.id] * 2
    assert not any(hit.outdated for hit in brain.recall("metrics port", as_of=MARCH).hits)
    undone = brain.undo(new.operation)
    assert not any(hit.outdated for hit in brain.recall("metrics port").hits)
    brain.undo(undone.operation)
    assert brain.get(stating.id).newer == new.id


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("question", ["How do I fix the stuck exports?", "stuck exports"])
def test_the_real_fix_comes_first_with_the_failed_one_as_a_warning(brain, order, question):
    """Field report."""
    titles = [
        "Restarting the worker does not fix the stuck exports",
        "Exports stopped sticking once the lock got a timeout",
    ]
    for title in titles[::order]:
        brain.remember(title)
    found = brain.recall(question)
    assert [(hit.text, hit.newer) for hit in found.hits] == [(titles[1], None), (titles[0], None)]
    assert "warning" in text.hit(found.hits[1])
    assert brain.recall("Should I try restarting the worker?").hits[0].text == titles[0]


def test_a_fact_that_was_said_again_is_not_retired_by_one_from_between(brain):
    standing = brain.remember("The retry limit is 3", at=JANUARY)
    brain.remember("The retry limit is 3", at=JUNE)
    between = brain.remember("The retry limit is 5", at=MARCH)
    assert (brain.get(standing.id).state, brain.get(between.id).until) == ("current", JUNE)


def test_an_explicit_replacement_in_a_project_holds_only_there(brain):
    shared = brain.remember("Deploys go through the shared runner", scope="")
    own = brain.remember("This team ships from its own machines", scope="shop", replaces=shared.id)
    assert ids(brain.recall("deploys runner", scope="shop")) == [own.id, shared.id] and own.advice
    assert [(hit.outdated, hit.newer) for hit in brain.recall("deploys runner", scope="lab").hits] == [(False, None)]


def test_an_agent_cannot_lift_its_dispute_or_expire_a_verified_memory_under_its_mark(brain):
    typed, claim = brain.remember("The retry limit is 3", origin="person"), brain.remember("The retry limit is 5")
    brain.link(typed.id, "supports", claim.id)
    assert {hit.id: hit.label for hit in brain.recall("retry limit").hits}[claim.id] == "guess"
    brain.edit(typed.id, kind="status")
    assert brain.get(typed.id).standing == "unreviewed"


@pytest.mark.parametrize(
    "pair",
    [
        ("Use -v for more output", "Use -V for more output"),
        ("Logs go to /var/log/app", "Logs go to /var/log/App"),
        ("The broker is at 10.0.1.11", "The broker is at 10.0.1.12"),
        ("Run the auth tests before merging", "Run the login tests before merging"),
        ("The photos bucket is encrypted", "The images bucket is encrypted"),
    ],
)
def test_look_alikes_both_stand(brain, pair):
    for title in pair:
        brain.remember(title)
    brain.sleep()
    assert len(brain.memories()) == 2


@pytest.mark.parametrize(
    ("second", "outcome"), [("10.30am", "replaced"), ("10:30 am", "replaced"), ("9:30am", "duplicate")]
)
def test_a_time_may_be_written_with_a_dot(brain, second, outcome):
    brain.remember("The standup is at 9.30am", at=JANUARY)
    assert brain.remember(f"The standup is at {second}", at=JUNE).outcome == outcome


@pytest.mark.parametrize("odd", ["2.5 pm", "3rd pm", "v1 o'clock", "` `"])
def test_what_only_looks_like_a_time_is_stored(brain, odd):
    brain.remember("The standup is on 4pm", at=JANUARY)
    assert brain.get(brain.remember(f"The standup is on {odd}", at=JUNE).id).state == "current"
