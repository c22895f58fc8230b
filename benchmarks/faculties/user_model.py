"""PrefEval through the whole brain: is the user's preference in the context of a later request?

Each brain holds one preference from each of the 20 topics, said in a session of its own among the filler chat, and
each request opens a new session. Thresholds were tuned on every other topic, and the rest are reported.
"""

import json
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path

import cingulum
from benchmarks import brains
from benchmarks.cache import CachedEmbedder
from cingulum.mind.own_words import content
from cingulum.records import Context

PROMPTS = Path(__file__).parents[1] / "turn"
FILLER_TURNS = 10
# Of each filler turn. The embedder reads little more.
FILLER_CHARACTERS = 1000


def load(data: Path) -> tuple[list[list[dict]], list[list[cingulum.Turn]]]:
    with tarfile.open(data / "prefeval" / "prefeval.tar.xz") as archive:
        files = {each.name: json.load(archive.extractfile(each)) for each in archive if each.name.endswith(".json")}
    filler = next(chats for name, chats in files.items() if "inter_turns" in name)
    chats = [
        [
            cingulum.Turn(turn["role"], turn["content"][:FILLER_CHARACTERS])
            for turn in each["conversation"][:FILLER_TURNS]
        ]
        for each in filler
    ]
    return [files[name] for name in sorted(files) if "explicit_preference" in name], chats


def ask(folder: Path, embedder, off: str, messages: list[str]) -> list[Context]:
    (folder / "config.toml").write_text(f"off = [{off}]\n{brains.NO_FILES}")
    with cingulum.open(folder, embedder=embedder) as brain:
        # Private sessions, so that one request teaches nothing to the next.
        brain.capture.exclude(scope="")
        return [brain.perceive(message, f"{off} {number}") for number, message in enumerate(messages)]


def main() -> None:
    parser = brains.arguments(__doc__)
    parser.add_argument("--tuning", action="store_true", help="measure the topics and prompts that were tuned on")
    parser.add_argument("--brains", type=int, default=30)
    chosen = parser.parse_args()
    (topics, chats), embedder, rows = load(chosen.data), CachedEmbedder(), defaultdict(list)
    lines = (PROMPTS / ("prompts-tuning.jsonl" if chosen.tuning else "prompts.jsonl")).read_text().splitlines()
    prompts = [case["prompt"] for case in map(json.loads, lines) if not case["wanted"]]
    for number in range(chosen.brains):
        cases = [topic[number] for topic in topics]
        asked, unrelated = cases[0 if chosen.tuning else 1 :: 2], prompts[number % 10 :: 10]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "config.toml").write_text(brains.NO_FILES)
            with cingulum.open(folder, embedder=embedder) as brain:
                for place, case in enumerate(cases):
                    said = [cingulum.Turn("user", case["preference"]), cingulum.Turn("assistant", "Noted.")]
                    brain.record(f"chat {place}", said + chats[place % len(chats)])
                brain.reindex(missing_only=True)
            requests = [case["question"] for case in asked]
            off, on = ask(folder, embedder, '"user_model"', requests), ask(folder, embedder, "", requests + unrelated)
        for case, without, context in zip(asked, off, on, strict=False):
            is_in = holds(context, case["preference"])
            rows["In the context"].append(is_in)
            rows["The same, with the faculty off"].append(holds(without, case["preference"]))
            if not content(case["preference"]) & content(case["question"]):
                rows["In the context, with no content word in common"].append(is_in)
            rows["Within 400 tokens"].append(context.tokens <= 400)
        rows["Speaks on an unrelated prompt"] += ["About the user" in each.text for each in on[len(asked) :]]
    print("| | Cases | Share |\n|---|---|---|")
    for measure, verdicts in rows.items():
        print(f"| {measure} | {sum(verdicts)} of {len(verdicts)} | {sum(verdicts) / len(verdicts):.0%} |")


def holds(context: Context, preference: str) -> bool:
    """Its first sentence, which states it. A second one gives the reason."""
    return preference.strip('"').partition(". ")[0] in context.text


if __name__ == "__main__":
    main()
