"""The two models that are fitted: a softmax over a pool for ranking, and a logistic curve for confidence."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from cingulum.recall.ranker import STYLES

# Each weight is drawn towards 0, and its values for the styles much more strongly towards each other.
TOWARDS_ZERO, TOWARDS_EACH_OTHER = 2e-4, 2e-3
CONFIDENCE_TOWARDS_ZERO = 2e-4


@dataclass
class Ranked:
    """One question's pool. `evidence` numbers the piece of evidence that each candidate is, or is -1."""

    features: np.ndarray
    styles: np.ndarray
    evidence: np.ndarray


def fit_ranking(
    pools: list[Ranked], importance: np.ndarray, bounds: list[tuple[float | None, float | None]]
) -> np.ndarray:
    """Weights by feature and style, that put each piece of evidence above everything that is not evidence."""
    sizes = np.array([len(pool.styles) for pool in pools])
    starts, question = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(pools)), sizes)
    evidence = np.concatenate([pool.evidence for pool in pools])
    good = evidence >= 0
    pieces, piece = np.unique((starts[question] + evidence)[good], return_inverse=True)
    asked = question[pieces]
    worth = (importance / importance.sum())[asked] / np.bincount(asked)[asked]
    features, styles = (
        np.concatenate([pool.features for pool in pools]),
        np.concatenate([pool.styles for pool in pools]),
    )
    members = [np.flatnonzero(styles == style) for style in range(len(STYLES))]
    blocks = [features[rows] for rows in members]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, scores = flat.reshape(len(STYLES), -1), np.empty(len(styles))
        for rows, block, own in zip(members, blocks, weights, strict=True):
            scores[rows] = block @ own.astype(np.float32)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[question])
        right = np.bincount(piece, odds[good]) + 1e-30
        total = right + np.add.reduceat(odds * ~good, starts)[asked]
        pull = odds * np.bincount(asked, worth / total, len(pools))[question]
        pull[good] = odds[good] * (worth * (1 / total - 1 / right))[piece]
        slope = np.array(
            [pull[rows].astype(np.float32) @ block for rows, block in zip(members, blocks, strict=True)], float
        )
        mean = weights.mean(axis=0)
        slope += 2 * TOWARDS_EACH_OTHER * (weights - mean) + 2 * TOWARDS_ZERO * mean / len(STYLES)
        penalty = TOWARDS_EACH_OTHER * ((weights - mean) ** 2).sum() + TOWARDS_ZERO * (mean**2).sum()
        return worth @ np.log(total / right) + penalty, slope.ravel()

    start = np.zeros(len(STYLES) * len(bounds))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds * len(STYLES), options={"ftol": 1e-7})
    return best.x.reshape(len(STYLES), -1).T


def fit_confidence(measures: np.ndarray, held: np.ndarray, importance: np.ndarray, bounds: list) -> np.ndarray:
    importance = importance / importance.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = measures @ weights
        slope = (importance * (1 / (1 + np.exp(-log_odds)) - held)) @ measures + 2 * CONFIDENCE_TOWARDS_ZERO * weights
        return importance @ (
            np.logaddexp(0, log_odds) - held * log_odds
        ) + CONFIDENCE_TOWARDS_ZERO * weights @ weights, slope

    return minimize(loss, np.zeros(measures.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x
