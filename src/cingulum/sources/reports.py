"""What `brain.sources` gives back."""

from dataclasses import dataclass, field
from datetime import datetime

from cingulum.records import Problem
from cingulum.sources.entries import SourceType


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """`state` is "active", "paused", "removed", or "unapproved" for one that came with an import.

    `failure` says why the last pull failed, and `pulled_at` is the last that did not.
    """

    id: str
    type: SourceType
    location: str
    scope: str
    schedule: str
    token_variable: str
    state: str
    pulled_at: datetime | None
    due: datetime | None
    failure: str


@dataclass(slots=True, kw_only=True)
class Pulled:
    """`read` counts documents, and the rest count memories. `withheld` were erased or forgotten here before.

    With `more`, time ran out, and the next pull goes on from there. `operation` is None if no memory changed.
    """

    source: str
    read: int = 0
    added: int = 0
    quarantined: int = 0
    replaced: int = 0
    outdated: int = 0
    corroborated: int = 0
    known: int = 0
    withheld: int = 0
    more: bool = False
    problems: list[Problem] = field(default_factory=list)
    degraded: list[str] = field(default_factory=list)
    operation: str | None = None
