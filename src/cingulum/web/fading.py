"""A memory's strength as a drawing, from when it was last fresh to some way past today."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from cingulum.cognition.strength import Curve

LEFT, RIGHT, TOP, BOTTOM = 38, 292, 20, 120
STEPS = 24
LEAST_AHEAD, MOST_AHEAD = timedelta(days=90), timedelta(days=730)


class Drawing(NamedTuple):
    """`past` and `future` are the points of two lines, which meet at today's `x` and `y`."""

    past: str
    future: str
    x: float
    y: float
    start: datetime
    end: datetime
    at_end: float


def draw(curve: Curve, now: datetime) -> Drawing | None:
    """None for what does not fade."""
    if math.isinf(curve.stability):
        return None
    start = min(curve.since, now)
    end = now + min(max(now - start, LEAST_AHEAD), MOST_AHEAD)

    def point(moment: datetime) -> tuple[float, float]:
        x = LEFT + (RIGHT - LEFT) * ((moment - start) / (end - start))
        return round(x, 1), round(BOTTOM - (BOTTOM - TOP) * curve.at(moment), 1)

    def line(first: datetime, last: datetime) -> str:
        # It falls fastest at first, so the points are closest there.
        points = (point(first + (last - first) * (step / STEPS) ** 2) for step in range(STEPS + 1))
        return " ".join(f"{x},{y}" for x, y in points)

    return Drawing(line(start, now), line(now, end), *point(now), start, end, curve.at(end))
