"""A mood is one number, from -1 to 1. Events push it, and it fades back to neutral."""

import math
from typing import NamedTuple

HALF_LIFE_SECONDS = 12 * 3600
# A weaker mood is neutral, and has no effect at all. One ordinary session does not reach it.
FELT = 0.25
# From here it is worth a line of the prompt.
MARKED = 0.5


class Stir(NamedTuple):
    """The valence just after the last push, and the Unix time of that."""

    valence: float = 0.0
    at: float = 0.0

    def left(self, now: float) -> float:
        """A question about an earlier time is not coloured by it."""
        return self.valence * math.pow(0.5, (now - self.at) / HALF_LIFE_SECONDS) if now >= self.at else 0.0

    def felt(self, now: float) -> float:
        return left if abs(left := self.left(now)) >= FELT else 0.0

    def pushed(self, push: float, now: float) -> "Stir":
        """It goes that share of the way to the extreme, which it therefore never passes."""
        left = self.left(now)
        return Stir(left + abs(push) * (math.copysign(1, push) - left), now)
