"""Measure insight: planted three-cue problems, and the Remote Associates items over WordNet's compounds."""

import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from benchmarks.brains import arguments
from benchmarks.cache import CachedEmbedder
from benchmarks.faculties import cases
from cingulum.display.text import short
from cingulum.index.terms import terms
from cingulum.mind.insight import wording
from cingulum.mind.insight.restating import IDLE

# Each cue also leads elsewhere, to a name that a further memory takes up.
ASIDES = ("{} once asked me about the {}", "The notes on the {1} were filed by {0}", "A photo of the {1} went to {0}")
ELSEWHERE = ("{} has moved abroad", "{} prefers early meetings", "{} keeps bees", "Lunch with {} was cancelled")


def plant(brain, problems, seed: int = 0) -> list[str]:
    """Gives the id of each meeting point."""
    chance, ends = random.Random(seed), []

    def keep(text: str) -> str:
        return brain.remember(text.rstrip("*"), origin="person").id

    for _, cues, *starts, end in problems:
        ends.append(keep(end))
        for start in starts:
            id = keep(start)
            if start.endswith("*"):
                brain.link(ends[-1], "causes", id)
        names = ["".join(chance.choice("bdgklmnrtv") + chance.choice("aeiou") for _ in range(3)) for _ in range(6)]
        for cue, name in zip(cues.split(", ") * 2, map(str.title, names), strict=True):
            keep(chance.choice(ASIDES).format(name, cue))
            keep(chance.choice(ELSEWHERE).format(name))
        # A decoy, where two of the three cues meet.
        keep(f"{names[0].title()} and {names[1].title()} were at school in the same town")
    return ends


def planted(brain, problems, ends) -> dict[str, int]:
    counts = Counter(problems=len(problems))
    for (question, *_), end in zip(problems, ends, strict=True):
        met = [each.hit.id for each in brain.insight(question).memories]
        recalled = [hit.id for hit in brain.recall(question, 10).hits]
        counts.update({"first": end in met[:1], "in 3": end in met})
        counts.update({"in recall's 3": end in recalled[:3], "in recall's 10": end in recalled})
    return dict(counts)


def associates(items: list[list[str]], wordnet: Path) -> dict[str, float]:
    """The brain holds each entry of several words in which a cue stands. No answer has a say in what goes in."""
    cues = set(terms(" ".join(cue for item in items for cue in item[:3])))
    lemmas = {
        re.sub("[_-]", " ", line.split()[0])
        for part in ("noun", "verb", "adj", "adv")
        for line in (wordnet / f"index.{part}").read_text().splitlines()
    }
    entries = sorted(each for each in lemmas if " " in each and not cues.isdisjoint(terms(each)))
    with cases.scratch("off", distractors=False) as brain, tempfile.TemporaryDirectory() as folder:
        notes = Path(folder, "notes.jsonl")
        notes.write_text("\n".join(json.dumps({"id": f"n{at}", "memory": each}) for at, each in enumerate(entries)))
        brain.import_from(notes)
        worded, results = [set(terms(each)) for each in entries], []
        for *three, answer in items:
            asked, wanted = set(terms(" ".join(three))), terms(answer)[0]
            words = [terms(each.text)[0] for each in brain.insight(", ".join(three)).words]
            recalled = Counter(term for hit in brain.recall(" ".join(three)).hits for term in terms(hit.text))
            plain = [term for term, _ in recalled.most_common() if term not in asked | IDLE]
            beside = set().union(*(each for each in worded if each & asked)) - asked
            results.append(
                {
                    "first": wanted in words[:1],
                    "in 3": wanted in words,
                    "commonest word of recall's 10": wanted in plain[:1],
                    "chance among the words beside a cue": (wanted in beside) / max(1, len(beside)),
                }
            )
    sizes = {"items": len(items), "memories": len(entries), "words": len(set().union(*worded))}
    return sizes | {name: round(mean(each[name] for each in results), 3) for name in results[0]}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--half", choices=cases.HALVES, default="held-out")
    parser.add_argument("--wordnet", type=Path, help="WordNet 3.0's folder of index files")
    given = parser.parse_args()
    problems = cases.read("insight", given.half)
    with cases.scratch(CachedEmbedder()) as brain:
        ends = plant(brain, problems)
        print(f"Among {cases.size(brain)} memories:", planted(brain, problems, ends))
        bids = cases.offered(brain, [problem[0] for problem in problems], wording.HEADING)
        right = sum(short(end) in bid for bid, end in zip(bids, ends, strict=True))
        print(f"Unasked: {right} meeting points offered, and {sum(map(bool, bids)) - right} wrong ones")
        stray = cases.offered(brain, cases.unrelated(), wording.HEADING)
        print(f"On {len(stray)} unrelated prompts: {sum(map(bool, stray))} offers")
    if given.wordnet:
        lines = (given.data / "remote-associates" / "rat_items.txt").read_text().splitlines()
        items = [line.split() for line in lines]
        print("Remote Associates:", associates(items, given.wordnet))


if __name__ == "__main__":
    main()
