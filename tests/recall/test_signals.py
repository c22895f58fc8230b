"""Each signal, as a user meets it: the effect is there with it on, and gone with it off."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from helpers import ids, when

import cingulum
from cingulum import Turn
from cingulum.recall.ranker import SIGNALS

FACULTIES = ("bias_audit", "metacognition", "write_guard", "affect")
# A Friday.
NOW = when("2025-03-21T12:00")


@pytest.fixture
def without(folder, embedder):
    def recall(signal, *arguments, **options):
        (folder / "config.toml").write_text(f'off = ["{signal}"]')
        with cingulum.open(embedder=embedder) as brain:
            found = brain.recall(*arguments, **options)
        assert not any(signal in hit.why for hit in found.hits)
        return found

    return recall


def test_a_word_in_the_title_counts_most(brain):
    titled = brain.remember("Terraform state lives in the vault bucket", "Ask the platform team for access")
    brain.remember("New hires get a laptop on day one", "It comes with Terraform and Docker")
    first, second = brain.recall("terraform").hits
    assert first.id == titled.id and first.why["words"] > second.why["words"]


def test_an_identifier_beats_its_lookalikes(brain):
    for number in (4410, 4412, 4413):
        brain.remember(f"ERR-{number} is an error that checkout gives")
    wanted = brain.remember("The tax service timed out last spring, and the logs showed ERR-4411 among other things")
    assert ids(brain.recall("what is error ERR-4411"))[0] == wanted.id


def test_last_tuesday_gives_that_days_decisions(brain, without):
    """Field report: it gave a decision that was three weeks old."""
    brain.remember("We decided to decide releases by vote, last Tuesday's meeting agreed", at=when("2025-02-27T10:00"))
    brain.remember("We decided on weekly releases", at=when("2025-03-20T10:00"))
    tuesday = {
        brain.remember(title, kind="decision", at=when("2025-03-18T10:00")).id
        for title in ("The queue moves to Redis", "We chose Stripe for refunds")
    }
    question = "What did we decide last Tuesday?"
    assert set(ids(brain.recall(question, 2, now=NOW))) == tuesday
    assert set(ids(without("time", question, 2, now=NOW))) != tuesday


def test_a_day_is_found_among_more_items_than_the_pool_holds(brain):
    brain.record(
        "old", [Turn("user", f"We decided point {n} of the plan", when("2025-01-05T10:00")) for n in range(300)]
    )
    wanted = brain.remember("Redis takes over the queue", kind="decision", at=when("2025-03-18T10:00"))
    assert wanted.id in ids(brain.recall("What did we decide last Tuesday?", 3, now=NOW))


def test_last_week_in_a_turn_is_read_against_the_turns_date(brain):
    """Field report: it was dated from the day of the import."""
    (may,) = brain.record("a", [Turn("user", "I flew to Lyon last week", when("2023-06-01T10:00"))])
    (july,) = brain.record("b", [Turn("user", "I flew to Oslo last week", when("2023-07-20T10:00"))])
    (today,) = brain.record("c", [Turn("user", "I flew to Rome last week", NOW)])
    for days, wanted in (("on 24 May 2023", may), ("in July 2023", july), ("last week", today)):
        assert ids(brain.recall(f"Where did I fly {days}?", now=NOW))[0] == wanted


def test_a_question_about_ana_gets_anas_words(brain, without):
    """Field report: it got another person's."""
    _, anas = brain.record(
        "s",
        [Turn("Ben", "My hobbies are chess and fishing, Ana."), Turn("Ana Silva", "I spend my free time on pottery.")],
    )
    brain.record("t", [Turn("Cy", "My hobbies are running and baking.")])
    assert ids(brain.recall("What are Ana's hobbies?"))[0] == anas
    assert ids(without("speaker", "What are Ana's hobbies?"))[0] != anas


def test_a_question_about_ana_gets_the_memory_about_ana(brain):
    brain.remember("Ben's hobbies are chess and fishing")
    anas = brain.remember("Ana spends her free time on pottery")
    assert ids(brain.recall("What are Ana's hobbies?"))[0] == anas.id


def test_an_answer_is_found_through_the_question_before_it(brain, without):
    brain.record("noise", [Turn("Ana", f"I saw film number {n} at the cinema") for n in range(8)])
    _, answer = brain.record(
        "s", [Turn("Ben", "What is your favourite board game?"), Turn("Ana", "Carcassonne, easily.")]
    )
    question = "Which board game is Ana's favourite?"
    hit = next(hit for hit in brain.recall(question, 2).hits if hit.id == answer)
    assert hit.why["neighbours"] > 0
    assert next(each.score for each in without("neighbours", question).hits if each.id == answer) < hit.score


def test_links_reach_what_no_single_memory_says(brain, without):
    for team in ("search", "mobile", "payroll", "design", "support"):
        brain.remember(f"The owner of {team} is based in the main office")
    first = brain.remember("Priya Raman owns billing")
    second = brain.remember("Priya Raman is based in Chennai")
    question = "Where is the owner of billing based?"
    assert set(ids(brain.recall(question, 3))) >= {first.id, second.id}
    assert second.id not in ids(without("links", question, 3))


def test_the_newer_of_two_versions_wins_whenever_it_was_written(brain, without):
    brain.record("later", [Turn("user", "The admin port is 9090", when("2025-03-01T10:00"))])
    brain.record("earlier", [Turn("user", "The admin port is 8080", when("2024-01-01T10:00"))])
    newer, older = brain.recall("What is the admin port?").hits
    assert newer.session == "later" and older.why["freshness"] < 0
    level = without("freshness", "What is the admin port?").hits
    assert abs(level[0].score - level[1].score) < newer.score - older.score


def test_being_recent_earns_nothing_by_itself(brain):
    old = brain.remember("The staging database runs on port 5433", at=when("2020-01-01T10:00"))
    brain.remember("The production database runs on port 5432")
    assert ids(brain.recall("Which port does the staging database use?"))[0] == old.id


def test_since_until_and_as_of(brain):
    old = brain.remember("We deploy from main", at=when("2024-01-01T10:00"))
    new = brain.remember("We deploy from release", at=when("2025-01-01T10:00"), replaces=old.id)
    then = when("2024-06-01T10:00")
    assert [(hit.id, hit.outdated, hit.newer) for hit in brain.recall("deploy", as_of=then).hits] == [
        (old.id, False, None)
    ]
    assert [(hit.id, hit.outdated) for hit in brain.recall("deploy", until=then).hits] == [(old.id, True)]
    assert ids(brain.recall("deploy", since=then)) == [new.id]


def test_a_similar_memory_from_another_kind_of_work_loses(brain):
    web = brain.remember("Set the timeout to 5 seconds for browser tests")
    data = brain.remember("Set the timeout to 10 minutes for database migrations")
    assert ids(brain.recall("what timeout should I set?", task="fixing a flaky Playwright UI spec"))[0] == web.id
    assert ids(brain.recall("what timeout should I set?", task="altering a Postgres schema"))[0] == data.id


def test_a_rule_stands_above_an_anecdote_unless_an_anecdote_is_asked_for(brain, without):
    rule = brain.remember("Migrations are run before the deploy", kind="rule")
    event = brain.remember("Migrations were run during the deploy", kind="event", at=NOW)
    assert ids(brain.recall("migrations and deploy"))[0] == rule.id
    assert ids(brain.recall("what happened with migrations in the deploy"))[0] == event.id
    assert "fit" not in without("fit", "migrations and deploy").hits[0].why


def test_opening_a_memory_lifts_it_and_being_listed_does_not(brain):
    saved = brain.remember("Logs are kept for a month")
    scores = [brain.recall("logs").hits[0].score for _ in range(3)]
    brain.get(saved.id)
    assert scores[0] == scores[2] < brain.recall("logs").hits[0].score


def test_every_part_is_counted_and_an_unknown_one_is_refused(brain, folder):
    brain.remember("Logs are kept for a month")
    brain.recall("logs")
    parts = brain.status().parts
    assert {name for name, tally in parts.items() if tally.ran == 1} == {*SIGNALS, *FACULTIES}
    assert (parts["words"].fired, parts["task"].fired) == (1, 0)
    (folder / "config.toml").write_text('off = ["telepathy"]')
    with pytest.raises(cingulum.InvalidInput, match="telepathy"):
        cingulum.open()


@pytest.mark.slow
def test_current_items_are_found_when_most_are_outdated():
    with cingulum.open(embedder="off") as brain:
        wanted = brain.remember("A single note on the release, among many other words that make it long")
        id = None
        for number in range(160):
            id = brain.remember(f"release release {number}", replaces=id).id
        assert set(ids(brain.recall("release", 3))) >= {wanted.id, id}


def test_a_turns_yesterday_is_read_in_its_own_zone(brain):
    zone = timezone(timedelta(hours=-7))
    meals = {
        meal: brain.record(meal, [Turn("user", f"I had {meal} yesterday", datetime(2025, 6, day, 21, tzinfo=zone))])[0]
        for day, meal in ((8, "sushi"), (10, "pizza"), (12, "curry"))
    }
    assert ids(brain.recall("what did I eat on 9 June?", now=datetime(2025, 7, 1, tzinfo=zone)))[0] == meals["pizza"]
    assert brain.get(meals["pizza"]).at.hour == 21


def test_a_summer_day_asked_about_in_winter_keeps_its_midnight(brain):
    zone = ZoneInfo("America/Los_Angeles")
    late = brain.remember("We chose Stripe for payments", at=datetime(2025, 6, 9, 0, 20, tzinfo=zone))
    brain.remember("We chose Kafka for events", at=datetime(2025, 6, 8, 12, tzinfo=zone))
    assert ids(brain.recall("what did we choose on 9 June?", now=datetime(2025, 12, 1, tzinfo=zone)))[0] == late.id


def test_a_question_about_the_past_gets_what_was_true_then(brain):
    old = brain.remember("We deploy from the main branch", at=when("2024-06-01T10:00"))
    brain.remember("We deploy from the release branch", at=when("2025-03-01T10:00"), replaces=old.id)
    hit = brain.recall("which branch did we deploy from in January?", now=NOW).hits[0]
    assert (hit.id, hit.outdated) == (old.id, True)


def _talk_of_backups(brain, at):
    said = [
        ("user", "What happens if the database server dies, how would we recover?"),
        ("user", "Let us back up the database to the cold bucket every night"),
        ("assistant", "Done. You can recover from a dead server by restoring the latest dump."),
    ]
    return brain.record("backups", [Turn(speaker, text, at) for speaker, text in said])[1]


def test_a_memory_comes_before_the_turn_that_it_restates(brain, without):
    turn = _talk_of_backups(brain, NOW - timedelta(days=9))
    memory = brain.remember("The database is backed up to the cold bucket every night", at=NOW).id
    question = "how do we recover if the server dies?"
    listed, plain = ids(brain.recall(question, now=NOW)), ids(without("fit", question, now=NOW))
    assert listed.index(memory) == listed.index(turn) - 1 and plain.index(memory) > plain.index(turn)


def test_a_memory_is_not_lifted_over_a_later_turn_that_may_change_it(brain):
    turn = _talk_of_backups(brain, NOW)
    memory = brain.remember("The database is backed up to the cold bucket every week", at=NOW - timedelta(days=9)).id
    listed = ids(brain.recall("how do we recover if the server dies?", now=NOW))
    assert listed.index(memory) > listed.index(turn)
