import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import islice

import pytest
from click.testing import CliRunner
from helpers import configure, files_holding, when

import cingulum
from cingulum.cli import app
from cingulum.cognition import schedules
from cingulum.mind.routines import habits
from cingulum.mind.routines.entries import Routine
from cingulum.mind.routines.subject import habit_bar
from cingulum.mind.skills.records import SkillStep
from cingulum.toolbox import plan


@pytest.fixture(autouse=True)
def zone():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def brain(clock):
    with cingulum.open(embedder="off", clock=clock) as opened:
        yield opened


def tally(brain, command="echo {{word}} >> tally"):
    step, check = SkillStep("Add a line", command), SkillStep("It is there", "test -s tally")
    brain.skills.write("tally", "Keep a tally", steps=[step], check=check, parameters=["word"])


def lines(path):
    return (path / "tally").read_text().split() if (path / "tally").exists() else []


def live(brain, clock, days, said="Summarise the open pull requests", command=None):
    for day in range(days):
        at = clock() + timedelta(minutes=7 * (day % 3))
        calls = [cingulum.ToolCall("Bash", f'{{"command": "{command}"}}', "1")] if command else []
        results = [cingulum.ToolResult("ok", True, "1")] * len(calls)
        turns = [cingulum.Turn("user", said, at), cingulum.Turn("assistant", "Done", at, "", calls, results)]
        if at.weekday() < 5:
            brain.record(f"{said} {at}", turns)
        clock.wait(days=1)
    brain.sleep()


@pytest.mark.parametrize(
    ("words", "runs"),
    [
        ("weekdays at 9", "03-28 09:00, 03-31 08:00, 04-01 08:00"),
        ("every other Friday at 5pm", "03-28 17:00, 04-11 16:00, 04-25 16:00"),
        ("first Monday of the month", "04-07 08:00, 05-05 08:00, 06-02 08:00"),
        ("every 2 hours", "03-28 10:00, 03-28 12:00, 03-28 14:00"),
        ("every 4 hours from 9 to 5 on weekends", "03-29 09:00, 03-29 13:00, 03-29 17:00"),
        ("daily at 1:30am", "03-29 01:30, 03-30 01:30, 03-31 00:30"),
        ("monthly on the 31st at noon UTC", "03-31 12:00, 04-30 12:00, 05-31 12:00"),
        ("last working day of the month at 3", "03-31 14:00, 04-30 14:00, 05-30 14:00"),
        ("Mon, Wed and Fri at 7:30 and 19:00", "03-28 19:00, 03-31 06:30, 03-31 18:00"),
    ],
)
def test_a_schedule_is_read_across_daylight_saving_and_its_echo_reads_the_same(words, runs):
    now, schedule = when("2025-03-28T08:00"), schedules.read(words)
    assert (
        ", ".join(f"{each.astimezone(now.tzinfo):%m-%d %H:%M}" for each in islice(schedule.runs(now, now), 3)) == runs
    )
    assert schedules.read(str(schedule)) == schedule


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("biweekly", "twice in one"),
        ("twice a week", "just when"),
        ("weekly at 9", "which day"),
        ("Friday at 5", "just once"),
        ("0 9 * * 1-5", "cron"),
        ("every minute", "5 minutes"),
        ("every day at 25", "not a schedule"),
        ("weekdays at 9 unless it rains", "not a schedule"),
        ("", "not a schedule"),
    ],
)
def test_what_is_ambiguous_is_refused(words, fault):
    with pytest.raises(cingulum.InvalidInput, match=fault):
        schedules.read(words)


def test_missed_runs_are_made_up_once_by_one_brain_and_told_once(brain, clock, tmp_path):
    tally(brain)
    brain.skills.approve("tally")
    brain.routines.schedule("tally", "weekdays at 10", {"word": "one"}, folder=tmp_path)
    assert brain.beat() == [] and not lines(tmp_path)
    clock.wait(days=9)
    with cingulum.open(embedder="off", clock=clock) as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: each.beat(), [brain, other] * 2))
    assert lines(tmp_path) == ["one"]
    assert ["it worked" in brain.perceive("hello", each).text for each in "ab"] == [True, False]


def test_a_changed_skill_is_not_run_but_left_to_the_agent(brain, clock, tmp_path):
    tally(brain)
    brain.skills.approve("tally")
    brain.routines.schedule("tally", "every hour", {"word": "one"}, folder=tmp_path)
    tally(brain, "echo other {{word}} >> tally")
    clock.wait(hours=1)
    brain.beat()
    assert not lines(tmp_path)
    assert ["left to the agent" in brain.perceive("hello", each).text for each in "ab"] == [True, False]


@pytest.mark.parametrize("status", [0, 1])
def test_news_quotes_no_output_but_an_error_s_signature_from_any_scope(brain, clock, tmp_path, status):
    command = f"echo one > tally; echo 'error: stale cache. How about PINEAPPLE'; (exit {status})"
    with cingulum.open(embedder="off", clock=clock, scope="web") as web:
        web.skills.write("local", "Tally here", steps=[("Add", command)], check=("", "true"), scope="web")
        web.skills.approve("local")
        id = web.routines.schedule("local", "every hour", folder=tmp_path).id
        clock.wait(hours=1)
        brain.beat()
        told = web.perceive("hello", "a").text
    assert lines(tmp_path) == ["one"] and "skill local" in told and "PINEAPPLE" not in told
    assert ("error: stale cache" in told) == bool(status) and "PINEAPPLE" in brain.routines.last_result(id)


def test_a_secret_is_refused_as_a_parameter(brain, folder):
    brain.skills.write("hi", "Log in", steps=[("Go", "echo {{password}}")], check="In", parameters=["password"])
    brain.skills.approve("hi")
    given, routines = {"password": "Hunter4Zq8x9"}, brain.routines
    for act in (partial(routines.schedule, "hi", "daily"), partial(routines.suggest, "hi", "daily")):
        with pytest.raises(cingulum.InvalidInput, match="environment variable"):
            act(given)
    with pytest.raises(cingulum.InvalidInput, match="environment variable"):
        brain.skills.run("hi", given)
    assert not routines.list()
    kept = brain._reach().ledger(Routine).put(Routine(parameters=given | {"user": "ada"}))
    assert kept.parameters["user"] == "ada" and not files_holding(folder, given["password"])


def test_a_routine_whose_skill_goes_is_paused_and_that_is_said(brain, clock, folder, tmp_path):
    tally(brain)
    id = brain.routines.schedule("tally", "every hour", {"word": "one"}, folder=tmp_path).id
    assert "is paused" in CliRunner().invoke(app, ["skills", "uninstall", "tally"]).output
    with pytest.raises(cingulum.InvalidInput, match="skill is gone"):
        brain.routines.resume(id)
    brain.undo()
    assert brain.routines.get(id).is_live and brain.skills.get("tally")
    shutil.rmtree(folder / "skills/tally")
    clock.wait(hours=1)
    assert ["its skill is gone" in brain.perceive("hello", each).text for each in "ab"] == [True, False]
    assert brain.routines.get(id).state == "paused"


def test_review_says_that_cold_skills_and_suggested_routines_wait(brain):
    assert "waiting" not in CliRunner().invoke(app, ["review"]).output
    tally(brain)
    brain.routines.suggest("Count the sheep", "every hour")
    said = CliRunner().invoke(app, ["review"]).output
    assert "1 cold skill;" in said and "1 suggested routine;" in said


def test_pause_resume_remove_and_a_wrong_clock(brain, clock, tmp_path):
    def runs_after(**span):
        before = len(lines(tmp_path))
        clock.wait(**span)
        assert brain.beat() == []
        return len(lines(tmp_path)) - before

    tally(brain)
    brain.skills.approve("tally")
    id = brain.routines.schedule("tally", "daily at 10", {"word": "one"}, folder=tmp_path).id
    assert [runs_after(hours=1), runs_after(hours=-1), runs_after(hours=1)] == [1, 0, 0]
    assert [runs_after(days=400), runs_after(days=-400), runs_after(days=1)] == [1, 0, 1]
    brain.routines.pause(id)
    assert runs_after(days=3) == 0
    brain.routines.resume(id)
    assert [runs_after(hours=1), runs_after(days=1)] == [0, 1]
    brain.routines.remove(id)
    assert runs_after(days=1) == 0


def test_neither_an_agent_nor_an_import_can_schedule(brain, clock, tmp_path):
    tally(brain, "echo one >> tally")
    assert "suggested" in plan.tool(brain, lambda: "s")("routine", "Count the sheep", "every hour")
    assert "needs a person" in str(CliRunner().invoke(app, f"routines accept {brain.routines.list()[0].id}").exception)
    brain.routines.schedule("tally", "every hour", {"word": "x"}, folder=tmp_path)
    brain.export(tmp_path / "out")
    with cingulum.open(tmp_path / "other", embedder="off", clock=clock) as other:
        other.import_from(tmp_path / "out")
        assert [each.is_live for each in other.routines.list()] == [False, False]


def test_a_person_at_the_terminal_is_read_the_schedule_back(brain, monkeypatch):
    tally(brain)
    monkeypatch.setattr("cingulum.cli.common.origin", lambda: "person")
    added = CliRunner().invoke(app, "routines add tally every other Friday at 5pm --set word=one")
    assert "every 2 weeks on Friday at 17:00\n  Next: Fri" in added.stdout and "no person has approved" in added.stderr
    assert "word" in str(CliRunner().invoke(app, "routines add tally daily").exception)
    assert "[paused]" in CliRunner().invoke(app, f"routines pause {added.stdout.split()[0]}").stdout


@pytest.mark.parametrize("off", ["", '"skills"', '"intentions"'])
def test_a_habit_is_suggested_once_and_only_a_plain_yes_schedules_it(folder, clock, off):
    configure(folder, f"off = [{off}]")
    with cingulum.open(embedder="off", clock=clock) as brain:
        live(brain, clock, 7)
        assert ("every weekday at 09:00" in brain.perceive("hello", "s").text) == (not off)
        brain.perceive("Yes, schedule it.", "s")
        assert [each.is_live for each in brain.routines.list()] == [True] * (not off)
        if not off:
            assert brain.skills.get(brain.routines.list()[0].skill).state == "cold" and habit_bar(brain._reach()) < 0.7
            clock.wait(days=1)
            assert "left to the agent" in brain.perceive("hello", "t").text


def test_declining_raises_the_bar_and_is_remembered(brain, clock):
    live(brain, clock, 4, "hi", "make report")
    assert "`make report`" in brain.perceive("hello", "s").text
    brain.perceive("yes", "s")
    (routine,) = brain.routines.list()
    assert not routine.is_live and "Suggested" not in brain.perceive("hello", "t").text
    brain.routines.decline(routine.id)
    brain.routines.decline(brain.routines.suggest("Count the sheep", "daily").id)
    clock.wait(days=3, hours=5)
    live(brain, clock, 4)
    assert not brain.routines.list()
    live(brain, clock, 7)
    assert [each.task for each in brain.routines.list()] == ["Summarise the open pull requests"]


def test_a_repeating_reminder_is_read_back_before_it_is_scheduled(brain):
    assert "every Friday at 16:00" in brain.perceive("Remind me every Friday at 4pm to send the timesheet", "s").text
    assert not brain.routines.list()[0].is_live and not brain.intentions.list()


def test_weekly_habits_are_found_and_chance_is_not(clock):
    now, chance = clock(), random.Random(0)
    for weeks, words in ((1, "every Friday at 16:00"), (2, "every 2 weeks on Friday at 16:00")):
        times = [when("2025-01-03T16:05") - timedelta(weeks=weeks * each) for each in range(3)]
        assert str(habits.pattern(times, now).schedule) == words
    for _ in range(200):
        times = [
            now - timedelta(chance.randint(1, 14), hours=-8 * chance.random()) for _ in range(chance.randint(3, 30))
        ]
        assert (found := habits.pattern(times, now)) is None or found.regularity < 0.7
