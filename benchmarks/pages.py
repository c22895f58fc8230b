"""How long each web page takes over HTTP, in a small brain and a large one. Run it on an idle machine."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from statistics import median

import httpx2

import cingulum
from benchmarks import corpus
from benchmarks.brains import arguments
from benchmarks.cache import CACHE

SMALL, LARGE = 1_000, 100_000
WARM_UP, ROUNDS = 5, 40
HUB = "Priya Raman owns the release calendar"


def built(data: Path, size: int) -> Path:
    """That many memories with their files, none reviewed, and as many turns. One in a hundred links to the same hub."""
    folder = CACHE / "paged" / str(size)
    if not (folder / "hub").exists():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(corpus.kept_brain(data, size), folder)
        chat = corpus.write_chat(folder / "chat.jsonl", list(corpus.texts(data, size, 60)), "talk")
        with cingulum.open(folder, embedder=corpus.MixingEmbedder(data)) as brain:
            brain.import_from(chat)
            others, hub = brain.memories(limit=size // 100), brain.remember(HUB).id
            for number, other in enumerate(others):
                brain.link(other.id, ("supports", "requires", "related")[number % 3], hub)
            brain.sleep(force=True)
        chat.unlink()
        (folder / "hub").write_text(hub)
    return folder


def addresses(folder: Path) -> dict[str, str]:
    hub = (folder / "hub").read_text()
    with cingulum.open(folder, embedder="off") as brain:
        (entity,) = brain.entities.find("Priya Raman")
    return {
        "Newest memories": "?",
        "Search": "?q={}",
        "Search with filters": "?q={}&kind=event&label=reconstruction&since=2023-01-01",
        "Search as of a date": f"?q={{}}&as_of={date.today()}",
        "A filter that nothing passes": "?kind=scar&label=solid",
        "A memory with many links": f"memories/{hub}",
        "Graph of that memory": f"graph?memory={hub}",
        "Graph of an entity": f"graph?entity={entity.id}",
        "A conversation": "conversation?id=talk-session-3",
        **{f"/{name}": name for name in ("review", "conversations", "graph", "map", "plans", "skills")},
        **{f"/{name}": name for name in ("core", "sleep", "chat", "import")},
    }


@contextmanager
def serving(folder: Path) -> Iterator[httpx2.Client]:
    command = [sys.executable, "-m", "cingulum", "ui", "--no-browser", "--brain", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            with httpx2.Client(base_url=process.stdout.readline().strip(), trust_env=False, timeout=120) as client:
                yield client
        finally:
            process.terminate()


def timed(client: httpx2.Client, address: str) -> float:
    began = time.perf_counter()
    client.get(address).raise_for_status()
    return (time.perf_counter() - began) * 1000


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--build-only", action="store_true")
    chosen = parser.parse_args()
    folders = [built(chosen.data, size) for size in (SMALL, LARGE)]
    if chosen.build_only:
        return
    pages, queries = [addresses(folder) for folder in folders], iter(corpus.queries(chosen.data))
    print(f"| Page | {SMALL:,}, ms | {LARGE:,}, ms | Ratio |\n|---|---|---|---|")
    with serving(folders[0]) as small, serving(folders[1]) as large:
        for name in pages[0]:
            # Taken in turns, so that both meet the same moods of the machine.
            rounds = [
                [timed(client, own[name].format(query)) for client, own in zip((small, large), pages, strict=True)]
                for _, query in zip(range(WARM_UP + ROUNDS), queries, strict=False)
            ]
            few, many = map(median, zip(*rounds[WARM_UP:], strict=True))
            print(f"| {name} | {few:.1f} | {many:.1f} | {many / few:.1f} |", flush=True)


if __name__ == "__main__":
    main()
