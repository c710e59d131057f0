"""Allowing for having made several tests."""

import numpy as np

from gaia_core.stats.weighted import Array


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
