"""Put a history into a brain through the public interface, and score what comes back."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import mean

import cingulum
from benchmarks.datasets import History, Question

# How many hits are asked for, and what is counted.
LIMITS = {"locomo": 10, "beam": 10, "longmemeval": 100, "musique": 5}
MEASURES = {
    "locomo": "recall@10",
    "beam": "recall@10",
    "longmemeval": "all evidence in five sessions",
    "musique": "recall@5",
}


@contextmanager
def filled(history: History, embedder) -> Iterator[tuple[cingulum.Brain, dict[str, str]]]:
    """A scratch brain, and the tag of each id in it. Sessions get plain numbers, since their own names can be hints."""
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder, embedder=embedder) as brain:
        tags = {}
        for number, session in enumerate(history.sessions):
            ids = brain.record(f"session-{number}", [turn for _, turn in session])
            tags.update(zip(ids, (tag for tag, _ in session), strict=True))
        for tag, title, body in history.memories:
            tags[brain.remember(title, body).id] = tag
        yield brain, tags


def score(name: str, question: Question, tags: list[str]) -> float:
    if name == "longmemeval":
        return float(question.evidence <= set(list(dict.fromkeys(tags))[:5]))
    return mean(tag in tags for tag in question.evidence)
