"""Fetch the winners from the record, check them again, and label them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cingulum.index.rows import Life, life_of
from cingulum.index.sight import Sight
from cingulum.recall.matching import Ordinals
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores, telling_part
from cingulum.recall.thorough import best_passage
from cingulum.records import Hit, Label, Memory, StoredTurn
from cingulum.store import feed, memories
from cingulum.store.rows import batches
from cingulum.store.store import Store

# A memory is a guess if it has less than this share of the query's words, and its cosine is below this.
WEAK_COVERAGE, WEAK_COSINE = 0.34, 0.25
# What a successor is given over the memory that it replaced.
AHEAD = 0.01
SMALLEST_SHARE = 0.0005


def collect(
    pool: Pool, order: Ordinals, parts: Scores, names: Sequence[str], store: Store, limit: int
) -> dict[int, Hit]:
    """Up to `limit` hits by ordinal, best first. A replaced memory brings the current one in ahead of itself."""
    hits: dict[int, Hit] = {}
    for ordinal, hit in _fetched(pool, order, parts, names, store, limit):
        superseded = hit.outdated and not pool.held_then[np.searchsorted(pool.ordinals, ordinal)]
        if superseded and (successor := _successor(hit, pool, store)) and successor[0] not in hits:
            hits[successor[0]] = successor[1]
        if len(hits) < limit:
            hits.setdefault(ordinal, hit)
        if len(hits) >= limit:
            break
    return hits


def _fetched(
    pool: Pool, order: Ordinals, parts: Scores, names: Sequence[str], store: Store, limit: int
) -> Iterator[tuple[int, Hit]]:
    coverage = (pool.near.marks[pool.own] > 0) @ pool.query.terms.shares
    weak = (coverage < WEAK_COVERAGE) & (pool.near.cosine[pool.own] < WEAK_COSINE) & ~pool.of_the_day
    for some in batches(order.tolist(), limit):
        ordinals = pool.ordinals[list(some)].tolist()
        entries = feed.entries(store, ordinals)
        for at, ordinal, shares in zip(some, ordinals, parts[:, list(some)].T.tolist(), strict=True):
            if (entry := entries.get(ordinal)) and life_of(entry.item) != Life.HIDDEN:
                why = {
                    name: round(share, 3)
                    for name, share in zip(names, shares, strict=True)
                    if abs(share) > SMALLEST_SHARE
                }
                yield ordinal, _hit(entry.item, best_passage(pool, at, entry.item), why, pool.sight, weak[at])


def _successor(old: Hit, pool: Pool, store: Store) -> tuple[int, Hit] | None:
    newer, passed = old.newer, {old.id}
    while newer and newer not in passed and (found := memories.visible(store, newer)):
        ordinal, memory = found
        if not pool.sight.admits(memory):
            return None
        hit = _hit(memory, telling_part(memory.text, pool.query.terms), {}, pool.sight, old.label == "guess")
        if not hit.outdated:
            score = round(old.score + AHEAD, 3)
            return (
                (ordinal, replace(hit, score=score, why={"freshness": score}))
                if life_of(memory) != Life.HIDDEN
                else None
            )
        newer, passed = memory.replaced_by, passed | {memory.id}
    return None


def _hit(item: Memory | StoredTurn, excerpt: str, why: dict[str, float], sight: Sight, weak: bool) -> Hit:
    outdated = item.state == "outdated"
    label: Label = "quote"
    if isinstance(item, Memory):
        label = "guess" if weak else "solid" if item.standing == "verified" else "reconstruction"
        outdated &= sight.as_of is None or item.until is None or item.until.timestamp() < sight.as_of + 1
    text = item.text if isinstance(item, Memory) else item.text or item.details
    if isinstance(item, Memory) and not excerpt.startswith(item.title):
        excerpt = f"{item.title}\n… {excerpt}"
    elif not text.lstrip().startswith(excerpt[:40]):
        excerpt = f"… {excerpt}"
    return Hit(
        id=item.id,
        text=text,
        excerpt=excerpt if text.rstrip().endswith(excerpt[-40:]) or len(text) <= len(excerpt) else f"{excerpt} …",
        label=label,
        at=item.at,
        scope=item.scope,
        score=round(sum(why.values()), 3),
        why=why,
        session=None if isinstance(item, Memory) else item.session,
        speaker=None if isinstance(item, Memory) else item.speaker,
        kind=item.kind if isinstance(item, Memory) else None,
        outdated=outdated,
        newer=item.replaced_by if isinstance(item, Memory) and outdated else None,
    )
