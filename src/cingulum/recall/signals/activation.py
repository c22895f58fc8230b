"""It is well connected, has been of use, or has been vouched for. This reorders close matches and nothing more."""

import numpy as np

from cingulum.index.rows import STANDINGS
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"connected": 0.2, "used": 0.5, "standing": 0.4}

# Half of the benefit comes with this many links or uses, and it never passes 1, so popularity cannot run away.
HALFWAY = 3
_STANDING_WORTH = np.array([{"corroborated": 0.5, "verified": 1.0}.get(each, 0.0) for each in STANDINGS])


def features(pool: Pool) -> Features:
    links = (pool.link_marks > 0) @ np.minimum(pool.links.frequency - 1, HALFWAY)
    # Being listed is not use: counting it would lock the top results in.
    opened = pool.reader.opened
    uses = np.array([opened.get(each, 0) for each in pool.ordinals.tolist()]) if opened else np.zeros(len(pool))
    return {
        "connected": links / (links + HALFWAY) * pool.is_memory,
        "used": uses / (uses + HALFWAY),
        "standing": _STANDING_WORTH[pool.rows["standing"]],
    }
