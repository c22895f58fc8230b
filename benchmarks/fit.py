"""Fit the weights that ship, on all the sets together, and those that the cross-validated figures use."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks import datasets, splits
from benchmarks.brains import arguments, cached
from benchmarks.cache import CachedEmbedder, CachedReranker
from benchmarks.regression import Ranked, fit_confidence, fit_ranking
from cingulum.index.sight import Sight
from cingulum.recall import ranker, structure, thorough
from cingulum.recall.recall import Request
from cingulum.recall.weights import Weights
from cingulum.settings import RecallSettings
from cingulum.store import feed

# Each set's say in the fit, whatever its number of questions. The small and the easy ones have less.
SAY = {"locomo": 1.5, "beam": 1.0, "longmemeval": 0.7, "musique": 1.0, "everyday": 0.7}
CONFIDENCE_SAY = {"locomo": 2.0, "longmemeval": 0.5, "everyday": 1.5}
EMBEDDER, RERANKER = CachedEmbedder(), CachedReranker()


class Case:
    """A question's real pool of candidates, and the models that may learn from it."""

    def __init__(self, name, question, models, brain, tags, way):
        request = Request(question.text, Sight(""), question.now or datetime.now(UTC))
        self.name, self.question, self.models, self.way, self.store = name, question, models, way, brain._desk.store
        self.pool = brain._recaller.pool(request, EMBEDDER if way == "fast" else None)
        self._tags = tags

    def ranked(self, features: dict, among=slice(None)) -> Ranked:
        ordinals = self.pool.ordinals[among].tolist()
        entries = feed.entries(self.store, ordinals)
        tags = [self._tags[entries[ordinal].item.id] for ordinal in ordinals]
        evidence = np.array([tags.index(tag) if tag in self.question.evidence else -1 for tag in tags])
        return Ranked(np.array(list(features.values()), np.float32).T, ranker.styles(self.pool)[among], evidence)

    def scores(self, weights: Weights) -> np.ndarray:
        return ranker.Ranker(weights.ranking[self.way], ()).contributions(self.pool).sum(axis=0)

    def opinions(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        among = np.argsort(-scores, kind="stable")[: RecallSettings().rerank_pool]
        return among, thorough.opinions(self.pool, among, self.store, RERANKER, 0)


def cases(data: Path, names, models, ways, gaps=False) -> Iterator[Case]:
    for name in names:
        for whole in datasets.read(name, data):
            for history in splits.with_gaps(name, whole) if gaps else [whole]:
                learners = [
                    [each for each in models if splits.may_fit(each, name, history, q)] for q in history.questions
                ]
                if not any(learners):
                    continue
                with cached(name, history, EMBEDDER) as (brain, tags):
                    for question, some in zip(history.questions, learners, strict=True):
                        found = (Case(name, question, some, brain, tags, way) for way in ways if some)
                        yield from (case for case in found if len(case.pool) and (gaps or question.evidence))


def _importance(names: list[str], say: dict[str, float]) -> np.ndarray:
    counts = Counter(names)
    return np.array([say[name] / counts[name] for name in names])


def _fitted(examples: list[tuple[str, Ranked]], bounds: dict) -> dict[str, list[float]]:
    names, pools = zip(*((name, pool) for name, pool in examples if (pool.evidence >= 0).any()), strict=True)
    weights = fit_ranking(list(pools), _importance(names, SAY), list(bounds.values()))
    rows = zip(bounds, weights.round(2).tolist(), strict=True)
    return {name: row for name, row in rows if bounds[name] in ((0, None), (None, None))}


def ranking(data: Path, weights: dict[str, Weights]) -> None:
    examples, features = defaultdict(list), {}
    for case in cases(data, SAY, splits.MODELS, ("words", "fast")):
        features = ranker.features(case.pool)
        example = case.name, case.ranked(features)
        for model in case.models:
            examples[model, case.way].append(example)
    bounds = {name: (None if name in ranker.EITHER_WAY else 0, None) for name in features}
    bounds |= {name: (weight, weight) for name, weight in ranker.SET_WEIGHTS.items()}
    for (model, way), some in examples.items():
        weights[model].ranking[way] = _fitted(some, bounds)


def reranking(data: Path, weights: dict[str, Weights]) -> None:
    examples, features = defaultdict(list), {}
    for case in cases(data, SAY, splits.MODELS, ("fast",)):
        for model in case.models:
            scores = case.scores(weights[model])
            among, opinions = case.opinions(scores)
            features = {"fast": scores[among], **thorough.features(case.pool, among, opinions)}
            examples[model].append((case.name, case.ranked(features, among)))
    for model, some in examples.items():
        blend = _fitted(some, dict.fromkeys(features, (0, None)))
        # The fast score keeps a weight of 1, so that its signals' contributions stay as they were.
        scale = np.mean(blend.pop("fast"))
        weights[model].reranking.update({name: [round(each / scale, 2) for each in row] for name, row in blend.items()})


def confidence(data: Path, weights: dict[str, Weights]) -> None:
    examples = defaultdict(list)
    for case in cases(data, CONFIDENCE_SAY, ["shipped", *splits.FOLDS], ("words", "fast"), gaps=True):
        for model in case.models:
            scores = case.scores(weights[model])
            ways = {case.way: None} | ({"thorough": case.opinions(scores)[1]} if case.way == "fast" else {})
            for way, opinions in ways.items():
                measures = structure.measures(case.pool, scores, opinions)
                examples[model, way].append((case.name, measures, bool(case.question.evidence)))
    for (model, way), some in examples.items():
        names, measures, held = zip(*some, strict=True)
        values = np.array([list(each.values()) for each in measures])
        bounds = [(structure.SET_CONFIDENCE.get(name),) * 2 for name in measures[0]]
        fitted = fit_confidence(values, np.array(held), _importance(names, CONFIDENCE_SAY), bounds)
        weights[model].confidence[way] = dict(zip(measures[0], fitted.round(3).tolist(), strict=True))
    for model in splits.WITHOUT:  # Their verdicts are not reported.
        weights[model].confidence.update(weights["shipped"].confidence)


def main() -> None:
    data = arguments(__doc__).parse_args().data
    weights = {model: Weights({}, {}, {}) for model in splits.MODELS}
    for step in (ranking, reranking, confidence):
        print(f"Fitting {step.__name__}", flush=True)
        step(data, weights)
    for model, fitted in weights.items():
        path = splits.weights_file(model)
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = json.dumps(asdict(fitted), indent=1)
        path.write_text(re.sub(r"\[[^\]]*\]", lambda row: json.dumps(json.loads(row[0])), lines) + "\n")


if __name__ == "__main__":
    main()
