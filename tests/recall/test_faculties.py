import numpy as np
import pytest
from helpers import ids, run

import cingulum
from cingulum import Turn
from cingulum.cognition.faculty import Shortlist, Structure
from cingulum.faculties.bias_audit import BiasAudit
from cingulum.faculties.metacognition import Metacognition
from cingulum.records import Tally

FACTS = [
    "Money is stored as integer cents",
    "We deploy from the release branch",
    "Priya owns billing",
    "The office closes at six",
    "Logs are kept for thirty days",
]


@pytest.mark.parametrize("embedding", [True, False])
def test_a_question_about_something_never_stored_abstains(embedder, embedding):
    """Field report: it got twenty confident results."""
    with cingulum.open(embedder=embedder if embedding else "off") as brain:
        for fact in FACTS:
            brain.remember(fact, origin="person")
        for question in (
            "What is my sister's blood type?",
            "Which Kubernetes version do we run?",
            "best pizza in Naples",
        ):
            found = brain.recall(question)
            assert found.verdict == "abstain" and {hit.label for hit in found.hits} <= {"guess"}
        assert brain.recall("Which branch do we deploy from?").verdict == "answer"
    assert run("recall", "best pizza in Naples").stdout.startswith("Nothing solid was found")


def test_with_metacognition_off_there_is_no_confidence(folder, embedder):
    folder.mkdir()
    (folder / "config.toml").write_text('off = ["metacognition"]')
    with cingulum.open(embedder=embedder) as brain:
        brain.remember(FACTS[0])
        assert brain.recall("best pizza in Naples").confidence is None


def test_outcomes_recalibrate_the_confidence_for_good(brain, embedder):
    brain.remember(FACTS[0])
    before = brain.recall("how do we represent prices?")
    for _ in range(20):
        brain.calibrate(brain.recall("how do we represent prices?"), answered=False)
    with cingulum.open(embedder=embedder) as later:
        assert later.recall("how do we represent prices?").confidence < before.confidence - 0.05


def test_learning_converges_on_the_true_rate():
    faculty, state = Metacognition({"fast": {"always": 2.0}}), {}
    for number in range(1500):
        judged = faculty.judge(Structure("fast", {"always": 1}), state)
        state = faculty.learn(judged.confidence, number % 4 == 0, state)
    assert judged.confidence == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize("embedding", [True, False])
def test_twenty_echoes_do_not_bury_a_second_view(folder, embedder, embedding):
    chosen = embedder if embedding else "off"
    with cingulum.open(embedder=chosen) as brain:
        for number in range(20):
            opening = ("Honestly", "Well", "Again", "Yes", "Look")[number % 5]
            brain.record(
                f"s{number}", [Turn("user", f"{opening}, I think the new cache made the checkout page much faster")]
            )
        (other,) = brain.record("doubt", [Turn("user", "Our graphs show the cache slowing checkout under load")])
        assert other in ids(brain.recall("did the new cache make the checkout page faster?", 5))
    (folder / "config.toml").write_text('off = ["bias_audit"]')
    with cingulum.open(embedder=chosen) as brain:
        assert other not in ids(brain.recall("did the new cache make the checkout page faster?", 5))


def listed(tally=Tally(), **given):  # noqa: B008
    count = 30
    plain = {
        "sources": np.arange(count),
        "times": np.arange(count) % 5,
        "alike": np.eye(count),
        "superseded": np.zeros((count, count)),
    }
    shortlist = Shortlist(limit=10, scores=np.linspace(5, 4, count, dtype=np.float32), **plain | given)
    change = BiasAudit().rebalance(shortlist, tally)
    return None if change is None else set(np.argsort(-(shortlist.scores + change))[:10].tolist())


def test_a_balanced_list_is_left_alone():
    assert listed() is None


def test_one_source_or_the_latest_days_cannot_take_the_whole_list():
    crowd = np.arange(30) < 12
    assert max(listed(sources=np.where(crowd, 0, np.arange(30)))) >= 12
    assert max(listed(times=np.where(crowd, 1000, np.arange(30)))) >= 12


def test_a_newer_version_of_the_best_hit_is_brought_onto_the_list():
    superseded = np.zeros((30, 30))
    superseded[0, 25] = 1
    assert {0, 25} <= listed(superseded=superseded)


def test_an_audit_that_always_flags_becomes_more_lenient():
    alike = np.full((30, 30), 0.82)
    assert listed(alike=alike) is not None
    assert listed(Tally(ran=1000, fired=1000), alike=alike) is None


def test_a_stranger_or_an_empty_day_is_a_miss_but_capitals_alone_are_not(brain):
    for fact in (*FACTS, "Lena Ortiz lives in Madrid", "We decided to use Stripe"):
        brain.remember(fact)
    for question in ("where does Carlos live?", "what did we decide yesterday?"):
        assert brain.recall(question).verdict in ("abstain", "seek")
    for question in ("Hey Claude, how do we represent prices?", "How Do We Represent Prices?", "what happened today?"):
        assert brain.recall(question).verdict != "abstain"


def test_effort_escalates_only_a_recall_that_is_in_doubt(brain):
    brain.remember("Invoices are numbered per calendar year")
    brain.remember("The office plants are watered on Fridays")
    assert "reranker" not in brain.recall("How are invoices numbered?", effort="auto").hits[0].why
    assert "reranker" in brain.recall("Who has the key to the garage?", effort="auto").hits[0].why
