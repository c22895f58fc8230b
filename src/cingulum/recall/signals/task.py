"""It comes from the kind of work that the reader is doing. Among like matches, one from other work loses."""

import numpy as np

from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"meaning": 6.0, "words": 2.0}

# The task chooses among this many of the best matches, and cannot lift what does not match the query.
RIVALS = 10


def features(pool: Pool) -> Features:
    reader = pool.reader
    meaning, words = np.zeros((2, len(pool)), np.float32)
    best = np.argsort(-pool.match)[:RIVALS]
    if reader.task_vector is not None and pool.likeness.vectors:
        meaning = pool.units @ (reader.task_vector / np.linalg.norm(reader.task_vector))
    if reader.task_terms:
        words = (pool.view.columns.marks(pool.rows, reader.task_terms.codes) > 0) @ reader.task_terms.shares
    matches = pool.match / max(pool.match.max(), 1e-6)
    return {"meaning": (meaning - meaning[best].mean()) * matches, "words": (words - words[best].mean()) * matches}
