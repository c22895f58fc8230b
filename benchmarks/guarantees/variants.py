"""Reads every format as people really save it: `python -m benchmarks.guarantees.variants`.

A variant gives the clean file's result, or is refused with a message that names the cause. All else is a misread.
"""

import os
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.guarantees.variants_changes import Variant, variants
from benchmarks.guarantees.variants_samples import SAMPLES, Result

SAME, REFUSED, MISREAD = OUTCOMES = "Same result", "Refused with a cause", "Misread"


@contextmanager
def away_from_greenwich() -> Iterator[None]:
    """Where local time is UTC, a zone that is dropped goes unseen."""
    try:
        with patch.dict(os.environ, TZ="IST-5:30"):
            time.tzset()
            yield
    finally:
        time.tzset()


def outcome(variant: Variant, clean: Result, result: Result) -> str:
    if result == clean:
        return SAME
    names_cause = variant.cause and any(re.search(variant.cause, each) for each in result.messages)
    # Whatever is read in spite of the message must be right, unless the message says that it was kept without a time.
    is_right = all(fact in clean.facts for fact in result.facts) or any("without it" in m for m in result.messages)
    return REFUSED if names_cause and is_right else MISREAD


def tried(chosen: Iterable[Variant], folder: Path) -> Iterator[tuple[Variant, str, Result]]:
    clean = {sample: sample.read(sample.text.encode(), folder) for sample in SAMPLES}
    for sample, result in clean.items():
        assert result.facts and not result.messages, f"the clean sample of {sample.format} is not read"
    for variant in chosen:
        result = variant.sample.read(variant.data, folder)
        yield variant, outcome(variant, clean[variant.sample], result), result


def main() -> int:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder, away_from_greenwich():
        for variant, what, result in tried(variants(), Path(folder)):
            counts[variant.family][what] += 1
            if what == MISREAD:
                print(f"{variant.sample.format}: {variant.name}: {result.messages or 'no message'}", file=sys.stderr)
    counts[f"All, over {len(SAMPLES)} sample files"] = total = sum(counts.values(), Counter())
    print(f"| Change | Variants | {' | '.join(OUTCOMES)} |\n|---|--:|--:|--:|--:|")
    for family, count in counts.items():
        print(f"| {family} | {count.total():,} | {' | '.join(f'{count[each]:,}' for each in OUTCOMES)} |")
    return 1 if total[MISREAD] else 0


if __name__ == "__main__":
    sys.exit(main())
