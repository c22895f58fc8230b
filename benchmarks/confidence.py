"""Whether the confidence tells a brain that holds the evidence from one whose evidence was taken out."""

from collections import Counter

import numpy as np
from scipy.stats import rankdata

from benchmarks import datasets, splits
from benchmarks.brains import arguments
from benchmarks.quality import answers

BINS = 10


def auroc(confidence: np.ndarray, held: np.ndarray) -> float:
    yes, no = held.sum(), (~held).sum()
    return (rankdata(confidence)[held].sum() - yes * (yes + 1) / 2) / (yes * no)


def calibration_error(confidence: np.ndarray, held: np.ndarray) -> float:
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return np.abs(np.bincount(bins, confidence - held)).sum() / len(held)


def main() -> None:
    data = arguments(__doc__).parse_args().data
    print("| | questions | AUROC | calibration error | abstains, evidence gone | abstains, evidence there |")
    print("|---|---|---|---|---|---|")
    for name in ("locomo", "longmemeval", "everyday"):
        histories = [gap for whole in datasets.read(name, data) for gap in splits.with_gaps(name, whole)]
        for effort in ("fast", "thorough"):
            results = [(found, bool(asked.evidence)) for asked, found, _ in answers(name, histories, effort=effort)]
            confidence = np.array([found.confidence for found, _ in results])
            held = np.array([held for _, held in results])
            abstains = Counter(held for found, held in results if found.verdict == "abstain")
            figures = auroc(confidence, held), calibration_error(confidence, held)
            shares = abstains[False] / (~held).sum(), abstains[True] / held.sum()
            cells = [str(len(held)), *(f"{each:.3f}" for each in figures), *(f"{each:.0%}" for each in shares)]
            print(f"| {name}, {effort} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
