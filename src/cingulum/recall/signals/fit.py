"""A memory's kind and subject are what is being asked for. Rules and decisions stand above anecdotes."""

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.classify import kinds_wanted, subject_wanted
from cingulum.index.rows import KINDS, SUBJECTS
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"kind": 1.2, "subject": 0.4, "authority": 0.6}

_AUTHORITY = np.array([{"rule": 1.0, "decision": 1.0, "scar": 0.7, "event": -0.7}.get(kind, 0.0) for kind in KINDS])


def of_wanted_kind(pool: Pool) -> NDArray[np.bool_]:
    if not pool.is_memory.any():
        return pool.is_memory
    kinds = kinds_wanted(pool.query.text)
    return np.asarray(np.array([kind in kinds for kind in KINDS])[pool.rows["kind"]] & pool.is_memory)


def features(pool: Pool) -> Features:
    kinds, subject = kinds_wanted(pool.query.text), subject_wanted(pool.query.text)
    return {
        "kind": of_wanted_kind(pool),
        "subject": np.array([each == subject for each in SUBJECTS])[pool.rows["about"]] * pool.is_memory,
        "authority": _AUTHORITY[pool.rows["kind"]] * pool.is_memory * ("event" not in kinds),
    }
