"""How well items match a query, by words and by meaning. Candidates and signals both measure with these."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.index.index import View
from cingulum.index.rows import IN_DETAILS, IN_TITLE, TIMES
from cingulum.recall.query import Scores

Ordinals = NDArray[np.int64]

# BM25's constants. Length counts for less than is usual, since a turn is long when it has something to tell.
SATURATION = 1.0
LENGTH_WEIGHT = 0.5
# A word in a title counts as this many more in the body, and one in tool output or thinking as this much of one.
TITLE_WORTH = 2.0
DETAILS_WORTH = 0.5
# Enough pieces to say what an ordinary cosine is in this brain.
SAMPLE = 512
# In a brain of fewer pieces than this they say little, and an ordinary cosine is taken to be nearer 0.
FEW = 30
# Keeps the best of a few poor matches from looking like a good one.
LEAST_COSINE_RANGE = 0.35

_WORTH = np.array([(mark & TIMES) + TITLE_WORTH * bool(mark & IN_TITLE) for mark in range(256)], np.float32)


def term_scores(view: View, rows: NDArray[Any], marks: NDArray[np.uint8]) -> Scores:
    """BM25's saturated count of each term (across) in each row (down), from 0 to 1."""
    average = np.float32(view.columns.average_length)
    times = _WORTH[marks] / (1 - LENGTH_WEIGHT + LENGTH_WEIGHT / average * rows["length"].astype(np.float32))[:, None]
    if rows["details_length"].any():
        # Tool output runs to thousands of words, and one exact identifier in it is still the answer.
        bulk = np.maximum(1, np.log1p(rows["details_length"].astype(np.float32) / average))
        times += (marks & IN_DETAILS > 0) * (DETAILS_WORTH / bulk)[:, None]
    return np.asarray(times / (times + SATURATION), np.float32)


def relative(scores: Scores) -> Scores:
    return np.asarray(scores / max(scores.max(initial=0), 1e-6), np.float32)


class Likeness:
    """The query's cosine with the pieces. With no query vector, or no vectors, all is 0."""

    def __init__(self, view: View, vector: Scores | None) -> None:
        self.vector = vector
        self.vectors = view.vectors if vector is not None and view.vectors and len(view.vectors.pieces) else None
        # Where LanceDB nominates, no scan is needed, and only the pieces that are asked about are measured.
        self._scanned = None if view.nominees.meaning else self._measured(slice(None))

    def _measured(self, pieces: Ordinals | slice) -> Scores:
        if self.vectors and self.vector is not None:
            return self.vectors.cosines(self.vector, pieces)
        return np.zeros(1, np.float32)

    def of_pieces(self, pieces: Ordinals | slice = slice(None)) -> Scores:
        return self._measured(pieces) if self._scanned is None else self._scanned[pieces]

    @cached_property
    def ordinary(self) -> float:
        sample = self.of_pieces(slice(None, None, max(1, len(self.vectors.pieces) // SAMPLE) if self.vectors else 1))
        return float(np.partition(sample, len(sample) // 4)[len(sample) // 4]) * len(sample) / (len(sample) + FEW)

    def of_items(self, ordinals: Ordinals) -> tuple[Scores, Scores, Ordinals]:
        """Each item's best cosine, its mean cosine, and its best piece, which is -1 if it has no vector."""
        best, mean = np.zeros((2, len(ordinals)), np.float32)
        piece = np.full(len(ordinals), -1)
        if self.vectors:
            first, count = self.vectors.spans_of(ordinals)
            if len(has := np.flatnonzero(count)):
                first, count = first[has], count[has]
                starts = np.cumsum(count) - count
                pieces = np.repeat(first - starts, count) + np.arange(count.sum())
                cosines = self.of_pieces(pieces)
                best[has] = np.maximum.reduceat(cosines, starts)
                mean[has] = np.add.reduceat(cosines, starts) / count
                piece[has] = np.maximum.reduceat(pieces * (cosines == np.repeat(best[has], count)), starts)
        return best, mean, piece

    def scaled(self, cosines: Scores, top: float) -> Scores:
        """0 for an ordinary cosine, and 1 for the best."""
        scaled: Scores = np.maximum(0, cosines - np.float32(self.ordinary)) / np.float32(
            max(top - self.ordinary, LEAST_COSINE_RANGE)
        )
        return scaled

    def units(self, pieces: Ordinals) -> Scores:
        """The pieces' unit vectors, and zeros for -1."""
        if not self.vectors:
            return np.zeros((len(pieces), 1), np.float32)
        scales = self.vectors.pieces["scale"][pieces] * (pieces >= 0)
        return np.asarray(self.vectors.values[pieces] * scales[:, None], np.float32)
