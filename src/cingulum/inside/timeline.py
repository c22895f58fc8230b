"""The memories by date, taken from the index's columns, so that a filter which few pass reads no table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.index.index import View
from cingulum.index.rows import KINDS, STANDINGS, Life, Role
from cingulum.index.sight import Sight
from cingulum.records import State

# A memory's place: its date in Unix seconds, and its ordinal.
Key = tuple[int, int]
_COLUMNS = ("at", "until", "life", "scope", "kind", "standing", "pinned")


class Timeline:
    """Newest first. It serves until the next write, which brings a new view."""

    def __init__(self, view: View) -> None:
        self.view, rows = view, view.columns.rows
        ordinals = np.flatnonzero(rows["role"] == Role.MEMORY.value)
        self._ordinals = ordinals[np.argsort(rows["at"][ordinals], kind="stable")[::-1]]
        self._columns = {name: rows[name][self._ordinals] for name in _COLUMNS}

    def one_of_each_scope(self, most: int) -> list[int]:
        """From the scopes that were written to last."""
        seen = self._columns["life"] != Life.HIDDEN.value
        first = np.unique(self._columns["scope"][seen], return_index=True)[1]
        return list(self._ordinals[seen][np.sort(first)[:most]].tolist())

    def keys(self, sight: Sight, shown: State, before: Key | None, limit: int) -> list[Key]:
        """The columns cannot tell what is forgotten from what else is hidden, so the caller asks the record."""
        at = self._columns["at"]
        passes = self._in_state(sight, shown)
        if codes := sight.scope_codes:
            passes &= self._among("scope", codes)
        if sight.kinds:
            passes &= self._among("kind", [KINDS.index(each) for each in sight.kinds])
        if sight.standings:
            passes &= self._among("standing", [STANDINGS.index(each) for each in sight.standings])
        if sight.since is not None:
            passes &= at >= sight.since
        if sight.latest is not None:
            passes &= at <= sight.latest
        if before:
            passes &= (at < before[0]) | ((at == before[0]) & (self._ordinals < before[1]))
        places = np.flatnonzero(passes)[:limit]
        return list(zip(at[places].tolist(), self._ordinals[places].tolist(), strict=True))

    def _among(self, name: str, values: list[int]) -> NDArray[np.bool_]:
        column = self._columns[name]
        return np.asarray(np.logical_or.reduce([column == column.dtype.type(each) for each in values]))

    def _in_state(self, sight: Sight, shown: State) -> NDArray[np.bool_]:
        columns: Any = self._columns
        hidden = np.asarray(columns["life"] == Life.HIDDEN.value)
        if shown == "forgotten":
            return hidden
        outdated = sight.outdated(columns)
        if sight.lapsed_before is not None:
            outdated |= sight.lapsed(columns)
        return np.asarray(~hidden & (outdated == (shown == "outdated")))
