"""How likely a passage of English is to be each cue. `python -m benchmarks.turn.fit_cues` writes the weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.cues import signs
from cingulum.models.head import Layers, softmax

CUES = ("none", "trivial", "history", "correction", "approval", "rule")
SHIPPED = Path(__file__).with_name("cues.json")


@cache
def shipped() -> Layers:
    return Layers.load(SHIPPED)


def inputs(passages: Sequence[str], vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each passage's unit vector from the default embedder, then its signs."""
    return np.hstack([vectors, [signs.of(each) for each in passages]], dtype=np.float32)


def chances(head: Layers, rows: NDArray[np.float32]) -> list[dict[str, float]]:
    return [dict(zip(CUES, each, strict=True)) for each in softmax(head.logits(head.units(rows))).tolist()]
