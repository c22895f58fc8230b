"""`brain.drives`."""

from cingulum.attention.reach import Reach
from cingulum.intake import gate
from cingulum.mind.drives.gauges import Drive
from cingulum.mind.drives.tending import Need, Tending, rewarded
from cingulum.mind.mood.feelings import Feelings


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

    def reward(self, drive: Drive) -> None:
        """Something that this need wanted has come about, which makes the need count for a little more."""
        gate.choice(drive, Drive, "the drive")
        if self._reach.is_on("drives"):
            self._tending.adjust({drive: rewarded})
            self._reach.part(Feelings).stir("need met")
