"""All that has been found, ranked. Each search shares out its weight among its hits, and the shares add up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cingulum.records import Hit
from cingulum.research.library import Library
from cingulum.research.listing import said

# Log-odds for each unit, fitted on multi-hop questions as docs/benchmarks.md describes.
RECALL, OPINION, AGREEMENT, CROWDING = 0.35, 0.16, 4.5, 0.25
# Who said it, and whether it states something, count for more here than in one recall.
FAVOURED = {"speaker": 0.8, "shape": 0.5}
# How quickly a hit's say in the agreement falls with its score.
SAY = 1.5
# Among fewer hits than this, what they have in common says nothing.
FEWEST_TO_AGREE = 20
# What a successor is given over what it replaced.
AHEAD = 1.01


class Ranking:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._hits: dict[str, Hit] = {}
        self._shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        # The best that the cross-encoder thought of each hit, for any query that found it.
        self.opinions: dict[str, float] = {}

    def add_search(self, query: str, hits: Sequence[Hit], weight: float, way: str) -> None:
        if not hits:
            return
        scores = np.array([hit.score for hit in hits])
        odds = RECALL * scores + [sum(hit.why.get(name, 0) * by for name, by in FAVOURED.items()) for hit in hits]
        if opinions := self._library.opinions(query, [said(hit) for hit in hits]):
            odds += OPINION * np.array(opinions)
            for hit, opinion in zip(hits, opinions, strict=True):
                self.opinions[hit.id] = max(opinion, self.opinions.get(hit.id, opinion))
        sources = np.array([hit.session or hit.id for hit in hits])
        together = sources[:, None] == sources
        turns = np.array([hit.session is not None for hit in hits])
        if turns.sum() >= FEWEST_TO_AGREE:
            vectors = self._library.vectors([hit.excerpt for hit in hits if hit.session is not None])
            if vectors is not None:
                odds[turns] += AGREEMENT * _agreement(vectors, scores[turns], ~together[turns][:, turns])
        odds -= CROWDING * np.log1p((together & (odds > odds[:, None])).sum(axis=1))
        chances = np.exp(odds - odds.max())
        for hit, share in zip(hits, (weight * chances / chances.sum()).tolist(), strict=True):
            self.add(hit, share, way)

    def add(self, hit: Hit, share: float, way: str) -> None:
        # A weak match for the whole question may be a good one for a part of it.
        if hit.id not in self._hits or (self._hits[hit.id].label == "guess" and way != "links"):
            self._hits[hit.id] = hit
        self._shares[hit.id][way] += share

    def ranked(self) -> list[Hit]:
        """Best first, and whatever replaced a hit ahead of it. `why` gives each way's share of the score."""
        whys = {id: dict(shares) for id, shares in self._shares.items()}
        for hit in sorted(self._hits.values(), key=lambda hit: hit.at):
            if hit.outdated and hit.newer in whys:
                behind = AHEAD * sum(whys[hit.id].values()) - sum(whys[hit.newer].values())
                if behind > 0:
                    whys[hit.newer]["freshness"] = whys[hit.newer].get("freshness", 0) + behind
        hits = [replace(hit, score=sum(whys[id].values()), why=whys[id]) for id, hit in self._hits.items()]
        return sorted(hits, key=lambda hit: -hit.score)


def _agreement(
    vectors: NDArray[np.float32], scores: NDArray[np.float64], apart: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """How like each hit is to the best hits of other conversations, once what all of them share is taken out.

    The other things of a kind ("which books?") are worded like the first one found, more than like the question.
    """
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    units = units - units.mean(axis=0)
    units /= np.maximum(np.linalg.norm(units, axis=1, keepdims=True), 1e-6)
    say = np.exp((scores - scores.max()) / SAY)
    say /= say.sum()
    return np.asarray((units @ units.T * apart) @ say / np.maximum(apart @ say, 1e-3))
