"""What belongs to the reader's own scope outranks what it inherits."""

import numpy as np

from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"nearness": 1.0}

# The logarithms of ns-brain's scope multipliers (1.6, 1.35, 1.1, 0.85), over its 0.8 for the global scope.
NEARNESS = np.log(np.array([1.6, 1.35, 1.1, 0.85]) / 0.8)


def features(pool: Pool) -> Features:
    nearness = np.zeros(len(pool))
    for steps, code in enumerate((pool.sight.scope_codes or [])[:-1]):
        nearness[pool.rows["scope"] == np.uint64(code)] = NEARNESS[min(steps, len(NEARNESS) - 1)]
    return {"nearness": nearness}
