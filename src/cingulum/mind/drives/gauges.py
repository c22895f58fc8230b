"""What is kept about each need."""

from dataclasses import dataclass
from typing import Literal, get_args

from cingulum.intake.ledger import Entry

Drive = Literal["coverage", "competence", "integrity", "upkeep", "bond"]
DRIVES: tuple[Drive, ...] = get_args(Drive)


@dataclass(frozen=True, kw_only=True)
class Gauge(Entry):
    """`key` is the drive. `pressure` is as last measured, and `weight` is learned."""

    KIND = "gauge"

    pressure: float = 0.0
    weight: float = 1.0
    rewards: int = 0
