"""Which items a recall may return."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition import scopes
from cingulum.index.rows import Life, Role, scope_code
from cingulum.records import Within


@dataclass(frozen=True, slots=True)
class Sight:
    scope: str
    within: Within = "all"

    @property
    def scope_codes(self) -> list[int] | None:
        """Nearest first; None when every scope is searched."""
        return None if self.scope == scopes.EVERY else [scope_code(each) for each in scopes.lineage(self.scope)]

    def sees(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        seen: NDArray[np.bool_] = rows["life"] != Life.HIDDEN.value
        if codes := self.scope_codes:
            scope = np.ascontiguousarray(rows["scope"])
            seen &= np.logical_or.reduce([scope == np.uint64(each) for each in codes])
        if self.within != "all":
            seen &= (rows["role"] == Role.MEMORY.value) == (self.within == "memories")
        return seen
