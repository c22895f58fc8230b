"""Ask how a command, a plan or each of several alternatives is likely to go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.intake.redaction import redact
from cingulum.mind.world_model import habits
from cingulum.mind.world_model.acts import COMMAND_CHARACTERS, act_of, key_of
from cingulum.mind.world_model.habits import PROJECT, Habit
from cingulum.mind.world_model.trail import Trail

NAME = "world_model"
MOST_ACTIONS = 20
STEPS_AHEAD = 3
# A step usually comes next if it has done so more than once, and in this share of cases.
USUALLY, MORE_THAN_ONCE = 0.5, 1.2


@dataclass(frozen=True, slots=True, kw_only=True)
class Prediction:
    """The `chance` that an action works. `runs` and `failures` are those of the `basis`, the closest thing on record.

    `error` is the usual one, `instead` worked right after it had failed, and `then` are the steps that usually follow.
    """

    action: str
    chance: float
    basis: Literal["command", "program", "project", "nothing"]
    runs: int = 0
    failures: int = 0
    seen: datetime | None = None
    error: str = ""
    instead: str = ""
    then: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Forecast:
    """The `chance` that every step works. Each step's own takes it that those before it did."""

    chance: float
    steps: Sequence[Prediction]


class World:
    """With a `session`, its latest steps are the context. Without, an action is taken to be a session's first."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach

    def predict(self, action: str, *, session: str | None = None, scope: str | None = None) -> Prediction:
        return self.chain([action], session=session, scope=scope).steps[0]

    def chain(self, actions: Sequence[str], *, session: str | None = None, scope: str | None = None) -> Forecast:
        trail, scope = self._context(actions, session, scope)
        steps = []
        for action in actions:
            steps.append(self._predicted(action, trail, scope))
            trail = trail.following(act_of(action), True)
        return Forecast(math.prod(each.chance for each in steps), steps)

    def compare(
        self, actions: Sequence[str], *, session: str | None = None, scope: str | None = None
    ) -> list[Prediction]:
        """The likeliest to work comes first."""
        trail, scope = self._context(actions, session, scope)
        return sorted((self._predicted(each, trail, scope) for each in actions), key=lambda each: -each.chance)

    def _context(self, actions: Sequence[str], session: str | None, scope: str | None) -> tuple[Trail, str]:
        self._reach.require(NAME)
        if not isinstance(actions, list | tuple) or not 0 < len(actions) <= MOST_ACTIONS:
            raise InvalidInput(f"give a list of 1 to {MOST_ACTIONS} actions")
        if not all(gate.text(each, "an action").strip() for each in actions):
            raise InvalidInput("an action cannot be empty")
        key = None if session is None else key_of("session", gate.name(session, "a session's id"))
        found = self._reach.ledger(Trail).find(key=key) if key else []
        trail = found[0] if found else Trail(scope=self._reach.desk.store.scope)
        self._reach.desk.churn.ran((NAME, True, False))
        return trail, trail.scope if scope is None else scopes.checked(scope)

    def _predicted(self, action: str, trail: Trail, scope: str) -> Prediction:
        act, now = act_of(action), self._reach.desk.clock()
        project, program = known(self._reach, PROJECT, scope), known(self._reach, act.program_key, scope)
        command = known(self._reach, act.key, scope) if act.command else Habit()
        closest = command if command.runs else program if program.runs else project
        return Prediction(
            action=act.command or redact(action).text.strip().partition("\n")[0][:COMMAND_CHARACTERS],
            chance=habits.chance(project, program, command, trail.situation(act), trail.context, now),
            basis="command"
            if command.runs
            else "program"
            if program.runs
            else "project"
            if project.runs
            else "nothing",
            runs=closest.runs,
            failures=closest.failures,
            seen=closest.seen,
            error=closest.errors[0][0] if closest.errors else "",
            instead=way_round(self._reach, command),
            then=self._ahead(closest),
        )

    def _ahead(self, habit: Habit) -> list[str]:
        path = [habit]
        while len(path) <= STEPS_AHEAD and path[-1].then:
            weights = {key: sum(counts) for key, counts in path[-1].then.items()}
            key = max(weights, key=weights.__getitem__)
            is_usual = weights[key] >= max(MORE_THAN_ONCE, USUALLY * sum(weights.values()))
            following = known(self._reach, key, habit.scope)
            if not (is_usual and following.runs) or following in path:
                break
            path.append(following)
        return [each.text for each in path[1:]]


def known(reach: Reach, key: str, scope: str) -> Habit:
    """That of the nearest scope which has one, or else a blank."""
    return max(reach.ledger(Habit).find(scope, key=key), key=lambda each: len(each.scope), default=Habit())


def way_round(reach: Reach, habit: Habit) -> str:
    """Only while the one still fails and the other still works."""
    other = known(reach, habit.instead, habit.scope) if habit.instead and not habit.last_worked else Habit()
    return other.text if other.last_worked else ""
