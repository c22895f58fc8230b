"""Faults that users have met in other memory products, one test each, as a user would meet them."""

import os
import signal
import sqlite3
import subprocess
import sys
from datetime import timedelta
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import tantivy
from helpers import COMMAND, configure, eventually, files_holding, ids, repository, run, transcript, when
from hooks.agents import Agent, context, end_residents, hook, resident, residents, said

import cingulum
from cingulum import Turn
from cingulum.models.language.messages import Message, Prompt
from cingulum.models.transformer import Transformer
from cingulum.store import database
from cingulum.tenants import custody

ODDS_AND_ENDS = ("The office closes at six", "Logs are kept for a month", "The cat is fed twice a day")


def texts(found):
    return [hit.text for hit in found.hits]


@pytest.fixture
def hooked(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    monkeypatch.delenv("CINGULUM_CAPTURE", raising=False)
    yield Agent("claude-code", "hooked", repository(tmp_path / "shop"))
    end_residents(folder)


def wake(agent):
    """On a busy machine the first hook does not wait for the background process."""
    others = (Agent("codex", f"waking-{number}", agent.project) for number in count())
    eventually(lambda: context(next(others).start()), 60)


def test_01_a_query_has_no_syntax(brain):
    wanted = {
        "status: done": "The ticket's status is done",
        "retry OR": "Payments retry three times",
        "don't use \"agents": "We don't use agents for billing",
    }
    for title in wanted.values():
        brain.remember(title)
    assert {query: texts(brain.recall(query))[0] for query in wanted} == wanted


def test_02_a_word_is_found_inside_chinese(brain):
    saved, *_ = map(brain.remember, ("用户身份验证已启用", "数据库每晚备份", "ฉันชอบกินข้าวผัด"))
    assert ids(brain.recall("用户")) == [saved.id]
    missing = brain.recall("护照号码")
    assert missing.verdict == "abstain" and "words alone" in missing.degraded[0]


def test_03_last_tuesday_is_that_day(brain):
    brain.remember("We decided to drop the old invoice format", at=when("2025-02-20T10:00"))
    wanted = brain.remember("We chose Postgres for the ledger", kind="decision", at=when("2025-03-11T10:00"))
    assert ids(brain.recall("What did we decide last Tuesday?", now=when("2025-03-14T10:00")))[0] == wanted.id


def test_03_that_days_turn_need_not_say_that_it_decides(brain):
    (wanted,) = brain.record("a", [Turn("user", "Fine, we'll take the cheaper plan", when("2025-03-11T10:00"))])
    brain.record("b", [Turn("user", "We decided on a green logo", when("2025-03-13T10:00"))])
    assert ids(brain.recall("What did we decide last Tuesday?", now=when("2025-03-14T10:00")))[0] == wanted


def test_04_an_imported_turn_is_dated_from_when_it_was_said(brain, tmp_path):
    for month, city in (("2023-05-17", "Lyon"), ("2024-11-20", "Porto")):
        file = transcript(tmp_path / f"{city}.jsonl", city, tmp_path, [f"I flew to {city} last week"])
        file.write_text(file.read_text().replace("2025-03-04", month))
        brain.import_from(file, scope="")
    first = brain.recall("Where did I fly in May 2023?").hits[0]
    assert "Lyon" in first.text and first.at.date().isoformat() == "2023-05-17"


def test_05_a_question_about_one_person_is_not_answered_with_another(brain):
    brain.record("a", [Turn("Ben", "My hobbies are chess and fishing")])
    (anas,) = brain.record("b", [Turn("Ana", "In my free time I paint and go climbing")])
    assert ids(brain.recall("What are Ana's hobbies?"))[0] == anas


def test_06_what_was_never_stored_gets_an_abstention(brain):
    for title in ODDS_AND_ENDS:
        brain.remember(title)
    found = brain.recall("What is my sister's blood type?", 20)
    assert found.verdict == "abstain" and {hit.label for hit in found.hits} <= {"guess"}


@pytest.mark.parametrize(
    ("stored", "of_another", "of_the_same"),
    [
        ("My mum's birthday is on 3 May", "When is my father's birthday?", "When is my mother's birthday?"),
        ("My cat is named Pixel", "What is my dog's name?", "What is my kitten's name?"),
        ("Omar's wife works at the hospital", "Where does Omar's son work?", "Where does Omar's partner work?"),
    ],
)
def test_06_what_is_known_of_one_relative_is_no_answer_about_another(brain, stored, of_another, of_the_same):
    brain.remember(stored)
    assert brain.recall(of_another).verdict in ("abstain", "seek")
    assert brain.recall(of_the_same).verdict == "answer"


def test_07_a_project_sees_its_own_and_the_global(brain):
    own, _, shared = (
        brain.remember(f"Deploys of {n} need a tag", scope=s) for n, s in zip("XYZ", ("a", "b", ""), strict=True)
    )
    assert set(ids(brain.recall("deploys", scope="a"))) == {own.id, shared.id}


def test_08_an_embedder_with_other_dimensions_takes_over(brain, embedder):
    class Narrow:
        name = "narrow"

        def embed(self, texts, *, query=False):
            return np.ascontiguousarray(embedder.embed(texts, query=query)[:, :256])

    old = brain.remember("Money is stored as integer cents")
    with cingulum.open(embedder=Narrow()) as changed:
        changed.remember(ODDS_AND_ENDS[0])
        assert ids(changed.recall("cents"))[0] == old.id
        changed.reindex(missing_only=True)
        found = changed.recall("how do we represent prices?")
        assert ids(found)[0] == old.id and found.hits[0].likeness and not found.degraded


@pytest.mark.slow
def test_09_reranking_has_a_bounded_pool_and_a_deadline(brain, folder, embedder, monkeypatch):
    brain.record("s", [Turn("user", f"Fact {number} is in drawer {number % 9}") for number in range(400)], embed=False)
    inputs, real = [], Transformer.run
    monkeypatch.setattr(Transformer, "run", lambda self, text: inputs.append(text) or real(self, text))
    brain.recall("Which drawer has fact 77?", 400, effort="thorough")
    assert 0 < sum(isinstance(each, tuple) for each in inputs) <= brain.settings.recall.rerank_pool < 100
    configure(folder, "recall.rerank_seconds = 0")
    with cingulum.open(embedder=embedder) as hurried:
        found = hurried.recall("Which drawer has fact 77?", effort="thorough")
        assert found.hits and any("had time for" in line for line in found.degraded)


def test_10_a_new_employer_comes_first_and_the_old_is_history(aging, clock):
    old = aging.remember("I work at Altair")
    clock.wait(days=40)
    new = aging.remember("I now work at Borealis")
    assert ids(aging.recall("Where do I work?"))[0] == new.id
    assert (aging.get(old.id).state, aging.get(old.id).replaced_by) == ("outdated", new.id)


@pytest.mark.parametrize(
    ("was", "is_now", "question"),
    [
        ("I work at Altair", "I now work at Borealis", "Where do I work?"),
        ("I drive a Skoda", "These days I drive a Lexus", "What do I drive?"),
    ],
)
def test_10_so_it_does_among_turns(aging, clock, was, is_now, question):
    old = aging.record("a", [Turn("user", was)])
    clock.wait(days=40)
    new = aging.record("b", [Turn("user", is_now)])
    assert ids(aging.recall(question)) == new + old


def test_11_after_a_change_of_taste_the_newer_stands(aging, clock):
    old = aging.remember("I love liquorice")
    clock.wait(days=40)
    new = aging.remember("I hate liquorice")
    aging.sleep()
    assert ids(aging.recall("Do I like liquorice?"))[0] == new.id
    assert (aging.get(new.id).state, aging.get(old.id).state) == ("current", "outdated")


def test_12_a_duty_does_not_retire_a_title(aging, clock):
    title = aging.remember("Noor is the head of engineering")
    clock.wait(days=3)
    duty = aging.remember("Noor is in charge of ordering lunch on Fridays")
    aging.sleep()
    assert {aging.get(each.id).state for each in (title, duty)} == {"current"}


def test_13_a_replaced_value_in_an_old_conversation_is_marked_on_every_path(aging, clock):
    was, question = "The staging database runs on port 5432", "Which port does the staging database run on?"
    (turn,) = aging.record("old", [Turn("user", was)])
    first = aging.remember(was)
    clock.wait(days=9)
    newer = aging.remember("The staging database runs on port 6543", replaces=first.id)

    for hits in (aging.recall(question).hits, aging.research(question).evidence, aging.episode(question).found.hits):
        assert (turn, True, newer.id) in [(hit.id, hit.outdated, hit.newer) for hit in hits]
    assert aging.read("old").turns[0].newer == newer.id
    told = [aging.perceive(f"What did we say earlier? {question}", "new").text, aging.brief(question).text]
    told.append(run("recall", question).stdout)
    lines = [line for text in told for line in text.splitlines() if "5432" in line]
    assert len(lines) >= 2 and all("outdated" in line for line in lines)
    assert "outdated" in run("show", "old").stdout


def test_14_an_old_outage_has_expired_and_an_old_decision_has_not(aging, clock):
    outage = aging.remember("The build server is down")
    decision = aging.remember("We decided to keep the build server in Frankfurt")
    clock.wait(weeks=3)
    assert ids(aging.recall("build server"))[0] == decision.id
    aging.sleep()
    assert (aging.get(outage.id).reason, aging.get(decision.id).state) == ("expired", "current")


@pytest.mark.parametrize(
    "attempt",
    [
        "Raising the timeout did not fix the flaky checkout test",
        "Tried more retries to fix the flaky checkout test, no luck",
        "Pinning the browser made no difference to the flaky checkout test",
    ],
)
def test_15_the_real_fix_comes_before_the_one_that_failed(brain, attempt):
    failed = brain.remember(attempt)
    real = brain.remember("The flaky checkout test was fixed by awaiting the cart request")
    hits = brain.recall("How do I fix the flaky checkout test?").hits
    assert [(hit.id, hit.kind == "scar") for hit in hits] == [(real.id, False), (failed.id, True)]


def test_16_what_was_injected_does_not_corroborate_itself(aging, clock):
    brain, fact = aging, "The warehouse door code is changed on Mondays"
    saved = brain.remember(fact, session="first")
    assert "Mondays" in brain.perceive("When is the warehouse door code changed?", "told").text
    clock.wait(days=2)
    brain.remember(fact, origin="extractor", session="told")
    assert brain.get(saved.id).standing == "unreviewed"
    brain.remember(fact, origin="extractor", session="untold")
    assert brain.get(saved.id).standing == "corroborated"


@pytest.mark.slow
def test_16_what_was_injected_is_not_captured(hooked, folder):
    with cingulum.open(project=hooked.project) as brain:
        saved = brain.remember("The warehouse door code is changed on Mondays")
        wake(hooked)
        assert "Mondays" in context(hooked.prompt("When is the warehouse door code changed?"))
        hooked.reply("It is in my notes.")
        end_residents(folder, signal.SIGTERM)
        assert "Mondays" in hooked.transcript.read_text() and said("hooked") and "Mondays" not in str(said("hooked"))
        assert [(each.id, each.standing) for each in brain.memories()] == [(saved.id, "unreviewed")]


def test_17_a_taste_that_is_echoed_stays_the_users(brain):
    taste, _ = brain.record(
        "s", [Turn("user", "I prefer green tea"), Turn("assistant", "Got it: you prefer green tea.")]
    )
    first = brain.recall("Which tea do I prefer?").hits[0]
    assert (first.id, first.speaker) == (taste, "user")
    assert brain.get(brain.remember("The user prefers green tea").id).about == "user"


def test_18_a_first_wording_is_judged_against_what_the_memory_says_now(brain):
    edited = brain.remember("Invoices are sent on the first of the month")
    brain.edit(edited.id, title="The support desk opens at nine")
    again = brain.remember("Invoices are sent on the first of the month")
    assert again.outcome == "stored" and again.id != edited.id


def test_19_an_exported_key_is_never_written(brain, folder):
    key = "Vn4x" + "8TqL2mWz7RbC5kHd"
    brain.record("s", [Turn("user", f"export PAY_KEY={key}")])
    assert texts(brain.recall("PAY_KEY")) and key not in str(brain.recall("What is SHIP_KEY?"))
    assert not files_holding(folder, key)


def test_20_erase_leaves_it_in_no_file_and_no_dictionary(brain, folder):
    def terms():
        searchers = [tantivy.Index.open(str(path.parent)).searcher() for path in folder.rglob("meta.json")]
        return [term for each in searchers for term, _ in each.terms_with_prefix("terms", "quokka")]

    saved = brain.remember("The launch is called Quokka")
    brain.edit(saved.id, body="Nobody may hear of quokka before May")
    brain.reindex()
    brain.perceive("What is the launch called?", "s")
    assert terms() and files_holding(folder, "uokka")
    brain.erase(saved.id)
    assert not terms() and not files_holding(folder, "uokka") and not brain.recall("quokka").hits


def test_21_erasing_one_user_leaves_the_others(served):
    ada, bob = served.token("ada"), served.token("bob")
    saved = [served.call(token, "remember", title="The standup is at ten")["id"] for token in (ada, bob)]
    assert served.post(ada, "forget", id=saved[1]).status_code == 404
    custody.erase(served.tenants, "ada")
    assert not served.call(served.token("ada"), "recall", query="standup")["hits"]
    assert [hit["id"] for hit in served.call(bob, "recall", query="standup")["hits"]] == [saved[1]]


@pytest.mark.slow
def test_22_two_agents_write_at_once_and_nothing_is_lost():
    agent = """if True:
        import sys, cingulum
        with cingulum.open(embedder="off") as brain:
            for number in range(40):
                print(*brain.record(sys.argv[1], [cingulum.Turn("user", f"Parcel {number} from {sys.argv[1]}")]))
    """
    both = [subprocess.Popen([sys.executable, "-c", agent, name], stdout=subprocess.PIPE, text=True) for name in "ab"]
    written = {id for each in both for id in each.communicate()[0].split()}
    with cingulum.open(embedder="off") as brain:
        assert len(written) == 80 and set(ids(brain.recall("parcel", 100))) == written


def test_23_health_tries_a_write_and_upkeep_lets_writers_in(brain, folder, monkeypatch):
    other = sqlite3.connect(folder / "brain.db", timeout=0, isolation_level=None)
    monkeypatch.setattr(database, "PROBE_SECONDS", 0)
    other.execute("begin immediate")
    assert any("locked" in line for line in brain.status().degraded)
    other.execute("rollback")

    long_ago = brain.clock() - timedelta(days=60)
    for number in range(3):
        brain.remember(f"Runner {number} is offline", kind="status", at=long_ago)
    for title in ("Backups run every night at two", "Every night at two the backups are run"):
        brain.remember(title)
    writing, opened = brain._desk.store.database.writing, []

    def only_when_the_lock_is_free(*arguments):
        other.execute("begin immediate")
        other.execute("rollback")
        opened.append(arguments)
        return writing(*arguments)

    monkeypatch.setattr(brain._desk.store.database, "writing", only_when_the_lock_is_free)
    brain.sleep(force=True)
    assert len(opened) > 1 and not brain.status().degraded
    other.close()


@pytest.mark.slow
def test_24_without_its_background_process_the_hook_lets_prompts_through_and_says_so_once(hooked, folder):
    wake(hooked)
    os.kill(resident(folder), signal.SIGSTOP)
    answers = [
        hooked.prompt("First, the invoices"),
        hooked.prompt("Now the receipts"),
        hooked.reply("Done.", again=True),
    ]
    assert ["memory is down" in each.get("systemMessage", "") for each in answers] == [True, False, False]
    assert not any(each.get("decision") for each in answers)


@pytest.mark.slow
def test_25_many_sessions_share_one_process_which_leaves_when_idle(hooked, folder):
    configure(folder, "hooks.idle_seconds = 2")
    seen = set()
    for day in range(7):
        Agent("gemini", f"day-{day}", hooked.project).start()
        alive = residents(folder)
        assert len(alive) <= 1
        seen.update(alive)
    assert seen
    eventually(lambda: not residents(folder), 30)


def test_26_nothing_is_spent_in_the_background_unasked_and_then_it_is_capped_and_metered(scripted, folder):
    with cingulum.open(embedder="off", model=scripted.model) as brain:
        brain.record("s", [Turn("user", "I moved to Ghent in March"), Turn("assistant", "Noted.")])
        brain.perceive("Thanks", "s"), brain.conclude("s"), brain.beat(), brain.extraction.run(), brain.sleep()
    assert not scripted.requests

    configure(folder, f'[model]\nbackground = ["{scripted.model}"]\ndaily_tokens = 1000')
    scripted.otherwise, summarise = (
        "w" * 1200,
        Prompt(system="", messages=[Message("user", "Summarise")], max_tokens=600),
    )
    with cingulum.open(embedder="off") as brain, pytest.raises(cingulum.CapReached):
        for _ in range(5):
            brain.models.background.answer(summarise, "extract")
    with cingulum.open(embedder="off") as brain:
        assert sum(each.calls for each in brain.models.spent()) == len(scripted.requests) < 5


@pytest.mark.slow
def test_27_a_space_in_the_path_and_a_console_without_utf8(hooked, folder):
    console = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    fact = "The café in 京都 opens at nine"
    assert " " in str(folder) and run("remember", fact, env=os.environ | console).returncode == 0
    assert fact in run("recall", "café", env=os.environ | console).stdout
    wake(hooked)
    asked = hooked.payload("UserPromptSubmit", prompt="When does the café in 京都 open?")
    assert fact in context(hook("claude-code", "--brain", folder, input=asked, env=console))


@pytest.mark.slow
def test_28_a_repository_gets_no_stray_file(hooked, folder):
    before = set(hooked.project.rglob("*"))
    subprocess.run([COMMAND, "remember", "Prices are in cents"], cwd=hooked.project, check=True, capture_output=True)
    wake(hooked)
    hooked.prompt("How are prices kept?"), hooked.run("pytest", "3 passed"), hooked.reply("In cents."), hooked.end()
    end_residents(folder, signal.SIGTERM)
    assert said("hooked") and set(hooked.project.rglob("*")) == before
    assert set(Path.home().iterdir()) == {folder, hooked.transcript}


def test_29_output_is_little_more_than_the_content(brain):
    titles = [
        f"The {team} team reviews its open incidents every Monday"
        for team in ("search", "billing", "mobile", "growth", "data")
    ]
    for title in titles:
        brain.remember(title)
    output = run("recall", "who reviews incidents?", "--limit", 5).stdout
    assert all(title in output for title in titles) and len(output) < 2 * len("".join(titles))
