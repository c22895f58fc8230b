"""Nominate the few hundred items that are worth ranking."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.index.index import View
from cingulum.index.nominees import Search
from cingulum.index.sight import Sight
from cingulum.recall.matching import Likeness, Ordinals
from cingulum.recall.query import Period, Terms

# What is outdated gets this share of the places, so that it never crowds out what is current.
OUTDATED_SHARE = 0.2
# Past this depth, filtering inside the word search is quicker than filtering its results.
MAX_UNFILTERED_DEPTH = 1000
# Items have several pieces, and some are out of sight, so this many pieces are taken for each place.
PIECES_PER_PLACE = 4
SIGHT_SAMPLE = 256
# People tell of things afterwards, so turns from this long after a day are candidates for it.
TOLD_WITHIN_SECONDS = 10 * 86_400

NONE = np.zeros(0, np.int64)


def distinct(ordinals: Ordinals) -> Ordinals:
    """Without repeats, in the same order."""
    return ordinals[np.sort(np.unique(ordinals, return_index=True)[1])]


def union(*parts: NDArray[Any]) -> Ordinals:
    """In order. On a few hundred, sorting is several times quicker than the hashing of `np.unique`."""
    ordinals = np.sort(np.concatenate(parts))
    return np.asarray(ordinals[np.diff(ordinals, prepend=-1) > 0], np.int64)


def top(scores: NDArray[np.float32], count: int) -> Ordinals:
    """The positions of about `count` best scores, best first. A sample sets the bar, which saves sorting them all."""
    stride = max(1, count // 16)
    if len(scores) > 16 * count:
        bar = np.partition(scores[::stride], -2 * count // stride)[-2 * count // stride]
        above = np.flatnonzero(scores >= bar)
        if len(above) >= count:
            return above[np.argsort(-scores[above])[:count]]
    return np.argsort(-scores)[:count]


class Nominator:
    def __init__(self, view: View, sight: Sight) -> None:
        self._view = view
        self._sight = sight
        self._rows = view.columns.rows

    def seen(self, ordinals: Ordinals) -> Ordinals:
        ordinals = ordinals[ordinals < len(self._rows)]
        return ordinals[self._sight.sees(self._rows.take(ordinals))]

    def by_words(self, terms: Terms, places: int) -> Ordinals:
        words = [word for word, frequency in zip(terms.words, terms.frequency, strict=True) if frequency]
        depth = int(1.3 * places / max(self._share_in_sight, 1e-3)) if self._share_in_sight < 1 else places
        filtered = depth > max(places, MAX_UNFILTERED_DEPTH)
        find, changed = self._view.nominees.words or (self._view.words.search, self._view.tail)
        found = find(words, places if filtered else depth)
        chosen, current = self._places(found, places)
        if current < places // 2 and len(found) == (places if filtered else depth):
            chosen = np.concatenate([chosen, self.seen(find(words, places, self._sight))])
        tail = self.seen(changed)
        if len(tail):
            matches = (self._view.columns.marks(self._rows.take(tail), terms.codes) > 0) @ terms.rarity
            best = top(matches[::-1], places)
            chosen = np.concatenate([chosen, tail[::-1][best[matches[::-1][best] > 0]]])
        return chosen

    def by_meaning(self, likeness: Likeness, places: int) -> Ordinals:
        if not likeness.vectors:
            return NONE
        owners = likeness.vectors.pieces["ordinal"]
        depth = PIECES_PER_PLACE * places
        if search := self._view.nominees.meaning:
            return self._by_search(search, likeness, places)
        chosen, current = self._places(distinct(owners[top(likeness.of_pieces(), depth)].astype(np.int64)), places)
        if current >= places // 2 or depth >= len(owners):
            return chosen
        wanted = self._view.remembered(self._sight, lambda: self._current_pieces(owners))
        return np.concatenate([chosen, self._best_of(likeness, wanted, places)])

    def by_time(self, likeness: Likeness, periods: list[Period], places: int) -> Ordinals:
        """The likeliest items of the days asked about, which neither words nor meaning need have found."""
        if not periods:
            return NONE
        at = self._view.remembered("at", lambda: np.ascontiguousarray(self._rows["at"]))
        chosen = []
        for period in periods:
            for start, end in ((period.start, period.end), (period.end, period.end + TOLD_WITHIN_SECONDS)):
                within = np.flatnonzero((at >= start) & (at < end))
                if likeness.vectors and len(within) > places:
                    first, _ = likeness.vectors.spans_of(within)
                    within = within[top(likeness.of_pieces(first), MAX_UNFILTERED_DEPTH)]
                chosen.append(self.seen(within[:MAX_UNFILTERED_DEPTH])[:places])
        return np.concatenate(chosen)

    def _by_search(self, search: Search, likeness: Likeness, places: int) -> Ordinals:
        def ranked(found: Ordinals) -> Ordinals:
            ordinals = union(found, search.tail)
            cosines, _, piece = likeness.of_items(ordinals)
            return ordinals[piece >= 0][np.argsort(-cosines[piece >= 0], kind="stable")]

        _ = likeness.ordinary  # A vector of another width fails here, as the embedder's fault.
        depth = PIECES_PER_PLACE * places
        found = search.find(likeness.vector, depth)
        chosen = self._places(ranked(found), places)[0]
        if len(found) < depth or self._places(distinct(found), places)[1] >= places // 2:
            return chosen
        return np.concatenate([chosen, self.seen(ranked(search.find(likeness.vector, depth, self._sight)))[:places]])

    def _best_of(self, likeness: Likeness, pieces: Ordinals, places: int) -> Ordinals:
        assert likeness.vectors
        best = pieces[top(likeness.of_pieces(pieces), PIECES_PER_PLACE * places)]
        return self.seen(distinct(likeness.vectors.pieces["ordinal"][best].astype(np.int64))[:places])

    def _current(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        return self._sight.sees(rows) & ~self._sight.outdated(rows)

    def _current_pieces(self, owners: NDArray[np.uint32]) -> Ordinals:
        return np.flatnonzero(self._current(self._rows).take(owners, mode="clip"))

    @cached_property
    def _share_in_sight(self) -> float:
        sample = self._rows[1 :: max(1, len(self._rows) // SIGHT_SAMPLE) | 1]
        return float(self._current(sample).mean()) if len(sample) else 1.0

    def _places(self, ranked: Ordinals, places: int) -> tuple[Ordinals, int]:
        ranked = self.seen(ranked)
        outdated = self._sight.outdated(self._rows.take(ranked))
        current = ranked[~outdated][:places]
        return np.concatenate([current, ranked[outdated][: int(places * OUTDATED_SHARE)]]), len(current)
