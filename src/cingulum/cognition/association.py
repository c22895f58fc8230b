"""Memories that help together grow a link. Its weight runs from 0 to 1."""

from collections.abc import Iterable
from datetime import datetime

# The share of what is left to gain that each use brings.
GAIN = 0.25
# One use lasts about six weeks.
KEPT_A_DAY = 0.98
PRUNED_UNDER = 0.1
# A memory that helps with everything says nothing about any one thing, so its links share this much weight.
MOST_IN_ALL = 3.0


def decayed(weight: float, used_at: datetime, now: datetime) -> float:
    return weight * KEPT_A_DAY ** max(0, (now - used_at).days)


def strengthened(weight: float) -> float:
    return weight + GAIN * (1 - weight)


def normalising(weights: Iterable[float]) -> float:
    """What to multiply one memory's weights by."""
    return MOST_IN_ALL / max(MOST_IN_ALL, sum(weights))
