"""The frozen outer splits of a new task."""

import numpy as np

from gaia_core.embeddings.fit import folds
from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.errors import InputError

_TRIES = 20


def repeated_folds(
    y: np.ndarray, subjects: np.ndarray, kind: TaskType, *, k: int, repeats: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold as (repeat, row), with patients kept whole and the task type's strata balanced.

    There are fewer than `k` folds if the patients do not stretch to that many.
    """
    patients = np.unique(subjects, return_inverse=True)[1]
    strata, most = kind.strata(y, patients)
    k = min(k, most)

    def one_repeat() -> np.ndarray:
        for _ in range(_TRIES):
            parts = folds.stratified_folds(folds.renumbered(patients, random), strata, k)
            faults = (kind.split_fault(y, patients, parts == part) for part in range(k))
            if not (fault := next(filter(None, faults), "")):
                return parts
        raise InputError(f"These patients cannot be split into {k} folds: {fault} Try another number of folds.")

    return np.array([one_repeat() for _ in range(repeats)])


def fold_columns(made: np.ndarray) -> dict[str, np.ndarray]:
    """Repeated folds as the columns of a `labels.csv`: fold, fold_1 and so on."""
    return {f"fold_{repeat}" if repeat else "fold": parts for repeat, parts in enumerate(made)}
