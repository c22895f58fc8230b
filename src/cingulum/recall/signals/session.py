"""The rest of its conversation matches too."""

import numpy as np

from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

EITHER_WAY = {"said_before", "opens_it"}


def features(pool: Pool) -> Features:
    near = pool.near
    session = np.where(near.rows["session"] > 0, near.rows["session"], -near.ordinals)
    order = np.argsort(session, kind="stable")
    opens = np.diff(session[order], prepend=session[order[0]] - 1) != 0
    starts = np.flatnonzero(opens)
    group = np.empty(len(order), np.int64)
    group[order] = np.cumsum(opens) - 1
    own = group[pool.own]
    words = np.maximum.reduceat(near.term_scores[order], starts) @ pool.query.terms.shares
    # Within a session, the best match that came before each turn. Adding the group keeps sessions apart.
    earlier = np.empty(len(order))
    running = np.maximum.accumulate(near.match[order] + 2.0 * group[order])
    earlier[order] = np.maximum(0, np.concatenate([[0], running[:-1]]) - 2.0 * group[order])
    # Each is what the session adds to the item's own match, so a memory, which has no session, gets nothing here.
    others = np.add.reduceat(near.match[order] ** 4, starts)[own] - pool.match**4
    return {
        "words": (words[own] - near.bm25[pool.own]) / max(words.max(), 1e-6),
        "meaning": np.maximum.reduceat(near.meaning[order], starts)[own] - near.meaning[pool.own],
        "best": np.maximum.reduceat(near.match[order], starts)[own] - pool.match,
        "weight": np.tanh(others),
        "said_before": np.minimum(pool.match, earlier[pool.own]),
        "opens_it": (pool.rows["previous"] == 0) & ~pool.is_memory,
    }
