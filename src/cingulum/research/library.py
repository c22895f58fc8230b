"""What research may read: searches, the local models' opinions, and what an item links to."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Search
from cingulum.errors import ModelUnavailable, NotFound
from cingulum.index.pieces import pieces
from cingulum.index.rows import Life, life_of
from cingulum.index.sight import Sight
from cingulum.index.terms import terms
from cingulum.intake.desk import Desk
from cingulum.models.reranker import Reranker
from cingulum.recall import graph
from cingulum.records import Found, Hit, Label, Memory, StoredTurn
from cingulum.research.wording import telling
from cingulum.store import links, memories, shelf
from cingulum.store.rows import to_memory, to_turn

Item = Memory | StoredTurn

# The start of a finding's key, by which it is told from a memory that somebody stated.
FINDING = "finding:"
# The gate links whatever looks alike, which a search finds anyway.
MERELY_ALIKE = 0.2


class Library:
    """`degraded` collects, once each, what had to be done without."""

    def __init__(self, desk: Desk, sight: Sight, search: Search, reranker: Reranker) -> None:
        self._desk, self._sight, self._search = desk, sight, search
        self._store = desk.store.seen_from(sight.scope)
        self._reranker: Reranker | None = reranker
        self._embedder = desk.embedder
        self.degraded: dict[str, None] = {}

    def note(self, *sentences: str) -> None:
        self.degraded |= dict.fromkeys(sentences)

    def search(self, query: str, limit: int) -> Found:
        """A finding is not evidence, so what it was drawn from takes its place."""
        found = self._search(query, self._sight, limit, "fast")
        self.note(*found.degraded)
        direct, hits = {hit.id for hit in found.hits}, {}
        for hit in found.hits:
            if not self._is_finding(hit):
                hits[hit.id] = hit
                continue
            for source in self.sources(hit, query):
                if source.id not in direct:
                    hits.setdefault(source.id, replace(source, score=hit.score))
        return replace(found, hits=list(hits.values()))

    def opinions(self, query: str, passages: Sequence[str]) -> list[float] | None:
        """The cross-encoder's log-odds that each passage answers the query."""
        try:
            return self._reranker.scores(query, passages, math.inf) if self._reranker and passages else None
        except ModelUnavailable as error:
            self._reranker = None
            self.note(f"Ranked without the reranker: {error}.")
            return None

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        try:
            return self._embedder.embed(texts) if self._embedder else None
        except ModelUnavailable:  # The search has said so.
            self._embedder = None
            return None

    def sources(self, hit: Hit, query: str) -> list[Hit]:
        """What a memory was drawn from, as far as it is still in sight."""
        item = self._item(hit.id) if hit.kind else None
        drawn_from = map(self._item, item.sources) if isinstance(item, Memory) else ()
        return [each for source in drawn_from if source and not self._is_finding(each := self._hit(source, query))]

    def linked(self, hit: Hit, query: str) -> Iterator[tuple[Hit, float]]:
        """The memories that a memory is linked with, in either direction, and each link's weight."""
        if not hit.kind or not (row := memories.visible(self._store, hit.id)):
            return
        edges = links.touching(self._store, [row.ordinal])
        rows = memories.with_ordinals(self._store, {edge.other(row.ordinal) for edge in edges})
        for edge in edges:
            other = rows.get(edge.other(row.ordinal))
            if other and self._in_sight(memory := to_memory(other)) and not self._sight.is_outdated(memory):
                alike = (edge.made_by, edge.type) == ("gate", "related")
                if not self._is_finding(end := self._hit(memory, query)):
                    yield end, graph.weight_of(edge, self._desk.clock()) * (MERELY_ALIKE if alike else 1)

    def beside(self, hit: Hit, step: int, query: str) -> Hit | None:
        """The turn so many places on in its conversation."""
        turn = self._item(hit.id) if hit.session else None
        if not isinstance(turn, StoredTurn) or turn.position + step < 0:
            return None
        other = next(shelf.read(self._store, turn.session, turn.position + step, page=1), None)
        if other and other.position == turn.position + step and other.text and self._in_sight(other):
            return self._hit(other, query)
        return None

    def count_shown(self, hits: Sequence[Hit], session: str | None) -> None:
        """So that a reader who repeats a memory does not corroborate it."""
        if self._desk.only_reads:
            return
        rows = [memories.visible(self._store, hit.id) for hit in hits if hit.kind]
        self._desk.churn.count_shown([row.ordinal for row in rows if row], session, self._desk.clock())

    def _is_finding(self, hit: Hit) -> bool:
        """One that a person has verified stands on its own."""
        row = memories.visible(self._store, hit.id) if hit.kind else None
        return bool(row and (row.key or "").startswith(FINDING) and row.standing != "verified")

    def _item(self, id: str) -> Item | None:
        with suppress(NotFound):  # It was erased.
            what, row = self._desk.named(id, "memory", "turn")
            item = to_memory(row) if what == "memory" else to_turn(row)
            return item if self._in_sight(item) else None
        return None

    def _in_sight(self, item: Item) -> bool:
        return life_of(item) != Life.HIDDEN and self._sight.admits(item)

    def _hit(self, item: Item, query: str) -> Hit:
        is_memory, sought = isinstance(item, Memory), telling(query)
        text = item.text if isinstance(item, Memory) else item.text or item.details
        excerpt = max(pieces(text), key=lambda piece: len(sought.intersection(terms(piece))), default=text)
        label: Label = "quote"
        if isinstance(item, Memory):
            label = "solid" if item.standing == "verified" else "reconstruction"
            excerpt = excerpt if excerpt.startswith(item.title) else f"{item.title}\n… {excerpt}"
        return Hit(
            id=item.id,
            text=text,
            excerpt=excerpt,
            label=label,
            at=item.at,
            scope=item.scope,
            score=0.0,
            why={},
            session=None if is_memory else item.session,
            speaker=None if isinstance(item, Memory) else item.speaker,
            kind=item.kind if isinstance(item, Memory) else None,
            outdated=self._sight.is_outdated(item),
            newer=item.replaced_by if isinstance(item, Memory) else item.newer,
        )
