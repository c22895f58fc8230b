"""Between rival versions of a fact, the newer wins. Being recent earns nothing by itself."""

import numpy as np

from cingulum.index.rows import KINDS
from cingulum.recall.matching import Ordinals
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores
from cingulum.recall.signals import Features

SET = {"outdated": -3.0, "held_then": 3.0, "newer_memory": -2.0, "newer_turn": -0.5}

RIVALS_AMONG = 20
# Two items start to count as versions of one fact at the first cosine, and surely do at the second.
ALIKE, SAME = 0.5, 0.75
# A longer text says many things, so a similar one does not supersede it.
ONE_FACT_TERMS = 40
# The newer must answer the query nearly as well, or it is about something else.
NEARLY = 0.25


def rivalry(pool: Pool, among: Ordinals) -> Scores:
    """How surely each item (down) has a newer version in another (across)."""
    rows, units, is_memory = pool.rows.take(among), pool.units[among], pool.is_memory[among]
    at, covers = rows["at"], (pool.near.marks[pool.own[among]] > 0) @ pool.query.terms.shares
    newer = (at > at[:, None]) | ((at == at[:, None]) & is_memory & (among > among[:, None]))
    one_fact = (rows["length"] <= ONE_FACT_TERMS) & ~pool.sight.outdated(rows)
    # What happened, or failed, once stays true when something else does.
    one_fact &= (rows["kind"] != KINDS.index("event")) & (rows["kind"] != KINDS.index("scar"))
    alike = (rows["role"] == rows["role"][:, None]) & (rows["speaker"] == rows["speaker"][:, None])
    alike &= (rows["scope"] == rows["scope"][:, None]) & (covers >= covers[:, None] - NEARLY)
    sureness = np.clip((units @ units.T - ALIKE) / (SAME - ALIKE), 0, 1)
    return np.asarray(sureness * (newer & alike & one_fact & one_fact[:, None]), np.float32)


def features(pool: Pool) -> Features:
    rivalled = np.zeros(len(pool), np.float32)
    if not pool.query.periods:  # A question about some past day wants that day's version.
        best = np.argsort(-pool.match)[:RIVALS_AMONG]
        as_good = np.minimum(1, pool.match[best] / np.maximum(pool.match[best, None], 1e-6))
        rivalled[best] = (rivalry(pool, best) * as_good**2).max(axis=1)
    lapsed = pool.sight.lapsed(pool.rows) & ~pool.of_the_day
    return {
        "outdated": (pool.sight.outdated(pool.rows) | lapsed) & ~pool.held_then,
        "held_then": pool.held_then,
        "newer_memory": rivalled * pool.is_memory,
        "newer_turn": rivalled * ~pool.is_memory,
    }
