"""A weighted sum of every signal's features, with weights that depend on who is speaking."""

import time
from collections.abc import Collection, Mapping, Sequence
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from cingulum.index.vectors import dots
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores
from cingulum.recall.signals import Features

SIGNALS = (
    *("words", "meaning", "neighbours", "session", "speaker", "shape", "time"),
    *("links", "association", "freshness", "strength", "activation", "scope", "task", "fit"),
)
# A fitted weight has a value for each of these. Tools and system messages take the assistant's.
STYLES = ("memory", "user", "assistant", "person")
_STYLE_OF_ROLE = np.array([0, 0, 1, 2, 3, 2])

_MODULES = {name: import_module(f"cingulum.recall.signals.{name}") for name in SIGNALS}
SET_WEIGHTS: dict[str, float] = {
    f"{signal}.{name}": weight for signal in SIGNALS for name, weight in getattr(_MODULES[signal], "SET", {}).items()
}
EITHER_WAY = {f"{signal}.{name}" for signal in SIGNALS for name in getattr(_MODULES[signal], "EITHER_WAY", ())}


def styles(pool: Pool) -> NDArray[np.int64]:
    return np.asarray(_STYLE_OF_ROLE[pool.rows["role"]])


def features(pool: Pool, signals: Sequence[str] = SIGNALS) -> Features:
    found: Features = {}
    for signal in signals:
        started = time.perf_counter()
        found |= {f"{signal}.{name}": values for name, values in _MODULES[signal].features(pool).items()}
        pool.seconds[signal] = time.perf_counter() - started
    return found


class Ranker:
    def __init__(self, fitted: Mapping[str, Sequence[float]], off: Collection[str]) -> None:
        self.signals = [signal for signal in SIGNALS if signal not in off]
        self._weights = {**fitted, **{name: [weight] * len(STYLES) for name, weight in SET_WEIGHTS.items()}}
        self._compiled: tuple[Scores, Scores] | None = None

    def contributions(self, pool: Pool) -> Scores:
        """What each signal (down) adds to each candidate's score (across)."""
        if not (self.signals and len(pool)):
            return np.zeros((len(self.signals), len(pool)), np.float32)
        found = features(pool, self.signals)
        if self._compiled is None:
            weights = np.array([self._weights.get(name, [0] * len(STYLES)) for name in found], np.float32)
            belongs = np.array([[name.startswith(f"{each}.") for name in found] for each in self.signals], np.float32)
            self._compiled = weights, belongs
        weights, belongs = self._compiled
        return dots(belongs, (np.array(list(found.values()), np.float32) * weights[:, styles(pool)]).T)
