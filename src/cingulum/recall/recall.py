"""From a query to labelled hits."""

from typing import Any

import numpy as np

from cingulum.errors import ModelUnavailable
from cingulum.index.index import Index
from cingulum.index.rows import IN_DETAILS, IN_TITLE, TIMES, Life, life_of
from cingulum.index.sight import Sight
from cingulum.recall.pool import Pool, Scores
from cingulum.recall.query import Terms, telling_part, telling_terms
from cingulum.records import Embedder, Found, Hit, Label, Memory, StoredTurn
from cingulum.settings import RecallSettings
from cingulum.store import feed
from cingulum.store.store import Store


def _contributions(pool: Pool) -> dict[str, Scores]:
    marks, rows = pool.marks, pool.rows
    times = (marks & TIMES) + 2.0 * (marks & IN_TITLE > 0) + 0.3 * (marks & IN_DETAILS > 0)
    damping = 1.2 * (0.5 + 0.5 * rows["length"] / pool.view.columns.average_length)
    words = (times / (times + damping[:, None])) @ pool.terms.rarity / max(pool.terms.rarity.sum(), 1e-6)
    distance = np.zeros(len(rows))
    for steps, code in enumerate(pool.sight.scope_codes or ()):
        distance[rows["scope"] == code] = steps
    return {
        "words": 2 * words,
        "meaning": pool.cosine,
        "scope": -0.02 * distance,
        "freshness": -1.0 * (rows["life"] == Life.OUTDATED),
    }


def _hit(item: Memory | StoredTurn, why: dict[str, float], terms: Terms) -> Hit:
    common: dict[str, Any] = {"id": item.id, "at": item.at, "scope": item.scope, "score": sum(why.values()), "why": why}
    if isinstance(item, Memory):
        label: Label = "solid" if item.standing == "verified" else "reconstruction"
        return Hit(
            **common,
            text=item.text,
            excerpt=telling_part(item.text, terms),
            label=label,
            kind=item.kind,
            outdated=item.state == "outdated",
            newer=item.replaced_by,
        )
    text = item.text or item.details
    return Hit(
        **common,
        text=text,
        excerpt=telling_part(text, terms),
        label="quote",
        session=item.session,
        speaker=item.speaker,
    )


class Recaller:
    def __init__(self, store: Store, index: Index, embedder: Embedder | None, settings: RecallSettings) -> None:
        self._store, self._index, self._embedder, self._settings = store, index, embedder, settings

    def recall(self, query: str, sight: Sight, limit: int) -> Found:
        return self._index.guarded(lambda: self._recall(query, sight, limit))

    def _recall(self, query: str, sight: Sight, limit: int) -> Found:
        degraded = [] if self._embedder else ["Searched by words alone: the embedder is off."]
        try:
            view = self._index.read(self._settings.wait_seconds, embed=bool(self._embedder))
            terms = telling_terms(query, view)
            vector = self._embedder.embed([telling_part(query, terms)], query=True)[0] if self._embedder else None
        except ModelUnavailable as error:
            degraded.append(f"Searched by words alone: {error}.")
            view = self._index.read(self._settings.wait_seconds, embed=False)
            terms, vector = telling_terms(query, view), None
        if view.unindexed:
            degraded.append(f"About {view.unindexed:,} changes are not indexed yet, and may be missed.")
        elif view.unembedded and vector is not None:
            degraded.append(f"{view.unembedded:,} items have no vector yet, and are found by their words alone.")
        pool = Pool(view, sight, terms, vector, limit)
        parts = _contributions(pool)
        best = np.argsort(-sum(parts.values()))[:limit]
        entries = feed.entries(self._store.seen_from(sight.scope), pool.ordinals[best].tolist())
        hits = [
            _hit(entry.item, {name: float(part[at]) for name, part in parts.items() if part[at]}, terms)
            for at in best
            if (entry := entries.get(pool.ordinals[at])) and life_of(entry.item) != Life.HIDDEN
        ]
        return Found(hits=hits, degraded=degraded)
