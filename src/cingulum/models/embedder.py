"""Text in, unit vectors out."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cingulum.models import hub
from cingulum.models.transformer import in_parallel, shared
from cingulum.records import Embedder

# The length that small sentence encoders were trained on. The index cuts longer texts into pieces first.
MAX_TOKENS = 256


def preload(model: str) -> None:
    """Start loading a model that is on this machine. Most of that needs no Python, so it overlaps with other work."""
    if hub.find_local(model):
        import onnxruntime  # noqa: F401  Imports do need Python, and are quicker done here.
        import tokenizers  # noqa: F401

        threading.Thread(target=shared(model, hub.edition(model), MAX_TOKENS).try_to_load).start()


class OnnxEmbedder:
    """A sentence encoder from the model hub or a folder."""

    def __init__(self, model: str, query_prefix: str = "", passage_prefix: str = "") -> None:
        self.name = " ".join(filter(None, (model, hub.edition(model), passage_prefix.strip())))
        self._query_prefix = query_prefix
        self._passage_prefix = passage_prefix
        self._transformer = shared(model, hub.edition(model), MAX_TOKENS)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        self._transformer.get()
        prefix = self._query_prefix if query else self._passage_prefix
        return np.stack(in_parallel(self._embed_one, [prefix + text for text in texts]))

    def _embed_one(self, text: str) -> NDArray[np.float32]:
        vector = self._transformer.get().run(text)
        if vector.ndim > 1:
            vector = vector[0] if self._pools_first_token else vector.sum(axis=0)
        return vector / np.float32(np.sqrt(vector @ vector))

    @cached_property
    def _pools_first_token(self) -> bool:
        pooling = self._transformer.get().files.pooling
        return pooling.is_file() and bool(json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))


class Remembering:
    """Keeps the last vector of a single passage, and of a query: the index and the faculties ask for the same again."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._last: dict[bool, dict[str, NDArray[np.float32]]] = {True: {}, False: {}}

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        if texts and (first := self._last[query].get(texts[0])) is not None:
            return np.concatenate([first, self._embedder.embed(texts[1:], query=query)]) if texts[1:] else first
        vectors = np.asarray(self._embedder.embed(texts, query=query), np.float32)
        if len(texts) == 1:
            self._last[query] = {texts[0]: vectors}
        return vectors
