"""It shares a rare entity with one of the best matches, and holds the part of the query which that one lacks."""

import numpy as np

from cingulum.cognition.entities import entities
from cingulum.index.rows import IN_TITLE, entity_code
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

MAX_NAMES = 16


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
    names, is_about = (marks > 0) * worth, (marks & IN_TITLE > 0) * np.sqrt(worth)
    anchor_names = marks[anchors] > 0
    trust = (pool.match[anchors] / max(pool.match[anchors].max(), 1e-6)) ** 4 * (
        np.arange(len(pool))[:, None] != anchors
    )
    linked = (names[:, None, :] * anchor_names).max(axis=2, initial=0) * trust
    explains = (is_about[:, None, :] * anchor_names).max(axis=2, initial=0) * trust
    scores = pool.near.term_scores[pool.own]
    adds = np.maximum(0, scores[:, None, :] - scores[anchors]) @ pool.query.terms.shares
    leads = np.zeros(len(pool), np.float32)
    leads[anchors] = (np.maximum(linked, explains) * adds).max(axis=0)
    return {
        "shared": linked.max(axis=1),
        "explains": explains.max(axis=1),
        "completes": (np.sqrt(np.maximum(linked, explains)) * adds).max(axis=1),
        "adds": adds[:, 0],
        "leads_on": leads,
        "names_it": (asked_marks > 0).sum(axis=1) / max(1, len(asked)),
        "is_about_it": (asked_marks & IN_TITLE > 0).sum(axis=1) / np.maximum(1, np.minimum(len(asked), 3)),
    }
