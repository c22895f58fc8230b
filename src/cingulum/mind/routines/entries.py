"""What is kept of a routine."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from cingulum.cognition import schedules
from cingulum.intake.ledger import Entry

SUGGESTED, SCHEDULED, PAUSED, DECLINED, REMOVED = "suggested", "scheduled", "paused", "declined", "removed"


@dataclass(frozen=True, kw_only=True)
class Routine(Entry):
    """A skill with parameters and a schedule. `state` is suggested, scheduled, paused, declined or removed.

    A suggestion may have no `skill` yet, but a `task` in words or a `command`. It never runs unless it is `approved`.
    """

    KIND = "routine"
    CLOSED = (DECLINED, REMOVED)

    skill: str = ""
    task: str = ""
    command: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    schedule: str = ""
    folder: str = ""
    reason: str = ""
    approved: bool = False
    started: datetime | None = None

    @property
    def is_live(self) -> bool:
        return self.state == SCHEDULED and self.approved

    def runs(self, after: datetime, count: int = 3) -> list[datetime]:
        """The next times on its schedule."""
        return list(islice(schedules.read(self.schedule).runs(self.started or after, after), count))


@dataclass(frozen=True, kw_only=True)
class Round(Entry):
    """How far the routine whose id is `key` has got. It is kept apart, so that no undo makes a run happen again.

    `news` is the line that waits to be told. It is an `errand` if the agent is to do the work.
    """

    KIND = "round"

    through: datetime | None = None
    result: str = ""
    news: str = ""
    errand: bool = False
    held_by: str = ""
