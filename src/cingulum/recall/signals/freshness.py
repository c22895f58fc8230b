"""Between rival versions of a fact, the newer wins. Being recent earns nothing by itself."""

import numpy as np
from numpy.typing import NDArray

from cingulum.index.rows import KINDS
from cingulum.index.vectors import dots
from cingulum.recall.matching import Ordinals
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores
from cingulum.recall.signals import Features

SET = {"outdated": -3.0, "held_then": 3.0, "newer_memory": -2.0, "newer_turn": -0.5, "newer_answer": -1.5}

RIVALS_AMONG = 20
# Two items start to count as versions of one fact at the first cosine, and surely do at the second.
ALIKE, SAME = 0.5, 0.75
# A longer text says many things, so a similar one does not supersede it.
ONE_FACT_TERMS = 40
# The newer must answer the query nearly as well, or it is about something else.
NEARLY = 0.25
# A turn this short that holds this share of the query says little but its answer.
ONE_ANSWER_TERMS, WHOLLY = 12, 0.99


def _bare_answers(pool: Pool, among: Ordinals) -> NDArray[np.bool_]:
    """Turns that are one fact as surely as a memory is, and so give way to a newer one as readily."""
    covers = (pool.near.marks[pool.own[among]] > 0) @ pool.query.terms.shares
    return np.asarray(~pool.is_memory[among] & (covers > WHOLLY) & (pool.rows["length"][among] <= ONE_ANSWER_TERMS))


def rivalry(pool: Pool, among: Ordinals) -> Scores:
    """How surely each item (down) has a newer version in another (across)."""
    rows, units, is_memory = pool.rows.take(among), pool.units[among], pool.is_memory[among]
    at, covers = rows["at"], (pool.near.marks[pool.own[among]] > 0) @ pool.query.terms.shares
    newer = (at > at[:, None]) | ((at == at[:, None]) & is_memory & (among > among[:, None]))
    one_fact = (rows["length"] <= ONE_FACT_TERMS) & ~pool.sight.outdated(rows)
    # What happened, or failed, once stays true when something else does.
    one_fact &= (rows["kind"] != KINDS.index("event")) & (rows["kind"] != KINDS.index("scar"))
    alike = (rows["role"] == rows["role"][:, None]) & (rows["speaker"] == rows["speaker"][:, None])
    alike &= (rows["scope"] == rows["scope"][:, None]) & (covers >= covers[:, None] - NEARLY)
    sureness = np.clip((dots(units, units) - ALIKE) / (SAME - ALIKE), 0, 1)
    # "I work at Altair" and "I now work at Borealis" are far apart as vectors, and plainly answer one question.
    answers = _bare_answers(pool, among)
    sureness = np.maximum(sureness, answers & answers[:, None])
    return np.asarray(sureness * (newer & alike & one_fact & one_fact[:, None]), np.float32)


def features(pool: Pool) -> Features:
    rivalled, answered_anew = np.zeros((2, len(pool)), np.float32)
    if not pool.query.periods:  # A question about some past day wants that day's version.
        best = np.argsort(-pool.match)[:RIVALS_AMONG]
        as_good = np.minimum(1, pool.match[best] / np.maximum(pool.match[best, None], 1e-6))
        rivalled[best] = (rivalry(pool, best) * as_good**2).max(axis=1)
        answered_anew[best] = rivalled[best] * _bare_answers(pool, best)
    lapsed = pool.sight.lapsed(pool.rows) & ~pool.of_the_day
    return {
        "outdated": (pool.sight.outdated(pool.rows) | lapsed) & ~pool.held_then,
        "held_then": pool.held_then,
        "newer_memory": rivalled * pool.is_memory,
        "newer_turn": rivalled * ~pool.is_memory,
        "newer_answer": answered_anew,
    }
