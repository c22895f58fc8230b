"""The ranking columns: a row for each ordinal, and each row's terms, so that ranking is NumPy over arrays."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.index.arrays import Counters, MappedArray, locked
from cingulum.index.rows import ROW, TERM, Described, describe
from cingulum.store import feed
from cingulum.store.store import Store

# About a tenth of a second of work, which is as long as another process then waits for the lock.
BATCH = 1000

_NAMES = ROW.names or ()


class Columns:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.counters = Counters(folder / "counters", "position", "rows", "terms", "texts", "length")
        self._lock = folder / "lock"
        self._rows = MappedArray(folder / "rows", ROW)
        self._terms = MappedArray(folder / "terms", TERM)

    @property
    def position(self) -> int:
        return self.counters["position"]

    @property
    def rows(self) -> NDArray[Any]:
        """Gather from it with `take`, which copies whole rows, and is several times faster than indexing."""
        count = self.counters["rows"]
        return self._rows.view(count) if count else np.zeros(1, ROW)

    @property
    def average_length(self) -> float:
        return max(1.0, self.counters["length"] / max(1, self.counters["texts"]))

    def marks(self, rows: NDArray[Any], codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """The mark of each term (across) in each row (down), or 0. All rows are bisected at once."""
        counts = rows["terms_count"].astype(np.int64)
        if not (len(codes) and len(rows) and counts.any()):
            return np.zeros((len(rows), len(codes)), np.uint8)
        terms = self._terms.view(self.counters["terms"])
        known = terms["code"]
        at = np.tile(rows["terms_start"], (len(codes), 1))
        left, sought = counts, codes[:, None]
        for _ in range(int(counts.max() - 1).bit_length()):
            half = left >> 1
            at += half * (known[at + half] <= sought)
            left = left - half
        marks: NDArray[np.uint8] = (terms["mark"][at] * ((known[at] == sought) & (counts > 0))).T
        return marks

    def terms_of(self, row: Any) -> NDArray[Any]:
        start = int(row["terms_start"])
        return self._terms.view(self.counters["terms"])[start : start + int(row["terms_count"])]

    def codes(self, row: Any, marked: int) -> list[int]:
        """The codes of one row's terms that carry any of these marks."""
        terms = self.terms_of(row)
        return list(terms["code"][terms["mark"] & marked > 0].tolist())

    def advance(self, store: Store, timeout: float) -> None:
        """Apply one batch of the feed."""
        with locked(self._lock, timeout):
            position, ordinals = feed.after(store, self.position, BATCH)
            if ordinals:
                entries = feed.entries(store, ordinals)
                self._put(
                    ordinals, [describe(entries[each]) if each in entries else Described({}, []) for each in ordinals]
                )
                self._terms.sync()
                self._rows.sync()
                self.counters["rows"] = max(self.counters["rows"], ordinals[-1] + 1)
                self.counters["position"] = position

    def sweep(self, timeout: float) -> None:
        """Zero the terms that no row owns, which a writer that was cut short leaves behind."""
        with locked(self._lock, timeout):
            if not (count := max(self._terms.length(), self.counters["terms"])):
                return
            rows, terms = self.rows, self._terms.view(count)
            edges = np.zeros(count + 1, np.int8)
            owners = rows[rows["terms_count"] > 0]
            edges[owners["terms_start"]] += 1
            edges[owners["terms_start"] + owners["terms_count"]] -= 1
            terms[(np.cumsum(edges[:-1], dtype=np.int8) == 0) & (terms["code"] != 0)] = 0
            self._terms.sync()

    def _put(self, ordinals: list[int], described: list[Described]) -> None:
        rows = self._rows.grow(ordinals[-1] + 1)
        old = rows[ordinals]
        new = np.array([tuple(each.row.get(name, 0) for name in _NAMES) for each in described], ROW)
        new["next"] = old["next"]
        new["terms_count"] = [len(each.terms) for each in described]
        self._put_terms(old, new, described)
        rows[ordinals] = new
        follows = (new["previous"] > 0) & (new["stamp"] > 0)
        rows["next"][new["previous"][follows]] = np.array(ordinals)[follows]
        self.counters["texts"] += int(np.count_nonzero(new["length"]) - np.count_nonzero(old["length"]))
        self.counters["length"] += int(new["length"].sum()) - int(old["length"].sum())

    def _put_terms(self, old: NDArray[Any], new: NDArray[Any], described: list[Described]) -> None:
        """Terms stay where they are if they still fit. What they leave is zeroed, so that an erase finds no copy."""
        end = self.counters["terms"]
        moves = new["terms_count"] > old["terms_count"]
        sizes = new["terms_count"].astype(np.int64) * moves
        new["terms_start"] = np.where(moves, end + np.cumsum(sizes) - sizes, old["terms_start"])
        terms = self._terms.grow(end + int(sizes.sum()))
        terms[end:] = np.array(
            [term for each, moved in zip(described, moves, strict=True) if moved for term in each.terms], TERM
        )
        self.counters["terms"] = len(terms)
        for at in np.flatnonzero(old["terms_count"]):
            start = old["terms_start"][at]
            replacement = np.zeros(old["terms_count"][at], TERM)
            if not moves[at]:
                replacement[: new["terms_count"][at]] = np.array(described[at].terms, TERM)
            terms[start : start + len(replacement)] = replacement
