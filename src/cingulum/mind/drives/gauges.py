"""What is kept about each need, and about the latest sessions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from cingulum.intake.ledger import Entry

Drive = Literal["coverage", "competence", "integrity", "upkeep", "bond"]
DRIVES: tuple[Drive, ...] = get_args(Drive)


@dataclass(frozen=True, kw_only=True)
class Gauge(Entry):
    """`key` is the drive. `pressure` is as last measured, and `goal` the proposal that it has yet to learn from."""

    KIND = "gauge"

    pressure: float = 0.0
    weight: float = 1.0
    rewards: int = 0
    goal: str = ""
    quiet_until: datetime | None = None
    slept_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Visit(Entry):
    """`key` is the session, and `state` its outcome."""

    KIND = "visit"

    corrections: int = 0
    approvals: int = 0
