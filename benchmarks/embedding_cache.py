"""The real embedder, with what it has embedded kept on disk between runs."""

import hashlib
import os
import sqlite3
import threading
from pathlib import Path

import numpy as np

from cingulum.models.embedder import OnnxEmbedder

CACHE = Path(os.environ.get("CINGULUM_BENCHMARK_CACHE", ".cache/benchmarks"))


class CachedEmbedder:
    def __init__(self, model: str) -> None:
        self._real = OnnxEmbedder(model)
        self.name = self._real.name
        CACHE.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._db = sqlite3.connect(CACHE / f"{model.replace('/', '--')}.db", timeout=60, check_same_thread=False)
        self._db.execute("pragma journal_mode = wal")
        self._db.execute("pragma synchronous = off")
        self._db.execute("create table if not exists vectors (key blob primary key, vector blob)")

    def embed(self, texts, *, query=False):
        keys = [hashlib.blake2b(f"{query:d}{text}".encode(), digest_size=12).digest() for text in texts]
        with self._lock:
            found = {
                key: np.frombuffer(row[0], np.float32)
                for key in keys
                for row in self._db.execute("select vector from vectors where key = ?", (key,))
            }
            if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
                found.update(zip(missing, self._real.embed(list(missing.values()), query=query), strict=True))
                with self._db:
                    rows = [(key, found[key].tobytes()) for key in missing]
                    self._db.executemany("insert or ignore into vectors values (?, ?)", rows)
        return np.stack([found[key] for key in keys])
