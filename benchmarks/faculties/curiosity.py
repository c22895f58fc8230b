"""Through the whole brain: do gaps open for repeats alone, and close for answers alone?

The cases were written and labelled by a language model. Tune only on `curiosity-tuning.jsonl`.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

import cingulum
from benchmarks.brains import NO_FILES
from benchmarks.cache import CachedEmbedder


def judge(brain: cingulum.Brain, case: dict, scope: str) -> tuple[str, bool]:
    if "again" in case:
        brain.perceive(case["question"], f"{scope} first", scope=scope)
        brain.perceive(case["again"], f"{scope} second", scope=scope)
        return f"Opens for {'a paraphrase' if case['same'] else 'another question'}", bool(brain.gaps.list(scope=scope))
    for _ in range(2):
        brain.recall(case["question"], scope=scope)
    brain.gaps.list(scope=scope)
    brain.record(scope, [cingulum.Turn("user", case["said"])], scope=scope)
    closed = any(gap.answer for gap in brain.gaps.list(scope=scope, closed=True))
    return f"Closes for {'an answer' if case['answers'] else 'a near miss'}", closed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="measure the cases that were tuned on, and list faults")
    tuning, rows = parser.parse_args().tuning, defaultdict(list)
    lines = Path(__file__).with_name("curiosity-tuning.jsonl" if tuning else "curiosity.jsonl").read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").write_text(NO_FILES)
        with cingulum.open(folder, embedder=CachedEmbedder()) as brain:
            for number, case in enumerate(map(json.loads, lines)):
                measure, did = judge(brain, case, f"case{number}")
                rows[measure].append(did)
                if tuning and did != case.get("same", case.get("answers")):
                    print(case)
    print("| | Cases |\n|---|---|")
    for measure, verdicts in rows.items():
        print(f"| {measure} | {sum(verdicts)} of {len(verdicts)} |")


if __name__ == "__main__":
    main()
