"""The steps in which a faculty with records of its own takes part, and what it is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.cues import Cues, own
from cingulum.cognition.faculty import Bid, Faculty
from cingulum.records import Found, SessionOutcome
from cingulum.store.write import Operation

if TYPE_CHECKING:
    from cingulum.attention.reach import Reach

_PLAY = "role-play"


class Step(NamedTuple):
    """One thing that the agent did. It `worked` only if its output shows no failure either."""

    action: str
    output: str
    worked: bool
    effect: str


@dataclass(kw_only=True)
class Moment:
    """One point of a session: before a message or an action, after a reply, or at the end.

    `message` is the user's latest, `number` how many came before it, and `found` the memories that it recalled.
    `said` holds the keys of the bids that the model has seen. Unless it `may_keep`, the session is private, and
    nothing of it may be stored.
    """

    session: str
    scope: str
    now: datetime
    may_keep: bool
    number: int
    said: Sequence[str]
    message: str = ""
    cues: Cues = field(default_factory=Cues)
    opening: bool = False
    found: Found | None = None
    all_notes: dict[str, dict[str, Any]] = field(default_factory=dict)
    embed: Callable[[str], NDArray[np.float32] | None]

    def notes(self, faculty: str) -> dict[str, Any]:
        """A faculty's scratch for this session: JSON of ids and numbers, never text. It can be lost."""
        return self.all_notes.setdefault(faculty, {})

    @cached_property
    def is_playing(self) -> bool:
        """Whether a role-play is on, in which nothing is the user's own word."""
        if is_on := own.is_playing(self.message, bool(self.all_notes.pop(_PLAY, None))):
            self.notes(_PLAY)["is_on"] = True
        return is_on

    @cached_property
    def vector(self) -> NDArray[np.float32] | None:
        """The message's, or None without an embedder."""
        return self.embed(self.message) if self.message.strip() else None


class Sleep(NamedTuple):
    """Writes under `operation` are undone with the night. `left` gives the seconds that remain for this faculty."""

    operation: Operation
    now: datetime
    dry_run: bool
    left: Callable[[], float]


class Attending(Faculty):
    """Override the steps that it takes part in. One that fails is reported, and the others go on."""

    def __init__(self, reach: "Reach") -> None:
        self.reach = reach

    def offer(self, moment: Moment) -> Iterable[Bid]:
        """Before a message, or at a session's opening with none. With nothing to say, it must cost next to nothing."""
        return ()

    def caution(self, action: str, moment: Moment) -> Iterable[Bid]:
        """Before an action that can change something."""
        return ()

    def raised(self, bids: Sequence[Bid], moment: Moment) -> None:
        """Those of its bids that went into the prompt."""

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        """After a reply, with the steps since the last one."""

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        """Once a session has ended. Nobody waits for it."""

    def sleep(self, night: Sleep) -> Iterable[str]:
        """Gives a sentence for each thing that it did, or in a dry run would do."""
        return ()

    def beat(self, now: datetime) -> Iterable[str]:
        """Timed work, about once a minute while some process is awake. Gives what to tell a person who is there."""
        return ()

    def erased(self, ids: Sequence[str]) -> None:
        """Remove any copy outside the record. The entries that were drawn from these are gone already."""
