"""The candidates of one recall, and the measurements that its signals share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.index.index import View
from cingulum.index.rows import ENTITY, Role, Shape
from cingulum.index.sight import Sight
from cingulum.index.words import entity_term
from cingulum.recall import graph, matching
from cingulum.recall.candidates import NONE, Nominator, union
from cingulum.recall.matching import Likeness, Ordinals
from cingulum.recall.query import Query, Scores, Terms, weigh
from cingulum.store.store import Store

# Places in the pool for each way of nominating.
PLACES = 150
TIME_PLACES = 30
LINK_PLACES = 30
# The neighbours of this many of the best nominees join the pool.
NEIGHBOURED = 50
# Links are followed from this many of the best nominees, over this many of their rarest entities.
ANCHORS = 4
LINKS = 24
STAND_IN = 0.8


@dataclass(frozen=True, slots=True)
class Reader:
    """What is known about whoever asks: what they may see, when, the task at hand, and what they have opened."""

    store: Store
    now: datetime
    task_terms: Terms | None
    task_vector: Scores | None
    opened: Mapping[int, int]


class Measured:
    """Items with their match to the query, in order of ordinal."""

    def __init__(self, view: View, query: Query, likeness: Likeness, ordinals: Ordinals) -> None:
        self.ordinals = ordinals
        self.rows = view.columns.rows.take(ordinals)
        self.marks = view.columns.marks(self.rows, query.terms.codes)
        self.term_scores = matching.term_scores(view, self.rows, self.marks)
        self.bm25: Scores = self.term_scores @ query.terms.shares
        self.words = matching.relative(self.bm25)
        self.cosine, mean_cosine, self.piece = likeness.of_items(ordinals)
        top = float(self.cosine.max(initial=0))
        self.meaning, self.throughout = likeness.scaled(self.cosine, top), likeness.scaled(mean_cosine, top)
        if likeness.vectors:
            # Tool output has no vector, and a new item may not have one yet. Their words stand in for it.
            guess = STAND_IN * (self.marks > 0) @ (query.terms.rarity / max(query.terms.rarity.sum(), 1e-6))
            self.meaning, self.throughout = np.where(self.piece < 0, guess, [self.meaning, self.throughout])
        # A plain first estimate, which needs no fitted weights. It decides where to look further.
        self.match: Scores = (self.words + self.meaning) / 2


class Pool:
    """`near` measures the candidates and the turns around them; `own` is where each candidate stands in it."""

    def __init__(
        self,
        view: View,
        sight: Sight,
        query: Query,
        likeness: Likeness,
        reader: Reader,
        limit: int,
        off: Collection[str] = (),
    ) -> None:
        self.view, self.sight, self.query, self.likeness, self.reader = view, sight, query, likeness, reader
        self.seconds: dict[str, float] = {}
        self._all = view.columns.rows
        nominator = Nominator(view, sight)
        places = max(min(limit, len(self._all)), PLACES)
        nominated = [
            nominator.by_words(query.terms, places),
            nominator.by_meaning(likeness, places),
            nominator.by_time(likeness, [] if "time" in off else query.periods, TIME_PLACES),
        ]
        nominees = Measured(view, query, likeness, union(*nominated))
        best = np.argsort(-nominees.match)[:NEIGHBOURED]
        anchors = nominees.ordinals[best[:ANCHORS]]
        self.links = self._entities_of(anchors[:0] if "links" in off else anchors)
        beside = [nominees.rows[side][best].astype(np.int64) for side in ("previous", "next")]
        beside = [NONE] if "neighbours" in off else beside
        is_memory = nominees.rows["role"][best] == Role.MEMORY.value
        follows = "association" not in off and is_memory.any()
        starts = anchors[is_memory[:ANCHORS]].tolist()
        self.associates = graph.associates(reader.store, starts, reader.now) if follows else []
        self.namesakes = graph.namesakes(reader.store, query.text) if follows else {}
        tied = [each[1] for each in self.associates] + [each for each, same in self.namesakes.items() if same > 0]
        joined = [
            nominator.seen(np.array(tied[:places], np.int64)) if tied else NONE,
            nominees.ordinals,
            nominator.seen(np.concatenate(beside)),
            nominator.by_words(self.links, LINK_PLACES),
        ]
        self.ordinals = union(*joined)
        self.anchors = np.searchsorted(self.ordinals, anchors)

        around = {0: self.ordinals}
        for step, side in ((-1, "previous"), (1, "next")):
            around[step] = self._step(self.ordinals, side)
            around[2 * step] = self._step(around[step], side)
        # Row 0 is no item, and stands in for a neighbour that is missing.
        self.near = Measured(view, query, likeness, union(np.zeros(1, np.int64), *around.values()))
        self.around = {step: np.searchsorted(self.near.ordinals, ordinals) for step, ordinals in around.items()}
        self.own = self.around[0]
        self.rows = self.near.rows.take(self.own)
        self.match = self.near.match[self.own]

    def __len__(self) -> int:
        return len(self.ordinals)

    def _step(self, ordinals: Ordinals, side: str) -> Ordinals:
        beside = self._all[side][ordinals].astype(np.int64)
        beside *= beside < len(self._all)
        return np.asarray(beside * self.sight.sees(self._all.take(beside)))

    def _entities_of(self, anchors: Ordinals) -> Terms:
        """The rarest entities of the anchors that some other item names too."""
        named = [self.view.columns.codes(row, ENTITY) for row in self._all.take(anchors)]
        codes = list(dict.fromkeys(code for some in named for code in some))
        entities = weigh([entity_term(code) for code in codes], codes, self.view)
        shared = np.flatnonzero(entities.frequency > 1)
        return entities.only(shared[np.argsort(entities.frequency[shared], kind="stable")[:LINKS]])

    def shaped(self, shape: Shape, step: int = 0) -> NDArray[np.bool_]:
        shaped: NDArray[np.bool_] = self._shapes[self.around[step]] & shape.value > 0
        return shaped

    @cached_property
    def _shapes(self) -> NDArray[Any]:
        return np.ascontiguousarray(self.near.rows["shape"])

    @cached_property
    def is_memory(self) -> NDArray[np.bool_]:
        return np.asarray(self.rows["role"] == Role.MEMORY.value)

    @cached_property
    def of_the_day(self) -> NDArray[np.bool_]:
        """Dated on a day that the query asks about, speaking of one, or a memory that still held then."""
        rows, fits = self.rows, self.held_then.copy()
        for days in self.query.periods:
            fits |= (rows["at"] >= days.start) & (rows["at"] < days.end)
            fits |= (rows["refers_from"] <= days.last) & (rows["refers_to"] >= days.first)
        return fits

    @cached_property
    def held_then(self) -> NDArray[np.bool_]:
        """Outdated now, but still true at the end of the days asked about."""
        held = np.zeros(len(self), np.bool_)
        for days in self.query.periods:
            held |= (self.rows["at"] < days.end) & (self.rows["until"] >= days.end)
        return held & self.sight.outdated(self.rows)

    @cached_property
    def link_marks(self) -> NDArray[np.uint8]:
        return self.view.columns.marks(self.rows, self.links.codes)

    @cached_property
    def units(self) -> Scores:
        """Each candidate's unit vector: that of its piece which is most like the query."""
        return self.likeness.units(self.near.piece[self.own])
