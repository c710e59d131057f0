"""One outer fold of the probe: standardise on the training rows, fit them, and predict the held-out rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from gaia_core.embeddings.fit import features, folds, metrics
from gaia_core.embeddings.fit.logistic import LARGE, class_scores, logistic_path
from gaia_core.embeddings.fit.ridge import tuned_ridge

# Begins the protocol's name that is stored with every score. Change it with anything that moves all scores or
# resamples, and old scores stop being ranked. A change to one task type or design goes in its own `variant`.
PROTOCOL = "linear-probe-1"

CS = np.logspace(-6, 6, 13)
IN_REACH = 0.01  # of AUROC: a slow fit that trails the best C by more than this is left unfinished

# (training rows, their labels, their subjects, held-out rows) -> whatever the task type's metric takes
Fit = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], Any]


@dataclass(frozen=True, eq=False)
class Fold:
    """One outer fold: all that a worker needs."""

    vectors: np.ndarray
    y: np.ndarray
    subjects: np.ndarray
    held_out: np.ndarray
    fit: Fit


def predict(fold: Fold) -> Any:
    """What the fit predicts for the held-out rows. One thread does it, so that no number of jobs changes a digit."""
    with _libraries().limit(limits=1):
        train, test = features.standardise(fold.vectors, fold.held_out)
        return fold.fit(train, fold.y[~fold.held_out], fold.subjects[~fold.held_out], test)


def regress(train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Ridge predictions of one value a row."""
    return _settled(tuned_ridge(train, y, subjects, test))


def classify(train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Logistic scores as (output, row), at the first C with the best mean AUROC over the inner folds.

    The fit on all training rows is one more subset beside the inner folds, so it needs no path of its own.
    Subjects with samples in several classes can leave an inner fold that cannot be fitted or scored. It is left
    out, and if none remains the strongest penalty is the first best.
    """
    large_and_tall = train.size > LARGE and len(train) > train.shape[1]
    train, test = (features.rough_axes if large_and_tall else features.principal_axes)(train, test)
    inner = [
        out for out in folds.inner_stratified(subjects, y) if len(set(y[out])) > 1 and len(set(y[~out])) == y.max() + 1
    ]
    held = [(y[out], train[out].astype(float)) for out in inner]
    known: list[float] = []  # the mean AUROC of each C so far

    def areas(path: Sequence[np.ndarray]) -> list[float]:
        """Of the fits at several C."""
        fits, total = np.array(path), np.zeros(len(path))
        for index, (truth, rows) in enumerate(held):
            total += metrics.auroc_of_each(truth, _settled(class_scores(fits[:, index], rows)))
        return (total / max(len(held), 1)).tolist()

    def contends(weights: np.ndarray, earlier: list[np.ndarray]) -> bool:
        *newly_known, area = areas([*earlier[len(known) :], weights])
        known.extend(newly_known)
        return area >= max(known) - IN_REACH

    path = logistic_path(train, y, ~np.array([*inner, np.zeros(len(y), bool)]), CS, contends)
    by_c = np.array([*known, *areas(list(path[len(known) :]))])
    return _settled(class_scores(path[np.argmax(by_c >= by_c.max() - 1e-12), -1], test))


def _settled(scores: np.ndarray) -> np.ndarray:
    """Scores to 40 bits, so that samples with the same vector tie, whatever order a matrix product summed in."""
    mantissa, exponent = np.frexp(scores)
    return np.ldexp(np.round(mantissa * 2**40), exponent - 40)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
