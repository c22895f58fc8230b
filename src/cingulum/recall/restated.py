"""A memory is listed just ahead of the turns that it restates.

A turn gains from the conversation around it and a memory has none, so the fact would come after the talk about it.
"""

import numpy as np

from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores
from cingulum.recall.signals.freshness import SAME

AMONG = 20
AHEAD = 0.05


def lift(pool: Pool, scores: Scores) -> Scores | None:
    """What to add to each score, or None if no turn stands above a memory that says the same."""
    # A question about some past day wants what was said then.
    if not pool.likeness.vectors or pool.query.periods or not pool.is_memory.any():
        return None
    best = np.argsort(-scores)[:AMONG]
    is_memory, rows = pool.is_memory[best], pool.rows.take(best)
    current = ~(pool.sight.outdated(rows) | pool.sight.lapsed(rows))
    memories, turns = best[is_memory & current], best[~is_memory & current]
    if not (len(memories) and len(turns)):
        return None
    # A later turn may be a change of mind, which looks much the same to the embedder.
    at = pool.rows["at"]
    restates = (pool.units[memories] @ pool.units[turns].T >= SAME) & (at[memories, None] >= at[turns])
    behind = np.where(restates, scores[turns] + AHEAD - scores[memories, None], 0)
    change = np.zeros(len(pool), np.float32)
    change[memories] = behind.max(axis=1, initial=0)
    return change if change.any() else None
