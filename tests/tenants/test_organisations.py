"""A recall reaches the caller's organisations, and nobody else's."""

import threading
from collections import Counter

import pytest
from helpers import files_holding, ids

import cingulum
from cingulum import Turn
from cingulum.display import text
from cingulum.tenants.organisations import LANES

SERVICES = ["billing", "search", "mail", "login", "export", "backup", "report", "upload"]


def teach(tenants, owner, *titles, **options):
    with tenants.using(owner, actor="agent") as brain:
        return [brain.remember(title, **options).id for title in titles]


def member(tenants, *organisations, **options):
    return tenants.using("ada", actor="agent", organisations=organisations, **options)


def test_a_member_finds_and_opens_what_an_organisation_holds_and_cannot_change_it(hosting):
    tenants, question = hosting("organisation_seconds = 30"), "Which port does the staging database use?"
    teach(tenants, "ada", "My cat is called Tom", "I take my tea black")
    (port,) = teach(tenants, "acme", "The staging database uses port 6543")
    (secret,) = teach(tenants, "rival", "The staging database uses port 7777")
    with tenants.using("acme", actor="agent") as acme:
        acme.record("standup", [Turn("user", "We chose Frankfurt for the new cluster")])
    with member(tenants, "acme", "empty") as brain:
        found = brain.recall(question, session="adas-own-session")
        assert (found.hits[0].id, found.hits[0].owner, found.verdict, found.degraded) == (port, "acme", "answer", [])
        assert "from acme" in text.hit(found.hits[0])
        assert secret not in ids(found)
        assert brain.recall("What is my cat called?").hits[0].owner is None
        assert brain.get(port).id == brain.history(port)[0].memory.id == port
        assert brain.profile(port)
        assert brain.gone([port, secret]) == [secret]
        assert brain.episode("where the cluster is").transcript.session.id == "standup"
        assert "6543" in brain.perceive(question, "s").text
        brain.audit("It uses port 6543.", "s")
        assert brain.feedback(helped=[port]) == []
        for refused in (lambda: brain.get(secret), lambda: brain.forget(port), lambda: brain.edit(port, title="No")):
            with pytest.raises(cingulum.NotFound):
                refused()
    with member(tenants) as brain:
        assert brain.recall(question).verdict == "abstain"
        with pytest.raises(cingulum.NotFound):
            brain.get(port)
    assert "empty" not in tenants.homes.names()
    tenants.close()
    assert not files_holding(tenants.folder / "owners" / "acme", "adas-own-session")


def test_scopes_hold_in_an_organisation(hosting):
    tenants = hosting("organisation_seconds = 30")
    kept = teach(tenants, "acme", "The site is built with Hugo", scope="web")
    for scope, expected in (("web", kept), ("app", [])):
        with member(tenants, "acme", scope=scope) as brain:
            assert ids(brain.recall("What builds the site?")) == expected


def test_each_source_has_a_cap_and_an_empty_one_gives_up_its_places(hosting):
    tenants = hosting("organisation_seconds = 30\norganisations = 2")
    teach(tenants, "acme", *(f"The {name} service is deployed with Helm" for name in SERVICES))
    query = "How is the service deployed?"
    with member(tenants, "acme", "empty") as brain:
        assert [hit.owner for hit in brain.recall(query, 6).hits] == ["acme"] * 6
        for name in SERVICES:
            brain.remember(f"My {name} service is deployed by hand")
        assert Counter(hit.owner for hit in brain.recall(query, 6).hits) == {None: 4, "acme": 2}
        brain.remember("The mail service is deployed with Helm")
        assert [hit.text for hit in brain.recall("mail Helm", 20).hits].count(
            "The mail service is deployed with Helm"
        ) == 1
    with member(tenants, "empty", "void", "acme") as brain:
        found = brain.recall(query)
        assert not any(hit.owner for hit in found.hits)
        assert "acme" in found.degraded[0]


@pytest.mark.slow
def test_one_that_hangs_or_fails_is_named_and_starves_nothing(hosting, monkeypatch):
    tenants, freed, stuck = hosting("organisation_seconds = 0.05"), threading.Event(), []
    (port,), _, _ = (teach(tenants, name, "The database uses port 6543") for name in ("acme", "slow", "broken"))
    with tenants.visiting("slow") as slow, tenants.visiting("broken") as broken:
        monkeypatch.setattr(slow, "_recall", lambda _: stuck.append(1) or freed.wait())
        monkeypatch.setattr(broken, "_recall", lambda _: 1 / 0)
    try:
        with member(tenants, "slow") as brain:
            for _ in range(2 * LANES):
                found = brain.recall("Which port?")
        assert (found.verdict, found.degraded) == ("seek", ["The organisation slow did not answer in time."])
        assert len(stuck) <= LANES
        object.__setattr__(tenants.settings.server, "organisation_seconds", 1.0)
        with member(tenants, "slow", "broken", "acme") as brain:
            found = brain.recall("Which port does the database use?")
        assert ids(found) == [port]
        assert found.degraded[1] == "The organisation broken could not be searched."
    finally:
        freed.set()
