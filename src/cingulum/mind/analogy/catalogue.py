"""The relations of every past problem, as bits, so that a twin is found without a word in common."""

import threading
from collections.abc import Collection
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Reach
from cingulum.index.index import View
from cingulum.index.rows import IN_TITLE, KINDS, TIMES
from cingulum.index.terms import code
from cingulum.mind.analogy import relations
from cingulum.mind.lookout import Lookout, Ordinals
from cingulum.records import Kind

SOLVED: tuple[Kind, ...] = ("scar", "procedure", "decision", "rule")
# In a small brain, a relation is taken to be as common as if it stood once among this many more problems.
PRIOR_PROBLEMS = 15
# Of the best by their bits, this many times the number wanted are checked against the reader's sight at a time.
PAGE = 50

_IS_SOLVED = np.array([kind in SOLVED for kind in KINDS])


@cache
def _coded() -> tuple[dict[int, int], list[tuple[set[int], int]]]:
    """The index keeps no order of words, so a phrase counts wherever both of its words stand."""
    known = [(set(map(code, term.split())), relations.bits(names)) for term, names in relations.by_term().items()]
    return {min(codes): bits for codes, bits in known if len(codes) == 1}, [each for each in known if len(each[0]) > 1]


class Catalogue:
    """Derived from the index's columns, in memory alone. It notices an edit or an erasure by the text's stamp."""

    def __init__(self, reach: Reach) -> None:
        self._lock = threading.Lock()
        self._stamps: NDArray[np.uint32] = np.zeros(0, np.uint32)
        self._bits: NDArray[np.uint64] = np.zeros(0, np.uint64)
        self._level_with: tuple[int, int] | None = None

    def catch_up(self, view: View, most: int | None = None) -> None:
        """The newest come first."""
        with self._lock:
            if self._level_with == (state := (id(view.columns), view.columns.position)):
                return
            rows, (words, phrases) = view.columns.rows, _coded()
            stamps = rows["stamp"] * _IS_SOLVED.take(rows["kind"])
            if (missing := len(rows) - len(self._stamps)) != 0:
                self._stamps = np.pad(self._stamps[: len(rows)], (0, max(0, missing)))
                self._bits = np.pad(self._bits[: len(rows)], (0, max(0, missing)))
            stale = np.flatnonzero(stamps != self._stamps)[::-1]
            for ordinal in stale[:most].tolist():
                codes, bits = set(view.columns.codes(rows[ordinal], TIMES | IN_TITLE) if stamps[ordinal] else ()), 0
                for each in [words[at] for at in codes & words.keys()] + [of for both, of in phrases if both <= codes]:
                    bits |= each
                self._bits[ordinal], self._stamps[ordinal] = bits, stamps[ordinal]
            self._level_with = state if most is None or len(stale) <= most else None

    def nominate(self, lookout: Lookout, stated: Collection[str], limit: int, least: int) -> Ordinals:
        """Those in sight that share the most of these relations, and at `least` so many."""
        every = self._bits
        among = np.flatnonzero(np.bitwise_count(every & np.uint64(relations.bits(stated))) >= least)
        bits = every[among]
        fit = np.zeros(len(among), np.float32)
        for name in stated:
            fit += (bits & np.uint64(relations.bits([name])) > 0) * np.float32(relations.weight(name))
        fit /= np.sqrt(np.bitwise_count(bits) + np.float32(2))
        order, found = among[np.argsort(-fit)], among[:0]
        for start in range(0, len(order), PAGE * limit):
            if len(found := np.append(found, lookout.seen(order[start : start + PAGE * limit]))) >= limit:
                break
        return found[:limit]

    def by_chance(self, shared: Collection[str]) -> float:
        """How many problems would hold all of these relations, if each fell independently."""
        every = self._bits
        expected = count = float(np.count_nonzero(every))
        for name in shared:
            expected *= (np.count_nonzero(every & np.uint64(relations.bits([name]))) + 1) / (count + PRIOR_PROBLEMS)
        return expected
