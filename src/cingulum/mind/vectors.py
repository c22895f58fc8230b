"""A vector as text for an entry to hold, so that a new process need not embed it again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_BYTE = 127


def packed(vector: NDArray[np.float32] | None) -> str:
    return "" if vector is None else np.round(vector * _BYTE / np.abs(vector).max()).astype(np.int8).tobytes().hex()


def unpacked(vectors: Sequence[str]) -> NDArray[Any]:
    rows = np.frombuffer(bytes.fromhex("".join(vectors)), np.int8).reshape(len(vectors), -1).astype(np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
