"""Statistics of a score, or of the calls made from it, against a yes-or-no label.

As in `weighted`, each takes a (resamples, rows) matrix of counts and gives one value a resample, NaN where it is
undefined. Labels and calls are 1 for a responder and 0 otherwise. TP, FP, FN and TN count the four ways in which a
call and a label can meet.
"""

from typing import NamedTuple

import numpy as np

from gaia_core.metrics.kernels.weighted import Array, mean, ratio


class Confusion(NamedTuple):
    """True and false positives and negatives, each with one count a resample."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array


def confusion(calls: Array, labels: Array, counts: Array) -> Confusion:
    """How often each call meets each label.

    >>> calls, labels = np.array([1.0, 1, 0, 0]), np.array([1.0, 0, 0, 0])
    >>> [int(cell[0]) for cell in confusion(calls, labels, np.ones((1, 4)))]
    [1, 1, 0, 2]
    """
    cells = [calls * labels, calls * (1 - labels), (1 - calls) * labels, (1 - calls) * (1 - labels)]
    return Confusion(*(np.stack(cells) @ counts.T))


def sensitivity(calls: Array, labels: Array, counts: Array) -> Array:
    """TP / (TP + FN). With 3 of 4 responders called, 0.75."""
    tp, _, fn, _ = confusion(calls, labels, counts)
    return ratio(tp, tp + fn)


def specificity(calls: Array, labels: Array, counts: Array) -> Array:
    """TN / (TN + FP). With 1 of 10 non-responders called a responder, 0.9."""
    _, fp, _, tn = confusion(calls, labels, counts)
    return ratio(tn, tn + fp)


def ppv(calls: Array, labels: Array, counts: Array) -> Array:
    """The positive predictive value, TP / (TP + FP). If 3 of the 5 who were called responded, 0.6."""
    tp, fp, _, _ = confusion(calls, labels, counts)
    return ratio(tp, tp + fp)


def npv(calls: Array, labels: Array, counts: Array) -> Array:
    """The negative predictive value, TN / (TN + FN). If 1 of the 5 who were not called responded, 0.8."""
    _, _, fn, tn = confusion(calls, labels, counts)
    return ratio(tn, tn + fn)


def accuracy(calls: Array, labels: Array, counts: Array) -> Array:
    """(TP + TN) / n. With 7 of 10 calls right, 0.7."""
    return mean((calls == labels).astype(float), counts)


def balanced_accuracy(calls: Array, labels: Array, counts: Array) -> Array:
    """(sensitivity + specificity) / 2. Calling everybody a responder gives 0.5."""
    return (sensitivity(calls, labels, counts) + specificity(calls, labels, counts)) / 2


def f1(calls: Array, labels: Array, counts: Array) -> Array:
    """2 TP / (2 TP + FP + FN). With TP = 3, FP = 1 and FN = 3, 0.6."""
    tp, fp, fn, _ = confusion(calls, labels, counts)
    return ratio(2 * tp, 2 * tp + fp + fn)


def mcc(calls: Array, labels: Array, counts: Array) -> Array:
    """Matthews' correlation, (TP TN − FP FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)).

    Where one of those margins is empty it is 0, as in scikit-learn: calling everybody a responder gives 0.
    """
    tp, fp, fn, tn = confusion(calls, labels, counts)
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    correlation = np.nan_to_num(ratio(tp * tn - fp * fn, np.sqrt(margins)))
    return np.where(tp + fp + fn + tn > 0, correlation, np.nan)


def brier(probabilities: Array, labels: Array, counts: Array) -> Array:
    """The mean of (probability − label)². Always answering 0.5 gives 0.25."""
    return mean((probabilities - labels) ** 2, counts)


def brier_of_rate(labels: Array, counts: Array) -> Array:
    """The Brier score of always answering the response rate r: r (1 − r). At r = 0.3, 0.21."""
    rate = mean(labels, counts)
    return rate * (1 - rate)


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

    called, found = counted_down_to_each_step(order), counted_down_to_each_step(responders)
    precision = np.divide(found, called, out=np.ones_like(found), where=called > 0)
    positives = found[:, -1:]
    has_both = positives < counts.sum(axis=1, keepdims=True)
    return ratio(found[:, 1::2] - found[:, ::2], positives * has_both), precision
