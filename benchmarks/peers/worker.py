"""Loads or times one peer. It runs in the peers' environment, where Cingulum cannot be imported."""

import hashlib
import json
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from mempalace.embedding import get_embedding_function

OWNER = "benchmark"
BATCH = 1000
NOW = datetime.now(UTC).isoformat()


class Encoder:
    """MemPalace's own embedder, given Cingulum's model file. mem0 borrows it."""

    def __init__(self, graph: str, tokenizer: str, padded: bool) -> None:
        self._function = function = get_embedding_function()
        folder = Path(function.DOWNLOAD_PATH, function.EXTRACTED_FOLDER_NAME)
        folder.mkdir(parents=True)
        (folder / "model.onnx").symlink_to(graph)
        (folder / "tokenizer.json").symlink_to(tokenizer)
        # Chroma never reads these, but downloads its own model if one is missing.
        for name in ("config.json", "special_tokens_map.json", "tokenizer_config.json", "vocab.txt"):
            (folder / name).touch()
        # Chroma pads each query to 256 tokens, which is work that Cingulum skips.
        if not padded:
            function.tokenizer.no_padding()
        self.runs, self._run = 0, function.model.run
        function.model.run = self._counted

    def _counted(self, *given):
        self.runs += 1
        return self._run(*given)

    def embed(self, text, memory_action=None):
        return self._function([text])[0].tolist()


class Mem0:
    def __init__(self, folder: str, encoder: Encoder) -> None:
        from mem0 import Memory

        # mem0 insists on building both clients. Search calls no language model, and the embedder is replaced.
        unused = {"config": {"api_key": "unused"}}
        store = {"provider": "qdrant", "config": {"path": folder, "embedding_model_dims": 384}}
        self._memory = Memory.from_config({"vector_store": store, "llm": unused, "embedder": unused})
        self._memory.embedding_model = encoder

    def add(self, texts, vectors):
        # What add(infer=False) stores, but in batches.
        shared = {"user_id": OWNER, "role": "user", "created_at": NOW, "updated_at": NOW}
        payloads = [
            {"data": text, "text_lemmatized": text, "hash": hashlib.md5(text.encode()).hexdigest(), **shared}
            for text in texts
        ]
        self._memory.vector_store.insert(vectors, payloads, [str(uuid.uuid4()) for _ in texts])

    def count(self):
        store = self._memory.vector_store
        return store.client.count(store.collection_name).count

    def search(self, query, limit):
        return self._memory.search(query, top_k=limit, filters={"user_id": OWNER})["results"]


class MemPalace:
    def __init__(self, folder: str, encoder: Encoder) -> None:
        from mempalace.palace import get_collection
        from mempalace.searcher import search_memories

        self._folder, self._drawers, self._search = folder, get_collection(folder), search_memories

    def add(self, texts, vectors):
        ids = [uuid.uuid4().hex for _ in texts]
        shared = {"wing": OWNER, "room": "general", "chunk_index": 0, "filed_at": NOW}
        metadatas = [{"source_file": each, **shared} for each in ids]
        self._drawers.add(ids=ids, documents=texts, embeddings=vectors, metadatas=metadatas)

    def count(self):
        return self._drawers.count()

    def search(self, query, limit):
        return self._search(query, self._folder, n_results=limit)["results"]


def main() -> None:
    job = json.load(sys.stdin)
    encoder = Encoder(job["graph"], job["tokenizer"], job.get("padded", False))
    peer = {"mem0": Mem0, "MemPalace": MemPalace}[job["peer"]](job["folder"], encoder)
    if texts := job.get("texts"):
        vectors = np.load(job["vectors"])
        assert vectors[0] @ encoder.embed(texts[0]) > 0.999, "the peers' embedder is not Cingulum's"
        for start in range(0, len(texts), BATCH):
            peer.add(texts[start : start + BATCH], vectors[start : start + BATCH].tolist())
    assert peer.count() == job["items"]

    times = []
    for query in job.get("queries", []):
        runs, start = encoder.runs, time.perf_counter()
        hits = peer.search(query, job["limit"])
        times.append((time.perf_counter() - start) * 1000)
        assert hits and encoder.runs > runs, query
    print(json.dumps(times))


if __name__ == "__main__":
    main()
