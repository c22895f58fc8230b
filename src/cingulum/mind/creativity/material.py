"""The memories from which ideas are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cingulum.attention.reach import Reach
from cingulum.index.sight import Sight
from cingulum.mind.creativity import spread
from cingulum.mind.creativity.spread import Floats
from cingulum.mind.own_words import content
from cingulum.records import Hit, Kind

# Rules and scars bound ideas, and are not their stuff.
KINDS: tuple[Kind, ...] = ("fact", "event", "procedure", "decision", "status")


class Material(NamedTuple):
    """`order` lists the places of the relevant hits, the most distant first."""

    hits: Sequence[Hit]
    alike: Floats
    order: Sequence[int]
    degraded: Sequence[str]


def title(hit: Hit) -> str:
    return hit.text.partition("\n")[0]


def gather(reach: Reach, topic: str, scope: str, candidates: int) -> Material:
    found = reach.search(topic, Sight(scope, "memories", kinds=KINDS), candidates, "fast")
    hits = [hit for hit in found.hits if not (hit.outdated or hit.newer)]
    vectors = _indexed(reach, hits)
    if vectors is None:
        relevance, alike = [hit.coverage for hit in hits], by_words(list(map(title, hits)))
    else:
        relevance, alike = [hit.likeness or 0 for hit in hits], vectors @ vectors.T
    return Material(hits, alike, spread.order(np.array(relevance, np.float32), alike), found.degraded)


def _indexed(reach: Reach, hits: Sequence[Hit]) -> Floats | None:
    """The titles' vectors, from the index, so that nothing is embedded again."""
    if not hits or any(hit.likeness is None for hit in hits):
        return None
    if not (stored := reach.desk.index.read(0, embed=False).vectors):
        return None
    first, count = stored.spans_of(np.array([reach.desk.memory(hit.id).ordinal for hit in hits]))
    if not count.all():
        return None
    rows = stored.values[first].astype(np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def likeness(reach: Reach, texts: Sequence[str]) -> Floats:
    vectors = reach.vectors(texts)
    return by_words(texts) if vectors is None else vectors @ vectors.T


def by_words(texts: Sequence[str]) -> Floats:
    words = list(map(content, texts))
    shared = [[len(one & other) / max(1, len(one) * len(other)) ** 0.5 for other in words] for one in words]
    return np.array(shared, np.float32).reshape(len(texts), len(texts))
