"""It has helped together with one of the best matches, is linked to it, or names the same person another way."""

import numpy as np

from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"linked": 2.5, "same_entity": 2.0}


def features(pool: Pool) -> Features:
    linked, same = np.zeros((2, len(pool)), np.float32)
    if pool.associates or pool.namesakes:
        place = {ordinal: at for at, ordinal in enumerate(pool.ordinals.tolist())}
        trust = pool.match / max(pool.match.max(), 1e-6)
        for anchor, other, weight in pool.associates:
            # Only from the better match to the lesser, and by no more than it lacks, or a pair would lift itself.
            if other in place and (lead := trust[place[anchor]] - trust[place[other]]) > 0:
                linked[place[other]] = max(linked[place[other]], weight * trust[place[anchor]] ** 4 * min(1, 2 * lead))
        for ordinal in pool.namesakes.keys() & place.keys():
            same[place[ordinal]] = pool.namesakes[ordinal]
    return {"linked": linked, "same_entity": same}
