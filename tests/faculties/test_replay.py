import pytest
from helpers import configure, files_holding

import cingulum
from cingulum import Link, Turn
from cingulum.mind.replay.support import bearing_out
from cingulum.models.entailment import Entailer

BACKUPS = (
    "The nightly backup failed with a full disk on the primary",
    "The nightly backup failed with a full disk after the import",
    "The nightly backup failed with a full disk yesterday",
)


def live(brain, clock, events=BACKUPS, **options):
    ids = []
    for each in events:
        clock.wait(days=2)
        ids.append(brain.remember(each, **{"kind": "event", **options}).id)
    return ids


def dreams(brain):
    return [case.memory for case in brain.review.queue() if case.memory.origin == "dream"]


def test_a_summary_that_its_sources_do_not_support_is_rejected(brain):
    def is_accepted(summary):
        return bool(bearing_out(summary, BACKUPS, 3, brain._reach().keeper.entailer))

    assert is_accepted("The nightly backup often fails with a full disk")
    unsupported = (
        "The nightly backup always failed with a full disk",
        "The nightly backup failed with a full disk on the primary",
        "The nightly backup failed with a full 500 GB disk",
        "The nightly backup succeeded with a full disk",
    )
    assert not list(filter(is_accepted, unsupported))


def test_repeated_events_become_a_cited_dream_in_quarantine_that_is_undone_with_the_night(aging, clock):
    ids = live(aging, clock, scope="ops")
    assert "Would propose" in aging.sleep(dry_run=True).faculties["replay"][0] and not dreams(aging)
    night = aging.sleep()
    (dream,) = dreams(aging)
    assert dream.title == "The nightly backup failed with a full disk, on several days"
    assert (dream.standing, dream.scope, set(dream.sources)) == ("quarantined", "ops", set(ids))
    assert "generalisation" in dream.reason and dream.id[:9] in night.faculties["replay"][0]
    assert dream.id not in [hit.id for hit in aging.recall(dream.title, scope="ops").hits]
    assert {aging.get(each).standing for each in ids} == {"unreviewed"}
    opening = aging.perceive("", "s", scope="ops", start=True).text
    assert "1 proposal" in opening and "backup" not in opening
    assert "proposal" not in aging.perceive("", "t", scope="web", start=True).text
    aging.undo(night.operation)
    assert not dreams(aging)


def test_off_it_neither_dreams_nor_rehearses(folder, embedder, clock):
    for off, is_on in (('["replay"]', False), ("[]", True)):
        configure(folder, f"off = {off}")
        with cingulum.open(embedder=embedder, clock=clock) as brain:
            if not is_on:
                live(brain, clock, origin="person")
                clock.wait(days=30)
            assert bool(brain.sleep().replayed) == bool(dreams(brain)) == is_on


def test_what_was_rejected_is_not_proposed_again_and_erasing_a_source_takes_it(aging, clock, folder):
    ids = live(aging, clock)
    aging.sleep()
    aging.review.reject(dreams(aging)[0].id)
    live(aging, clock, [f"The nightly backup failed with a full disk in {each}" for each in ("Oslo", "Rome", "Bern")])
    assert "replay" not in aging.sleep().faculties and not dreams(aging)
    aging.erase(ids[0])
    assert not files_holding(folder, "on several days") and not files_holding(folder, "on the primary")


def test_the_models_wording_is_kept_only_if_it_is_supported(folder, embedder, clock, scripted):
    configure(folder, f'[model]\nbackground = ["{scripted.model}"]')
    said = ("The nightly backup often fails with a full disk", "The nightly backup fails because Ivan fills the disk")
    with cingulum.open(embedder=embedder, clock=clock) as brain:
        for scope, sentence in zip("ab", said, strict=True):
            live(brain, clock, scope=scope)
            scripted.say({"sentence": sentence})
            night = brain.sleep()
        titles = {each.scope: each.title for each in dreams(brain)}
        assert titles["a"] == said[0] and titles["b"].endswith("on several days")
        assert "do not support" in night.faculties["replay"][-1] and len(scripted.requests) == 2


def test_a_belief_that_the_user_keeps_contradicting_gets_a_revision_and_stands(aging, clock):
    belief = aging.remember("The user lives in Berlin", kind="fact", origin="person")
    for day, said in enumerate(("I live in Lisbon.", "I live in Lisbon. What should I wear?")):
        clock.wait(days=3)
        aging.record(f"s{day}", [Turn("user", said)])
    aging.sleep()
    (dream,) = dreams(aging)
    assert "lives in Lisbon" in dream.title and "revision" in dream.body and dream.sources[0] == belief.id
    (hit,) = aging.recall("The user lives in Berlin", within="memories").hits
    assert (hit.id, hit.label, hit.newer, hit.outdated) == (belief.id, "solid", None, False)
    aging.review.verify(dream.id)
    assert {(case.memory.id, case.other.id) for case in aging.review.queue()} == {(dream.id, belief.id)}


def test_recurring_statements_are_distilled_without_an_embedder_but_not_chatter_or_a_role_play(clock):
    with cingulum.open(embedder="off", clock=clock) as brain:
        for day in range(3):
            clock.wait(days=1)
            brain.record(f"s{day}", [Turn("user", "Hey Mel! I work on the train. Do I need a visa for Peru?")])
            brain.record(f"t{day}", [Turn("user", "I really love that idea.")])
            brain.record(f"p{day}", [Turn("user", "Let's role-play."), Turn("user", "I command a pirate ship.")])
        brain.sleep()
        assert [each.title for each in dreams(brain)] == ["The user works on the train"]


def test_it_asks_about_tensions_and_never_dreams_on_a_dream(aging, clock):
    one = aging.remember("Invoices are rounded per line", scope="a")
    aging.remember("Tax is computed on the unrounded total", scope="a", links=[Link("contradicts", one.id)])
    live(aging, clock, ["We cache sessions in Redis without persistence"], kind="decision", scope="b")
    live(aging, clock, ["A Redis restart lost all cached sessions"], kind="scar", scope="b")
    live(aging, clock, origin="dream", scope="c")
    for each in dreams(aging):
        aging.review.verify(each.id)
    aging.sleep()
    assert sorted((each.scope, each.title.split()[0]) for each in dreams(aging)) == [("a", "Which"), ("b", "Does")]
    assert "replay" not in aging.sleep().faculties


def test_a_night_has_few_dreams(aging, clock):
    for scope in "abcd":
        live(aging, clock, scope=scope)
    assert [len(aging.sleep().faculties["replay"]) for _ in range(2)] == [3, 1]


def test_without_the_entailer_it_writes_nothing_and_says_so(folder, embedder, clock, tmp_path):
    configure(folder, f"[sleep]\nentailer = '{tmp_path}'")
    with cingulum.open(embedder=embedder, clock=clock) as brain:
        live(brain, clock)
        assert "Dreamt nothing" in brain.sleep().faculties["replay"][0] and not dreams(brain)


def test_a_night_with_no_theme_asks_no_model(aging, clock, embedder, monkeypatch):
    live(aging, clock, [*BACKUPS[:2], "Ana moved the piano to the hall"])
    aging.sleep()
    for owner, name in ((Entailer, "_chances"), (embedder, "embed")):
        monkeypatch.setattr(owner, name, lambda *given, **_: (given[1] and pytest.fail("a model was asked")) or [])
    assert "replay" not in aging.sleep().faculties
