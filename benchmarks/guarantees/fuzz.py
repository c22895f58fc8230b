"""Fuzz each parser for a bounded CPU time.

python -m benchmarks.guarantees.fuzz [--seconds 3] [--seed 0] [WORDS IN A PARSER'S NAME ...]
"""

import argparse
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import cingulum
from benchmarks.guarantees.fuzz_targets import TARGETS, Target
from cingulum import Brain

BATCH = 20


def fuzz(target: Target, brain: Brain, seed: int, inputs: int = BATCH) -> dict[str, str]:
    """Each place that failed, with the shortest input that made it."""
    random, failures = Random(seed), dict[str, str]()
    for _ in range(inputs):
        given = [make(random) for make in target.inputs]
        try:
            with suppress(cingulum.InvalidInput, cingulum.NotFound):
                target.check(brain, *given)
        except Exception as error:  # noqa: BLE001  Noted, so that one fault does not hide the next.
            frames = traceback.extract_tb(error.__traceback__)
            ours = [each for each in frames if "cingulum" in Path(each.filename).parts] or frames
            place = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
            failures[place] = min(failures.get(place, ascii(given)), ascii(given), key=len)
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=3, help="of CPU time for each parser")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Parser | Inputs | Faults |\n|---|---|---|")
    total = faults = 0
    for name in (each for each in TARGETS if any(word in each for word in options.words or [""])):
        inputs, failures, end = 0, dict[str, str](), time.process_time() + options.seconds
        with tempfile.TemporaryDirectory() as folder, cingulum.open(Path(folder, "brain"), embedder="off") as brain:
            for seed in count(options.seed * 10**6):
                inputs, failures = inputs + BATCH, fuzz(TARGETS[name], brain, seed) | failures
                if time.process_time() > end:
                    break
        print(f"| {name} | {inputs:,} | {len(failures)} |", flush=True)
        sys.stderr.writelines(f"{name}: {place}: {given}\n" for place, given in failures.items())
        total, faults = total + inputs, faults + len(failures)
    print(f"| All | {total:,} | {faults} |")
    return int(faults > 0 or not total)


if __name__ == "__main__":
    sys.exit(main())
