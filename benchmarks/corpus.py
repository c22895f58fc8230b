"""Brains of any size for the speed benchmarks, made of real sentences in pairs."""

import json
import pickle
import random
import re
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

import cingulum
from benchmarks import datasets
from benchmarks.cache import CACHE, CachedEmbedder

SENTENCES = 30_000
SCOPES = 10
IMPORTS = "imports.json"
SESSION_TURNS = 40
START, SPAN = datetime(2022, 1, 1, tzinfo=UTC), timedelta(days=1000)
JOINT = " "


@cache
def _material(data: Path) -> tuple[list[str], list[str]]:
    kept = CACHE / "material.pickle"
    if not kept.exists():
        histories = [each for name in ("locomo", "longmemeval") for each in datasets.read(name, data)]
        said = (
            turn.text for each in histories for talk in each.sessions for _, turn in talk if turn.speaker != "assistant"
        )
        found = {" ".join(part.split()) for text in said for part in re.split(r"(?<=[.!?])\s+", text)}
        usable = sorted(each for each in found if 30 <= len(each) <= 140)
        asked = sorted({question.text for each in histories for question in each.questions})
        chance = random.Random(0)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps((chance.sample(usable, SENTENCES), chance.sample(asked, len(asked)))))
    return pickle.loads(kept.read_bytes())


def queries(data: Path) -> list[str]:
    """Over 1,600 distinct real questions."""
    return _material(data)[1]


def texts(data: Path, count: int, seed: int = 0) -> Iterator[str]:
    sentences, chance = _material(data)[0], random.Random(seed)
    return (JOINT.join(chance.sample(sentences, 2)) for _ in range(count))


def write_chat(path: Path, lines: list[str], name: str) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(lines):
            at = (START + SPAN * number / len(lines)).isoformat()
            session = f"{name}-session-{number // SESSION_TURNS}"
            turn = {"session_id": session, "role": ("user", "assistant")[number % 2], "content": text, "timestamp": at}
            file.write(json.dumps(turn) + "\n")
    return path


class MixingEmbedder:
    """Gives a pair of sentences the sum of their real vectors. Embedding a million items would take an hour."""

    def __init__(self, data: Path) -> None:
        self._real = CachedEmbedder()
        self.name = self._real.name
        sentences = _material(data)[0]
        self._vectors = dict(zip(sentences, self._real.embed(sentences), strict=True))

    def embed(self, texts, *, query=False):
        return np.stack([self._mixed(text) for text in texts])

    def _mixed(self, text: str) -> np.ndarray:
        cuts = (at for at, letter in enumerate(text) if letter == " " and text[:at] in self._vectors)
        parts = next(((text[:at], text[at:].strip()) for at in cuts if text[at:].strip() in self._vectors), None)
        return self._vectors[parts[0]] + self._vectors[parts[1]] if parts else self._real.embed([text])[0]


def brain(data: Path, size: int) -> Path:
    """The folder of a brain of this many turns in ten scopes, built once."""
    folder = CACHE / "sized" / str(size)
    if not (folder / IMPORTS).exists():
        shutil.rmtree(folder, ignore_errors=True)
        operations = []
        with cingulum.open(folder, embedder=MixingEmbedder(data)) as opened:
            for number in range(SCOPES):
                chat = write_chat(folder / "chat.jsonl", list(texts(data, size // SCOPES, number)), f"p{number}")
                operations.append(opened.import_from(chat, scope=f"project-{number}").operation)
                chat.unlink()
        (folder / IMPORTS).write_text(json.dumps(operations))
    return folder


def kept_brain(data: Path, size: int) -> Path:
    """The folder of a brain of this many memories with their files, built once. One in twenty is a lapsed status."""
    folder = CACHE / "kept" / str(size)
    if not (folder / IMPORTS).exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with (folder / "notes.jsonl").open("w", encoding="utf-8") as file:
            for number, text in enumerate(texts(data, size, 50)):
                status = f"Runner {number} is offline" if number % 20 == 0 else None
                at = (START + SPAN * number / size).isoformat()
                file.write(json.dumps({"id": f"n{number}", "memory": status or text, "created_at": at}) + "\n")
        with cingulum.open(folder, embedder=MixingEmbedder(data)) as opened:
            operation = opened.import_from(folder / "notes.jsonl").operation
        (folder / "notes.jsonl").unlink()
        (folder / IMPORTS).write_text(json.dumps([operation]))
    return folder
