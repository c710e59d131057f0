"""AUROC and Pearson r of one fold, for many weightings of its rows at once.

A row of `weights` says how many times each sample counts: all ones for the score itself, and a resample's counts for
its interval. A weighting on which a metric has no value gives NaN.
"""

import numpy as np


def auroc(y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a sample of a class outranks one from outside it, with ties as half.

    `scores` has one row for two classes, and otherwise one a class; those are averaged by class size.
    """
    if len(scores) == 1:
        return _one_against_rest(y == 1, scores[0], weights)
    members = y == np.arange(len(scores))[:, None]
    areas = np.array([_one_against_rest(member, row, weights) for member, row in zip(members, scores, strict=True)])
    sizes = members @ weights.T
    return _ratio(np.where(sizes > 0, sizes * areas, 0).sum(axis=0), sizes.sum(axis=0))


def pearson(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """r = cov(y, ŷ) / (sd y · sd ŷ). A prediction that does not vary tells nothing, and scores 0."""
    a, b = _centred(y, weights), _centred(predicted, weights)
    spread_a, spread_b = (weights * a * a).sum(axis=1), (weights * b * b).sum(axis=1)
    r = _ratio((weights * a * b).sum(axis=1), np.sqrt(spread_a * spread_b))
    return np.where((spread_a > 0) & (spread_b == 0), 0, np.clip(r, -1, 1))


def _one_against_rest(positive: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    order = np.argsort(scores[~positive])
    others, own = scores[~positive][order], scores[positive]
    below = np.zeros((len(weights), len(others) + 1))
    np.cumsum(weights[:, ~positive][:, order], axis=1, out=below[:, 1:])
    beaten = (below[:, others.searchsorted(own, "left")] + below[:, others.searchsorted(own, "right")]) / 2
    counted = weights[:, positive]
    return _ratio((counted * beaten).sum(axis=1), counted.sum(axis=1) * below[:, -1])


def _centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Less the weighted mean. A counted value is taken off first, so that equal values give exactly 0."""
    shifted = values - values[weights.argmax(axis=1), None]
    return shifted - _ratio((weights * shifted).sum(axis=1), weights.sum(axis=1))[:, None]


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, np.nan)
