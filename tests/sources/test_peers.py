import pytest
from helpers import files_holding

import cingulum
from cingulum.sources import peer

FACT, EDITED = "Invoices are numbered per country", "Invoices are numbered per country and year"


def pull(into, out_of):
    return into.sources.pull(into.sources.add(out_of.path).id)


def held(brain):
    """Each current memory's standing, by its title."""
    waiting = [case.memory for case in brain.review.queue() if case.what == "quarantined"]
    return {each.title: each for each in [*brain.memories(scope="*"), *waiting]}


def relay(into, out_of, how="verify"):
    pull(into, out_of)
    id = held(into)[FACT].id
    into.review.verify(id)
    if how == "edit":
        into.review.correct(id, title=EDITED)
    elif how == "replace":
        into.remember(EDITED, replaces=id, origin="person")


@pytest.fixture
def first(brains):
    brain = brains("a")
    brain.remember(FACT)
    return brain


def test_memories_arrive_quarantined_and_those_in_quarantine_are_not_passed_on(brains, own, monkeypatch):
    monkeypatch.setattr(peer, "PAGE", 2)
    other = brains("b")
    other.review.pin(other.remember(FACT, scope="shop", origin="person").id)
    other.record("talk", [cingulum.Turn("user", "A private word")])
    other.remember("Owls like cheese", origin="dream")
    other.forget(other.remember("The old logo is blue").id)
    other.remember("Lunch is at noon")
    assert pull(own, other).quarantined == 2 and not own.recall("invoices", scope="*").hits
    got = held(own)[FACT]
    assert (got.origin, got.standing, got.pinned, got.scope) == ("peer", "quarantined", False, "shop")
    assert (again := pull(own, other)).read == 0 and not again.operation
    assert not pull(brains("c"), own).added


def test_an_independent_peer_a_document_or_an_agent_corroborates(brains, first, docs):
    second = brains("b")
    second.remember(FACT)
    (docs / "a.md").write_text(FACT)
    voices = [
        lambda brain: pull(brain, second),
        lambda brain: brain.sources.pull(brain.sources.add(docs).id),
        lambda brain: brain.remember(FACT),
    ]
    for number, voice in enumerate(voices):
        pull(brain := brains(f"reader {number}"), first)
        voice(brain)
        assert held(brain)[FACT].standing == "corroborated" and brain.recall("invoices").hits


@pytest.mark.parametrize("hops", [1, 2])
def test_a_memory_that_comes_back_round_does_not_corroborate_itself(brains, first, hops):
    last = first
    for name in "bc"[:hops]:
        relay(following := brains(name), last)
        last = following
    first.reindex()
    assert pull(first, last).known == 1 and held(first)[FACT].standing == "unreviewed"


@pytest.mark.parametrize("how", ["verify", "edit", "replace"])
def test_one_fact_by_two_peers_is_one_voice(brains, first, own, how):
    for name in "bd":
        relay(between := brains(name), first, how)
        pull(own, between)
        pull(first, between)
    assert [each.standing for each in held(own).values()] == ["quarantined"]
    assert "corroborated" not in {each.standing for each in held(first).values()}


def test_two_peers_that_read_one_document_are_one_voice(brains, own, docs):
    (docs / "a.md").write_text(FACT)
    for brain in (brains("b"), brains("c"), own):
        brain.sources.pull(brain.sources.add(docs).id)
        if brain is not own:
            pull(own, brain)
    assert held(own)[FACT].standing == "quarantined"


@pytest.mark.parametrize("act", ["forget", "erase", "edit"])
def test_what_was_put_right_here_does_not_come_back_from_a_peer(brains, first, act):
    relay(other := brains("b"), first, "verify" if act == "edit" else "edit")
    id = held(first)[FACT].id
    first.edit(id, title="Invoices share one run of numbers") if act == "edit" else getattr(first, act)(id)
    assert not pull(first, other).added


def test_a_peers_change_is_followed_in_quarantine_and_does_not_overrule_review(brains, first, own):
    relay(careful := brains("b"), first)
    pull(own, first)
    first.edit(id := held(first)[FACT].id, title=EDITED)
    assert pull(own, first).replaced == 1 and list(held(own)) == [EDITED]
    pull(careful, first)
    assert {title: each.standing for title, each in held(careful).items()} == {FACT: "verified", EDITED: "quarantined"}
    first.erase(id)
    assert pull(own, first).outdated == 1 and not held(own)


def test_changes_are_paged_and_keep_to_the_scope(own):
    for scope in ("a", "b", "a", "a"):
        own.remember(f"Fact {len(own.memories(scope='*'))} of {scope}", scope=scope)
    page = own.changes(scope="a", limit=3)
    rest = own.changes(page.next, scope="a")
    assert [each.title for each in (*page.memories, *rest.memories)] == ["Fact 0 of a", "Fact 2 of a", "Fact 3 of a"]
    assert page.more and not rest.more and not own.changes(rest.next, scope="*").memories
    with pytest.raises(cingulum.InvalidInput):
        own.changes("yesterday")


def test_a_peer_on_a_server_is_read_with_a_token_that_is_never_stored(own, served, monkeypatch):
    served.call(served.token("ada"), "remember", title=FACT, scope="shop")
    served.call(served.token("bob"), "remember", title="Bob keeps bees")
    source = own.sources.add(served.url, token_variable="TEAM_TOKEN").id
    with pytest.raises(cingulum.Error, match="TEAM_TOKEN"):
        own.sources.pull(source)
    monkeypatch.setenv("TEAM_TOKEN", "wrong")
    with pytest.raises(cingulum.Error, match="token"):
        own.sources.pull(source)
    monkeypatch.setenv("TEAM_TOKEN", token := served.token("ada", "reader"))
    assert own.sources.pull(source).quarantined == 1 and list(held(own)) == [FACT]
    assert not own.sources.pull(source).read and not files_holding(own.path, token)
    assert served.post(served.token("ada", "admin"), "sources.add", location=str(own.path)).status_code == 404
    with served.tenants.using("ada", actor="person") as hosted, pytest.raises(cingulum.Error, match="server"):
        hosted.sources.add(own.path)


def test_a_brain_on_postgresql_pulls_and_passes_on(postgres, first):
    with cingulum.open(postgres, embedder="off") as brain:
        relay(brain, first)
        (shared,) = brain.changes().memories
        assert held(first)[FACT].id in shared.lineage and not pull(brain, first).read
