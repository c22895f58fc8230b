"""`brain.drives`."""

from cingulum.attention.reach import Reach
from cingulum.mind.drives.tending import Need, Tending


class Drives:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._tending = reach.part(Tending)

    def needs(self) -> list[Need]:
        """Measure the five needs, greatest first. The greatest proposes a goal, and one that is met closes its own."""
        self._reach.require("drives")
        desk = self._reach.desk
        needs, done = self._tending.tend(desk.operation("drives", deliberate=False), desk.clock())
        desk.churn.ran(("drives", bool(needs[0].pressure), bool(done)))
        return needs
