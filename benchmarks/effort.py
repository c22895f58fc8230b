"""How much of thorough recall's gain `effort="auto"` keeps, and for how much of its time, on LoCoMo's unseen half."""

import time
from statistics import mean

from benchmarks import datasets, splits
from benchmarks.brains import LIMITS, arguments, cached, score
from benchmarks.quality import EMBEDDER

EFFORTS = ("fast", "auto", "thorough")


def main() -> None:
    scores, seconds = {each: [] for each in EFFORTS}, dict.fromkeys(EFFORTS, 0.0)
    for history in datasets.read("locomo", arguments(__doc__).parse_args().data):
        if history.name in splits.FITTED_ON["locomo"]:
            continue
        with cached("locomo", history, EMBEDDER, "recall.rerank_seconds = 60") as (brain, tags):
            for question in (each for each in history.questions if each.evidence):
                for effort in EFFORTS:
                    started = time.process_time()
                    found = brain.recall(question.text, LIMITS["locomo"], effort=effort, now=question.now)
                    seconds[effort] += time.process_time() - started
                    scores[effort].append(score("locomo", question, [tags[hit.id] for hit in found.hits]))
    fast, auto, thorough = (mean(scores[each]) for each in EFFORTS)
    print(f"Recall@10: fast {fast:.4f}, auto {auto:.4f}, thorough {thorough:.4f}")
    print(f"auto keeps {(auto - fast) / (thorough - fast):.0%} of the gain")
    print(f"for {seconds['auto'] / seconds['thorough']:.0%} of the processor time")


if __name__ == "__main__":
    main()
