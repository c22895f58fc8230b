"""How well the extractor's local checks sort a model's proposals: python -m benchmarks.extraction

The cases are model-labelled. Each is one proposal, so no language model is needed.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import cingulum
from cingulum.extraction import window
from cingulum.extraction.proposals import Proposal, Proposals
from cingulum.extraction.sieve import Sieve
from cingulum.reports import Extracted

CASES = Path(__file__).with_suffix(".jsonl")


def is_kept(brain, session, said, proposed):
    """The user speaks last."""
    speakers = ["assistant", "user"][-len(said) :]
    brain.record(session, list(map(cingulum.Turn, speakers, said)))
    desk, report = brain._desk, Extracted()
    seen = window.read(desk.store, session, 0, 0, len(said), desk.settings.extract.window)
    sieve = Sieve(desk, brain._keeper, desk.operation("extract"), report)
    sieve.take(Proposals([Proposal([1], proposed, "fact")], []), seen)
    if report.saved:
        brain.erase(*(each.id for each in report.saved))
    return bool(report.saved)


def main():
    kept, cases = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder) as brain:
        for number, case in enumerate(map(json.loads, CASES.read_text("utf-8").splitlines())):
            was_kept = is_kept(brain, f"case {number}", case["said"], case["proposed"])
            kept[case["sort"]] += was_kept
            cases[case["sort"]] += 1
            if was_kept != (case["sort"] == "lasting"):
                print("kept" if was_kept else "lost", case["proposed"])
    for sort, count in cases.items():
        print(f"{sort}: kept {kept[sort]} of {count}")


if __name__ == "__main__":
    main()
