import pytest
from helpers import configure
from scripted import Status

import cingulum
from cingulum import Link, Turn
from cingulum.research import wording

FACTS = {
    "sister": "The user's sister is Ines Reis",
    "work": "Ines Reis is a nurse at the Santa Clara hospital",
    "boat": "The boat is moored at pier nine",
    "backup": "Backups run every night at two",
    "tax": "The tax return is due in April",
    "dog": "The neighbour's dog is called Biscuit",
}
QUESTION = "Where is the boat moored?"
NO_PARTS, NOTHING_MISSING = {"questions": []}, {"missing": []}


def fill(brain):
    return {name: brain.remember(title).id for name, title in FACTS.items()}


def found(researched):
    return [hit.id for hit in researched.evidence]


@pytest.fixture
def advised(folder, embedder, scripted):
    """Opens a filled brain with these research settings, whose model is the script."""
    opened = []

    def open_with(settings="", model=scripted.model):
        configure(folder, f"[research]\n{settings}")
        opened.append(cingulum.open(embedder=embedder, model=model))
        return opened[-1], fill(opened[-1])

    yield open_with
    for brain in opened:
        brain.close()


@pytest.mark.parametrize("api", ["model", "anthropic"])
def test_it_stops_when_the_critic_misses_nothing(advised, scripted, api):
    brain, ids = advised(model=getattr(scripted, api))
    scripted.say({"questions": ["When do backups run?"]}, {"missing": ["When is the tax due?"]}, NOTHING_MISSING)
    told = []
    researched = brain.research(QUESTION, 3, on=told.append)
    assert (researched.stopped, researched.rounds, researched.missing, researched.degraded) == ("complete", 2, [], [])
    assert set(found(researched)) == {ids["boat"], ids["backup"], ids["tax"]}
    assert researched.asked[:3] == [QUESTION, "When do backups run?", "When is the tax due?"]
    assert len(scripted.requests) == 3 and FACTS["boat"] in scripted.requests[1].text
    assert researched.usage.input == sum(len(each.text) // 4 + 1 for each in scripted.requests)
    assert {piece.kind for piece in told} == {"tool"} and any("tax" in piece.text for piece in told)


def test_it_stops_when_a_round_adds_nothing(advised, scripted):
    brain, _ = advised()
    scripted.say(NO_PARTS, {"missing": ["What colour is the hull?"]}, {"missing": ["Who sold it?"]})
    researched = brain.research(QUESTION)
    assert (researched.stopped, researched.rounds, researched.missing) == ("exhausted", 2, ["Who sold it?"])


def test_a_question_is_not_searched_twice(advised, scripted):
    brain, _ = advised()
    scripted.say(NO_PARTS, {"missing": ["The boat is moored where?"]})
    researched = brain.research(QUESTION, 1)
    assert (researched.stopped, researched.rounds, researched.asked) == ("exhausted", 1, [QUESTION])


@pytest.mark.parametrize(("mode", "rounds"), [("research", 2), ("deep", 4), ("max", 3)])
def test_each_mode_stops_at_its_own_cap(advised, scripted, mode, rounds):
    brain, _ = advised("rounds = 2\ndeep_rounds = 4\nmax_rounds = 3\nleast_new = 0\nquestions = 2")
    scripted.otherwise = lambda request: {
        "questions": [],
        "missing": [f"What of case {len(scripted.requests)}{letter}?" for letter in "xyz"],
        "grades": [{"item": 1, "grade": "answers"}],
    }
    researched = brain.research(QUESTION, mode=mode)
    assert (researched.stopped, researched.rounds, len(researched.asked)) == ("cap", rounds, 2 * rounds - 1)


def test_the_deadline_ends_it_with_what_it_has(advised, scripted):
    brain, ids = advised("seconds = 1e-9")
    scripted.say({"questions": ["When do backups run?"]})
    researched = brain.research(QUESTION)
    assert (researched.stopped, researched.asked, found(researched)[0]) == ("cap", [QUESTION], ids["boat"])
    assert "cut short" in researched.degraded[0]


@pytest.mark.parametrize("failure", [Status(400), "no JSON"])
def test_a_model_that_fails_midway_is_done_without(advised, scripted, failure):
    brain, ids = advised()
    scripted.say(NO_PARTS)
    scripted.otherwise = failure
    researched = brain.research("Where does my sister work?", 2)
    assert set(found(researched)) == {ids["sister"], ids["work"]} and researched.rounds > 1
    (notice,) = researched.degraded
    assert "without the language model" in notice


def test_max_keeps_what_the_model_verifies_against_its_source(advised, scripted):
    brain, ids = advised()
    (turn,) = brain.record("quay", [Turn("user", "We tied the dinghy up by the old crane.")])
    wrong = brain.remember("The dinghy lies in Lisbon marina", origin="extractor", sources=[turn]).id
    grades = {"Lisbon": "unsupported", "crane": "answers", "pier nine": "helps"}

    def grade(request):
        entries = request.messages[0][1].split("\n[")[1:]
        assert any("Claim: The dinghy lies" in each and "Source: user: We tied" in each for each in entries)
        given = [next((grades[word] for word in grades if word in each), "unrelated") for each in entries]
        return {"grades": [{"item": number, "grade": each} for number, each in enumerate(given, 1)]}

    scripted.say(NO_PARTS, grade, NOTHING_MISSING)
    researched = brain.research(QUESTION, mode="max")
    assert (found(researched), researched.verified_by, researched.stopped) == ([turn, ids["boat"]], "model", "complete")

    local = brain.research("Where is the dinghy?", mode="max", use_model=False)
    assert local.verified_by == "local" and len(scripted.requests) == 3
    assert turn in found(local) and not {wrong, ids["tax"]} & set(found(local))


def test_max_checks_locally_what_the_model_left_out(advised, scripted):
    brain, ids = advised()
    scripted.say(NO_PARTS, {"grades": [{"item": 2, "grade": "unrelated"}]}, NOTHING_MISSING)
    researched = brain.research(QUESTION, mode="max")
    assert (found(researched), researched.verified_by) == ([ids["boat"]], "local")


def test_without_a_model_it_splits_bridges_and_names_the_gap(brain):
    ids = fill(brain)
    both = brain.research("Where is the boat moored, and when is the tax return due?", 2)
    assert set(found(both)) == {ids["boat"], ids["tax"]} and (both.missing, both.stopped) == ([], "complete")
    assert "Ines Reis work" in brain.research("Where does my sister work?", 2).asked
    gap = brain.research("Where is the boat moored, and what did Zoltan cook?")
    assert (gap.missing, gap.stopped) == (["what did Zoltan cook?"], "exhausted")


def test_it_walks_links_and_sources_within_sight(brain):
    ids = fill(brain)
    (turn,) = brain.record("call", [Turn("user", "Number nine it is, then.")])
    fee = brain.remember("Fees doubled in January").id
    hidden = [brain.remember("Keys are under the mat", scope="other").id, brain.remember("Gate code changed").id]
    links = [Link("related", each) for each in (fee, *hidden)]
    berth = brain.remember("The yacht's berth was chosen by Rui", links=links, sources=[turn]).id
    brain.forget(hidden[1])
    assert set(found(brain.research("Who chose the yacht's berth?", 3))) == {berth, fee, turn}
    assert set(found(brain.research("Who chose the yacht's berth?", 20))) == {berth, fee, turn, *ids.values()}


def test_what_replaced_a_memory_comes_before_it(brain):
    old = brain.remember(FACTS["boat"]).id
    new = brain.remember("We have a slip in Cascais now", replaces=old).id
    evidence = brain.research(QUESTION).evidence
    assert [(hit.id, hit.outdated) for hit in evidence] == [(new, False), (old, True)]


def test_the_question_itself_is_not_evidence(brain):
    ids = fill(brain)
    echo, told = brain.record("now", [Turn("user", f"Please research: {QUESTION}"), Turn("user", "I moored the boat.")])
    evidence = found(brain.research(QUESTION, session="now"))
    assert echo not in evidence and {told, ids["boat"]} <= set(evidence)


def test_it_works_on_an_empty_brain_and_without_local_models(folder):
    configure(folder, f"recall.reranker = '{folder / 'absent'}'")
    with cingulum.open(embedder="off") as brain:
        empty = brain.research(QUESTION, mode="max")
        assert (empty.evidence, empty.missing, empty.stopped) == ([], [QUESTION], "exhausted")
        boat = brain.remember(FACTS["boat"]).id
        researched = brain.research(QUESTION)
    assert found(researched) == [boat] and any("reranker" in each for each in researched.degraded)


@pytest.mark.parametrize("bad", [{"question": " "}, {"limit": 0}, {"mode": "chat"}, {"on": 3}, {"session": 3}])
def test_bad_input_is_refused(brain, bad):
    with pytest.raises(cingulum.InvalidInput):
        brain.research(**{"question": QUESTION} | bad)


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("What do both Ana and Rui collect?", ["What do Ana collect?", "What do Rui collect?"]),
        ("When did Ana move, and why did she go?", ["When did Ana move", "why did she go? Ana"]),
        ("Is the salt and pepper set ours?", ["Is the salt and pepper set ours?"]),
    ],
)
def test_a_question_splits_at_clauses_and_joined_names(question, parts):
    assert wording.parts(question) == parts


def test_a_caller_who_only_looks_leaves_no_sighting(brain):
    ordinal = brain._desk.memory(brain.remember(FACTS["boat"]).id).ordinal
    with brain._desk.looking():
        assert brain.research(QUESTION).evidence
    assert not brain._desk.churn.shown(ordinal)
    assert brain.research(QUESTION).evidence and brain._desk.churn.shown(ordinal)
