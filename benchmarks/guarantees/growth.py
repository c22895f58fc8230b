"""How CPU time and peak memory grow when the input is ten times as large.

python -m benchmarks.guarantees.growth [WORK ...]
"""

import gc
import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cingulum
from benchmarks.guarantees.limits_child import MB, Outcome, capped
from cingulum import Brain, Turn
from cingulum.intake.redaction import redact
from cingulum.intake.screening import screen

# Linear work gives 10 and quadratic work 100. The room is for caches, sorting and a busy machine.
MOST_RATIO = 20
# Less than this is noise, so a smaller figure counts as this much.
LEAST_SECONDS, LEAST_BYTES = 0.02, 4 * MB
CAP_MEGABYTES, CAP_SECONDS = 2_000, 20

_WHO = ("Ana Silva", "I", "The billing service", "Our build", "My sister", "The mail relay", "Tomas")
_DOES = ("moved to", "never uses", "failed on", "prefers", "will visit", "depends on", "fixed")
_WHAT = ("Ghent", "port 8080", "the retry queue", "src/app.py", "PostgreSQL 16", "green tea", "the tests")
_WHEN = ("", " last Tuesday", " in March 2024", " at 9:30", ", as we agreed", " because of the outage")
AWKWARD = {
    "one letter": "a",
    "no spaces": "src/a-b_c.D=e:f,g@h",
    "one sentence": "I always said the Tests Passed and ",
    "quotes": "\"a' `",
    "digits": "1",
    "one long name": "key_1_",
    "secrets": "password=k8Tq2vLm9x ",
    "figures": "1,2.3 4-5 ",
    "spaces": " ",
    "blank lines": "\n",
    "brackets": "<a [({*",
    "full stops": ".",
    "Chinese": "我住在根特",
}
TEXTS = ("prose", *AWKWARD)

Job = Callable[[], object]


def text_of(kind: str, length: int, seed: int = 0) -> str:
    """It starts and ends in words, so that trimming cannot shorten it."""
    if kind in AWKWARD:
        return f"We noted {seed} {AWKWARD[kind] * (length // len(AWKWARD[kind].encode()))}x, today"
    pick = random.Random(seed).choice
    sentences = (f"{pick(_WHO)} {pick(_DOES)} {pick(_WHAT)}{pick(_WHEN)}. " for _ in range(length // 20))
    return "".join(sentences)[:length]


def _import(brain: Brain, files: dict[str, str]) -> Job:
    folder = Path(tempfile.mkdtemp(dir=brain.path.parent))
    for name, content in files.items():
        (folder / name).write_text(content)
    return lambda: brain.import_from(folder)


def _lines(texts: list[str]) -> str:
    return "".join(json.dumps({"role": "user", "content": text}) + "\n" for text in texts)


def _notes(kind: str, count: int) -> dict[str, str]:
    return {f"{n}.md": f"# Note {n} of {count}\n\n{text_of(kind, 200, count + n)}\n" for n in range(count)}


def _with_notes(then: Callable[[Brain], object], brain: Brain, kind: str, count: int) -> Job:
    _import(brain, _notes(kind, count))()
    return partial(then, brain)


def _sync(brain: Brain, files: dict[str, str]) -> Job:
    (folder := brain.path / "memories").mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / f"{len(content)}-{name}").write_text(content)
    return brain.files.sync


class Work(NamedTuple):
    """`prepare` takes a brain, a kind of text and a size, and gives the job to measure."""

    size: int
    unit: str
    prepare: Callable[[Brain, str, int], Job]
    texts: tuple[str, ...] = TEXTS


def _on_text(size: int, call: Callable[[Brain, str], object]) -> Work:
    return Work(size, "bytes", lambda brain, kind, n: partial(call, brain, text_of(kind, n)))


def _on_file(size: int, place: Callable[[Brain, str], Job]) -> Work:
    return Work(size, "bytes", lambda brain, kind, n: place(brain, text_of(kind, n)))


def _on_many(size: int, unit: str, prepare: Callable[[Brain, str, int], Job]) -> Work:
    return Work(size, unit, prepare, ("prose", "one letter"))


WORKS = {
    "redaction": _on_text(30_000, lambda _, text: redact(text)),
    "screening": _on_text(30_000, lambda _, text: screen(text)),
    "long turn": _on_text(30_000, lambda brain, text: brain.record("s", [Turn("user", text)])),
    "long query": _on_text(30_000, lambda brain, text: brain.recall(text)),
    "long body": _on_text(9_000, lambda brain, text: brain.remember("A long note", text)),
    "perceive": _on_text(30_000, lambda brain, text: brain.perceive(text, "s")),
    "warn": _on_text(30_000, lambda brain, text: brain.warn(text, "s")),
    "audit": _on_text(30_000, lambda brain, text: brain.audit(text, "s", [])),
    "import one line": _on_file(30_000, lambda brain, text: _import(brain, {"chat.jsonl": _lines([text])})),
    "import one note": _on_file(30_000, lambda brain, text: _import(brain, {"note.md": text})),
    "sync one file": _on_file(9_000, lambda brain, text: _sync(brain, {"note.md": f"# A note\n\n{text}"})),
    "import turns": _on_many(
        300,
        "turns",
        lambda brain, kind, n: _import(brain, {"a.jsonl": _lines([text_of(kind, 200, i) for i in range(n)])}),
    ),
    "import files": _on_many(30, "files", lambda brain, kind, n: _import(brain, _notes(kind, n))),
    "sync files": _on_many(30, "files", lambda brain, kind, n: _sync(brain, _notes(kind, n))),
    "export": _on_many(
        30, "memories", partial(_with_notes, lambda brain: brain.export(tempfile.mkdtemp(dir=brain.path.parent)))
    ),
    "sleep": _on_many(30, "memories", partial(_with_notes, lambda brain: brain.sleep(force=True))),
}


class Growth(NamedTuple):
    kind: str
    small: Outcome
    large: Outcome

    @property
    def time(self) -> float:
        return self.large.seconds / max(self.small.seconds, LEAST_SECONDS)

    @property
    def memory(self) -> float:
        return self.large.peak_bytes / max(self.small.peak_bytes, LEAST_BYTES)

    @property
    def fault(self) -> str:
        too_fast = f"time grew {self.time:.0f} times, to {self.large.seconds:.1f} s, and memory {self.memory:.0f} times"
        failed = self.small.crash or self.large.crash or self.small.said or self.large.said
        return failed or (too_fast if max(self.time, self.memory) > MOST_RATIO else "")


def measure(work: Work, kind: str, size: int, seconds: int = CAP_SECONDS) -> Outcome:
    def prepare() -> Job:
        brain = cingulum.open(Path(folder, "brain"), embedder="off")
        brain.remember("The retry limit is 3")
        brain.remember("Never push to main", kind="rule")
        # The first job in a process pays for caches and pages, and that would hide the growth.
        work.prepare(brain, kind, work.size // 10)()
        return work.prepare(brain, kind, size)

    with tempfile.TemporaryDirectory() as folder:
        return capped(prepare, lambda job: (job(), None), megabytes=CAP_MEGABYTES, seconds=seconds)


def warm_up(works: list[Work]) -> None:
    """Imports and patterns are paid for once, before the forks."""
    with tempfile.TemporaryDirectory() as folder, cingulum.open(Path(folder, "brain"), embedder="off") as brain:
        for work in works:
            work.prepare(brain, "prose", work.size // 10)()
    gc.freeze()


def growths(work: Work) -> Iterator[Growth]:
    for kind in work.texts:
        yield Growth(kind, measure(work, kind, work.size), measure(work, kind, 10 * work.size))


def main(names: list[str]) -> int:
    works = {name: WORKS[name] for name in names or WORKS}
    warm_up(list(works.values()))
    print("| Work | Usual size | Texts | Prose at 10 times | Time ratio: prose | worst | Memory ratio: worst |")
    print("|---|---|---|---|---|---|---|")
    faults = 0
    for name, work in works.items():
        prose, *_ = found = list(growths(work))
        slowest = max(found, key=lambda each: each.time)
        print(
            f"| {name} | {work.size:,} {work.unit} | {len(found)} | {prose.large.seconds:.2f} s | {prose.time:.1f} "
            f"| {slowest.time:.1f} ({slowest.kind}) | {max(each.memory for each in found):.1f} |",
            flush=True,
        )
        for each in filter(lambda each: each.fault, found):
            faults += 1
            print(f"{name}, {each.kind}: {each.fault}", file=sys.stderr)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
