"""Describe a ranked pool to the faculties, in numbers."""

import numpy as np

from cingulum.cognition.entities import subjects
from cingulum.cognition.faculty import Shortlist
from cingulum.index.rows import TIMES
from cingulum.index.terms import terms as terms_of
from cingulum.index.vectors import dots
from cingulum.recall.matching import Ordinals
from cingulum.recall.near_miss import of_another
from cingulum.recall.pool import PLACES, Pool
from cingulum.recall.query import Scores
from cingulum.recall.signals.freshness import rivalry

BEST = 5
UNRELATED_SCORE = 2.5
FAINT_COSINE = 0.35
# The public sets have too few of these misses: a question about someone unheard of, about one relative when
# only another is known, or about little but an empty day.
SET_CONFIDENCE = {"stranger": -4.0, "of_another": -5.0, "wrong_day": -9.0}


def shortlist(pool: Pool, among: Ordinals, scores: Scores, limit: int) -> Shortlist:
    rows, is_memory = pool.rows.take(among), pool.is_memory[among]
    has_versions = is_memory[0] and not pool.query.periods
    return Shortlist(
        limit=limit,
        scores=scores[among],
        sources=np.where(is_memory, -pool.ordinals[among], rows["session"]),
        times=rows["at"],
        alike=dots(pool.units[among], pool.units[among]) if pool.likeness.vectors else _shared_terms(pool, among),
        superseded=rivalry(pool, among) * is_memory if has_versions else np.zeros((len(among),) * 2, np.float32),
    )


def _shared_terms(pool: Pool, among: Ordinals) -> Scores:
    """With no vectors, the cosine between items' sets of terms."""
    codes = [pool.view.columns.codes(row, TIMES) for row in pool.rows.take(among)]
    columns = np.unique([code for some in codes for code in some], return_inverse=True)[1]
    holds = np.zeros((len(among), columns.max(initial=0) + 1), np.float32)
    holds[np.repeat(np.arange(len(among)), [len(some) for some in codes]), columns] = 1
    holds /= np.sqrt(np.maximum(1, holds.sum(axis=1, keepdims=True)))
    return dots(holds, holds)


def lead(scores: Scores) -> float:
    """Of the first score over the tenth. An empty place counts as an unrelated item."""
    return float(scores.max() - (np.partition(scores, -10)[-10] if len(scores) >= 10 else UNRELATED_SCORE))


def measures(pool: Pool, scores: Scores, opinions: Scores | None = None) -> dict[str, float]:
    """The top score, its margin, how much of the query is met, and whether the signals agree on the winner."""
    near, terms = pool.near, pool.query.terms
    best = np.argsort(-scores)[:BEST]
    top, own = best[0], pool.own[best]
    # Unlike in ranking, a term that the brain has never seen counts here: it is the plainest sign of a miss.
    share = terms.rarity / max(terms.rarity.sum(), 1e-6)
    holds = near.marks > 0
    window = np.logical_or.reduce([holds[at[best]] for at in pool.around.values()])
    names = set(terms_of(" ".join(subjects(pool.query.gist))))
    stranger = any(word in names and not holds[:, at].any() for at, word in enumerate(terms.words))
    odds = np.exp(scores - scores[top])
    # A small brain has no rivals for its best item, so the empty places count as unrelated items.
    all_odds = odds.sum() + max(0, PLACES - len(pool)) * np.exp(UNRELATED_SCORE - scores[top])
    found = {
        "always": 1,
        "score": scores[top] / 10,
        "margin": odds[top] / all_odds,
        "support": odds[best].sum() / all_odds,
        "faint": max(0, 1 - near.cosine[own].max() / FAINT_COSINE) * (1 - (holds[own] @ share).max()),
        "covered": (holds[own] @ share).max(),
        "covered_nearby": (window @ share).max(),
        "terms_met": np.log1p(window.sum(axis=1).max()),
        "all_terms_met": bool(terms.words) and holds[own].all(axis=1).any(),
        "unknown": share @ (terms.frequency == 0),
        "stranger": stranger * (1 - (window @ share).max()),
        "of_another": of_another(pool, best),
        "query_terms": np.log1p(len(terms.words)),
        "cosine": near.cosine[own[0]],
        "best_cosine": near.cosine[own].max(),
        "ordinary_cosine": pool.likeness.ordinary,
        "agreement": near.words[own[0]] * near.meaning[own[0]],
        "linked": (pool.link_marks[best] > 0).sum(axis=0).max(initial=0) > 1,
        "is_memory": pool.is_memory[top],
        "names_a_speaker": len(pool.query.speakers) > 0,
        "by_that_speaker": pool.rows["speaker"][top] in pool.query.speakers,
        "on_the_day": pool.of_the_day[top],
        "wrong_day": (bool(pool.query.periods) and not pool.of_the_day[best].any()) / (1 + len(terms.words) ** 2),
        "asks_of_a_day": bool(pool.query.periods),
    }
    if opinions is not None and len(opinions):
        found |= {"opinion": opinions.max() / 10, "opinion_margin": (opinions.max() - np.median(opinions)) / 10}
    return {name: float(value) for name, value in found.items()}
