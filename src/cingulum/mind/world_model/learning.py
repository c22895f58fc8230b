"""Take in the outcomes of one session's steps."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from cingulum.attention.protocol import Step
from cingulum.intake.ledger import Ledger, Page
from cingulum.mind.world_model import habits
from cingulum.mind.world_model.acts import Act, act_of, key_of, shows_failing_tests
from cingulum.mind.world_model.habits import KEEPS_FAILING, NONE, PROJECT, Counts, Habit, Situation
from cingulum.mind.world_model.trail import Door, Trail, latest
from cingulum.turn.audit.commands import Kind
from cingulum.turn.practice.errors import signature
from cingulum.turn.practice.hazards import hazard

NEIGHBOURS_HELD, ERRORS_HELD = 6, 3
# An outcome is a surprise if it had less than this chance, on at least this much faded evidence.
SURPRISING, SETTLED = 0.15, 2.5
# These judge the code, and are meant to fail while it is wrong.
_JUDGES: tuple[Kind, ...] = ("test", "lint", "types", "build", "run")
# Two commands of one of these kinds have the same purpose, whatever their words.
_PURPOSES: tuple[Kind, ...] = ("test", "lint", "types", "build", "install", "migrate", "deploy", "publish")


class Seen(NamedTuple):
    step: Step
    at: datetime


class Lesson:
    """One transaction's learning. `surprises` are the commands whose last outcome went against their record."""

    def __init__(self, page: Page[Habit], trails: Ledger[Trail], session: str, scope: str) -> None:
        self._page, self._trails = page, Page(trails, page.write, undoable=False)
        self._session, self._scope = session, scope
        key = key_of("session", session)
        self._trail = next(iter(self._trails.find(key=key)), Trail(key=key, scope=scope))
        self._held: dict[str, Habit] = {}
        self._changed: set[str] = set()
        self.surprises: dict[str, bool] = {}

    def learn(self, steps: Iterable[Seen], door: Door) -> int:
        """Gives the number of commands that were new to it."""
        count, before = 0, self._trail
        for step, at in steps:
            act = act_of(step.action)
            if not (act.program or act.changes):
                continue
            self._trail, is_new = self._trail.meeting(act, door)
            if is_new and act.program:
                self._observe(act, step, at)
                count += 1
            if is_new:
                self._trail = self._trail.following(act, step.worked)
        for key in self._changed:
            self._page.put(self._held[key])
        if self._trail != before:
            self._trails.put(self._trail)
        return count

    def _get(self, key: str) -> Habit:
        if key not in self._held:
            found = self._page.find(key=key, scope=self._scope)
            self._held[key] = found[0] if found else Habit(key=key, scope=self._scope, state="sound")
        return self._held[key]

    def _set(self, habit: Habit) -> None:
        self._held[habit.key] = habit
        self._changed.add(habit.key)

    def _observe(self, act: Act, step: Step, at: datetime) -> None:
        trail, situation = self._trail, self._trail.situation(act)
        is_red = act.kind in _JUDGES and not step.worked
        is_red = is_red and (situation.endswith("changed") or shows_failing_tests(step.output))
        error = "" if step.worked else signature(step.output)
        if act.command:
            self._note_surprise(act, step.worked, is_red, at)
        self._set(_counted(self._get(PROJECT), situation, step.worked, at, habits.KEPT_PER_PROJECT_RUN))
        for key, text in {act.program_key: act.program, act.key: act.command or act.program}.items():
            was = self._get(key)
            habit = _counted(was, situation, step.worked, at, habits.KEPT_PER_RUN)
            habit = replace(habit, text=text, errors=_with_error(was.errors, error, self._session))
            if key != act.program_key:
                after = _added(was.after, trail.context, step.worked, was, at, habits.KEPT_PER_RUN)
                streak = was.streak if habit.seen != at else 0 if step.worked else was.streak + (not is_red)
                habit = replace(habit, after=after, streak=streak)
            state = "failing" if habit.streak >= KEEPS_FAILING else "sound"
            self._set(replace(habit, state=state, sources=(self._session, *(each[2] for each in habit.errors))))
        self._relate(act, step.worked, at)

    def _note_surprise(self, act: Act, worked: bool, is_red: bool, at: datetime) -> None:
        habit = self._get(act.key)
        if self.surprises.get(act.key, worked) != worked:  # It is back to its old ways.
            del self.surprises[act.key]
        elif sum(counts := habit.whole(at)) >= SETTLED and not is_red:
            is_unusual = counts[not worked] / sum(counts) < SURPRISING
            if is_unusual and (habit.state == "failing" if worked else habit.last_worked):
                self.surprises[act.key] = worked

    def _relate(self, act: Act, worked: bool, at: datetime) -> None:
        trail = self._trail
        if trail.before and trail.before_worked and trail.before != act.key and (one := self._get(trail.before)).runs:
            self._set(replace(one, then=_added(one.then, act.key, True, one, at, habits.KEPT_PER_RUN)))
        if worked and act.command and act.key not in trail.stuck and not hazard(act.command):
            for failed in map(self._get, filter(None, trail.stuck)):
                if failed.runs and not failed.last_worked and _serves_for(act, act_of(failed.text)):
                    self._set(replace(failed, instead=act.key))


def _serves_for(act: Act, failed: Act) -> bool:
    words, tried = set(act.command.split()), set(failed.command.split())
    is_alike = act.program == failed.program or 2 * len(words & tried) >= max(len(words), len(tried))
    return act.kind == failed.kind and (act.kind in _PURPOSES or is_alike)


def _counted(habit: Habit, situation: Situation, worked: bool, at: datetime, kept: float) -> Habit:
    is_latest = at >= (habit.seen or at)
    return replace(
        habit,
        situations=_added(habit.situations, situation, worked, habit, at, kept),
        seen=at if is_latest else habit.seen,
        last_worked=worked if is_latest else habit.last_worked,
        runs=habit.runs + 1,
        failures=habit.failures + (not worked),
    )


def _added(
    table: Mapping[str, Counts], key: str, worked: bool, habit: Habit, at: datetime, kept: float
) -> dict[str, Counts]:
    """An import may bring a run that is older than those counted, and it comes in faded."""
    weight, fresh = habits.fading(at, habit.seen or at), habit.freshness(at)
    faded = {name: habits.scaled(each, fresh * kept**weight) for name, each in table.items()}
    added = habits.total([faded.get(key, NONE), (weight * worked, weight * (not worked))])
    return {name: (round(a, 3), round(b, 3)) for name, (a, b) in latest(faded, key, added, NEIGHBOURS_HELD).items()}


def _with_error(
    errors: tuple[tuple[str, float, str], ...], error: str, session: str
) -> tuple[tuple[str, float, str], ...]:
    """The most usual first. Two that differ only in their numbers are one."""
    if not error:
        return errors
    same = [each for each in errors if re.sub(r"\d+", "", each[0]) == re.sub(r"\d+", "", error)]
    others = [(each[0], round(each[1] * habits.KEPT_PER_RUN, 3), each[2]) for each in errors if each not in same]
    weight = round(1 + habits.KEPT_PER_RUN * sum(each[1] for each in same), 3)
    return tuple(sorted([(error, weight, session), *others[: ERRORS_HELD - 1]], key=lambda each: -each[1]))
