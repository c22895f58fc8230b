"""Put a history into a brain through the public interface, and score what comes back."""

import argparse
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

import cingulum
from benchmarks.cache import CACHE
from benchmarks.datasets import History, Question

NO_FILES = "files.enabled = false"
# How many hits are asked for.
LIMITS = {"locomo": 10, "beam": 10, "longmemeval": 100, "musique": 5, "everyday": 5}


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder with a subfolder for each public set")
    return parser


def build(history: History, folder: Path, embedder) -> dict[str, str]:
    """Fill a brain, and give the tag of each id. Sessions get plain numbers, since their own names can be hints."""
    tags = {}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.toml").write_text(NO_FILES)
    with cingulum.open(folder, embedder=embedder) as brain:
        for number, session in enumerate(history.sessions):
            ids = brain.record(f"session-{number}", [turn for _, turn in session])
            tags.update(zip(ids, (tag for tag, _ in session), strict=True))
        for tag, memory in history.memories:
            tags[brain.remember(**memory).id] = tag
    return tags


@contextmanager
def cached(name: str, history: History, embedder, config: str = "") -> Iterator[tuple[cingulum.Brain, dict[str, str]]]:
    """The history's brain, built once and kept between runs. What a run learned or counted is not kept."""
    folder = CACHE / "brains" / name / history.name
    tags_file = folder / "tags.json"
    if not tags_file.exists():
        shutil.rmtree(folder, ignore_errors=True)
        tags_file.write_text(json.dumps(build(history, folder, embedder)))
    for churn in folder.glob("working.db*"):
        churn.unlink()
    (folder / "config.toml").write_text(f"{NO_FILES}\n{config}")
    with cingulum.open(folder, embedder=embedder) as brain:
        brain.reindex(missing_only=True)
        yield brain, json.loads(tags_file.read_text())


def score(name: str, question: Question, tags: list[str]) -> float:
    if name == "longmemeval":
        return float(question.evidence <= set(list(dict.fromkeys(tags))[:5]))
    return mean(tag in tags for tag in question.evidence)
