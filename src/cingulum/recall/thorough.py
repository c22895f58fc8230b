"""Have a cross-encoder read the best candidates, and blend its opinion in."""

from collections.abc import Mapping, Sequence

import numpy as np

from cingulum.index.generation import passages
from cingulum.index.pieces import PIECE_CHARACTERS
from cingulum.index.rows import Role, role_of
from cingulum.models.reranker import Reranker
from cingulum.recall.matching import Ordinals
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores, telling_part
from cingulum.recall.ranker import styles
from cingulum.recall.signals import Features
from cingulum.records import Memory, StoredTurn
from cingulum.store import feed
from cingulum.store.store import Store

# A short turn is read after the end of the one that it answers.
SHORT_TURN_CHARACTERS = 400
CONTEXT_CHARACTERS = 150
MEMORY_CHARACTERS = 1000


def best_passage(pool: Pool, at: int, item: Memory | StoredTurn) -> str:
    """The part of an item that matches the query best: by its words if the match is exact, else by its vector."""
    text = item.text if isinstance(item, Memory) else item.text or item.details
    if len(text) <= PIECE_CHARACTERS:
        return text.strip()
    near, own = pool.near, pool.own[at]
    if pool.likeness.vectors and near.piece[own] >= 0 and not (near.marks[own][pool.query.terms.exact]).any():
        first, count = pool.likeness.vectors.spans_of(pool.ordinals[at : at + 1])
        if count[0] > 1 and len(parts := passages(item)) == count[0]:
            return parts[max(near.piece[own] - first[0], isinstance(item, Memory))]
    return telling_part(text, pool.query.terms)


def _reading(pool: Pool, at: int, entries: Mapping[int, feed.Entry]) -> str:
    if (entry := entries.get(int(pool.ordinals[at]))) is None:
        return ""
    item = entry.item
    if isinstance(item, Memory):
        return item.text if len(item.text) <= MEMORY_CHARACTERS else best_passage(pool, at, item)
    said = best_passage(pool, at, item)
    if role_of(item) != Role.PERSON:
        return said
    before = entries.get(entry.previous)
    context = before.item.text[-CONTEXT_CHARACTERS:] if before and len(said) < SHORT_TURN_CHARACTERS else ""
    return f"{context}\n{item.speaker}: {said}".strip()


def opinions(pool: Pool, among: Ordinals, store: Store, reranker: Reranker, seconds: float) -> Scores:
    """The cross-encoder's log-odds for as many of the first candidates as there is time for."""
    wanted = np.union1d(pool.ordinals[among], pool.near.ordinals[pool.around[-1][among]])
    entries = feed.entries(store, wanted.tolist())
    readings = [_reading(pool, at, entries) for at in among.tolist()]
    return np.array(reranker.scores(pool.query.text, readings, seconds), np.float32)


def features(pool: Pool, read: Ordinals, opinions: Scores) -> Features:
    """None is below 0, so a candidate that there was no time to read stays behind those that were."""
    log_odds = (opinions - opinions.min()) / 10
    session = pool.rows["session"][read]
    in_its_session = (((session[:, None] == session) & (session > 0)) * log_odds).max(axis=1)
    return {
        "log_odds": log_odds,
        "beside_best": np.exp((opinions - opinions.max()) / 3),
        "session": np.maximum(0, in_its_session - log_odds),
    }


def contribution(pool: Pool, among: Ordinals, opinions: Scores, weights: Mapping[str, Sequence[float]]) -> Scores:
    added = np.zeros(len(pool), np.float32)
    read = among[: len(opinions)]
    for name, values in features(pool, read, opinions).items() if len(read) else ():
        added[read] += values * np.array(weights[name])[styles(pool)[read]]
    return added
