"""One file a signal. Each gives named features of the pool, and the ranker weighs them.

A feature's weight is fitted (weights.json), unless the signal's `SET` gives it: those are matters of policy, or have
no public data to be fitted on. A fitted weight cannot be negative unless the signal lists it as `EITHER_WAY`, which
keeps the fit from playing similar features against each other. Weights are log-odds; a perfect match is worth about 10.
"""

from typing import Any

from numpy.typing import NDArray

Features = dict[str, NDArray[Any]]
