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
    """Σ c v / Σ c. Of 1 counted once and 4 counted twice, 3."""
    return ratio(counts @ values, counts.sum(axis=1))


def total(values: Array, counts: Array) -> Array:
    """Σ c v. Of 1 counted once and 4 counted twice, 9."""
    return counts @ values


def column_means(values: Array, counts: Array) -> Array:
    """The mean of each column of a (rows, columns) matrix, passing over NaN."""
    return ratio(counts @ np.nan_to_num(values), counts @ ~np.isnan(values))


def median(values: Array, counts: Array) -> Array:
    """The middle value, or the mean of the middle two. Of 1 counted once and 4 counted twice, 4."""
    order = np.argsort(values)
    reached = counts[:, order].cumsum(axis=1)
    size = reached[:, -1:]
    lower, upper = (reached >= size / 2).argmax(axis=1), (reached > size / 2).argmax(axis=1)
    return np.where(size[:, 0] > 0, (values[order][lower] + values[order][upper]) / 2, np.nan)


def mae(predicted: Array, observed: Array, counts: Array) -> Array:
    """The mean of |predicted − observed|. Errors of 3 and −4 give 3.5."""
    return mean(np.abs(predicted - observed), counts)


def rmse(predicted: Array, observed: Array, counts: Array) -> Array:
    """√(mean of (predicted − observed)²). Errors of 1 and −7 give 5."""
    return np.sqrt(mean((predicted - observed) ** 2, counts))


def mean_error(predicted: Array, observed: Array, counts: Array) -> Array:
    """The mean of predicted − observed. Errors of 3 and −4 give −0.5."""
    return mean(predicted - observed, counts)


def pearson(x: Array, y: Array, counts: Array) -> Array:
    """cov(x, y) / √(var x · var y), and NaN where either is flat. Of 1, 2, 3 against 1, 3, 2, it is 0.5."""
    xx, yy, xy = _covariances(x, y, counts)
    return np.clip(ratio(xy, np.sqrt(xx) * np.sqrt(yy)), -1, 1)


def slope(predicted: Array, observed: Array, counts: Array) -> Array:
    """The least-squares slope of observed on predicted: 1 when predictions spread as far as they should."""
    xx, _, xy = _covariances(predicted, observed, counts)
    return ratio(xy, xx)


class _Ranks:
    """The ranks of fixed values within each resample. The values are sorted once, here."""

    def __init__(self, values: Array) -> None:
        self._order = np.argsort(values)
        _, self._places, sizes = np.unique(values, return_inverse=True, return_counts=True)
        self._ends = np.cumsum(sizes) - 1 if len(sizes) < len(values) else None

    def __call__(self, counts: Array) -> Array:
        """Twice each row's average rank, less twice the mean rank."""
        reached = counts.take(self._order, axis=1)
        np.cumsum(reached, axis=1, out=reached)
        if self._ends is not None:
            reached = reached.take(self._ends, axis=1)
        centred = reached - reached[:, -1:]
        centred[:, 1:] += reached[:, :-1]
        return centred.take(self._places, axis=1)


class Spearman:
    """Spearman's correlation of fixed rows, as a function of the counts."""

    def __init__(self, x: Array, y: Array) -> None:
        self._x, self._y = _Ranks(x), _Ranks(y)

    def __call__(self, counts: Array) -> Array:
        a, b = self._x(counts), self._y(counts)
        counted = counts * a
        aa, ab = np.vecdot(counted, a), np.vecdot(counted, b)
        bb = np.vecdot(np.multiply(counts, b, out=counted), b)
        return np.clip(ratio(ab, np.sqrt(aa * bb)), -1, 1)


def spearman(x: Array, y: Array, counts: Array) -> Array:
    """Pearson's r of average ranks, ranked anew within each resample. Of 1, 2, 3 against 1, 9, 4, it is 0.5."""
    return Spearman(x, y)(counts)


def partial_pearson(x: Array, y: Array, z: Array, counts: Array) -> Array:
    """Pearson's r of x and y once z is regressed out of both: (rxy − rxz ryz) / √((1 − rxz²)(1 − ryz²)).

    It is NaN where z leaves nothing of x or of y. With z unrelated to both, it is their plain r.
    """
    xy, xz, yz = pearson(x, y, counts), pearson(x, z, counts), pearson(y, z, counts)
    left = (1 - xz**2) * (1 - yz**2)
    return np.clip(ratio(xy - xz * yz, np.sqrt(np.where(left > _FLAT, left, 0))), -1, 1)


class Auc:
    """The AUC of fixed rows, as a function of the counts. With `groups`, only pairs within a group count.

    The negatives are sorted once, here. A resample then takes one running sum of their counts, which each positive
    looks up.
    """

    def __init__(self, scores: Array, labels: Array, groups: Codes | None = None) -> None:
        n = len(scores)
        start = np.zeros(n, np.intp) if groups is None else groups * n
        keys = start + np.unique(scores, return_inverse=True)[1]
        self._positives, negatives = np.flatnonzero(labels == 1), np.flatnonzero(labels != 1)
        self._negatives = negatives[np.argsort(keys[negatives])]
        ordered, own, start = keys[self._negatives], keys[self._positives], start[self._positives]
        self._below, self._level = np.searchsorted(ordered, own), np.searchsorted(ordered, own, "right")
        self._span = None if groups is None else (np.searchsorted(ordered, start), np.searchsorted(ordered, start + n))

    def __call__(self, counts: Array) -> Array:
        running = np.zeros((len(counts), len(self._negatives) + 1))
        np.cumsum(counts.take(self._negatives, axis=1), axis=1, out=running[:, 1:])
        own = counts.take(self._positives, axis=1)

        def reached(places: Codes) -> Array:
            return np.einsum("ij,ij->i", own, running.take(places, axis=1))

        won = (reached(self._below) + reached(self._level)) / 2
        if self._span is None:
            return ratio(won, own.sum(axis=1) * running[:, -1])
        before, through = map(reached, self._span)
        return ratio(won - before, through - before)


def auc(scores: Array, labels: Array, counts: Array) -> Array:
    """The share of (positive, negative) pairs in which the positive scores higher. A tie counts a half.

    >>> auc(np.array([3.0, 2, 2, 1]), np.array([1.0, 1, 0, 0]), np.ones((1, 4))).tolist()
    [0.875]
    """
    return Auc(scores, labels)(counts)


def _covariances(x: Array, y: Array, counts: Array) -> tuple[Array, Array, Array]:
    x, y = x - x.mean(), y - y.mean()
    sums = np.stack([np.ones_like(x), x, y, x * x, y * y, x * y]) @ counts.T
    _, mx, my, xx, yy, xy = ratio(sums, sums[0])
    vx, vy = xx - mx * mx, yy - my * my
    return np.where(vx > _FLAT * xx, vx, 0), np.where(vy > _FLAT * yy, vy, 0), xy - mx * my
