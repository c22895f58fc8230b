import pytest
from helpers import configure

import cingulum
from cingulum.toolbox import think

CLASHES = [
    ("The office key is with Ana", "Nobody but the landlord can unlock the building"),
    ("Invoices go out monthly", "Customers pay up front for a whole year"),
    ("The cat eats only fish", "Our pet refuses anything from the sea"),
]
FAILED = [cingulum.Evidence("pytest", "2 failed", ok=False)]


def plant(brain):
    pairs = [[brain.remember(each).id for each in pair] for pair in CLASHES]
    for first, second in pairs:
        brain.link(first, "contradicts", second)
    return pairs


def need(brain, name):
    return next(each for each in brain.drives.needs() if each.name == name)


def session(brain, id, message, evidence=()):
    brain.perceive(message, id)
    brain.audit("Here it is.", id, evidence)
    brain.conclude(id)


def test_integrity_leads_proposes_settling_and_falls_when_they_are_settled(aging):
    assert not any(each.pressure or each.goal for each in aging.drives.needs())
    pairs = plant(aging)
    own = aging.goals.add("Paint the shed", priority="low", origin="person")
    first = aging.drives.needs()[0]
    assert (first.name, first.causes) == ("integrity", ("3 contradictions",))
    assert [(each.id, each.origin) for each in aging.goals.list()] == [(own.id, "person"), (first.goal, "brain")]
    assert "review" in think.tool(aging, str)("needs")
    assert aging.goals.finish(first.goal).state == "active"
    aging.review.settle(*pairs[0], keep="first")
    assert 0 < need(aging, "integrity").pressure < first.pressure
    assert aging.goals.get(first.goal).note.startswith("2 contradictions")
    for pair in pairs[1:]:
        aging.review.settle(*pair, keep="first")
    last = need(aging, "integrity")
    assert (last.pressure, last.rewards, aging.goals.get(first.goal).state) == (0, 1, "done")
    assert need(aging, "integrity").weight == last.weight > first.weight and aging.mood().valence > 0


@pytest.mark.parametrize("is_on", [True, False])
def test_a_sessions_end_proposes_and_the_next_start_says_so_once(folder, embedder, is_on):
    configure(folder, "" if is_on else 'off = ["drives"]')
    with cingulum.open(embedder=embedder) as brain:
        plant(brain)
        brain.perceive("Rename the variable", "one")
        assert not brain.goals.list()
        brain.conclude("one")
        told = ["the brain's own" in brain.perceive("", id, start=True).text for id in ("two", "three")]
        assert told == [is_on, False]


def test_sleep_proposes_only_for_real_and_is_undone(aging):
    plant(aging)
    assert aging.sleep(dry_run=True).faculties["drives"] and not aging.goals.list()
    night = aging.sleep()
    assert len(aging.goals.list()) == 1
    aging.undo(night.operation)
    assert not aging.goals.list()


def test_a_refused_proposal_lowers_the_weight_and_stays_away(aging, clock):
    plant(aging)
    aging.goals.abandon(need(aging, "integrity").goal, origin="person")
    refused = need(aging, "integrity")
    assert refused.goal is None and refused.weight < 1
    clock.wait(days=31)
    assert need(aging, "integrity").goal


def test_failures_and_corrections_press_and_time_apart_never_proposes(aging, clock):
    for number in range(4):
        session(aging, f"s{number}", "No, that's wrong. I asked for tabs.", FAILED)
    competence, bond = need(aging, "competence"), need(aging, "bond")
    assert competence.goal and competence.causes == ("4 of the last 4 sessions failed",)
    assert bond.pressure and bond.causes == ("4 corrections against 0 approvals",)
    clock.wait(days=400)
    assert 0 < need(aging, "bond").pressure < bond.pressure and not aging.goals.list()


def test_overdue_sleep_presses_until_the_brain_sleeps(clock):
    with cingulum.open(embedder="off", clock=clock) as brain:
        for number in range(20):
            brain.remember(f"{chr(97 + number) * 4} holds {chr(100 + number) * 6}")
        clock.wait(days=20)
        assert need(brain, "upkeep").causes[0] == "no sleep for 20 days" and brain.goals.list()
        brain.sleep()
        assert not brain.goals.list() and not need(brain, "upkeep").pressure


def test_a_goal_rises_with_the_need_that_it_serves(aging):
    plain, serving = aging.goals.add("Paint the shed"), aging.goals.add("Audit the wiki", drive="integrity")
    assert plain.weight == serving.weight
    plant(aging)
    aging.drives.needs()
    assert aging.goals.get(serving.id).weight > aging.goals.get(plain.id).weight


def test_open_gaps_strain_coverage_and_failing_skills_competence(brain):
    for question in ("What is my dentist's name?", "Where did I park my car?"):
        for session in ("monday", "tuesday"):
            brain.perceive(question, session)
    skill = brain.skills.write("tidy-logs", "Tidy the logs", steps=["Compress them"], check="They are smaller")
    for session in "abc":
        brain.skills.load(skill.name, session)
        brain.skills.report(skill.name, False, session)
    assert need(brain, "competence").causes == ("1 failing skill",)
    coverage = need(brain, "coverage")
    assert coverage.pressure and coverage.causes == ("2 open gaps", "4 missed recalls")
    brain.remember("The user's dentist is Dr. Okafor")
    coverage = need(brain, "coverage")
    assert (coverage.pressure, coverage.rewards) == (0, 1)
