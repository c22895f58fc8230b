"""How much of the evidence for multi-hop questions research finds, against one recall with as many results."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import cingulum
from benchmarks import datasets, splits
from benchmarks.brains import LIMITS, arguments, cached, score
from benchmarks.datasets import Question
from benchmarks.quality import EMBEDDER, RERANKER

MULTI_HOP = "1"
RESAMPLES = 2000


def asked(name: str, data: Path, fitting: bool) -> Iterator[tuple[cingulum.Brain, dict[str, str], Question]]:
    """MuSiQue is one brain, and every other question of it is for fitting."""
    for history in datasets.read(name, data):
        if name == "musique":
            questions = history.questions[not fitting :: 2]
        elif (history.name in splits.FITTED_ON[name]) == fitting:
            questions = [each for each in history.questions if each.category == MULTI_HOP]
        else:
            continue
        with cached(name, history, EMBEDDER) as (brain, tags):
            brain._recaller.reranker = RERANKER
            if now := questions[0].now:
                brain._desk.clock = lambda: now
            yield from ((brain, tags, question) for question in questions)


def interval(differences: list[float]) -> str:
    """The mean, with a 95% bootstrap interval over the questions."""
    chance = random.Random(0)
    means = sorted(mean(chance.choices(differences, k=len(differences))) for _ in range(RESAMPLES))
    return f"{mean(differences):+.3f} ({means[RESAMPLES // 40]:+.3f} to {means[-RESAMPLES // 40]:+.3f})"


def finding(name: str, data: Path, limit: int, modes: list[str], fitting: bool) -> None:
    scores = defaultdict(list)
    for brain, tags, question in asked(name, data, fitting):
        hits = {effort: brain.recall(question.text, limit, effort=effort).hits for effort in ("fast", "thorough")}
        hits |= {mode: brain.research(question.text, limit, mode=mode, use_model=False).evidence for mode in modes}
        for way, found in hits.items():
            scores[way].append(score(name, question, [tags[hit.id] for hit in found]))
    print(f"| {name}, {len(scores['fast'])} questions | recall@{limit} | All found | Over fast | Over thorough |")
    print("|---|---|---|---|---|")
    for way, found in scores.items():
        gains = [
            interval([ours - theirs for ours, theirs in zip(found, scores[effort], strict=True)])
            if way in modes
            else ""
            for effort in ("fast", "thorough")
        ]
        print(f"| {way} | {mean(found):.3f} | {mean(each == 1 for each in found):.3f} | {' | '.join(gains)} |")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--set", default="locomo", choices=["locomo", "musique"])
    parser.add_argument("--limit", type=int)
    parser.add_argument("--modes", nargs="+", default=["research"], choices=["research", "deep", "max"])
    parser.add_argument("--fitting", action="store_true", help="use the questions that the weights were chosen on")
    chosen = parser.parse_args()
    finding(chosen.set, chosen.data, chosen.limit or LIMITS[chosen.set], chosen.modes, chosen.fitting)


if __name__ == "__main__":
    main()
