"""A cross-encoder: reads a query and a passage together, and says how well the one answers the other."""

import os
import time
from collections.abc import Sequence

from cingulum.models import hub
from cingulum.models.transformer import in_parallel, shared

MAX_TOKENS = 256


class Reranker:
    def __init__(self, model: str) -> None:
        self._transformer = shared(model, hub.edition(model), MAX_TOKENS)

    def scores(self, query: str, passages: Sequence[str], seconds: float) -> list[float]:
        """Log-odds for as many of the first passages as there is time for. Loading the model is not counted."""
        transformer = self._transformer.get()
        deadline = time.monotonic() + seconds
        step = 2 * (os.cpu_count() or 1)
        scores: list[float] = []
        while len(scores) < len(passages) and time.monotonic() < deadline:
            pairs = [(query, passage) for passage in passages[len(scores) : len(scores) + step]]
            scores += [float(logits.ravel()[0]) for logits in in_parallel(transformer.run, pairs)]
        return scores
