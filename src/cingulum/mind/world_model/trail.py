"""What came before in one session, and which of its steps have been counted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from cingulum.intake.ledger import Entry
from cingulum.mind.world_model.acts import Act
from cingulum.mind.world_model.habits import Situation

T = TypeVar("T")
Door = Literal["live", "shelf"]

COMMANDS_HELD, UNMATCHED_HELD = 100, 1000
# What works this few commands after a failure may be a way round it.
WAY_ROUND_WITHIN = 3


@dataclass(frozen=True, kw_only=True)
class Trail(Entry):
    """It holds no text. `last` gives each command's outcome, and how many `changes` there had been by then.

    `unmatched` counts up a command's runs that were seen live, and down those that were read from the shelf. `stuck`
    are the latest failures since the last change.
    """

    KIND = "world_trail"

    changes: int = 0
    last: Mapping[str, tuple[bool, int]] = field(default_factory=dict)
    before: str = ""
    before_worked: bool = True
    stuck: tuple[str, ...] = ()
    unmatched: Mapping[str, int] = field(default_factory=dict)

    @property
    def context(self) -> str:
        return f"{self.before}{'+' if self.before_worked else '-'}"

    def situation(self, act: Act) -> Situation:
        if act.key not in self.last:
            return "first"
        worked, changes = self.last[act.key]
        if worked:
            return "worked" if changes == self.changes else "worked, changed"
        return "failed" if changes == self.changes else "failed, changed"

    def meeting(self, act: Act, door: Door) -> tuple["Trail", bool]:
        """False if this very run has come through the other door already."""
        sign, count = 1 if door == "live" else -1, self.unmatched.get(act.key, 0)
        unmatched = latest(self.unmatched, act.key, count + sign, UNMATCHED_HELD)
        return replace(self, unmatched={key: each for key, each in unmatched.items() if each}), count * sign >= 0

    def following(self, act: Act, worked: bool) -> "Trail":
        changes = self.changes + (act.changes and (worked or act.kind not in ("install", "migrate", "start")))
        stuck = self.stuck if changes == self.changes else ()
        if not act.program:
            return replace(self, changes=changes, stuck=stuck)
        return replace(
            self,
            changes=changes,
            last=latest(self.last, act.key, (worked, changes), COMMANDS_HELD),
            before=act.key,
            before_worked=worked,
            stuck=(*stuck, "" if worked else act.key)[-WAY_ROUND_WITHIN:],
        )


def latest(held: Mapping[str, T], key: str, value: T, most: int) -> dict[str, T]:
    return dict([*(each for each in held.items() if each[0] != key), (key, value)][-most:])
