"""Choose what is relevant to a topic yet far from it and from the rest, and pair the furthest."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Cosines of the default embedder. Unrelated texts stay under about 0.2, and one this close only restates the topic.
RELEVANT, RESTATES = 0.2, 0.85
# Beside a strong match, a memory must be at least this share as relevant.
SHARE_OF_BEST = 0.35
# What relevance is worth against distance from those already chosen.
RELEVANCE_WORTH = 0.5
# Two ideas this alike are of one kind.
SAME_KIND = 0.6


def order(relevance: Floats, alike: Floats) -> list[int]:
    """The relevant candidates. Each next one is the furthest from those before it, and from the topic's nearest."""
    least = max(RELEVANT, SHARE_OF_BEST * min(float(relevance.max(initial=0)), RESTATES))
    left = [int(at) for at in np.flatnonzero(relevance >= least)]
    chosen: list[int] = []
    # The obvious answer counts as chosen from the start, so it and its echoes come last.
    nearest = alike[int(relevance.argmax())].copy() if left else relevance
    while left:
        chosen.append(max(left, key=lambda at: RELEVANCE_WORTH * relevance[at] - nearest[at]))
        left.remove(chosen[-1])
        nearest = np.maximum(nearest, alike[chosen[-1]])
    return chosen


def pairs(chosen: Sequence[int], alike: Floats, most: int) -> list[tuple[int, ...]]:
    """The least alike first. A memory serves again only when all others have served as often."""
    left: list[tuple[int, ...]] = list(combinations(chosen, 2)) or [(each,) for each in chosen]
    uses, made = dict.fromkeys(chosen, 0), list[tuple[int, ...]]()
    while left and len(made) < most:
        made.append(min(left, key=lambda pair: (sum(map(uses.__getitem__, pair)), alike[pair[0], pair[-1]])))
        left.remove(made[-1])
        uses |= {each: uses[each] + 1 for each in made[-1]}
    return made


def kinds(alike: Floats) -> int:
    """How many of these are unlike every kind before them."""
    firsts: list[int] = []
    for at in range(len(alike)):
        firsts += [] if any(alike[at, first] >= SAME_KIND for first in firsts) else [at]
    return len(firsts)
