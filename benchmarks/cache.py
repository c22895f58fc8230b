"""The real models, with what they have worked out kept on disk between runs."""

import hashlib
import math
import os
import sqlite3
import threading
from pathlib import Path

import numpy as np

from cingulum.models.embedder import OnnxEmbedder
from cingulum.models.reranker import Reranker
from cingulum.settings import EmbedderSettings, RecallSettings

CACHE = Path(os.environ.get("CINGULUM_BENCHMARK_CACHE", ".cache/benchmarks"))


class _Cache:
    def __init__(self, model: str) -> None:
        CACHE.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._db = sqlite3.connect(CACHE / f"{model.replace('/', '--')}.db", timeout=60, check_same_thread=False)
        self._db.execute("pragma journal_mode = wal")
        self._db.execute("pragma synchronous = off")
        self._db.execute("create table if not exists vectors (key blob primary key, vector blob)")

    def get(self, prefix, texts, compute):
        keys = [hashlib.blake2b(f"{prefix}{text}".encode(), digest_size=12).digest() for text in texts]
        with self._lock:
            found = {
                key: np.frombuffer(row[0], np.float32)
                for key in keys
                for row in self._db.execute("select vector from vectors where key = ?", (key,))
            }
            if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
                computed = np.array(compute(list(missing.values())), np.float32).reshape(len(missing), -1)
                found.update(zip(missing, computed, strict=True))
                with self._db:
                    rows = [(key, found[key].tobytes()) for key in missing]
                    self._db.executemany("insert or ignore into vectors values (?, ?)", rows)
        return np.stack([found[key] for key in keys])


class CachedEmbedder:
    def __init__(self, model: str = EmbedderSettings().model) -> None:
        self._real, self._cache = OnnxEmbedder(model), _Cache(model)
        self.name = self._real.name

    def embed(self, texts, *, query=False):
        return self._cache.get(int(query), texts, lambda missing: self._real.embed(missing, query=query))


class CachedReranker:
    """It has no deadline, so that a figure does not depend on how busy the machine was."""

    def __init__(self, model: str = RecallSettings().reranker) -> None:
        self._real, self._cache = Reranker(model), _Cache(model)

    def scores(self, query, passages, seconds):
        scored = self._cache.get(f"{query}\0", passages, lambda missing: self._real.scores(query, missing, math.inf))
        return scored[:, 0].tolist()
