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


class _Covariances:
    """The covariance of every two of some fixed columns, as a (columns, columns, resamples) function of the counts."""

    def __init__(self, *columns: Array) -> None:
        centred = np.stack([np.ones_like(columns[0]), *(values - values.mean() for values in columns)])
        self._size, self._pairs = len(centred), np.triu_indices(len(centred))
        self._products = centred[self._pairs[0]] * centred[self._pairs[1]]

    def __call__(self, counts: Array) -> Array:
        sums = self._products @ counts.T
        moments = np.empty((self._size, self._size, len(counts)))
        moments[self._pairs] = moments[self._pairs[::-1]] = ratio(sums, sums[0])
        means, squares, own = moments[0, 1:], moments[1:, 1:], np.diag_indices(self._size - 1)
        found = squares - means[:, None] * means
        found[own] = np.where(found[own] > _FLAT * squares[own], found[own], 0)
        return found


class Pearson:
    """Pearson's r of fixed rows, as a function of the counts. With `held`, that is first regressed out of both."""

    def __init__(self, x: Array, y: Array, *held: Array) -> None:
        self._covariances = _Covariances(x, y, *held)

    def __call__(self, counts: Array) -> Array:
        found = whole = self._covariances(counts)
        while len(found) > 2:
            found = found[:-1, :-1] - ratio(found[:-1, -1:] * found[-1, :-1], found[-1, -1])
        xx, yy = (np.where(found[at, at] > _FLAT * whole[at, at], found[at, at], 0) for at in (0, 1))
        return np.clip(ratio(found[0, 1], np.sqrt(xx) * np.sqrt(yy)), -1, 1)


def pearson(x: Array, y: Array, counts: Array) -> Array:
    """cov(x, y) / √(var x · var y), and NaN where either is flat. Of 1, 2, 3 against 1, 3, 2, it is 0.5."""
    return Pearson(x, y)(counts)


def partial_pearson(x: Array, y: Array, z: Array, counts: Array) -> Array:
    """Pearson's r of x and y once z is regressed out of both: (rxy − rxz ryz) / √((1 − rxz²)(1 − ryz²)).

    It is NaN where z is flat, or leaves nothing of x or of y. With z unrelated to both, it is their plain r.
    """
    return Pearson(x, y, z)(counts)


def slope(predicted: Array, observed: Array, counts: Array) -> Array:
    """The least-squares slope of observed on predicted: 1 when predictions spread as far as they should."""
    xx, xy = _Covariances(predicted, observed)(counts)[0]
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


class Auc:
    """The AUC of fixed rows, as a function of the counts. With `groups`, only pairs within a group count.

    The negatives are sorted once, here. A resample then takes one running sum of their counts, which each positive
    looks up.
    """

    takes_integers = True  # of any width; their running sum is quicker than that of floats

    def __init__(self, scores: Array, labels: Array, groups: Codes | None = None) -> None:
        n = len(scores)
        start = np.zeros(n, np.intp) if groups is None else groups * n
        keys = start + np.unique(scores, return_inverse=True)[1]
        self._positives, negatives = np.flatnonzero(labels == 1), np.flatnonzero(labels != 1)
        self._negatives = negatives[np.argsort(keys[negatives])]
        ordered, own, start = keys[self._negatives], keys[self._positives], start[self._positives]
        self._below, self._level = np.searchsorted(ordered, own), np.searchsorted(ordered, own, "right")
        self._has_ties = bool(np.any(self._below != self._level))
        self._span = None if groups is None else (np.searchsorted(ordered, start), np.searchsorted(ordered, start + n))

    def __call__(self, counts: Array) -> Array:
        wide = np.result_type(counts, np.int64)
        running = np.zeros((len(counts), len(self._negatives) + 1), wide)
        np.cumsum(counts.take(self._negatives, axis=1), axis=1, dtype=wide, out=running[:, 1:])
        own = counts.take(self._positives, axis=1)

        def reached(places: Codes) -> Array:
            return np.einsum("ij,ij->i", own, running.take(places, axis=1))

        won = (reached(self._below) + reached(self._level)) / 2 if self._has_ties else reached(self._below)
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
