"""It has not faded, and has helped more than it was ignored. Each kind ages by its own rule, and turns do not."""

import numpy as np

from cingulum.cognition.strength import DAY_SECONDS, retention
from cingulum.index.rows import KINDS
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features
from cingulum.recall.signals.fit import of_wanted_kind

SET = {"left": 2.5, "record": 2.0}

# A fact that has lain unused for a month. Counting from here keeps memories level with turns.
ORDINARY = 0.7


def features(pool: Pool) -> Features:
    left = np.zeros(len(pool), np.float32)
    # A question about some past day is not about what has lasted.
    if pool.is_memory.any() and not pool.query.periods and pool.sight.as_of is None:
        rows = pool.rows[pool.is_memory]
        days = np.maximum(0, pool.reader.now.timestamp() - rows["fading_since"]) / DAY_SECONDS
        left[pool.is_memory] = rows["peak"] * retention(days, rows["stability"]) - ORDINARY
        # Whoever asks what happened wants an event, however faded.
        left[of_wanted_kind(pool) & (pool.rows["kind"] == KINDS.index("event"))] = 1 - ORDINARY
    return {"left": left, "record": pool.rows["record"]}
