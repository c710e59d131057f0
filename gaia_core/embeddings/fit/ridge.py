"""Ridge regression for a whole grid of penalties from one factorisation, of one value or of many genes' changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gaia_core.embeddings.fit import folds
from gaia_core.embeddings.fit.features import principal_axes

ALPHAS = np.logspace(-6, 6, 25)
FARTHEST = 20  # standard deviations from the training mean, for a held-out value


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


@dataclass(frozen=True, eq=False)
class Profiles:
    """Predicted `changes` as (sample, gene), for the columns `genes` of the labels, with the usual change taken off.

    The usual change is `centre`, the training mean. Where that is None, it is the held-out samples' own mean.
    """

    genes: np.ndarray
    centre: np.ndarray | None
    changes: np.ndarray

    def centred(self, y: np.ndarray) -> np.ndarray:
        """The true changes of the same genes, centred in the same way."""
        return _less(y[:, self.genes], self.centre)


def predict_profiles(
    train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray, *, top_genes: int, own_mean: bool = False
) -> Profiles:
    """Ridge for the `top_genes` genes with the largest absolute mean change in training, with one alpha for all."""
    genes = np.argsort(-np.abs(y.mean(axis=0)), kind="stable")[:top_genes]
    y = y[:, genes]
    predicted = tuned_ridge(train, y, subjects, np.clip(test, -FARTHEST, FARTHEST))
    centre = None if own_mean else y.mean(axis=0)
    return Profiles(genes, centre, _less(predicted, centre))


def _less(changes: np.ndarray, centre: np.ndarray | None) -> np.ndarray:
    if centre is not None:
        return changes - centre
    shifted = changes - changes[0]  # first, so that equal rows give exactly 0 and no rounding gets ranked
    return shifted - shifted.mean(axis=0)
