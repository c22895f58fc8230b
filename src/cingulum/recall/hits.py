"""Fetch the winners from the record, check them again, and label them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cingulum.cognition.confidence import DOUBTFUL
from cingulum.index.rows import Life, life_of
from cingulum.index.terms import terms
from cingulum.recall import graph
from cingulum.recall.matching import Ordinals
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores, telling_part
from cingulum.recall.thorough import best_passage
from cingulum.records import MERGED, Hit, Label, Memory, StoredTurn
from cingulum.store import feed, links, memories
from cingulum.store.links import Edge
from cingulum.store.rows import batches, to_memory
from cingulum.store.store import Store

# A memory is a guess if it has less than this share of the query's words, and its cosine is below this.
WEAK_COVERAGE, WEAK_COSINE = 0.34, 0.25
# What a successor is given over what it replaced.
AHEAD = 0.01
SMALLEST_SHARE = 0.0005
# A fact that may have changed more often than this shows only so many of its versions.
MAX_VERSIONS = 4


class Newer(NamedTuple):
    """`leads` is False if it only disputes the older one."""

    ordinal: int
    memory: Memory
    leads: bool = True


def collect(
    pool: Pool, order: Ordinals, parts: Scores, names: Sequence[str], store: Store, limit: int
) -> dict[int, Hit]:
    """Up to `limit` hits by ordinal, best first. What was or may be replaced brings the newer in ahead of itself."""
    hits: dict[int, Hit] = {}
    for ordinal, hit, newer in _fetched(pool, order, parts, names, store, limit):
        line = {ordinal: hit}
        if pool.held_then[np.searchsorted(pool.ordinals, ordinal)] or (hit.session and pool.sight.within == "turns"):
            newer = None
        while newer and newer.leads and newer.ordinal not in hits | line and len(line) < MAX_VERSIONS:
            if not hit.outdated and _asked_for_itself(pool, hit, newer.memory):
                break
            at, memory, _ = newer
            edges = links.touching(store, [at])
            newer, score = _newer(pool, at, memory, edges), round(hit.score + AHEAD * len(line), 3)
            weak = hit.label == "guess" or graph.confidences(store, [at], edges).get(at, 1) < DOUBTFUL
            line[at] = _hit(
                pool, memory, telling_part(memory.text, pool.query.terms), {"freshness": score}, weak, newer
            )
            line[at] = replace(line[at], likeness=hit.likeness, coverage=hit.coverage)
        for at in reversed(line):
            if len(hits) < limit:
                hits.setdefault(at, line[at])
        if len(hits) >= limit:
            break
    return hits


def _asked_for_itself(pool: Pool, older: Hit, newer: Memory) -> bool:
    """A mere doubt gives way to a query for a past day, or for a number or an identifier that only the older has."""
    asked = pool.query.terms
    exact = {word for word, is_exact in zip(asked.words, asked.exact, strict=True) if is_exact or word[0].isdigit()}
    before_it = any(days.end <= newer.at.timestamp() for days in pool.query.periods)
    return before_it or bool(exact and exact & (set(terms(older.text)) - set(terms(newer.text))))


def _fetched(
    pool: Pool, order: Ordinals, parts: Scores, names: Sequence[str], store: Store, limit: int
) -> Iterator[tuple[int, Hit, Newer | None]]:
    coverage = (pool.near.marks[pool.own] > 0) @ pool.query.terms.shares
    held = (pool.near.marks[pool.own] > 0) @ pool.query.terms.rarity / max(pool.query.terms.rarity.sum(), 1e-6)
    weak = (coverage < WEAK_COVERAGE) & (pool.near.cosine[pool.own] < WEAK_COSINE) & ~pool.of_the_day
    for some in batches(order.tolist(), limit):
        ordinals = pool.ordinals[list(some)].tolist()
        entries = feed.entries(store, ordinals)
        kept = [ordinal for ordinal, entry in entries.items() if isinstance(entry.item, Memory)]
        edges = links.touching(store, kept)
        believed = graph.confidences(store, kept, edges)
        for at, ordinal, shares in zip(some, ordinals, parts[:, list(some)].T.tolist(), strict=True):
            if (entry := entries.get(ordinal)) and life_of(item := entry.item) != Life.HIDDEN:
                why = {
                    name: round(share, 3)
                    for name, share in zip(names, shares, strict=True)
                    if abs(share) > SMALLEST_SHARE
                }
                newer, doubted = _newer(pool, ordinal, item, edges), weak[at] or believed.get(ordinal, 1) < DOUBTFUL
                hit, own = _hit(pool, item, best_passage(pool, at, item), why, doubted, newer), pool.own[at]
                likeness = round(float(pool.near.cosine[own]), 3) if pool.near.piece[own] >= 0 else None
                yield ordinal, replace(hit, likeness=likeness, coverage=round(float(held[at]), 3)), newer


def _newer(pool: Pool, ordinal: int, item: Memory | StoredTurn, edges: Sequence[Edge]) -> Newer | None:
    successor = item.replaced_by if isinstance(item, Memory) else item.newer
    if successor and pool.sight.is_outdated(item):
        return _latest(pool, successor)
    latest = pool.sight.latest
    rivals = [
        edge
        for edge in edges
        if edge.target == ordinal and (edge.type == "replaces" or (edge.type, edge.made_by) == ("contradicts", "gate"))
        if latest is None or edge.at.timestamp() < latest + 1
    ]
    rows = memories.with_ordinals(pool.reader.store, [edge.source for edge in rivals])
    for edge in sorted(rivals, key=lambda edge: (edge.weight, edge.at), reverse=True):
        if edge.source in rows and (newer := _latest(pool, rows[edge.source].id)) and newer.ordinal != ordinal:
            return newer._replace(leads=edge.type == "replaces")
    return None


def _latest(pool: Pool, id: str) -> Newer | None:
    """The end of a line of replacements, if the reader may see it."""
    passed = set()
    while id not in passed and (row := memories.visible(pool.reader.store, id)):
        passed.add(id)
        memory = to_memory(row)
        if not (memory.replaced_by and (memory.reason == MERGED or pool.sight.is_outdated(memory))):
            return Newer(row.ordinal, memory) if pool.sight.admits(memory) and life_of(memory) != Life.HIDDEN else None
        id = memory.replaced_by
    return None


def _hit(
    pool: Pool, item: Memory | StoredTurn, excerpt: str, why: dict[str, float], weak: bool, newer: Newer | None
) -> Hit:
    label: Label = "quote"
    if isinstance(item, Memory):
        label = "guess" if weak else "solid" if item.standing == "verified" else "reconstruction"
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
        outdated=pool.sight.is_outdated(item),
        newer=newer.memory.id if newer else None,
    )
