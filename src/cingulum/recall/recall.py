"""One recall, from the query to the verdict."""

import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from cingulum.cognition.faculty import Structure
from cingulum.errors import ModelUnavailable
from cingulum.index.index import Index, View
from cingulum.index.nominees import Unreachable
from cingulum.index.sight import Sight
from cingulum.models.head import EMBEDDER
from cingulum.models.reranker import Reranker
from cingulum.recall import hits, language, mood, query, restated, structure, thorough, warnings
from cingulum.recall.faculties import Faculties
from cingulum.recall.matching import Likeness
from cingulum.recall.pool import Pool, Reader
from cingulum.recall.query import Scores
from cingulum.recall.ranker import Ranker
from cingulum.recall.weights import Weights
from cingulum.records import Effort, Embedder, Found
from cingulum.settings import RecallSettings
from cingulum.store.churn import Churn
from cingulum.store.store import Store

# The faculties see this many candidates beyond the limit, so that a flood of echoes has something behind it.
SHORTLIST_EXTRA = 50
# The faculties compare every pair, so a very long list is rebalanced only at its head.
MAX_SHORTLIST = 300


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    sight: Sight
    now: datetime
    limit: int = 10
    effort: Effort = "fast"
    task: str | None = None
    session: str | None = None
    # False if the caller shows only some of the hits, and counts those itself.
    shows: bool = True


@dataclass(frozen=True, slots=True)
class Parts:
    """What a recall draws on."""

    store: Store
    index: Index
    churn: Churn
    embedder: Embedder | None
    faculties: Faculties


class Recaller:
    def __init__(self, parts: Parts, settings: RecallSettings, weights: Weights, off: Collection[str]) -> None:
        self._parts = parts
        self._settings = settings
        self._weights = weights
        self._off = off
        self._rankers = {way: Ranker(fitted, off) for way, fitted in weights.ranking.items()}
        self.reranker = Reranker(settings.reranker)

    def recall(self, request: Request) -> Found:
        started = time.perf_counter()
        # Some BLAS kernels raise the "invalid" flag on finite input, which NumPy would print as a warning.
        with np.errstate(invalid="ignore"):
            found = self._parts.index.guarded(lambda: self._recall(request))
        outcome = f"{found.verdict}, degraded" if found.degraded else found.verdict
        self._parts.churn.log(request.now, f"recall {request.effort}", (time.perf_counter() - started) * 1000, outcome)
        return found

    def _gather(self, request: Request, degraded: list[str]) -> Pool:
        embedder = self._parts.embedder
        if embedder is None:
            degraded.append("Searched by words alone: the embedder is off.")
        elif not language.can_read(embedder, request.text):
            degraded.append("Searched by words alone: the embedder knows only English.")
            embedder = None
        pool, is_local = None, False
        while pool is None:
            try:
                pool = self.pool(request, embedder, is_local)
            except ModelUnavailable as error:
                degraded.append(f"Searched by words alone: {error}.")
                embedder = None
            except Unreachable as error:
                degraded.append(f"Searched this machine's cache of the index: {error}.")
                is_local = True
        if pool.view.unindexed:
            degraded.append(f"About {pool.view.unindexed:,} changes are not indexed yet, and may be missed.")
        elif pool.view.unembedded and pool.likeness.vector is not None:
            degraded.append(f"{pool.view.unembedded:,} items have no vector yet, and are found by their words alone.")
        return pool

    def pool(self, request: Request, embedder: Embedder | None, is_local: bool = False) -> Pool:
        view = self._parts.index.read(self._settings.wait_seconds, embed=embedder is not None)
        asked = query.read(request.text, request.now, view)
        vector = embedder.embed([asked.gist], query=True)[0] if embedder else None
        reader = self._reader(request, view, embedder)
        # LanceDB's tables hold no standing, and so could not filter by it.
        view = view if is_local or request.sight.standings else self._parts.index.nominating(view)
        return Pool(view, request.sight, asked, Likeness(view, vector), reader, request.limit, self._off)

    def _reader(self, request: Request, view: View, embedder: Embedder | None) -> Reader:
        reader = Reader(
            self._parts.store.seen_from(request.sight.scope), request.now, None, None, self._parts.churn.opened
        )
        if not request.task:
            return reader
        task = query.read(request.task, request.now, view)
        vector = embedder.embed([task.text], query=True)[0] if embedder else None
        return replace(reader, task_terms=task.terms, task_vector=vector)

    def _recall(self, request: Request) -> Found:
        degraded: list[str] = []
        pool = self._gather(request, degraded)
        hints = language.hints(pool.view, self._parts.embedder, pool.query.text)
        if not len(pool):
            return Found(
                hits=[],
                verdict="seek" if pool.view.unindexed else "abstain",
                confidence=0.0,
                degraded=degraded,
                hints=hints,
            )
        store = pool.reader.store
        way = "fast" if pool.likeness.vectors else "words"
        ranker = self._rankers[way]
        shares = dict(zip(ranker.signals, ranker.contributions(pool), strict=True))
        scores = self._tally_signals(shares, len(pool))

        faculties, judgement = self._parts.faculties, None
        self._parts.churn.spent(pool.seconds)
        if request.effort != "thorough":
            judgement = faculties.judge(Structure(way, structure.measures(pool, scores)))
        in_doubt = request.effort == "auto" and judgement and faculties.escalates(judgement, structure.lead(scores))
        if request.effort == "thorough" or in_doubt:
            opinions = self._second_opinion(pool, scores, store, shares, degraded)
            way = "thorough" if way == "fast" and opinions is not None and len(opinions) else way
            judgement = faculties.judge(Structure(way, structure.measures(pool, scores, opinions)))
        scores = scores + shares.get("reranker", 0)
        for reorder in (restated.lift, warnings.lowering) if "fit" in shares else ():
            if (moved := reorder(pool, scores)) is not None:
                shares["fit"], scores = shares["fit"] + moved, scores + moved
        felt, embedder = faculties.temper.felt(request.now), self._parts.embedder
        if felt and pool.likeness.vectors and embedder and embedder.name == EMBEDDER:
            shares[mood.FACULTY] = mood.lift(pool, scores, felt)
            scores = scores + shares[mood.FACULTY]

        order = np.argsort(-scores, kind="stable")
        among = order[: min(request.limit + SHORTLIST_EXTRA, MAX_SHORTLIST)]
        for name, change in faculties.rebalance(structure.shortlist(pool, among, scores, request.limit)).items():
            # Whatever lies beyond the shortlist stays behind it.
            shares[name] = np.full(len(pool), min(0, change.min()), np.float32)
            shares[name][among] = change
            scores = scores + shares[name]
            order = np.argsort(-scores, kind="stable")

        parts = np.array(list(shares.values()), np.float32).reshape(len(shares), len(pool))
        chosen = hits.collect(pool, order, parts, list(shares), store, request.limit)
        shown = [ordinal for ordinal, hit in chosen.items() if hit.kind and request.shows]
        self._parts.churn.count_shown(shown, request.session, request.now)
        verdict, confidence = judgement or ("answer", None)
        listed = list(chosen.values())
        if verdict == "abstain":
            listed = [hit if hit.label == "quote" else replace(hit, label="guess") for hit in listed]
        if verdict == "abstain" and pool.view.unindexed:
            verdict = "seek"  # The answer may be among what is not indexed yet.
        return Found(hits=listed, verdict=verdict, confidence=confidence, degraded=degraded, hints=hints)

    def _tally_signals(self, shares: dict[str, Scores], count: int) -> Scores:
        """Count which signals spoke, and which of them decided the first place. Gives the scores."""
        parts = np.array(list(shares.values()), np.float32).reshape(len(shares), count)
        scores: Scores = parts.sum(axis=0)
        decided = (scores - parts).argmax(axis=1) != scores.argmax()
        self._parts.churn.ran(*zip(shares, np.count_nonzero(parts, axis=1) > 0, decided, strict=True))
        return scores

    def _second_opinion(
        self, pool: Pool, scores: Scores, store: Store, shares: dict[str, Scores], degraded: list[str]
    ) -> Scores | None:
        among = np.argsort(-scores, kind="stable")[: self._settings.rerank_pool]
        try:
            opinions = thorough.opinions(pool, among, store, self.reranker, self._settings.rerank_seconds)
        except ModelUnavailable as error:
            degraded.append(f"Searched at fast effort: {error}.")
            return None
        if len(opinions) < len(among):
            degraded.append(f"The reranker had time for {len(opinions)} of {len(among)} candidates.")
        shares["reranker"] = thorough.contribution(pool, among, opinions, self._weights.reranking)
        return opinions
