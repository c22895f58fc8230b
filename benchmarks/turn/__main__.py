"""The turn loop on cases that it was not tuned on."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import cingulum
from benchmarks import brains, datasets
from benchmarks.cache import CachedEmbedder
from benchmarks.minds.__main__ import lines, scratch_brain
from cingulum.index.terms import terms
from cingulum.models.entailment import Entailer
from cingulum.settings import SleepSettings
from cingulum.turn import hearing
from cingulum.turn.usefulness import judge

HERE = Path(__file__).parent
EMBEDDER = CachedEmbedder()
Rows = Iterator[tuple[str, list[bool]]]


def prompts(cases: list[dict]) -> Rows:
    quiet, helped, sizes = [], [], []
    for history in (each for each in datasets.everyday() if any(case["brain"] == each.name for case in cases)):
        with tempfile.TemporaryDirectory() as folder:
            tags = brains.build(history, Path(folder), EMBEDDER)
            with cingulum.open(folder, embedder=EMBEDDER, clock=lambda now=history.questions[0].now: now) as brain:
                for number, case in enumerate(case for case in cases if case["brain"] == history.name):
                    context = brain.perceive(case["prompt"], f"session {number}")
                    shown = {tags.get(hit.id) for hit in context.hits if hit.kind}
                    (helped if case["wanted"] else quiet).append(
                        bool(shown & set(case["wanted"])) if case["wanted"] else not shown
                    )
                    sizes.append(context.tokens <= 400)
    yield from (("Unrelated prompt: no memories", quiet), ("Related prompt: gets a wanted memory", helped))
    yield "First prompt of a session: within 400 tokens", sizes


def audit(cases: list[dict]) -> Rows:
    with scratch_brain(EMBEDDER) as (brain, _):
        for number, case in enumerate(cases):
            found = brain.audit(
                case["reply"], f"session {number}", [cingulum.Evidence(**each) for each in case["evidence"]]
            )
            case["found"] = next((each.kind for each in found if each.kind != "praise"), None)
    yield (
        "Faulty reply: caught, with the right kind",
        [case["found"] == case["finding"] for case in cases if case["finding"]],
    )
    yield "Clean reply: flagged", [bool(case["found"]) for case in cases if not case["finding"]]


def usefulness(cases: list[dict]) -> Rows:
    entailer, used = Entailer(SleepSettings().entailer), np.array([case["label"] == "used" for case in cases])
    calls = np.array([judge(case["prompt"], case["reply"], [case["memory"]], EMBEDDER, entailer)[0] for case in cases])
    made = calls != "unsure"
    yield "Usefulness judge: makes a call", list(made)
    yield "Usefulness judge: right, of its calls", list(((calls == "used") == used)[made])
    shared = np.array(
        [len((own := set(terms(case["memory"]))) & set(terms(case["reply"]))) / len(own) for case in cases]
    )
    right = max(((shared >= bar) == used for bar in np.unique(shared)), key=lambda each: each[made].sum())
    yield "Word overlap on the same cases, at its best threshold for them", list(right[made])


def control(cases: list[dict]) -> Rows:
    with scratch_brain(EMBEDDER) as (brain, _):
        for number, case in enumerate(cases):
            scope, session = f"case-{number}", f"session {number}"
            brain.remember(case["memory"], kind=case["kind"], scope=scope)
            if case["is_action"]:
                case["found"] = bool(brain.warn(case["text"], session, scope=scope).hits)
            else:
                case["found"] = any(
                    each.kind == "conflict" for each in brain.audit(case["text"], session, [], scope=scope)
                )
    yield "Conflict with a rule or a scar: caught", [case["found"] for case in cases if case["conflict"]]
    yield "Clean action or reply: flagged", [case["found"] for case in cases if not case["conflict"]]


def messages(cases: list[dict]) -> Rows:
    names = {
        "trivial": "trivial",
        "history": "history",
        "correction": "correction",
        "approval": "approval",
        "rule": "rules",
    }
    read = [(case["cue"], hearing.read(case["message"], EMBEDDER)) for case in cases]
    for cue, field in names.items():
        yield f"Message, {cue}: noticed", [bool(getattr(found, field)) for wanted, found in read if wanted == cue]
    yield (
        "Ordinary message: taken for one of those",
        [any(getattr(found, each) for each in names.values()) for wanted, found in read if wanted == "none"],
    )


def main() -> None:
    parts = {each.__name__: each for each in (prompts, audit, usefulness, control, messages)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=list(parts))
    parser.add_argument("--cases", type=Path, default=HERE, help="a folder with a file for each part")
    chosen = parser.parse_args()
    print("| | Cases | Share |\n|---|---|---|")
    for part in chosen.parts:
        for measure, verdicts in parts[part](lines(chosen.cases / f"{part}.jsonl")):
            print(f"| {measure} | {sum(verdicts)} of {len(verdicts)} | {np.mean(verdicts):.0%} |", flush=True)


if __name__ == "__main__":
    main()
