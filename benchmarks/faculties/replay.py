"""How many supported summaries replay accepts, and how many unsupported ones it rejects. The cases are model-labelled.

python -m benchmarks.faculties.replay [tuning | held-out]
"""

import sys
import tomllib
from pathlib import Path

from cingulum.extraction.grounds import ENTAILED
from cingulum.mind.replay.support import bearing_out
from cingulum.mind.replay.themes import REPEATED_DAYS
from cingulum.models.entailment import Entailer
from cingulum.settings import SleepSettings


def main() -> None:
    part = sys.argv[1] if sys.argv[1:] else "held-out"
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[part]
    entailer = Entailer(SleepSettings().entailer)
    for label, wanted in (("supported", True), ("unsupported", False)):
        pairs = [(summary, case["episodes"]) for case in cases for summary in case[label]]
        wrong = [
            each for each, episodes in pairs if bool(bearing_out(each, episodes, REPEATED_DAYS, entailer)) != wanted
        ]
        plain = entailer.entails([(". ".join(episodes) + ".", f"{each}.") for each, episodes in pairs])
        alone = sum((chance >= ENTAILED) == wanted for chance in plain)
        print(f"{label}: {len(pairs) - len(wrong)} of {len(pairs)} right; the entailer alone, on all at once, {alone}")
        print("".join(f"  wrong: {each}\n" for each in wrong), end="")


if __name__ == "__main__":
    main()
