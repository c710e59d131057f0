"""Ridge regression for a whole grid of penalties from one factorisation."""

from collections.abc import Iterator

import numpy as np

from gaia_core.embeddings.fit import folds
from gaia_core.embeddings.fit.features import principal_axes

ALPHAS = np.logspace(-6, 6, 25)


def tuned_ridge(train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Predictions for `test` at the first alpha with the least mean squared error over the inner folds.

    `train` is centred. `y` has one value a row, or several, which then share the alpha.
    """
    train, test = principal_axes(train, test)
    errors = [
        [np.square(predicted - y[out]).mean() for predicted in ridge_path(train[~out], y[~out], train[out], ALPHAS)]
        for out in folds.inner_grouped(subjects)
    ]
    best = np.argmin(np.mean(errors, axis=0))
    return next(ridge_path(train, y, test, ALPHAS[[best]]))


def ridge_path(train: np.ndarray, y: np.ndarray, test: np.ndarray, alphas: np.ndarray) -> Iterator[np.ndarray]:
    """Predictions for `test`, one alpha at a time, that minimise ‖y − Xw − b‖² + α‖w‖².

    On principal axes each weight stands alone: wⱼ = xⱼᵀy / (xⱼᵀxⱼ + α).

    >>> next(ridge_path(np.array([[-1.0], [1]]), np.array([0.0, 4]), np.array([[1.0]]), np.array([2.0])))
    array([3.])
    """
    centre, mean = train.mean(axis=0), y.mean(axis=0)
    train, test = principal_axes(train - centre, test - centre)
    products, squares = train.T @ (y - mean), np.square(train).sum(axis=0)
    for alpha in alphas:
        yield (test / (squares + alpha)) @ products + mean
