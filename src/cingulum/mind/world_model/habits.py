"""What is known of a command in a project, and the chance that follows from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from cingulum.intake.ledger import Entry

# How a command stands to its last run in the session: there was none, it failed or worked, and something has changed.
Situation = Literal["first", "failed", "failed, changed", "worked", "worked, changed"]
# How often it worked, and how often it failed.
Counts = tuple[float, float]

PROJECT = "project"
HALF_LIFE = timedelta(days=21)
# Each run also pushes the earlier ones back, so that a command which breaks is soon known to be broken.
KEPT_PER_RUN, KEPT_PER_PROJECT_RUN = 0.85, 0.995
PRIORS: dict[Situation, float] = {
    "first": 0.8,
    "failed": 0.2,
    "failed, changed": 0.5,
    "worked": 0.95,
    "worked, changed": 0.8,
}
# A coarser estimate counts as this many runs, and all runs in other situations as this many at most.
BACKING, PROJECT_BACKING, ELSEWHERE = 2.0, 10.0, 1.5
# The step before is seldom the cause, so it needs more runs to be believed.
SEQUENCE_BACKING = 6.0
KEEPS_FAILING = 3
NONE: Counts = 0.0, 0.0


@dataclass(frozen=True, kw_only=True)
class Habit(Entry):
    """A command, a program or a whole project. Counts are faded to `seen`. Other commands are named by their keys.

    `streak` counts the failures in a row that lay with the command itself. An error is (words, weight, session).
    """

    KIND = "world_habit"
    CLOSED = ("sound",)

    text: str = ""
    seen: datetime | None = None
    runs: int = 0
    failures: int = 0
    streak: int = 0
    last_worked: bool = True
    situations: Mapping[str, Counts] = field(default_factory=dict)
    after: Mapping[str, Counts] = field(default_factory=dict)
    then: Mapping[str, Counts] = field(default_factory=dict)
    errors: tuple[tuple[str, float, str], ...] = ()
    instead: str = ""

    def freshness(self, now: datetime) -> float:
        return fading(self.seen or now, now)

    def counts(self, situation: Situation, now: datetime) -> Counts:
        return scaled(self.situations.get(situation, NONE), self.freshness(now))

    def whole(self, now: datetime) -> Counts:
        return scaled(total(self.situations.values()), self.freshness(now))


def fading(then: datetime, now: datetime) -> float:
    return float(0.5 ** max(0.0, (now - then) / HALF_LIFE))


def scaled(counts: Counts, by: float) -> Counts:
    return counts[0] * by, counts[1] * by


def total(several: Iterable[Counts]) -> Counts:
    listed = list(several)
    return sum(each[0] for each in listed), sum(each[1] for each in listed)


def chance(project: Habit, program: Habit, command: Habit, situation: Situation, before: str, now: datetime) -> float:
    """From the project's rate down to the very command after the very step, each level backed by the one above."""
    estimate = _backed(project.counts(situation, now), PRIORS[situation], PROJECT_BACKING)
    own, own_whole = command.counts(situation, now), command.whole(now)
    kindred = _less(program.counts(situation, now), own), _less(program.whole(now), own_whole)
    for here, whole in (kindred, (own, own_whole)):
        # What it did a moment ago, with nothing changed, says more than any other situation.
        elsewhere = _less(whole, here)
        weight = sum(elsewhere)
        if weight and situation not in ("failed", "worked"):
            estimate = _backed(scaled(elsewhere, min(1.0, ELSEWHERE / weight)), estimate, BACKING)
        estimate = _backed(here, estimate, BACKING)
    if situation in ("failed", "worked"):
        return estimate
    return _backed(scaled(command.after.get(before, NONE), command.freshness(now)), estimate, SEQUENCE_BACKING)


def _backed(counts: Counts, prior: float, weight: float) -> float:
    return (counts[0] + weight * prior) / (sum(counts) + weight)


def _less(counts: Counts, part: Counts) -> Counts:
    return max(0.0, counts[0] - part[0]), max(0.0, counts[1] - part[1])
