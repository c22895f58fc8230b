"""A fix that failed is listed just after the one that worked, as a warning."""

import numpy as np

from cingulum.cognition.classify import kinds_wanted
from cingulum.index.rows import KINDS
from cingulum.index.terms import code, terms
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores

AMONG = 8
# Two memories this alike are about one problem.
SAME_PROBLEM = 0.4
# One that matches the query less than this share as well is not what was asked about.
NEARLY = 0.4
BEHIND = 0.05

_ADVICE = np.array([kind in ("decision", "procedure", "rule") for kind in KINDS])
_MENDS = np.array(
    [code(each) for each in terms("fix solve resolve stop cure prevent work workaround instead")], np.uint32
)


def lowering(pool: Pool, scores: Scores) -> Scores | None:
    """What to add to each score, or None if no scar stands above its remedy."""
    best = np.argsort(-scores)[:AMONG]
    best = best[pool.is_memory[best]]
    rows = pool.rows.take(best)
    scars = rows["kind"] == KINDS.index("scar")
    if not scars.any() or "scar" in kinds_wanted(pool.query.text):
        return None
    mends = _ADVICE[rows["kind"]] | pool.view.columns.marks(rows, _MENDS).any(axis=1)
    remedies = best[~scars & mends & ~pool.sight.outdated(rows)]
    change = np.zeros(len(pool), np.float32)
    for scar in best[scars]:
        fits = pool.match[remedies] >= NEARLY * pool.match[scar]
        if pool.likeness.vectors:
            fits &= pool.units[remedies] @ pool.units[scar] >= SAME_PROBLEM
        if fits.any():
            change[scar] = min(0, scores[remedies[fits]].max() - BEHIND - scores[scar])
    return change if change.any() else None
