"""Which items a recall may return."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition import scopes
from cingulum.index.rows import KINDS, STANDINGS, Life, Role, scope_code
from cingulum.records import Kind, Memory, Standing, StoredTurn, Within


@dataclass(frozen=True, slots=True)
class Sight:
    """Times are Unix seconds. `as_of` hides what came later, and counts as current what was so then.

    A status dated before `lapsed_before` has expired, whether or not sleep has recorded that yet.
    """

    scope: str
    within: Within = "all"
    since: int | None = None
    until: int | None = None
    as_of: int | None = None
    kinds: tuple[Kind, ...] = ()
    standings: tuple[Standing, ...] = ()
    # False leaves out the scope's ancestors.
    inherits: bool = True
    # One session's serial, and the ordinal of the last of its turns that may be seen.
    stretch: tuple[int, int] | None = None
    # It moves with the clock, and must not keep what was worked out for one sight from serving the next.
    lapsed_before: int | None = field(default=None, compare=False)

    @property
    def latest(self) -> int | None:
        return min((each for each in (self.until, self.as_of) if each is not None), default=None)

    @property
    def scope_codes(self) -> list[int] | None:
        """Nearest first; None when every scope is searched."""
        return None if self.scope == scopes.EVERY else [scope_code(each) for each in self._scopes]

    @property
    def _scopes(self) -> list[str]:
        return scopes.lineage(self.scope) if self.inherits else [self.scope]

    def sees(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        seen: NDArray[np.bool_] = rows["life"] != Life.HIDDEN.value
        if codes := self.scope_codes:
            scope = np.ascontiguousarray(rows["scope"])
            seen &= np.logical_or.reduce([scope == np.uint64(each) for each in codes])
        if self.within != "all":
            seen &= (rows["role"] == Role.MEMORY.value) == (self.within == "memories")
        if self.kinds:
            seen &= np.array([kind in self.kinds for kind in KINDS])[rows["kind"]]
        if self.standings:
            seen &= np.array([each in self.standings for each in STANDINGS])[rows["standing"]]
        if self.stretch:
            seen &= (rows["session"] == self.stretch[0]) & (rows["previous"] < self.stretch[1])
        if self.since is not None:
            seen &= rows["at"] >= self.since
        if self.latest is not None:
            seen &= rows["at"] <= self.latest
        return seen

    def admits(self, item: Memory | StoredTurn) -> bool:
        """The bounds of scope and time, for an item from the record."""
        at = int(item.at.timestamp())
        in_scope = self.scope == scopes.EVERY or item.scope in self._scopes
        return in_scope and (self.since is None or at >= self.since) and (self.latest is None or at <= self.latest)

    def outdated(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        outdated: NDArray[np.bool_] = rows["life"] == Life.OUTDATED.value
        return outdated if self.as_of is None else outdated & (rows["until"] <= self.as_of)

    def lapsed(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        if self.lapsed_before is None:
            return np.zeros(len(rows), np.bool_)
        return np.asarray((rows["kind"] == KINDS.index("status")) & (rows["at"] < self.lapsed_before) & ~rows["pinned"])

    def is_outdated(self, item: Memory | StoredTurn) -> bool:
        """Both of the above, for an item from the record."""
        expires = isinstance(item, Memory) and item.kind == "status" and not item.pinned
        if expires and self.lapsed_before is not None and item.at.timestamp() < self.lapsed_before:
            return True
        return item.state == "outdated" and (
            self.as_of is None or not item.until or item.until.timestamp() < self.as_of + 1
        )
