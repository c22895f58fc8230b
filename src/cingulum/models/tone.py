"""Read the tone of English texts from their vectors. `python -m benchmarks.tone DATA --fit` writes the weights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.errors import InvalidInput
from cingulum.models.head import EMBEDDER as EMBEDDER
from cingulum.models.head import Layers, softmax

EMOTIONS = ("anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise")
# How pleasant each emotion is. Surprise can go either way.
VALENCES = (-1, -1, -1, 1, 0, -1, 0)
# The head hedges: it gives plain statements up to about the first, and the most charged texts about the second.
CALM, CHARGED = 0.2, 0.8
SHIPPED = Path(__file__).with_name("tone.json")


class Reading(NamedTuple):
    emotion: str
    valence: float  # From -1, unpleasant, to 1.
    intensity: float  # From 0, a plain statement, to 1.


class Head(Layers):
    """It gives a logit for each emotion, and a last one for intensity."""

    def predict(self, units: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each row holds the emotions' probabilities, then the intensity."""
        logits = self.logits(units)
        return np.hstack([softmax(logits[:, :-1]), (1 + np.tanh(logits[:, -1:] / 2)) / 2])


@cache
def _shipped() -> Head:
    return Head.load(SHIPPED)


def read(vectors: NDArray[np.float32]) -> list[Reading]:
    """A reading for each row, which must be a unit vector from `EMBEDDER`."""
    if not len(vectors):
        return []
    head = _shipped()
    if vectors.shape[1:] != (len(head.hidden),) or not np.isfinite(vectors).all():
        raise InvalidInput(f"tone is read from rows of {len(head.hidden)} finite numbers, as {EMBEDDER} gives")
    predicted = head.predict(head.units(vectors))
    shares, intensities = predicted[:, :-1], np.interp(predicted[:, -1], (CALM, CHARGED), (0, 1))
    rows = zip(shares.argmax(axis=1), np.clip(shares @ VALENCES, -1, 1), intensities, strict=True)
    return [Reading(EMOTIONS[best], float(valence), float(intensity)) for best, valence, intensity in rows]
