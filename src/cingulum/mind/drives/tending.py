"""Weigh the needs, let the greatest propose a goal, and learn from what becomes of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.mind.drives import measures
from cingulum.mind.drives.gauges import DRIVES, Drive, Gauge
from cingulum.mind.goals.aims import SUNK_UNDER, Aim
from cingulum.mind.goals.stack import Change, Stack
from cingulum.mind.mood.feelings import Feelings
from cingulum.store.write import Operation


class Want(NamedTuple):
    set_point: float
    goal: str


# A wrong memory does the most harm, and a chore the least.
WANTS: dict[Drive, Want] = {
    "coverage": Want(0.75, "Answer the questions that memory keeps missing"),
    "competence": Want(0.7, "Learn from the work that keeps failing"),
    "integrity": Want(0.8, "Settle the memories that contradict each other"),
    "upkeep": Want(0.6, "Catch up on the memory's upkeep"),
    "bond": Want(0.7, "Stop needing the same corrections"),
}
# A goal is proposed from this pressure and closes at none, so that it does not come and go.
PROPOSES_FROM = 0.2
# A success takes a weight this share of the way to the most, and a refusal to the least.
LEAST_WEIGHT, MOST_WEIGHT, LEARNING_RATE = 0.5, 1.5, 0.2
QUIET_AFTER_REFUSAL = timedelta(days=30)


@dataclass(frozen=True, kw_only=True)
class Need:
    """`level` is how far it is met, from 0 to 1, and `pressure` the share by which that is under its set point.

    Needs are ordered by pressure times `weight`. `goal` is the id of the open goal that it has proposed.
    """

    name: Drive
    level: float
    set_point: float
    pressure: float
    weight: float
    rewards: int
    causes: tuple[str, ...]
    remedies: tuple[str, ...]
    goal: str | None = None


Adjustment = Callable[[Gauge], Gauge]


class Tending:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._gauges = reach.ledger(Gauge)
        self._stack = reach.part(Stack)

    def tend(
        self, operation: Operation, now: datetime, *, asleep: bool = False, dry_run: bool = False
    ) -> tuple[list[Need], list[str]]:
        """Gives the needs, and a sentence for each goal that it closed or proposed."""
        strains = measures.strains(self._reach, now, now if asleep else self._read()["upkeep"].slept_at)
        done: list[str] = []
        if self._reach.is_on("goals"):
            if not dry_run:
                self._learn(self._needs(strains), now)
            done = self._steer(self._needs(strains), operation, now, dry_run)
        if not dry_run:
            needs = self._needs(strains)
            self._learn(needs, now)
            self._adjust({need.name: _measured(need, now if asleep else None) for need in needs})
        return self._needs(strains), done

    def reward(self, drive: Drive) -> None:
        """Something that this need wanted has come about, which makes the need count for a little more."""
        if self._reach.is_on("drives"):
            self._adjust({drive: _rewarded})
            self._reach.part(Feelings).stir("need met")

    def _adjust(self, adjustments: Mapping[Drive, Adjustment]) -> None:
        held = self._read()
        if due := {drive: each for drive, each in adjustments.items() if each(held[drive]) != held[drive]}:
            with self._gauges.writing() as page:
                for drive, adjustment in due.items():
                    page.put(adjustment(next(iter(page.find(key=drive)), Gauge(key=drive))))

    def _read(self) -> dict[str, Gauge]:
        kept = {each.key: each for each in self._gauges.open(scopes.EVERY)}
        return {drive: kept.get(drive, Gauge(key=drive)) for drive in DRIVES}

    def _proposals(self) -> dict[str, Aim]:
        return {each.drive: each for each in self._stack.ledger.open(scopes.GLOBAL) if each.proposed}

    def _needs(self, strains: Mapping[Drive, Sequence[measures.Strain]]) -> list[Need]:
        gauges, proposals, needs = self._read(), self._proposals(), []
        for drive, some in strains.items():
            level, set_point = 1 / (1 + sum(each.load for each in some)), WANTS[drive].set_point
            need = Need(
                name=drive,
                level=round(level, 3),
                set_point=set_point,
                pressure=round(max(0.0, 1 - level / set_point), 3),
                weight=round(gauges[drive].weight, 3),
                rewards=gauges[drive].rewards,
                causes=tuple(each.cause for each in some),
                remedies=tuple(dict.fromkeys(each.remedy for each in some if each.remedy)),
                goal=proposals[drive].id if drive in proposals else None,
            )
            needs.append(need)
        return sorted(needs, key=lambda each: (-each.pressure * each.weight, each.level / each.set_point))

    def _steer(self, needs: Sequence[Need], operation: Operation, now: datetime, dry_run: bool) -> list[str]:
        gauges, proposals = self._read(), self._proposals()
        met = [need for need in needs if need.goal and not need.pressure]
        pressing = [
            need for need in needs if need.pressure >= PROPOSES_FROM and (gauges[need.name].quiet_until or now) <= now
        ]
        # A proposal that is set aside or neglected makes way for the next.
        passed = {name for name, aim in proposals.items() if aim.state != "active" or aim.weight(now, {}) < SUNK_UNDER}
        new = [need for need in [each for each in pressing if each.name not in passed][:1] if not need.goal]
        stale = [need for need in needs if need.goal and need.pressure and proposals[need.name].note != _note(need)]
        if (met or new or stale) and not dry_run:
            with self._stack.changing(operation, now) as change:
                for need in (*met, *new, *stale):
                    _follow(change, need)
        return [
            *(f"The need for {need.name} is met, which closes its goal." for need in met),
            *(f"The need for {need.name} proposes a goal: {WANTS[need.name].goal}." for need in new),
        ]

    def _learn(self, needs: Sequence[Need], now: datetime) -> None:
        """From what became of each proposal. One that was closed with its need still pressing was turned down."""
        gauges, lessons = self._read(), dict[Drive, Adjustment]()
        for need in needs:
            if not (id := gauges[need.name].goal):
                continue
            aim = next(iter(self._stack.ledger.find(id=id)), None)
            if aim is None:
                lessons[need.name] = _once(id, lambda gauge: gauge)
            elif aim.state == "done" and need.pressure < PROPOSES_FROM:
                lessons[need.name] = _once(id, _rewarded)
            elif not aim.is_open:
                lessons[need.name] = _once(id, lambda gauge: _refused(gauge, now))
        self._adjust(lessons)


def _note(need: Need) -> str:
    causes = "; ".join(need.causes)
    return " ".join([f"{causes[:1].upper()}{causes[1:]}.", *need.remedies])


def _follow(change: Change, need: Need) -> None:
    """Another process may have got here first."""
    own = [each for each in change.page.find(key="", scope=scopes.GLOBAL) if each.proposed and each.drive == need.name]
    aim = next((each for each in own if each.is_open), None)
    if aim and not need.pressure:
        change.finish(aim, is_sure=True)
    elif aim:
        change.page.put(replace(aim, note=_note(need), claimed_at=None))
    elif not need.goal:
        change.add(Aim(title=WANTS[need.name].goal, note=_note(need), drive=need.name, proposed=True))


def _measured(need: Need, slept_at: datetime | None) -> Adjustment:
    def measured(gauge: Gauge) -> Gauge:
        slept = slept_at if slept_at and need.name == "upkeep" else gauge.slept_at
        return replace(gauge, pressure=need.pressure, goal=need.goal or gauge.goal, slept_at=slept)

    return measured


def _once(goal: str, lesson: Adjustment) -> Adjustment:
    return lambda gauge: replace(lesson(gauge), goal="") if gauge.goal == goal else gauge


def _rewarded(gauge: Gauge) -> Gauge:
    return replace(gauge, weight=gauge.weight + LEARNING_RATE * (MOST_WEIGHT - gauge.weight), rewards=gauge.rewards + 1)


def _refused(gauge: Gauge, now: datetime) -> Gauge:
    weight = gauge.weight + LEARNING_RATE * (LEAST_WEIGHT - gauge.weight)
    return replace(gauge, weight=weight, quiet_until=now + QUIET_AFTER_REFUSAL)
