"""Pair the things of one domain with those of another, so that the relations between them are kept."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Pairs = list[tuple[int, int]]


def assign(worth: Matrix) -> Pairs:
    """The one-to-one pairs of rows and columns with the greatest sum. It is exact, and meant for a dozen at most."""
    if worth.shape[0] > worth.shape[1]:
        return sorted((row, column) for column, row in assign(worth.T))
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for row in worth.tolist():
        partial, best = best, {}
        for taken, (total, chosen) in partial.items():
            for column, gain in enumerate(row):
                if (key := taken | 1 << column) != taken and (key not in best or total + gain > best[key][0]):
                    best[key] = total + gain, (*chosen, column)
    return list(enumerate(max(best.values())[1]))


def relational(source: Matrix, target: Matrix, prior: Matrix | None = None) -> Pairs:
    """The pairs under which each difference between two sources points as that between their targets does.

    The rows are embeddings, and `prior` is what each pair is worth on other grounds.
    """
    prior = np.zeros((len(source), len(target)), np.float32) if prior is None else prior
    if len(source) > len(target):
        return sorted((row, column) for column, row in relational(target, source, prior.T))
    agreement = np.einsum("abv,cdv->abcd", _directions(source), _directions(target)) / max(1, len(source) - 1)
    rows = np.arange(len(source))

    def worth(order: list[int]) -> float:
        chosen = np.array(order[: len(rows)])
        return float(agreement[rows[:, None], rows, chosen[:, None], chosen].sum() + prior[rows, chosen].sum())

    centred = _unit(source - source.mean(axis=0)) @ _unit(target - target.mean(axis=0)).T
    order = [column for _, column in assign(centred + prior)]
    order += [column for column in range(len(target)) if column not in order]
    while (better := max(_swapped(order), key=worth, default=order)) and worth(better) > worth(order):
        order = better
    return list(enumerate(order[: len(rows)]))


def _swapped(order: list[int]) -> list[list[int]]:
    return [
        [other if each == one else one if each == other else each for each in order]
        for one, other in combinations(order, 2)
    ]


def _directions(vectors: Matrix) -> Matrix:
    return _unit(vectors[:, None] - vectors[None])


def _unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6), np.float32)
