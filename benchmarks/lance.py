"""LanceDB against the local index: agreement on the everyday set, and speed in a larger brain."""

import argparse
import random
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import cingulum
from benchmarks import brains, datasets
from cingulum.models.embedder import OnnxEmbedder
from cingulum.settings import EmbedderSettings

EMBEDDER = OnnxEmbedder(EmbedderSettings().model)


def ask(folder: Path, config: str, questions: list[datasets.Question]) -> tuple[list[list[str]], float]:
    """The first five ids for each question, and the median milliseconds."""
    for churn in folder.glob("working.db*"):
        churn.unlink()
    (folder / "config.toml").write_text(f"{brains.NO_FILES}\n{config}")
    answers, times = [], []
    with cingulum.open(folder, embedder=EMBEDDER, clock=lambda: questions[0].now) as brain:
        brain.reindex(missing_only=True)
        for question in questions:
            started = time.perf_counter()
            found = brain.recall(question.text, limit=5)
            times.append((time.perf_counter() - started) * 1000)
            assert not found.degraded, found.degraded
            answers.append([hit.id for hit in found.hits])
    return answers, median(times)


def compare(name: str, folder: Path, index: str, questions: list[datasets.Question]) -> None:
    (ours, local_ms), (theirs, lance_ms) = ask(folder, "", questions), ask(folder, index, questions)
    pairs = list(zip(ours, theirs, strict=True))
    same = sum(local == lance for local, lance in pairs)
    shared = mean(len({*local} & {*lance}) / len(local) for local, lance in pairs if local)
    print(f"{name}: {same} of {len(pairs)} lists the same, {shared:.1%} of hits; {local_ms:.1f} ms, {lance_ms:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="lance", help="a folder, or an empty prefix on S3")
    parser.add_argument("--endpoint", default="")
    parser.add_argument("--turns", type=int, default=10_000, help="made by pairing the set's turns; 0 leaves it out")
    given = parser.parse_args()
    histories = list(datasets.everyday())

    def index(name: str) -> str:
        return f'[index]\nurl = "{given.url}/{name}"\nendpoint = "{given.endpoint}"\nseconds = 30'

    with tempfile.TemporaryDirectory() as scratch:
        for history in histories:
            brains.build(history, folder := Path(scratch, history.name), EMBEDDER)
            compare(history.name, folder, index(history.name), history.questions)
        if given.turns:
            texts = [turn.text[:70] for each in histories for session in each.sessions for _, turn in session]
            chance = random.Random(0)
            turns = [("", cingulum.Turn("user", " ".join(chance.sample(texts, 2)))) for _ in range(given.turns)]
            large = datasets.History("large", [], [turns[at : at + 100] for at in range(0, len(turns), 100)], [])
            brains.build(large, folder := Path(scratch, "large"), EMBEDDER)
            compare(f"{given.turns:,} turns", folder, index("large"), histories[0].questions)


if __name__ == "__main__":
    main()
