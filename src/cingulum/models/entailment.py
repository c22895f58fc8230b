"""A cross-encoder that says whether one text follows from another."""

import json
from collections.abc import Sequence

import numpy as np

from cingulum.errors import ModelUnavailable
from cingulum.models import hub
from cingulum.models.transformer import in_parallel, shared

# As much as these models read, for both texts together. A difference past the cut goes unseen.
MAX_TOKENS = 512


class Entailer:
    def __init__(self, model: str) -> None:
        self._model = model
        self._transformer = shared(model, hub.edition(model), MAX_TOKENS)

    def entails(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The probability that each premise entails its hypothesis."""
        return self._chances(pairs, "entailment")

    def contradicts(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """It also finds a contradiction in most pairs that look alike and are both true, so it cannot judge alone."""
        return self._chances(pairs, "contradiction")

    def _chances(self, pairs: Sequence[tuple[str, str]], wanted: str) -> list[float]:
        if not pairs:
            return []
        label = self._label(wanted)
        logits = np.stack([each.ravel() for each in in_parallel(self._transformer.get().run, pairs)])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [float(share) for share in odds[:, label] / odds.sum(axis=1)]

    def _label(self, wanted: str) -> int:
        """Publishers order their labels differently, and a guess could read contradiction as entailment."""
        config = self._transformer.get().files.config
        try:
            labels = json.loads(config.read_bytes())["id2label"]
            (index,) = (int(index) for index, name in labels.items() if name.lower().startswith(wanted[:6]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelUnavailable(f"{self._model} needs {config} with the {wanted} label in id2label") from error
        if len(labels) < 2:
            raise ModelUnavailable(f"{self._model} has no label to weigh entailment against")
        return index
