"""How varied the chosen memories are at equal relevance, and which breaches of a constraint slip through.

python -m benchmarks.faculties.creativity [locomo10.json.gz] [--tuning]
"""

import argparse
import gzip
import json
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np

import cingulum
from cingulum.mind.creativity import material, spread
from cingulum.mind.creativity.constraints import Bounds
from cingulum.mind.creativity.ideas import CANDIDATES

CHOSEN = 6
SORTS = ("breach in its words", "breach in other words", "clean", "clean")


def variety(alike, some):
    return 1 - float(alike[np.ix_(some, some)][np.triu_indices(len(some), 1)].mean())


def as_relevant(relevance, chosen):
    """The run of neighbours, consecutive in rank, whose mean cosine with the topic is closest to that of the chosen."""
    ranked = np.argsort(-relevance)
    runs = [ranked[start : start + len(chosen)] for start in range(len(ranked) - len(chosen) + 1)]
    return min(runs, key=lambda run: abs(relevance[run].mean() - relevance[chosen].mean()))


def compare(reach, conversations):
    """Memories are LoCoMo's observations, and topics its multi-hop and open questions."""
    rows = {"chosen": [], "neighbours, as relevant": [], "nearest": []}
    for each in conversations:
        told = [
            (fact[0], session)
            for session, people in each["observation"].items()
            for facts in people.values()
            for fact in facts
        ]
        vectors = reach.vectors([text for text, _ in told])
        for topic in (asked["question"] for asked in each["qa"] if asked["category"] in (1, 3)):
            cosines = vectors @ reach.query(topic)
            pool = np.argsort(-cosines)[:CANDIDATES]
            relevance, alike = cosines[pool], vectors[pool] @ vectors[pool].T
            if len(chosen := spread.order(relevance, alike)[:CHOSEN]) < CHOSEN:
                continue
            words = material.by_words([told[at][0] for at in pool])
            for name, some in zip(rows, (chosen, as_relevant(relevance, chosen), range(CHOSEN)), strict=True):
                some = list(some)
                sessions = len({told[pool[at]][1] for at in some})
                rows[name].append((relevance[some].mean(), variety(alike, some), variety(words, some), sessions))
    print(f"{len(rows['chosen'])} topics: relevance, distance by meaning, distance by words, sessions drawn on")
    for name, values in rows.items():
        print(f"{name:24}", np.round(np.mean(values, axis=0), 3))
    wins = np.array(rows["chosen"]) > np.array(rows["neighbours, as relevant"])
    print("share of topics won, by meaning and by words:", np.round(wins.mean(axis=0)[1:3], 2))


def filtered(reach, cases):
    dropped, total = Counter(), Counter()
    for constraint, *ideas in cases:
        for sort, idea in zip(SORTS, ideas, strict=True):
            is_dropped = bool(Bounds(reach, "", [constraint]).broken_by(idea))
            dropped[sort] += is_dropped
            total[sort] += 1
            if is_dropped == (sort == "clean"):
                print(f"  {'lost' if is_dropped else 'slipped'}: {constraint} / {idea}")
    for sort in total:
        print(f"{sort}: {dropped[sort]} of {total[sort]} dropped")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path, nargs="?")
    parser.add_argument("--tuning", action="store_true", help="Use the part that the thresholds were set on.")
    given = parser.parse_args()
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder) as brain:
        filtered(brain._reach(), cases["tuning" if given.tuning else "held_out"])
        if given.locomo:
            conversations = json.loads(gzip.decompress(given.locomo.read_bytes()))
            compare(brain._reach(), conversations[:1] if given.tuning else conversations[1:5])


if __name__ == "__main__":
    main()
