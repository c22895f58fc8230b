import pytest
from helpers import configure, files_holding, run, run_json

import cingulum
from cingulum import Turn

WHO, AGAIN = "What is my dentist's name?", "Who is my dentist?"
ASKS = "A gap in memory"


def miss_twice(brain, **options):
    brain.perceive(WHO, "monday", **options)
    brain.perceive(AGAIN, "tuesday", **options)


def rewards(brain):
    return {each.name: each.rewards for each in brain.drives.needs()}["coverage"]


@pytest.mark.parametrize("off", [False, True])
def test_the_user_is_asked_once_after_the_search_and_at_a_fitting_moment(folder, embedder, off):
    configure(folder, 'off = ["curiosity"]' * off)
    with cingulum.open(embedder=embedder) as brain:
        miss_twice(brain)
        assert ASKS not in brain.perceive("thanks", "tuesday").text
        brain.conclude("tuesday")
        assert ASKS not in brain.perceive("Fix the failing import in cart.py", "wednesday").text
        assert (ASKS in brain.perceive("thanks", "wednesday").text) is not off
        assert ASKS not in brain.perceive(WHO, "thursday").text


@pytest.mark.parametrize("by_words", [False, True])
def test_a_gap_opens_on_a_repeat_closes_on_the_fact_and_rewards_the_drive(embedder, by_words):
    with cingulum.open(embedder="off" if by_words else embedder) as brain:
        brain.perceive(WHO, "monday")
        brain.recall(WHO, session="monday")
        brain.perceive("What is my doctor's name?", "monday")
        for _ in range(3):
            brain.recall("What is the capital of Peru?")
        assert not brain.gaps.list()
        brain.recall(AGAIN)
        brain.record("monday", [Turn("user", WHO), Turn("assistant", "Your dentist is probably Dr Smith.")])
        brain.remember("My sister's dentist is Dr Lee")
        assert [(gap.question, gap.misses) for gap in brain.gaps.list()] == [(AGAIN, 2)] and not rewards(brain)
        fact = brain.remember("The user's dentist is Dr. Okafor")
        assert not brain.gaps.list() and brain.gaps.list(closed=True)[0].answer == fact.id and rewards(brain) == 1


@pytest.mark.slow
def test_an_answer_on_the_shelf_is_found_in_sleep_and_brought_back(brain, monkeypatch):
    monkeypatch.setattr("cingulum.mind.curiosity.wonder.TAIL", 1)
    said, _ = brain.record("long ago", [Turn("user", "My dentist is Dr. Okafor."), Turn("assistant", "Noted.")])
    miss_twice(brain)
    assert "Found the answer" in str(brain.sleep(dry_run=True)) and brain.gaps.list()
    brain.sleep()
    assert not brain.gaps.list() and "Okafor" in brain.perceive(AGAIN, "friday").text
    brain.forget(said)
    assert "Okafor" not in brain.perceive(AGAIN, "saturday").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "answer", "state"),
    [
        ("By the way, who is your dentist?", "Dr. Okafor", "answered"),
        ("By the way, who is your dentist?", "No idea", "asked"),
        ("By the way, who is your dentist?", "Run the tests again", "asked"),
        ("Which branch shall I use?", "Main", "asked"),
    ],
)
def test_a_bare_answer_counts_only_if_the_question_was_put(brain, reply, answer, state):
    miss_twice(brain)
    brain.gaps.search()
    brain.perceive("hello", "s")
    brain.audit(reply, "s", [])
    assert ("answers what memory lacked" in brain.perceive(answer, "s").text) is (state == "answered")
    assert brain.gaps.list(closed=True)[0].state == state


@pytest.mark.slow
def test_searches_count_across_processes_and_a_dismissed_gap_stays_shut(brain, embedder):
    for search in ("recall", "brief", "research"):
        assert not brain.gaps.list()
        with cingulum.open(embedder=embedder) as other:
            getattr(other, search)("boiler service contract")
    (gap,) = run_json("gaps")
    assert gap["misses"] == 3 and run("gaps", "--dismiss", gap["id"][:9]).returncode == 0
    for _ in range(3):
        brain.recall("boiler service contract")
    assert [each.state for each in brain.gaps.list(closed=True)] == ["dismissed"]


def test_no_words_are_kept_of_one_miss_a_private_session_or_what_was_erased(aging, clock, folder):
    aging.capture.exclude(session="private")
    aging.recall("Where is my quokka?")
    for _ in range(2):
        aging.perceive("What is my wombat called?", "private")
    miss_twice(aging, scope="home")
    assert not aging.gaps.list(scope="work")
    aging.erase(aging.gaps.list(scope="home")[0].id)
    for _ in range(3):
        aging.recall(AGAIN)
    clock.wait(days=40)
    aging.recall("Where is my quokka?")
    assert not aging.gaps.list(scope="*")
    assert not [word for word in ("quokka", "wombat", "dentist") if files_holding(folder, word)]
