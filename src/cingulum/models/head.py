"""A network of one hidden layer on the default embedder's vectors, small enough to ship as JSON."""

import base64
import json
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

# Another embedder's vectors read as noise, even at the same width.
EMBEDDER = "Xenova/all-MiniLM-L6-v2"


class Layers(NamedTuple):
    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    def units(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.maximum(vectors @ self.hidden + self.hidden_bias, 0)

    def logits(self, units: NDArray[np.float32]) -> NDArray[np.float32]:
        return units @ self.output + self.output_bias

    @classmethod
    def load(cls, path: Path) -> Self:
        """The hidden weights are signed bytes in base64, a line for each unit, to be multiplied by the unit's step."""
        stored = json.loads(path.read_bytes())
        hidden = np.stack([np.frombuffer(base64.b64decode(unit), np.int8) for unit in stored["hidden"]], axis=1)
        stored["hidden"] = hidden * np.array(stored["steps"])
        return cls(*(np.array(stored[name], np.float32) for name in cls._fields))

    def save(self, path: Path) -> None:
        steps = np.maximum(np.abs(self.hidden).max(axis=0) / 127, np.finfo(np.float32).tiny)
        units = [base64.b64encode(unit.tobytes()).decode() for unit in np.rint(self.hidden / steps).astype(np.int8).T]
        numbers = self._asdict() | {"steps": steps}
        del numbers["hidden"]
        lines = [f'"{name}": {json.dumps(part.astype(float).round(6).tolist())}' for name, part in numbers.items()]
        lines.append(f'"hidden": {json.dumps(units, indent=1)}')
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
