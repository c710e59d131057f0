"""The p of a paired difference, and allowing for having made several tests."""

import numpy as np

from gaia_core.metrics.weighted import Array


def holm(p: Array) -> Array:
    """Holm's adjustment: the k-th smallest of m values times (m − k + 1), never below the one before nor above 1.

    A NaN is no test, and stays NaN.

    >>> holm(np.array([0.01, 0.04, 0.03])).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    tests = int(np.sum(~np.isnan(p)))
    order = np.argsort(p)[:tests]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(tests, 0, -1)))
    return adjusted


def benjamini_hochberg(p: Array) -> Array:
    """The k-th smallest of m values times m / k, and never above the one after. A NaN is no test, and stays NaN.

    >>> benjamini_hochberg(np.array([0.01, 0.04, 0.03])).round(2).tolist()
    [0.03, 0.04, 0.04]
    """
    tests = int(np.sum(~np.isnan(p)))
    order = np.argsort(p)[:tests][::-1]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum.accumulate(p[order] * tests / np.arange(tests, 0, -1))
    return adjusted


def two_sided_p(differences: Array) -> float:
    """From B bootstrap draws of a difference: 2 (1 + the draws on the rarer side of zero) / (B + 1), at most 1.

    A draw at zero counts on both sides, and a NaN on neither. So p is below 0.05 where the percentile interval leaves
    out zero.

    >>> two_sided_p(np.r_[np.ones(95), -np.ones(4)])
    0.1
    """
    drawn = differences[~np.isnan(differences)]
    rarer = min(int(np.sum(drawn <= 1e-12)), int(np.sum(drawn >= -1e-12)))
    return min(1.0, 2 * (rarer + 1) / (len(drawn) + 1))
