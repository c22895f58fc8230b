"""The item means what the query means."""

import numpy as np

from cingulum.recall.pool import PLACES, Pool
from cingulum.recall.signals import Features

EITHER_WAY = {"like_anything"}


def features(pool: Pool) -> Features:
    near, likeness = pool.near, pool.likeness
    # Small talk is somewhat like everything, and so is somewhat like any query.
    like_others = pool.units @ pool.units.sum(axis=0) - (pool.units**2).sum(axis=1)
    return {
        "cosine": np.maximum(0, near.cosine[pool.own] - likeness.ordinary),
        "beside_best": near.meaning[pool.own],
        "throughout": near.throughout[pool.own],
        "like_anything": like_others / max(len(pool), PLACES),
    }
