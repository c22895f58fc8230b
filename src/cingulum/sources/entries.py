"""What is kept about sources. None of it holds a word of what they brought."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from cingulum.intake.ledger import Entry
from cingulum.store.rows import digest

SourceType = Literal["folder", "git", "web", "peer"]
ACTIVE, PAUSED, REMOVED = "active", "paused", "removed"

# A passage's key, and the id of its memory. One that was withheld has the id of the memory that it would revive.
Slot = tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class Connection(Entry):
    """A source as the person set it up. It is pulled only if this brain's log has its `approval`."""

    KIND = "source"
    CLOSED = (REMOVED,)

    type: SourceType = "folder"
    location: str = ""
    schedule: str = ""
    variable: str = ""
    approved_at: datetime | None = None
    approved_salt: str = ""

    @property
    def approval(self) -> str:
        """The id of the operation that connected it. No import can forge one, not even a trusted upload to a server."""
        return f"o{digest(self.type, self.location, self.variable, self.approved_salt)}"


@dataclass(frozen=True, kw_only=True)
class Attempt(Entry):
    """How the last pull of the source `key` went, and when the next is `due`."""

    KIND = "pull"

    due: datetime | None = None
    tried_at: datetime | None = None
    pulled_at: datetime | None = None
    failure: str = ""


@dataclass(frozen=True, kw_only=True)
class Bookmark(Entry):
    """How far the source `key` has been read. It is undone with the pull that moved it."""

    KIND = "bookmark"

    cursor: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Holding(Entry):
    """One document of a source as it was last read. `brought` are all the memories that it ever added."""

    KIND = "holding"

    source: str = ""
    stamp: str = ""
    dated: datetime | None = None
    slots: tuple[Slot, ...] = ()
    brought: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Descent(Entry):
    """What the memory `key`, which came from a peer, descends from. It outlives the source, edits and review."""

    KIND = "descent"

    lineage: tuple[str, ...] = ()
