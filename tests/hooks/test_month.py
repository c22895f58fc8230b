"""A month of one project's life, through the real hook and its resident."""

import os
import signal
from datetime import date, datetime, time, timedelta

import pytest
from hooks.agents import Agent, context, end_residents, eventually, resident

import cingulum

# On the resident's path, this sets its clock by a file, so that a day can pass without a restart.
CLOCK = """
import sys

if "cingulum.hooks.resident" in sys.orig_argv:
    from datetime import datetime, timedelta
    from pathlib import Path

    from cingulum import opening

    ahead = Path(__file__).with_name("seconds")
    opening.open.__kwdefaults__["clock"] = lambda: datetime.now().astimezone() + timedelta(0, float(ahead.read_text()))
"""
REFUSED = "psycopg2.OperationalError: could not connect to server: Connection refused"
START = "docker compose up -d db"
GOAL = "move billing to the new ledger"
PROMISE = "send Priya the audit figures"


class Month:
    def __init__(self, clocks, project):
        clocks.mkdir()
        (clocks / "sitecustomize.py").write_text(CLOCK)
        self._file, self._project = clocks / "seconds", project
        self._env = {"PYTHONPATH": os.pathsep.join(filter(None, [str(clocks), os.environ.get("PYTHONPATH")]))}
        self._ahead = timedelta()
        self.told = {}

    def now(self):
        return datetime.now().astimezone() + self._ahead

    def day(self, number, message):
        """A session that opens at eleven, outside anyone's quiet hours."""
        morning = datetime.combine(date.today() + timedelta(number), time(11)).astimezone()
        self._ahead = morning - datetime.now().astimezone()
        fresh = self._file.with_suffix(".new")
        fresh.write_text(str(self._ahead.total_seconds()))
        fresh.replace(self._file)
        agent = Agent("claude-code", f"day-{number}", self._project, self._env)
        self.told[number] = context(agent.start()) + context(agent.prompt(message))
        return agent


@pytest.fixture
def month(tmp_path, project):
    return Month(tmp_path / "clocks", project)


@pytest.mark.slow
def test_a_month_of_skills_promises_and_goals(month, folder, project, embedder):
    brain = cingulum.open(embedder=embedder, clock=month.now)
    scope, pids = brain.scope_of(project), set()

    def learned():
        return next((each for each in brain.skills.list(scope=scope) if each.source == "self"), None)

    def leave(agent, reply="That is all for today."):
        agent.reply(reply)
        agent.end()
        pids.add(resident(folder))

    def meet_the_failure(agent, *, cured):
        """Gives what the agent was told before it ran the tests."""
        told = context(agent.run("pytest", REFUSED, ok=False)[0])
        agent.run(START, "Container db started")
        agent.run("pytest", "12 passed" if cured else REFUSED, ok=cured)
        leave(agent)
        return told

    with brain:
        meet_the_failure(month.day(1, f"My goal is to {GOAL}. First run the tests."), cured=True)
        meet_the_failure(month.day(2, f"I'll {PROMISE} in a week. Now check the tax rounding."), cured=True)
        skill = eventually(learned)
        assert (skill.state, skill.successes) == ("cold", 0) and START in [step.command for step in skill.steps]
        brain.sleep()

        told = meet_the_failure(month.day(8, "The tests cannot connect to the server"), cured=True)
        eventually(lambda: learned().successes == 1)
        assert skill.name not in month.told[8] + told and learned().state == "cold"
        brain.sleep()
        assert learned().state == "active"
        end_residents(folder, signal.SIGTERM)

        agent = month.day(9, "Tidy the shipping rates")
        month.told[9] += context(agent.prompt("And then the labels"))
        offered = meet_the_failure(agent, cured=True)
        assert skill.name in offered

        for day in (16, 17, 18):
            assert skill.name in meet_the_failure(month.day(day, "Add refunds to the API"), cured=False)
        eventually(lambda: learned().state == "benched")
        end_residents(folder, signal.SIGKILL)

        agent = month.day(30, f"The tests say {REFUSED}")
        assert skill.name not in month.told[30] + context(agent.run("pytest", REFUSED, ok=False)[0])
        leave(agent)

        raised = {day: told.count("Open loop") for day, told in month.told.items() if "Open loop" in told}
        assert raised == {9: 1} and PROMISE in month.told[9]
        assert len(pids) == 3 and all(GOAL in month.told[day].lower() for day in (2, 9))
        assert sum(GOAL in goal.title.lower() for goal in brain.goals.list(scope=scope)) == 1
