"""The query's words are in the item. A title counts most."""

import numpy as np

from cingulum.index.rows import IN_TITLE
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"title": 0.5, "identifier": 4.0, "only_one": 2.0}


def features(pool: Pool) -> Features:
    terms, marks = pool.query.terms, pool.near.marks[pool.own]
    holds = marks > 0
    # An embedding blurs ERR-4411 into ERR-4412, and a rare word into the long text around it.
    exact = terms.exact / np.sqrt(np.maximum(1, holds.sum(axis=0)))
    holds_all = holds.all(axis=1) & bool(terms.words)
    return {
        "bm25": pool.near.bm25[pool.own],
        "beside_best": pool.near.words[pool.own],
        "coverage": holds @ terms.shares,
        "title": (marks & IN_TITLE > 0) @ terms.shares,
        "identifier": (holds * exact).max(axis=1, initial=0),
        "only_one": holds_all / np.sqrt(max(1, holds_all.sum())),
    }
