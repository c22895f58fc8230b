"""A goal as it is stored and as it is shown, and how goals are ordered."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast

from cingulum.cognition.strength import DAY_SECONDS
from cingulum.intake.ledger import Entry

GoalState = Literal["active", "suspended", "done", "abandoned"]
Claim = Literal["done", "abandoned", "suspended", "changed"]
Priority = Literal["low", "normal", "high"]
Setter = Literal["person", "agent", "brain"]

IMPORTANCE = {"low": 0.3, "normal": 0.6, "high": 1.0}
FIRST_COMMITMENT = {"person": 0.8, "agent": 0.6, "brain": 0.5}
# Each return to a goal takes its commitment this share of the way to 1.
RENEWAL = 0.4
NEGLECT_HALF_LIFE_DAYS = 21.0
# A date pulls half as hard from this many days before, and again from this many after.
NEARING_DAYS, OVERDUE_DAYS = 3.0, 7.0
DATE_WEIGHT, DRIVE_WEIGHT = 0.8, 0.3
# A person's goal of normal priority gets here after seven weeks of neglect.
SUNK_UNDER = 0.1


@dataclass(frozen=True, kw_only=True)
class Aim(Entry):
    """A step is an aim with a `parent`. It is `approved` if a person set it, and `proposed` if a drive did."""

    KIND = "goal"
    CLOSED = ("done", "abandoned")

    title: str = ""
    note: str = ""
    parent: str = ""
    place: int = 0
    priority: Priority = "normal"
    drive: str = ""
    due: datetime | None = None
    progress: float = 0.0
    commitment: float = 0.0
    approved: bool = False
    proposed: bool = False
    set_at: datetime | None = None
    touched_at: datetime | None = None
    raised_at: datetime | None = None
    claimed_at: datetime | None = None
    claimed_in: str = ""
    claimed_as: Claim = "done"
    # The date and the priority that it would have, if it is claimed as changed.
    claimed_due: datetime | None = None
    claimed_priority: Priority = "normal"
    is_mourned: bool = False
    # The goal whose closing closed it, so that both reopen together.
    closed_with: str = ""

    @property
    def origin(self) -> Setter:
        return "person" if self.approved else "brain" if self.proposed else "agent"

    @property
    def is_open(self) -> bool:
        return self.state not in self.CLOSED

    @property
    def claim(self) -> Claim | None:
        return self.claimed_as if self.is_open and self.claimed_at else None

    def idle_days(self, now: datetime) -> float:
        return max(0.0, (now - (self.touched_at or self.at)).total_seconds() / DAY_SECONDS)

    def committed(self, now: datetime) -> float:
        """What neglect has left. A goal that was suspended on purpose is not neglected."""
        idle = self.idle_days(now) if self.state == "active" else 0.0
        return self.commitment * math.pow(0.5, idle / NEGLECT_HALF_LIFE_DAYS)

    def days_left(self, now: datetime) -> float:
        return math.inf if self.due is None else (self.due - now).total_seconds() / DAY_SECONDS

    def weight(self, now: datetime, pressures: Mapping[str, float]) -> float:
        left = self.days_left(now)
        pull = math.pow(0.5, left / NEARING_DAYS if left >= 0 else -left / OVERDUE_DAYS)
        importance = IMPORTANCE.get(self.priority, 0.0) + DRIVE_WEIGHT * pressures.get(self.drive, 0.0)
        return importance * self.committed(now) + DATE_WEIGHT * pull


@dataclass(frozen=True, kw_only=True)
class Goal:
    """`weight` orders the stack. One that is `claimed` stays as it was: only an agent says it is `claimed_as`.

    If that is "changed", the agent would give it `claimed_due` and `claimed_priority`.
    """

    id: str
    title: str
    note: str
    state: GoalState
    origin: Setter
    scope: str
    priority: Priority
    drive: str | None
    due: datetime | None
    set_at: datetime
    progress: float
    weight: float
    sunk: bool
    claimed: bool
    claimed_as: Claim | None
    claimed_due: datetime | None
    claimed_priority: Priority | None
    parent: str | None
    steps: tuple["Goal", ...]


def shown(aim: Aim, steps: Mapping[str, Sequence[Aim]], now: datetime, pressures: Mapping[str, float]) -> Goal:
    """`steps` gives each aim's own."""
    own = tuple(shown(each, steps, now, pressures) for each in sorted(steps.get(aim.id, ()), key=lambda it: it.place))
    counted = [each.progress for each in own if each.state != "abandoned"]
    weight = aim.weight(now, pressures)
    return Goal(
        id=aim.id,
        title=aim.title,
        note=aim.note,
        state=cast("GoalState", aim.state),
        origin=aim.origin,
        scope=aim.scope,
        priority=aim.priority,
        drive=aim.drive or None,
        due=aim.due,
        set_at=aim.set_at or aim.at,
        progress=1.0 if aim.state == "done" else round(max(aim.progress, sum(counted) / max(1, len(counted))), 3),
        weight=round(weight, 3),
        sunk=aim.state == "active" and weight < SUNK_UNDER,
        claimed=aim.claim is not None,
        claimed_as=aim.claim,
        claimed_due=aim.claimed_due if aim.claim == "changed" else None,
        claimed_priority=aim.claimed_priority if aim.claim == "changed" else None,
        parent=aim.parent or None,
        steps=own,
    )


def stacked(aims: Sequence[Aim], now: datetime, pressures: Mapping[str, float]) -> list[Aim]:
    """The active first, and among those the brain's own last."""
    return sorted(
        aims, key=lambda each: (not each.is_open, each.state != "active", each.proposed, -each.weight(now, pressures))
    )
