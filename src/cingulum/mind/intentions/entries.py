"""What the faculty keeps."""

from dataclasses import dataclass
from datetime import datetime

from cingulum.intake.ledger import Entry

WAITING, RAISED, DONE, CANCELLED, LAPSED = "waiting", "raised", "done", "cancelled", "lapsed"


@dataclass(frozen=True, kw_only=True)
class Intention(Entry):
    """Something to bring up once: at `due`, or on the `cue`. A `due` without a zone is on the local wall clock.

    `state` is waiting, raised, done, cancelled or lapsed. `by` is person, agent, user or assistant: the last two were
    heard in a conversation. One with a `sureness` under 1 was not asked for, but inferred from a promise.
    """

    KIND = "intention"
    CLOSED = (RAISED, DONE, CANCELLED, LAPSED)

    text: str = ""
    due: datetime | None = None
    timed: bool = False
    cue: str = ""
    by: str = "agent"
    sureness: float = 1.0
    made: datetime | None = None
    # A process that is about to raise it holds it for a moment, so that no other does.
    held_by: str = ""
    # The state that an agent asked for, and in which session. It waits on until the user agrees.
    claimed_as: str = ""
    claimed_in: str = ""

    @property
    def is_inferred(self) -> bool:
        return self.sureness < 1
