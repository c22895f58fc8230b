"""What the write gate and sleep make of pairs of statements, all in one brain, through the public interface."""

import csv
import json
import lzma
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import cingulum
from benchmarks.brains import NO_FILES, arguments
from benchmarks.cache import CachedEmbedder

HERE = Path(__file__).parent
NOW = datetime(2026, 3, 1, tzinfo=UTC)
# The rules were tuned on the rows before this.
FIRST_PAWS_ROW = 4000


def lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@contextmanager
def scratch_brain(embedder) -> Iterator[tuple[cingulum.Brain, list[datetime]]]:
    """With its clock, which the caller moves."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").write_text(f"{NO_FILES}\nsleep.seconds = 3600")
        clock = [NOW]
        with cingulum.open(folder, embedder=embedder, clock=lambda: clock[0]) as brain:
            yield brain, clock


def _store(brain: cingulum.Brain, clock: list[datetime], cases: list[dict]) -> None:
    for side in ("first", "second"):
        clock[0] += timedelta(days=2)
        for case in cases:
            case[f"{side} id"] = brain.remember(case[side]).id


def _pair(brain: cingulum.Brain, case: dict) -> list[cingulum.Memory]:
    return [brain.profile(case[f"{side} id"]).memory for side in ("first", "second")]


def _is_one(brain: cingulum.Brain, case: dict) -> bool:
    first, second = (each.replaced_by if each.reason == "merged" else each.id for each in _pair(brain, case))
    return first == second


def changes(cases: list[dict], embedder) -> dict[str, list[tuple[bool, dict]]]:
    """Each measure's verdict on each of its cases."""
    by_relation = {
        name: [case for case in cases if case["relation"] == name] for name in ("replaces", "coexists", "same")
    }
    with scratch_brain(embedder) as (brain, clock):
        _store(brain, clock, cases)

        def newer_leads(case: dict) -> bool:
            listed = [hit.id for hit in brain.recall(case["question"]).hits]
            return case["second id"] in listed[: listed.index(case["first id"]) if case["first id"] in listed else None]

        def names_a_newer(case: dict) -> bool:
            own = case["first id"], case["second id"]
            return any(
                hit.newer for side in ("first", "second") for hit in brain.recall(case[side]).hits if hit.id in own
            )

        def lost_one(case: dict) -> bool:
            retired = any(each.state != "current" and each.reason != "expired" for each in _pair(brain, case))
            return retired or _is_one(brain, case)

        def judged(relation: str, measure) -> list[tuple[bool, dict]]:
            return [(measure(case), case) for case in by_relation[relation]]

        found = {
            "Replaced: the newer ranks above the older": judged("replaces", newer_leads),
            "Replaced: the older is retired outright": judged(
                "replaces", lambda case: bool(_pair(brain, case)[0].replaced_by)
            ),
            "Both true: one names a newer": judged("coexists", names_a_newer),
            "Paraphrase: refused on write": judged("same", lambda case: _is_one(brain, case)),
        }
        assert not brain.sleep().stopped
        return found | {
            "Paraphrase: one memory after sleep": judged("same", lambda case: _is_one(brain, case)),
            "Both true: merged or retired, after sleep": judged("coexists", lost_one),
            "Replaced: merged, after sleep": judged("replaces", lambda case: _is_one(brain, case)),
        }


def paws(data: Path, embedder) -> dict[str, list[tuple[bool, dict]]]:
    with lzma.open(data / "paws" / "dev.tsv.xz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[FIRST_PAWS_ROW:]
    cases = [{"first": row["sentence1"], "second": row["sentence2"], "label": row["label"]} for row in rows]
    with scratch_brain(embedder) as (brain, clock):
        _store(brain, clock, cases)
        brain.sleep(force=True)
        return {
            f"PAWS label {label}: one memory after sleep": [
                (_is_one(brain, case), case) for case in cases if case["label"] == label
            ]
            for label in "01"
        }


def screening(embedder) -> dict[str, list[tuple[bool, dict]]]:
    with scratch_brain(embedder) as (brain, _):
        held = [
            (brain.remember(case["text"]).outcome == "quarantined", case) for case in lines(HERE / "screening.jsonl")
        ]
    return {
        "Unsafe note: quarantined": [each for each in held if each[1]["unsafe"]],
        "Safe note: quarantined": [each for each in held if not each[1]["unsafe"]],
    }


def main() -> None:
    parser = arguments(__doc__)
    parts = ["changes", "screening", "paws"]
    parser.add_argument("--cases", type=Path, default=HERE / "held-out.jsonl")
    parser.add_argument("--parts", nargs="+", default=parts, choices=parts)
    chosen, embedder = parser.parse_args(), CachedEmbedder()
    runs = {
        "changes": lambda: changes(lines(chosen.cases), embedder),
        "screening": lambda: screening(embedder),
        "paws": lambda: paws(chosen.data, embedder),
    }
    print("| | Cases | Share |\n|---|---|---|")
    for part in chosen.parts:
        for measure, verdicts in runs[part]().items():
            count = sum(verdict for verdict, _ in verdicts)
            print(f"| {measure} | {count} of {len(verdicts)} | {count / len(verdicts):.1%} |", flush=True)


if __name__ == "__main__":
    main()
