"""The frozen outer splits of a new task."""

import numpy as np

from gaia_core.errors import InputError
from gaia_core.probe.fit import folds
from gaia_core.probe.suite.labels import split_fault

FEWEST_TO_CORRELATE = 5  # patients a fold; on fewer, r is near ±1 whatever the model
_TRIES = 20


def repeated_folds(
    y: np.ndarray, subjects: np.ndarray, *, classify: bool, k: int, repeats: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold as (repeat, row), with patients kept whole and classes, or thirds of the values, balanced.

    There are fewer than `k` folds if the patients do not stretch to that many.
    """
    rows = np.unique(subjects, return_inverse=True)[1]
    if classify:
        strata, fewest = y, int((folds.class_counts(rows, y) > 0).sum(axis=0).min())
        if fewest < 3:
            raise InputError(f"Every class needs at least 3 patients, and the smallest has {fewest}.")
    else:
        means = (np.bincount(rows, y) / np.bincount(rows))[rows]
        strata = np.unique(np.searchsorted(np.quantile(means, [1 / 3, 2 / 3]), means), return_inverse=True)[1]
        if (fewest := (int(rows.max()) + 1) // FEWEST_TO_CORRELATE) < 2:
            raise InputError(f"A regression needs at least {2 * FEWEST_TO_CORRELATE} patients.")
    k = min(k, fewest)

    def one_repeat() -> np.ndarray:
        for _ in range(_TRIES):
            parts = folds.stratified_folds(folds.renumbered(rows, random), strata, k)
            if not (fault := next(filter(None, (split_fault(y, rows, parts == i, classify) for i in range(k))), "")):
                return parts
        raise InputError(f"These patients cannot be split into {k} folds: {fault} Try another number of folds.")

    return np.array([one_repeat() for _ in range(repeats)])
