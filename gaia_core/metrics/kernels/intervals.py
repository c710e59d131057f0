"""95% intervals that need no resampling."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from gaia_core.metrics.kernels.weighted import Array, ratio

Z = 1.959963984540054  # the normal distribution's 97.5th percentile


def wilson(share: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    """Wilson's score interval for a proportion. NaN where n is zero or unknown."""
    p, pull = np.asarray(share, float), ratio(np.asarray(Z**2), np.asarray(n, float))
    half = np.sqrt(p * (1 - p) * pull + pull**2 / 4)
    return np.clip((p + pull / 2 - half) / (1 + pull), 0, p), np.clip((p + pull / 2 + half) / (1 + pull), p, 1)


def newcombe(auc: float, positives: int, negatives: int) -> tuple[float, float]:
    """Newcombe's score-type interval for an AUC (Statistics in Medicine 25:559, 2006, method 5).

    It holds each θ with (AUC − θ)² ≤ z² V(θ), where, for class sizes m and n and h = (m + n) / 2 − 1,
    V(θ) = θ(1 − θ) [1 + h(1 − θ)/(2 − θ) + hθ/(1 + θ)] / mn. Cleared of fractions, its ends are roots of a quartic.
    A bootstrap covers too little at 11 patients, and has no width at an AUC of 1.
    """
    t, h = Polynomial([0, 1]), (positives + negatives) / 2 - 1
    cleared = (2 - t) * (1 + t)
    variance = t * (1 - t) * (cleared + h * (1 - t) * (1 + t) + h * t * (2 - t)) / (positives * negatives)
    roots = ((auc - t) ** 2 * cleared - Z**2 * variance).roots().real
    low, high = np.sort(roots[np.argsort(np.abs(roots - 0.5))[:2]])
    return float(np.clip(low, 0, auc)), float(np.clip(high, auc, 1))
