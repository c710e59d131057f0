"""Statistics of many shuffles at once.

Each takes a statistic's columns, and gives a function of a (shuffles, rows) matrix of orders. In a shuffle, row i keeps
its own prediction and gets the observed values of row `order[i]`.
"""

from collections.abc import Callable

import numpy as np

from gaia_core.metrics.kernels import metrics
from gaia_core.metrics.kernels.resample import OfOrders
from gaia_core.metrics.kernels.weighted import Array, Codes

Permuted = Callable[..., OfOrders]


def pearson(x: Array, y: Array) -> OfOrders:
    """A shuffle changes no mean or spread, so r is the mean product of the standardised values."""
    a, b = ((values - values.mean()) / values.std() for values in (x, y))
    return lambda orders: b.take(orders) @ a / len(a)


def spearman(x: Array, y: Array) -> OfOrders:
    """A shuffle changes no rank."""
    return pearson(metrics.ranks(x), metrics.ranks(y))


def mae(predicted: Array, observed: Array) -> OfOrders:
    """The mean of |predicted − observed|."""

    def of_orders(orders: Codes) -> Array:
        errors = observed.take(orders)
        errors -= predicted
        return np.abs(errors, out=errors).mean(axis=1)

    return of_orders


def rmse(predicted: Array, observed: Array) -> OfOrders:
    """√(mean of (predicted − observed)²)."""
    return lambda orders: np.sqrt(np.square(predicted - observed.take(orders)).mean(axis=1))


def auc(scores: Array, labels: Array) -> OfOrders:
    """The positives' sum of ranks gives the AUC. `scores` may have a column for each of several scores."""
    lead = np.apply_along_axis(metrics.ranks, 0, scores) - (len(labels) + 1) / 2
    pairs = labels.sum() * (len(labels) - labels.sum())
    return lambda orders: 0.5 + labels.take(orders) @ lead / pairs


def relabelled(statistic: metrics.Weighted) -> Permuted:
    """Any statistic of scores and labels. Each row is listed with both labels, and a shuffle counts one of the two."""

    def permuted(scores: Array, labels: Array) -> OfOrders:
        twice, either = np.tile(scores, 2), np.repeat([1.0, 0.0], len(labels))

        def of_orders(orders: Codes) -> Array:
            given = labels.take(orders)
            return statistic(twice, either, np.hstack([given, 1 - given]))

        return of_orders

    return permuted


def looped(statistic: metrics.Weighted) -> Permuted:
    """Any statistic at all, one shuffle at a time."""

    def permuted(x: Array, *observed: Array) -> OfOrders:
        once = np.ones((1, len(x)))
        return lambda orders: np.concatenate([statistic(x, *(y[order] for y in observed), once) for order in orders])

    return permuted
