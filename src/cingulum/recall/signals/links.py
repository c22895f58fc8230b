"""It shares a rare entity with one of the best matches, and holds the part of the query which that one lacks."""

import numpy as np

from cingulum.cognition.entities import entities
from cingulum.index.rows import IN_TITLE, entity_code
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

MAX_NAMES = 16
MUCH_LACKING = 0.2


def features(pool: Pool) -> Features:
    anchors, links, columns = pool.anchors, pool.links, pool.view.columns
    asked = np.array(
        [entity_code(each) for each in entities(pool.query.text, opening_words=False)[:MAX_NAMES]], np.uint32
    )
    marks, asked_marks = pool.link_marks, columns.marks(pool.rows, asked)
    # An entity that the query names leads nowhere new, and one that many items name leads everywhere.
    worth = ~(links.codes[:, None] == asked).any(axis=1) / np.sqrt(np.maximum(1, links.frequency - 1)).astype(
        np.float32
    )
    across = np.ascontiguousarray(marks.T)
    names, is_about = (across > 0) * worth[:, None], (across & IN_TITLE > 0) * np.sqrt(worth)[:, None]
    held = marks[anchors] > 0
    trust = (pool.match[anchors] / max(pool.match[anchors].max(), 1e-6)) ** 4
    # An anchor that holds all of the query leaves nothing to look for.
    terms = pool.query.terms
    lacking = (pool.near.marks[pool.own[anchors]] == 0) @ terms.rarity / max(terms.rarity.sum(), 1e-6)
    trust = (trust * np.minimum(1, lacking / MUCH_LACKING))[:, None] * (anchors[:, None] != np.arange(len(pool)))
    # Anchors run down, and candidates across.
    linked = np.array([names[some].max(axis=0, initial=0) for some in held]) * trust
    explains = np.array([is_about[some].max(axis=0, initial=0) for some in held]) * trust
    scores = pool.near.term_scores[pool.own]
    adds = np.maximum(0, scores - scores[anchors, None]) @ terms.shares
    leads = np.zeros(len(pool), np.float32)
    leads[anchors] = (np.maximum(linked, explains) * adds).max(axis=1)
    return {
        "shared": linked.max(axis=0),
        "explains": explains.max(axis=0),
        "completes": (np.sqrt(np.maximum(linked, explains)) * adds).max(axis=0),
        "adds": adds[0],
        "leads_on": leads,
        "names_it": (asked_marks > 0).sum(axis=1) / max(1, len(asked)),
        "is_about_it": (asked_marks & IN_TITLE > 0).sum(axis=1) / np.maximum(1, np.minimum(len(asked), 3)),
    }
