"""The rows that a probe is fitted on: scaled, standardised, and turned to their principal axes."""

import numpy as np
from scipy import linalg

_EPSILON = float(np.finfo(float).eps)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Each row divided by its Euclidean length. A row of zeros stays one."""
    largest = np.abs(vectors).max(axis=1, keepdims=True)  # first, so that no square overflows
    vectors = vectors / np.where(largest > 0, largest, 1)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)


def standardise(vectors: np.ndarray, held_out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The training and the held-out rows, less the training mean and over the training standard deviation.

    A column that is constant but for rounding is set to zero, since scaling would blow its rounding up into a feature.
    """
    train, test = vectors[~held_out], vectors[held_out]
    mean = train.mean(axis=0)
    train -= mean
    test -= mean
    spread = np.sqrt(np.einsum("ij,ij->j", train, train) / len(train))
    scale = 1 / np.where(spread > len(train) * _EPSILON * np.abs(mean), spread, np.inf)
    train *= scale
    test *= scale
    return train, test


def principal_axes(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both sets of rows on the principal axes of the centred rows `train`.

    An L2 penalty is the same in any orthonormal basis and keeps the weights inside the training rows' span, so no
    prediction changes. What is gained: at most as many columns as training rows, and columns that are orthogonal.
    The axes come from the smaller of XXᵀ and XᵀX.
    """
    wide = train.shape[1] > len(train)
    squares, axes = np.linalg.eigh(train @ train.T if wide else train.T @ train)
    keep = squares > squares.max(initial=0) * len(squares) * _EPSILON
    lengths, axes = np.sqrt(squares[keep]), axes[:, keep]
    if wide:
        return axes * lengths, (test @ train.T) @ (axes / lengths)
    return train @ axes, test @ axes


def rough_axes(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`principal_axes` in single precision and half the time, for more rows than columns.

    The columns come out only nearly orthogonal, which is enough to precondition a solver. None is dropped, since
    single precision cannot tell a short axis from an empty one.
    """
    train = train.astype(np.float32)
    axes = linalg.eigh(train.T @ train, driver="evd", overwrite_a=True, check_finite=False)[1]
    return train @ axes, test @ axes
