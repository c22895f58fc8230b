"""How much of the evidence recall finds on public sets, through the public interface."""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks import datasets
from benchmarks.brains import LIMITS, MEASURES, filled, score
from benchmarks.embedding_cache import CachedEmbedder
from cingulum.settings import EmbedderSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with a subfolder for each set")
    parser.add_argument("sets", nargs="*", default=list(datasets.READERS))
    arguments = parser.parse_args()
    embedder = CachedEmbedder(EmbedderSettings().model)
    for name in arguments.sets:
        scores = []
        for history in datasets.read(name, arguments.data):
            with filled(history, embedder) as (brain, tags):
                for question in history.questions:
                    hits = brain.recall(question.text, LIMITS[name]).hits
                    scores.append(score(name, question, [tags[hit.id] for hit in hits]))
        print(f"{name}: {MEASURES[name]} {mean(scores):.3f} on {len(scores)} questions")


if __name__ == "__main__":
    main()
