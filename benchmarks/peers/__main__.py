"""Search speed beside mem0 and MemPalace, on the same texts with the same embedder. Run it on an idle machine."""

import json
import os
import shutil
import subprocess
import tempfile
import venv
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median

import numpy as np

import cingulum
from benchmarks import corpus
from benchmarks.brains import arguments
from benchmarks.cache import CACHE, CachedEmbedder
from benchmarks.speed import EMBEDDER, WARM_UP, timed
from cingulum.models import hub
from cingulum.settings import EmbedderSettings

ITEMS = 10_000
QUERIES = 200
LIMIT = 10
SCOPE = "benchmark"
PEERS = ("mem0", "MemPalace")
HERE = Path(__file__).parent
KEPT = CACHE.resolve() / "peers"
PYTHON = KEPT / "venv" / "bin" / "python"


def install() -> None:
    """The peers get their own environment, since they need an older tokenizers than Cingulum does."""
    # The same runtime, so that a query costs everyone the same to embed.
    wanted = (HERE / "requirements.txt").read_text() + f"onnxruntime=={version('onnxruntime')}\n"
    installed = KEPT / "venv" / "requirements.txt"
    if not installed.exists() or installed.read_text() != wanted:
        venv.create(installed.parent, clear=True, with_pip=True)
        pins = [line for line in wanted.splitlines() if not line.startswith("#")]
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *pins], check=True)
        installed.write_text(wanted)


def stored(name: str, load: Callable[[Path], object]) -> Path:
    """A system's store, loaded once. One that was left half loaded starts again."""
    folder, done = KEPT / name, KEPT / name / "loaded"
    if not done.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        load(folder)
        done.touch()
    return folder


def load_cingulum(texts: list[str], folder: Path) -> None:
    with cingulum.open(folder, embedder=CachedEmbedder()) as brain:
        chat = corpus.write_chat(folder / "chat.jsonl", texts, SCOPE)
        brain.import_from(chat, scope=SCOPE)
        chat.unlink()


def time_cingulum(folder: Path, asked: list[str]) -> list[float]:
    # A copy, so that nothing one run learned helps the next.
    with tempfile.TemporaryDirectory(dir=KEPT) as scratch:
        copy = shutil.copytree(folder, Path(scratch, "brain"))
        with cingulum.open(copy, scope=SCOPE, embedder=EMBEDDER) as brain:

            def search(query: str) -> None:
                found = brain.recall(query, LIMIT)
                assert found.hits and not found.degraded, query

            return timed(search, asked)


def run_peer(name: str, folder: Path, **job) -> list[float]:
    model = hub.fetch(EmbedderSettings().model)
    job |= {"graph": str(model.graph.resolve()), "tokenizer": str(model.tokenizer.resolve())}
    job |= {"peer": name, "folder": str(folder), "items": ITEMS, "limit": LIMIT}
    with tempfile.TemporaryDirectory(dir=KEPT) as home:
        # Nothing else is inherited, so no key or setting of the user's reaches a peer.
        env = {"HOME": home, "PATH": os.defpath, "MEM0_TELEMETRY": "False", "ANONYMIZED_TELEMETRY": "False"}
        command = [PYTHON, "-I", HERE / "worker.py"]
        said = subprocess.run(command, input=json.dumps(job), env=env, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(said.stdout.splitlines()[-1])


def load_peer(name: str, texts: list[str], folder: Path) -> None:
    vectors = folder / "vectors.npy"
    np.save(vectors, CachedEmbedder().embed(texts))
    run_peer(name, folder, texts=texts, vectors=str(vectors))
    vectors.unlink()


def main() -> None:
    data = arguments(__doc__).parse_args().data
    texts, asked = list(corpus.texts(data, ITEMS)), corpus.queries(data)[: WARM_UP + QUERIES]
    install()
    brain = stored("Cingulum", partial(load_cingulum, texts))
    folders = {name: stored(name, partial(load_peer, name, texts)) for name in PEERS}

    times = {"Cingulum": time_cingulum(brain, asked)}
    times |= {name: run_peer(name, folder, queries=asked) for name, folder in folders.items()}
    times["MemPalace, padding queries as it ships"] = run_peer(
        "MemPalace", folders["MemPalace"], queries=asked, padded=True
    )
    medians = {name: median(each[WARM_UP:]) for name, each in times.items()}
    print(f"| {ITEMS:,} items, {QUERIES} queries | Median, ms | Median / Cingulum's |\n|---|---|---|")
    for name, middle in medians.items():
        print(f"| {name} | {middle:.1f} | {middle / medians['Cingulum']:.1f} |")
    print("\nmem0 runs without its optional BM25 and entity boost, MemPalace without closets. Both save them time.")


if __name__ == "__main__":
    main()
