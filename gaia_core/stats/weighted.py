"""Statistics of many resamples at once.

Each function takes the data and `counts`, a (resamples, rows) matrix of how often each resample holds each row, and
gives one value a resample, NaN where it is undefined. A bootstrap, a bootstrap by group and leaving rows out differ
only in their counts, and no resample is ever copied or sorted.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Codes = NDArray[np.intp]  # the group of each row, numbered from 0

_FLAT = 1e-12  # a variance this small beside the mean square is rounding error


def ratio(top: Array, bottom: Array) -> Array:
    """top / bottom, and NaN where the bottom is not above zero."""
    return np.divide(top, bottom, out=np.full(np.broadcast(top, bottom).shape, np.nan), where=bottom > 0)


def mean(values: Array, counts: Array) -> Array:
    return ratio(counts @ values, counts.sum(axis=1))


def total(values: Array, counts: Array) -> Array:
    return counts @ values


def column_means(values: Array, counts: Array) -> Array:
    """The mean of each column of a (rows, columns) matrix, passing over NaN."""
    return ratio(counts @ np.nan_to_num(values), counts @ ~np.isnan(values))


def median(values: Array, counts: Array) -> Array:
    order = np.argsort(values)
    reached = counts[:, order].cumsum(axis=1)
    size = reached[:, -1:]
    lower, upper = (reached >= size / 2).argmax(axis=1), (reached > size / 2).argmax(axis=1)
    return np.where(size[:, 0] > 0, (values[order][lower] + values[order][upper]) / 2, np.nan)


def mae(predicted: Array, observed: Array, counts: Array) -> Array:
    return mean(np.abs(predicted - observed), counts)


def rmse(predicted: Array, observed: Array, counts: Array) -> Array:
    return np.sqrt(mean((predicted - observed) ** 2, counts))


def mean_error(predicted: Array, observed: Array, counts: Array) -> Array:
    return mean(predicted - observed, counts)


def pearson(x: Array, y: Array, counts: Array) -> Array:
    xx, yy, xy = _covariances(x, y, counts)
    return np.clip(ratio(xy, np.sqrt(xx) * np.sqrt(yy)), -1, 1)


def slope(predicted: Array, observed: Array, counts: Array) -> Array:
    """The least-squares slope of observed on predicted: 1 when predictions spread as far as they should."""
    xx, _, xy = _covariances(predicted, observed, counts)
    return ratio(xy, xx)


def spearman(x: Array, y: Array, counts: Array) -> Array:
    """Pearson's r of average ranks, ranked anew within each resample."""
    across = np.ascontiguousarray(counts.T)
    a, b = _centred_ranks(x, across), _centred_ranks(y, across)
    aa, bb, ab = (np.einsum("ij,ij,ij->j", across, *pair) for pair in ((a, a), (b, b), (a, b)))
    return np.clip(ratio(ab, np.sqrt(aa * bb)), -1, 1)


def auc(scores: Array, labels: Array, counts: Array) -> Array:
    """The share of (positive, negative) pairs in which the positive scores higher. A tie counts a half."""
    across = np.ascontiguousarray(counts.T)
    positives = counts @ labels
    lead = labels @ (across * _centred_ranks(scores, across))
    return 0.5 + ratio(lead, positives * (counts.sum(axis=1) - positives))


def _covariances(x: Array, y: Array, counts: Array) -> tuple[Array, Array, Array]:
    x, y = x - x.mean(), y - y.mean()
    sums = np.stack([np.ones_like(x), x, y, x * x, y * y, x * y]) @ counts.T
    _, mx, my, xx, yy, xy = ratio(sums, sums[0])
    vx, vy = xx - mx * mx, yy - my * my
    return np.where(vx > _FLAT * xx, vx, 0), np.where(vy > _FLAT * yy, vy, 0), xy - mx * my


def _centred_ranks(values: Array, across: Array) -> Array:
    """Each row's average rank less the mean rank, in each resample. `across` is (rows, resamples)."""
    order = np.argsort(values)
    first, last = (np.searchsorted(values[order], values, side=side) for side in ("left", "right"))
    reached = np.zeros((len(values) + 1, across.shape[1]))
    np.cumsum(across[order], axis=0, out=reached[1:])
    return (reached[first] + reached[last] - reached[-1]) / 2
