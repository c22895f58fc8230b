"""Read the tone of a text. An intense event fades more slowly, and is replayed sooner."""

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.faculty import Faculty
from cingulum.models.tone import EMBEDDER, read
from cingulum.reports import Tone


class Affect(Faculty):
    name = "affect"

    def feel(self, vectors: NDArray[np.float32], embedder: str) -> list[Tone] | None:
        # The head knows one embedder's vectors.
        return [Tone(*reading) for reading in read(vectors)] if embedder == EMBEDDER else None
