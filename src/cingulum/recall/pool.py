"""The candidates of one recall, and the measurements that its signals share."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cingulum.index.index import View
from cingulum.index.sight import Sight
from cingulum.recall.query import Terms

Scores = NDArray[np.float32]

WORD_CANDIDATES = 100
VECTOR_CANDIDATES = 100


class Pool:
    def __init__(self, view: View, sight: Sight, terms: Terms, vector: Scores | None, limit: int) -> None:
        self.view = view
        self.sight = sight
        self.terms = terms
        self._all = view.columns.rows
        self._cosines = view.vectors.cosines(vector) if view.vectors and vector is not None else np.zeros(0, np.float32)
        by_words = self._by_words(max(limit, WORD_CANDIDATES))
        self.ordinals = np.union1d(by_words, self._by_meaning(max(limit, VECTOR_CANDIDATES)))
        self.rows = self._all[self.ordinals]

    def _seen(self, ordinals: NDArray[np.int64]) -> NDArray[np.int64]:
        ordinals = ordinals[ordinals < len(self._all)]
        return ordinals[self.sight.sees(self._all[ordinals])]

    def _by_words(self, depth: int) -> NDArray[np.int64]:
        found = self._seen(self.view.words.search(dict.fromkeys(self.terms.words, 1.0), depth, self.sight))
        tail = self._seen(self.view.tail)
        return np.union1d(found, tail[self.view.columns.marks(self._all[tail], self.terms.codes).any(axis=1)])

    def _by_meaning(self, depth: int) -> NDArray[np.int64]:
        if not self.view.vectors or not len(self._cosines):
            return np.zeros(0, np.int64)
        owners = self.view.vectors.pieces["ordinal"]
        seen = np.flatnonzero(self.sight.sees(self._all)[owners])
        return owners[seen[np.argsort(-self._cosines[seen])[:depth]]].astype(np.int64)

    @cached_property
    def marks(self) -> NDArray[np.uint8]:
        return self.view.columns.marks(self.rows, self.terms.codes)

    @cached_property
    def cosine(self) -> Scores:
        best = np.zeros(len(self.ordinals), np.float32)
        if self.view.vectors and len(self._cosines):
            for at, (first, count) in enumerate(zip(*self.view.vectors.spans_of(self.ordinals), strict=True)):
                best[at] = self._cosines[first : first + count].max(initial=0)
        return best
