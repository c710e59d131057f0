"""Areas under the precision–recall curve of a score."""

from functools import partial

import numpy as np

from gaia_core.metrics.classification import label_kernel, response_rate
from gaia_core.metrics.outcomes import RESPONSE, both_classes
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.statistic import SHARE, Share
from gaia_core.metrics.weighted import Array, ratio


def average_precision(scores: Array, labels: Array, counts: Array) -> Array:
    """Σ (Rₖ − Rₖ₋₁) Pₖ, over the recall R and precision P at each distinct score, from the highest down.

    >>> average_precision(np.array([3.0, 2, 1]), np.array([1.0, 0, 1]), np.ones((1, 3))).round(4).tolist()
    [0.8333]
    """
    gained, precision = _precision_steps(scores, labels, counts)
    return np.einsum("ij,ij->i", gained, precision[:, 1::2])


def pr_auc(scores: Array, labels: Array, counts: Array) -> Array:
    """The trapezoid under the precision–recall curve: Σ (Rₖ − Rₖ₋₁)(Pₖ + Pₖ₋₁) / 2, from R = 0 and P = 1.

    >>> pr_auc(np.array([3.0, 2, 1]), np.array([1.0, 0, 1]), np.ones((1, 3))).round(4).tolist()
    [0.7917]
    """
    gained, precision = _precision_steps(scores, labels, counts)
    return np.einsum("ij,ij->i", gained, precision[:, ::2] + precision[:, 1::2]) / 2


def _precision_steps(scores: Array, labels: Array, counts: Array) -> tuple[Array, Array]:
    """At each score that a responder has: the recall gained, and in turn the precision just above it and at it.

    The recall is NaN in a resample that lacks either outcome.
    """
    order = np.argsort(-scores, kind="stable")
    responders = order[labels[order] == 1]
    steps = np.unique(-scores[responders])
    if not len(steps):
        return np.full((len(counts), 1), np.nan), np.ones((len(counts), 2))

    def counted_down_to_each_step(rows: np.ndarray) -> Array:
        ends = np.column_stack([np.searchsorted(-scores[rows], steps, side) for side in ("left", "right")])
        running = np.zeros((len(counts), len(rows) + 1))
        np.cumsum(counts[:, rows], axis=1, out=running[:, 1:])
        return running[:, ends.ravel()]

    called, hits = counted_down_to_each_step(order), counted_down_to_each_step(responders)
    precision = np.divide(hits, called, out=np.ones_like(hits), where=called > 0)
    positives = hits[:, -1:]
    has_both = positives < counts.sum(axis=1, keepdims=True)
    return ratio(hits[:, 1::2] - hits[:, ::2], positives * has_both), precision


def _influence(scores: Array, labels: Array, *, is_trapezoid: bool) -> Array:
    """A responder adds its own precision, and every patient moves that of each responder who scores no higher."""
    steps = np.unique(-scores, return_inverse=True)[1]
    gained = np.bincount(steps, labels)
    called, hits = np.bincount(steps).cumsum().astype(float), gained.cumsum()

    def with_precision(lag: int) -> Array:
        """At each responder's own score, or with a lag of 1 just above it."""
        counted = np.r_[np.zeros(lag), called][: len(called)]
        precision = np.nan_to_num(ratio(np.r_[np.zeros(lag), hits][: len(hits)], counted), nan=1)
        pull = np.nan_to_num(ratio(gained.astype(float), counted))
        up, down = (np.r_[values[::-1].cumsum()[::-1], 0][steps + lag] for values in (pull, pull * precision))
        return (labels * (precision[steps] - gained @ precision / hits[-1] + up) - down) / hits[-1]

    return (with_precision(0) + with_precision(1)) / 2 if is_trapezoid else with_precision(0)


class _Area(Share):
    fewest_to_bootstrap = 50

    def trials(self, data: ClaimRows) -> float:
        return float(data.columns[1].sum())

    def no_skill(self, data: ClaimRows) -> Remark:
        return response_rate(data)


STATISTICS = (
    _Area(
        "average_precision",
        "the average precision",
        "The precision at each value of {score}, weighted by the share of responders that the value adds.",
        RESPONSE,
        label_kernel(average_precision, both_classes, partial(_influence, is_trapezoid=False)),
        SHARE,
    ),
    _Area(
        "pr_auc",
        "the precision–recall AUC",
        "The trapezoid area under the precision–recall curve of {score}.",
        RESPONSE,
        label_kernel(pr_auc, both_classes, partial(_influence, is_trapezoid=True)),
        SHARE,
        prominence="other",
    ),
)
