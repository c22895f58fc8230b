"""Measure analogy: the mapping of parts on Turney's problems, and structural twins against word-alikes."""

import json
from statistics import mean

import numpy as np

from benchmarks.brains import arguments
from benchmarks.cache import CachedEmbedder
from benchmarks.faculties import cases
from cingulum.display.text import short
from cingulum.mind.analogy import analogies, mapping, shapes, wording

SHUFFLES = 5


def turney(problems, embedder) -> dict[str, float]:
    """The share of terms that are mapped rightly, with the targets shuffled."""
    ways = {
        "relational": mapping.relational,
        "nearest by similarity": lambda source, target: enumerate((source @ target.T).argmax(axis=1)),
        "assigned by similarity": lambda source, target: mapping.assign(source @ target.T),
    }
    right, chance, random = {name: [] for name in ways}, [], np.random.default_rng(0)
    for problem in problems * SHUFFLES:
        order = random.permutation(len(problem["target"]))
        source, target = embedder.embed(problem["source"]), embedder.embed(problem["target"])[order]
        chance += [1 / len(order)] * len(order)
        for name, way in ways.items():
            right[name] += [float(order[column] == row) for row, column in way(source, target)]
    return {name: round(mean(each), 2) for name, each in (right | {"chance": chance}).items()}


def plant(brain, triples) -> list[tuple[str, str]]:
    return [
        tuple(brain.remember(*each.split(" => "), kind="scar", origin="person").id for each in triple[1:])
        for triple in triples
    ]


def twins(brain, triples, planted) -> dict[str, int]:
    """Counts of problems. Against the word-alike, analogy's own filter of the same domain is not used."""
    counts = []
    for (problem, *pair), (twin, alike) in zip(triples, planted, strict=True):
        read = [shapes.read(each.partition(" => ")[0]) for each in pair]
        strengths = analogies.strengths(shapes.read(problem), read, brain._reach())
        found = [each.hit.id for each in brain.analogies(problem)]
        recalled = [*(hit.id for hit in brain.recall(problem, 50).hits), alike, twin]
        counts.append(
            {
                "twin beats word-alike": strengths[0] > strengths[1],
                "in recall": recalled.index(twin) < recalled.index(alike),
                "twin first": twin in found[:1],
                "twin in 3": twin in found,
                "in recall's 3": twin in recalled[:3],
            }
        )
    return {"problems": len(counts)} | {name: sum(each[name] for each in counts) for name in counts[0]}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--half", choices=cases.HALVES, default="held-out")
    given, embedder = parser.parse_args(), CachedEmbedder()
    problems = json.loads((given.data / "analogy" / "turney_mapping.json").read_text())
    print("Turney:", turney(problems[cases.HALVES.index(given.half) :: 2], embedder))
    triples = cases.read("analogy", given.half)
    with cases.scratch(embedder) as brain:
        planted = plant(brain, triples)
        print(f"Among {cases.size(brain)} memories:", twins(brain, triples, planted))
        bids = cases.offered(brain, [triple[0] for triple in triples], wording.HEADING)
        right = sum(short(twin) in bid for bid, (twin, _) in zip(bids, planted, strict=True))
        print(f"Unasked: {right} twins offered, and {sum(map(bool, bids)) - right} wrong ones")
        stray = cases.offered(brain, cases.unrelated(), wording.HEADING)
        print(f"On {len(stray)} unrelated prompts: {sum(map(bool, stray))} offers")


if __name__ == "__main__":
    main()
