"""How far each memory is believed, given its standing and the links of evidence between memories.

Support lifts a memory part of the way towards its best supporter, and never past it. So neither a cycle nor a crowd
of equals can inflate anything, and each round brings the figures closer to the one point where they rest.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cingulum.records import LinkType, Standing

PRIORS: dict[Standing, float] = {"quarantined": 0.3, "unreviewed": 0.6, "corroborated": 0.8, "verified": 0.95}
# Below this a memory is a guess. A verified one stays above it, unless another verified one disputes it.
DOUBTFUL = 0.4
DAMPING = 0.7
# An agent can state a link, so none lifts a memory as far as a second source would.
MOST_LENT = PRIORS["corroborated"]
# How much the source of a link vouches for its target.
VOUCHES: dict[LinkType, float] = {"supports": 1.0, "causes": 0.8, "requires": 0.6, "part_of": 0.3}
EVIDENCE = frozenset({*VOUCHES, "contradicts"})
AT_REST = 1e-6


class Evidence(NamedTuple):
    source: int
    target: int
    type: LinkType
    weight: float


def spread(standings: Mapping[int, Standing], links: Iterable[Evidence]) -> dict[int, float]:
    priors = {each: PRIORS[standing] for each, standing in standings.items()}
    links = [link for link in links if link.source in priors and link.target in priors]
    undisputed = dict.fromkeys(priors, 1.0)
    for link in links:
        if link.type == "contradicts":
            for one, other in ((link.source, link.target), (link.target, link.source)):
                undisputed[one] = min(undisputed[one], 1 - DAMPING * link.weight * priors[other])
    vouching = [(link, DAMPING * VOUCHES[link.type] * link.weight) for link in links if link.type in VOUCHES]
    now = priors
    while True:
        lifted = dict(priors)
        for (source, target, *_), pull in vouching:
            lifted[target] = max(lifted[target], priors[target] + pull * (min(now[source], MOST_LENT) - priors[target]))
        lifted = {each: lifted[each] * undisputed[each] for each in lifted}
        after = dict(lifted)
        for (source, target, type, _), pull in vouching:
            if type == "requires":  # It is no safer than what it rests on.
                after[source] = min(after[source], lifted[source] + pull * (now[target] - lifted[source]))
        if all(abs(after[each] - now[each]) < AT_REST for each in now):
            return after
        now = after
