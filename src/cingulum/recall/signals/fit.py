"""A memory's kind and subject are what is being asked for. Rules and decisions stand above anecdotes."""

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.classify import kinds_wanted, subject_wanted
from cingulum.index.rows import KINDS, SUBJECTS
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

SET = {"kind": 1.2, "subject": 0.4, "authority": 0.6, "warning": -3.0}

WARNINGS_AMONG = 8
# A failed approach and another memory start to be about one problem at the first cosine, and surely are at the second.
NEAR, SAME_PROBLEM = 0.35, 0.5

_AUTHORITY = np.array([{"rule": 1.0, "decision": 1.0, "scar": 0.7, "event": -0.7}.get(kind, 0.0) for kind in KINDS])


def of_wanted_kind(pool: Pool) -> NDArray[np.bool_]:
    if not pool.is_memory.any():
        return pool.is_memory
    kinds = kinds_wanted(pool.query.text)
    return np.asarray(np.array([kind in kinds for kind in KINDS])[pool.rows["kind"]] & pool.is_memory)


def _has_a_cure(pool: Pool) -> NDArray[np.float32]:
    """For each scar, how surely a memory that matches as well tells what did work. That one comes first."""
    cured = np.zeros(len(pool), np.float32)
    best = np.argsort(-pool.match * pool.is_memory)[:WARNINGS_AMONG]
    kinds = pool.rows["kind"][best]
    scars = kinds == KINDS.index("scar")
    if scars.any():
        cures = best[~scars & pool.is_memory[best] & ~pool.sight.outdated(pool.rows.take(best))]
        scars = best[scars]
        alike = pool.units[scars] @ pool.units[cures].T if pool.likeness.vectors else np.full(1, SAME_PROBLEM)
        as_good = np.minimum(1, 1.15 * pool.match[cures] / np.maximum(pool.match[scars, None], 1e-6)) ** 4
        cured[scars] = (np.clip((alike - NEAR) / (SAME_PROBLEM - NEAR), 0, 1) * as_good).max(axis=1, initial=0)
    return cured


def features(pool: Pool) -> Features:
    kinds, subject = kinds_wanted(pool.query.text), subject_wanted(pool.query.text)
    return {
        "kind": of_wanted_kind(pool),
        "subject": np.array([each == subject for each in SUBJECTS])[pool.rows["about"]] * pool.is_memory,
        "authority": _AUTHORITY[pool.rows["kind"]] * pool.is_memory * ("event" not in kinds),
        "warning": _has_a_cure(pool) * ("scar" not in kinds),
    }
