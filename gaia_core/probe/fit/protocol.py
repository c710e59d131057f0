"""The probe itself: choose a penalty inside the training rows, fit, and predict the held-out rows."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from gaia_core.probe.fit import features, folds, metrics
from gaia_core.probe.fit.logistic import class_scores, logistic_path
from gaia_core.probe.fit.ridge import ridge_path

# Stored with every score. Change it with anything that moves a score or a resample, and old scores stop being ranked.
PROTOCOL = "linear-probe-1"

ALPHAS = np.logspace(-6, 6, 25)
CS = np.logspace(-6, 6, 13)
INNER_FOLDS = 5
IN_REACH = 0.01  # of AUROC: a slow fit that trails the best C by more than this is left unfinished


@dataclass(frozen=True, eq=False)
class Fold:
    """One outer fold: all that a worker needs. `y` holds classes counted from 0, or else the values to predict."""

    vectors: np.ndarray
    y: np.ndarray
    subjects: np.ndarray
    held_out: np.ndarray
    classify: bool


def predict(fold: Fold) -> np.ndarray:
    """Scores for the held-out rows. One thread does it, so that the number of jobs cannot change a digit."""
    with _libraries().limit(limits=1):
        train, test = features.standardise(fold.vectors, fold.held_out)
        fit = _classify if fold.classify else _regress
        return _settled(fit(train, fold.y[~fold.held_out], fold.subjects[~fold.held_out], test))


def inner_folds(y: np.ndarray, subjects: np.ndarray, *, classify: bool) -> np.ndarray:
    """The rows that each inner fold holds out, as (fold, row)."""
    if classify:
        subjects = folds.renumbered(subjects, np.random.default_rng(0))
        k = min(INNER_FOLDS, int((folds.class_counts(subjects, y) > 0).sum(axis=0).min()))
        return folds.stratified_folds(subjects, y, k) == np.arange(k)[:, None]
    names, subjects = np.unique(subjects, return_inverse=True)
    k = min(INNER_FOLDS, len(names))
    return folds.grouped_folds(subjects, k) == np.arange(k)[:, None]


def _regress(train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray) -> np.ndarray:
    train, test = features.principal_axes(train, test)
    errors = [
        np.square(ridge_path(train[~out], y[~out], train[out], ALPHAS) - y[out]).mean(axis=1)
        for out in inner_folds(y, subjects, classify=False)
    ]
    best = np.argmin(np.mean(errors, axis=0))
    return ridge_path(train, y, test, ALPHAS[[best]])[0]


def _classify(train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The fit on all training rows is one more subset beside the inner folds, so it needs no path of its own.

    Subjects with samples in several classes can leave an inner fold that cannot be fitted or scored. It is left
    out, and if none remains the strongest penalty is the first best.
    """
    train, test = features.principal_axes(train, test)
    inner = [
        out
        for out in inner_folds(y, subjects, classify=True)
        if len(set(y[out])) > 1 and len(set(y[~out])) == y.max() + 1
    ]
    held = [(y[out], train[out], np.ones((1, out.sum()))) for out in inner]

    def area(weights: np.ndarray) -> float:
        scored = zip(held, weights, strict=False)
        areas = [
            metrics.auroc(truth, _settled(class_scores(fit, rows)), once)[0] for (truth, rows, once), fit in scored
        ]
        return sum(areas) / max(len(areas), 1)

    def contends(weights: np.ndarray, earlier: list[np.ndarray]) -> bool:
        return area(weights) >= max(map(area, earlier)) - IN_REACH

    path = logistic_path(train, y, ~np.array([*inner, np.zeros(len(y), bool)]), CS, contends)
    areas = np.array([area(weights) for weights in path])
    return class_scores(path[np.argmax(areas >= areas.max() - 1e-12), -1], test)


def _settled(scores: np.ndarray) -> np.ndarray:
    """Scores to 40 bits, so that samples with the same vector tie, whatever order a matrix product summed in."""
    mantissa, exponent = np.frexp(scores)
    return np.ldexp(np.round(mantissa * 2**40), exponent - 40)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
