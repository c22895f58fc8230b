"""Recall's speed and memory, and the cost of writing, as ratios within one run. Run it on an idle machine."""

import compileall
import itertools
import json
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import simsimd

import cingulum
from benchmarks import corpus
from benchmarks.brains import arguments
from benchmarks.cache import CACHE
from cingulum.models.embedder import OnnxEmbedder
from cingulum.settings import EmbedderSettings

QUERIES = 300
WARM_UP = 20
WRITES_A_SECOND = 20
COLD_RUNS = 9
SLEEPING_MEMORIES = 100_000
IMPORTED_ITEMS = 10_000
EMBEDDER = OnnxEmbedder(EmbedderSettings().model)
# A new process, so that its memory is its own.
SPAWN = multiprocessing.get_context("spawn")


def timed(action: Callable, inputs: Iterable) -> list[float]:
    times = []
    for each in inputs:
        start = time.perf_counter()
        action(each)
        times.append((time.perf_counter() - start) * 1000)
    return times


def _keep_writing(folder: Path, lines: list[str], started, stop) -> None:
    with cingulum.open(folder, scope="project-0") as brain:
        for text in lines:
            brain.remember(text)
            started.set()
            if stop.wait(1 / WRITES_A_SECOND):
                return


@contextmanager
def writing(data: Path, folder: Path) -> Iterator[None]:
    started, stop = SPAWN.Event(), SPAWN.Event()
    writer = SPAWN.Process(target=_keep_writing, args=(folder, list(corpus.texts(data, 5000, 99)), started, stop))
    writer.start()
    try:
        started.wait(60)
        yield
    finally:
        stop.set()
        writer.join()


@contextmanager
def scratch_copy(data: Path, size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        yield shutil.copytree(corpus.brain(data, size), Path(scratch, "brain"))


def recall(data: Path, size: int) -> None:
    asked = iter(corpus.queries(data))
    matrix = np.random.default_rng(0).integers(-127, 128, (size, 384), np.int8)

    def floor(query: str) -> None:
        vector = (EMBEDDER.embed([query], query=True) * 127).astype(np.int8)
        simsimd.cdist(vector, matrix, metric="dot", out_dtype="float32")

    def measure(label: str, brain: cingulum.Brain, scope: str) -> None:
        def whole(query: str) -> None:
            assert not brain.recall(query, scope=scope).degraded

        timed(whole, itertools.islice(asked, WARM_UP))
        # Taken in turns, so that both meet the same moods of the machine.
        rounds = [list(itertools.islice(asked, QUERIES // 10)) for _ in range(10)]
        floors, times = np.hstack([(timed(floor, some), timed(whole, some)) for some in rounds])
        base, middle, slow = median(floors), median(times), np.percentile(times, 95)
        print(
            f"| {size:,} | {label} | {base:.1f} | {middle:.1f} | {middle / base:.2f} | {slow / middle:.2f} |",
            flush=True,
        )

    with scratch_copy(data, size) as folder, cingulum.open(folder, embedder=EMBEDDER) as brain:
        measure("every scope", brain, "*")
        measure("one scope of ten", brain, "project-0")
        with writing(data, folder):
            measure("another process writing", brain, "*")
        for operation in json.loads((folder / corpus.IMPORTS).read_text())[1:]:
            brain.undo(operation)
        measure("nine rows in ten retired", brain, "*")


def _resident_megabytes(folder: Path, asked: list[str]) -> float:
    with cingulum.open(folder) as brain:
        for number, query in enumerate(asked):
            brain.recall(query, scope=("*", "project-0")[number % 2])
        peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(peak.split()[1]) / 1000


def memory(data: Path, size: int) -> None:
    with ProcessPoolExecutor(1, SPAWN) as process:
        peak = process.submit(_resident_megabytes, corpus.brain(data, size), corpus.queries(data)[:QUERIES]).result()
    print(f"Peak resident at {size:,} items, over {QUERIES} recalls: {peak:.0f} MB")


def cold(data: Path, sizes: list[int]) -> None:
    command = str(Path(sys.executable).with_name("cingulum"))
    folders = {size: corpus.brain(data, size) for size in (1000, *sizes)}
    compileall.compile_dir(Path(cingulum.__file__).parent, quiet=1)  # As installing a wheel does.
    runs = []
    for query in corpus.queries(data)[: COLD_RUNS + 1]:
        commands = [[sys.executable, "-c", "import numpy, onnxruntime, tokenizers"]]
        commands += [[command, "recall", query, "--all-scopes", "--brain", folder] for folder in folders.values()]
        runs.append(timed(lambda each: subprocess.run(each, check=True, capture_output=True), commands))
    imports, *times = np.median(runs[1:], axis=0)
    for size, taken in zip(folders, times, strict=True):
        ratios = f"{taken / imports:.2f} of the imports' {imports:.0f} ms, {taken / times[0]:.2f} of the smallest"
        print(f"Cold recall at {size:,} items: {taken:.0f} ms, {ratios}")


def writes(data: Path, sizes: list[int]) -> None:
    lines = list(corpus.texts(data, IMPORTED_ITEMS, 98))
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        chat = corpus.write_chat(Path(scratch, "chat.jsonl"), lines, "import")
        EMBEDDER.embed(lines[:100])
        (bare,) = timed(EMBEDDER.embed, [lines])
        with cingulum.open(Path(scratch, "brain"), embedder=EMBEDDER) as brain:
            (whole,) = timed(brain.import_from, [chat])
    print(f"Import: {len(lines) / whole * 1000:.0f} items a second, {bare / whole:.0%} of the bare encoder's")
    for size in (min(sizes) // 10, *sizes):
        with scratch_copy(data, size) as folder, cingulum.open(folder, embedder=EMBEDDER) as brain:
            times = timed(brain.remember, lines[:QUERIES])
        print(f"remember at {size:,} items: median {median(times):.1f} ms, mean {np.mean(times):.1f} ms")


def _timed_writes(folder: Path, lines: list[str], started, stop, waits) -> None:
    with cingulum.open(folder, scope="writer") as brain:
        brain.remember(lines.pop())
        started.set()
        while lines and not stop.wait(1 / WRITES_A_SECOND):
            waits.put(timed(brain.remember, [lines.pop()])[0])


def sleep(data: Path) -> None:
    """A first night, with most memories not yet compared, beside a process that keeps writing."""
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        folder = shutil.copytree(corpus.kept_brain(data, SLEEPING_MEMORIES), Path(scratch, "brain"))
        started, stop, waits = SPAWN.Event(), SPAWN.Event(), SPAWN.SimpleQueue()
        lines = list(corpus.texts(data, 1500, 97))
        writer = SPAWN.Process(target=_timed_writes, args=(folder, lines, started, stop, waits))
        with cingulum.open(folder, embedder=EMBEDDER) as brain:
            writer.start()
            started.wait(60)
            began, night = time.perf_counter(), brain.sleep()
            seconds = time.perf_counter() - began
            stop.set()
        writer.join()
    times = [waits.get() for _ in iter(waits.empty, True)]
    did = f"compared {night.compared:,}, merged {len(night.merged):,}, expired {len(night.expired):,}"
    print(f"Sleep on {SLEEPING_MEMORIES:,} memories: {seconds:.1f} s; {did}. {' '.join(night.left)}")
    print(f"{len(times)} writes beside it: median {median(times):.0f} ms, longest {max(times):.0f} ms")


def main() -> None:
    parser = arguments(__doc__)
    parts = ["recall", "memory", "cold", "writes", "sleep"]
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--parts", nargs="+", default=parts, choices=parts)
    chosen = parser.parse_args()
    if "recall" in chosen.parts:
        print("| Items | | Floor, ms | Median, ms | Median / floor | 95th percentile / median |")
        print("|---|---|---|---|---|---|")
        for size in chosen.sizes:
            recall(chosen.data, size)
    if "memory" in chosen.parts:
        memory(chosen.data, max(chosen.sizes))
    if "cold" in chosen.parts:
        cold(chosen.data, chosen.sizes)
    if "writes" in chosen.parts:
        writes(chosen.data, chosen.sizes)
    if "sleep" in chosen.parts:
        sleep(chosen.data)


if __name__ == "__main__":
    main()
