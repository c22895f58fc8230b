"""What the analogy and insight benchmarks share: their cases, and a brain with everyday memories as distractors."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cingulum
from benchmarks.brains import NO_FILES
from benchmarks.datasets import everyday
from cingulum.store.catalogue import totals

HALVES = ("tuning", "held-out")
EACH = 60


def read(name: str, half: str) -> list[list[str]]:
    section = Path(__file__).with_name(f"{name}.txt").read_text().split(f"[{half}]\n")[1].split("\n[")[0]
    return [line.split(" | ") for line in section.splitlines()]


@contextmanager
def scratch(embedder, *, distractors: bool = True) -> Iterator[cingulum.Brain]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").write_text(NO_FILES)
        with cingulum.open(folder, embedder=embedder) as brain:
            for history in everyday() if distractors else ():
                for _, memory in history.memories:
                    brain.remember(memory["title"], memory.get("body", ""), kind=memory.get("kind"), origin="person")
            yield brain


def unrelated() -> list[str]:
    """Everyday prompts and questions, which have neither a twin nor a meeting point."""
    lines = (Path(__file__).parents[1] / "turn" / "prompts.jsonl").read_text().splitlines()
    questions = [question.text for history in everyday() for question in history.questions]
    return [json.loads(line)["prompt"] for line in lines[:EACH]] + questions[:: len(questions) // EACH][:EACH]


def offered(brain: cingulum.Brain, messages: list[str], heading: str) -> list[str]:
    """For each message, in a session of its own, what came into the prompt under the heading."""
    texts = (brain.perceive(message, f"{heading[:9]} {hash(message)}").text for message in messages)
    return [text.partition(heading)[2].strip().partition("\n")[0] for text in texts]


def size(brain: cingulum.Brain) -> int:
    return totals(brain._desk.store).memories["current"]
