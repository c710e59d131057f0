"""Statistics of the calls that a threshold makes, against a yes-or-no label.

As in `weighted`, each takes a (resamples, rows) matrix of counts and gives one value a resample, NaN where it is
undefined. Labels and calls are 1 for a responder and 0 otherwise. TP, FP, FN and TN count the four ways in which a
call and a label can meet.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics import resample
from gaia_core.metrics.intervals import Interval, SmallSample, wilson, wilson_ends
from gaia_core.metrics.outcomes import RESPONSE, both_classes
from gaia_core.metrics.resample import OfOrders
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.scores import CALLS
from gaia_core.metrics.statistic import SHARE, Kernel, Prominence, Share, Size, Statistic
from gaia_core.metrics.weighted import (
    Array,
    Codes,
    Needs,
    Weighted,
    any_row,
    mean,
    ratio,
)
from gaia_core.text import phrases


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


def label_kernel(function: Weighted, needs: Needs, influence: Callable[..., Array]) -> Kernel:
    """For any statistic of scores and labels. To shuffle, each row is listed with both labels, and one is counted."""

    def shuffled(scores: Array, labels: Array) -> OfOrders:
        twice, either = np.tile(scores, 2), np.repeat([1.0, 0.0], len(labels))

        def of_orders(orders: Codes) -> Array:
            dealt = labels.take(orders)
            return function(twice, either, np.hstack([dealt, 1 - dealt]))

        return of_orders

    return Kernel(function, needs, shuffled=shuffled, influence=influence)


_CELLS = np.array([1.0, 1, 0, 0]), np.array([1.0, 0, 1, 0])  # the calls and labels of TP, FP, FN and TN


def _table(data: ClaimRows) -> Array:
    """TP, FP, FN and TN."""
    called, labels = data.columns
    return np.concatenate(confusion(called, labels, np.ones((1, len(labels)))))


def _call_kernel(function: Weighted, needs: Needs) -> Kernel:
    """Patients in one cell have the same influence, which a small step in that cell's count shows."""

    def influence(calls: Array, labels: Array) -> Array:
        cells, step = (3 - 2 * calls - labels).astype(np.intp), 1e-4
        counts = np.bincount(cells, minlength=4) + step * np.eye(5, 4)
        values = function(*_CELLS, counts)
        return (values[:4] - values[4])[cells] / step

    return label_kernel(function, needs, influence)


def response_rate(data: ClaimRows) -> Remark:
    """The share of responders, which is the precision of a score that knows nothing."""
    rate = float(data.columns[1].mean())
    return Remark("response_rate", rate, f"A score that knows nothing gives about the response rate, {rate:.3f}.")


def commoner_outcome(data: ClaimRows) -> Remark:
    """max(r, 1 − r): the accuracy of always answering the commoner outcome."""
    rate = float(data.columns[1].mean())
    value, who = max((1 - rate, "nobody"), (rate, "everybody"))
    return Remark("commoner_outcome", value, f"Calling {who} a responder gives {value:.3f}.")


Members = Callable[[Array, Array], Array]  # (calls, labels) -> 1 for each patient that a share is taken of


def _at_least_one(members: Members, noun: str) -> Needs:
    def needs(calls: Array, labels: Array) -> None:
        any_row(labels)
        if not members(calls, labels).any():
            raise Undefined(f"There is no {noun}.")

    return needs


class _OfCalls(Share):
    """A table of four counts has an interval by formula. Its bootstrap can have no width, or too few values."""

    has_formula = True

    def size(self, data: ClaimRows, by: str = "") -> Size:
        return super().size(data, by) if by else "small"


@dataclass(frozen=True, kw_only=True)
class _Share(_OfCalls):
    """A share of some of the patients."""

    members: Members
    noun: str
    baseline: Callable[[ClaimRows], Remark] | None

    def scarcest(self, data: ClaimRows) -> tuple[int, str]:
        return int(self.members(*data.columns).sum()), self.noun

    def formula_interval(self, data: ClaimRows) -> Interval:
        n, noun = self.scarcest(data)
        return self.worded(wilson_ends(self.value(data), n), "Wilson's method", f" on {phrases.count(n, noun)}")

    def no_skill(self, data: ClaimRows) -> Remark | None:
        return self.baseline(data) if self.baseline else None


class _BalancedAccuracy(_OfCalls):
    def trials(self, data: ClaimRows) -> float:
        tp, fp, fn, tn = _table(data)
        return float(4 / (1 / (tp + fn) + 1 / (tn + fp)))

    def formula_interval(self, data: ClaimRows) -> Interval:
        """Newcombe's rule for independent shares: square and add how far each one's interval reaches."""
        tp, fp, fn, tn = _table(data)
        shares = np.array([tp / (tp + fn), tn / (tn + fp)])
        below, above = (float(np.linalg.norm(end - shares)) / 2 for end in wilson(shares, [tp + fn, tn + fp]))
        value = self.value(data)
        return self.worded((value - below, value + above), "Wilson's intervals of the sensitivity and specificity")


class _F1(_OfCalls):
    def trials(self, data: ClaimRows) -> float:
        return float(_table(data)[:3].sum())

    def formula_interval(self, data: ClaimRows) -> Interval:
        """F1 is 2 J / (1 + J), where J = TP / (TP + FP + FN) is a plain share."""
        tp, fp, fn, _ = _table(data)
        low, high = (2 * end / (1 + end) for end in wilson_ends(tp / (tp + fp + fn), tp + fp + fn))
        return self.worded((low, high), "Wilson's method", " on the patients who responded or were called")


class _Mcc(_OfCalls):
    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        """As a share from 0 to 1, of which a correlation of n rows is worth n trials."""
        (low, high), method = super().small_sample(
            data, sample._replace(value=(sample.value + 1) / 2, error=sample.error / 2)
        )
        return (2 * low - 1, 2 * high - 1), method

    def trials(self, data: ClaimRows) -> float:
        return len(data.rows)

    def formula_interval(self, data: ClaimRows) -> Interval:
        tables = np.random.default_rng(resample.SEED).dirichlet(_table(data) + 0.5, resample.DRAWS)
        (low, high), value = np.percentile(mcc(*_CELLS, tables), [2.5, 97.5]), self.value(data)
        return self.worded((min(float(low), value), max(float(high), value)), "Jeffreys' prior on the four counts")


_CALL = " {call} calls a responder."


def _share(
    function: Weighted,
    name: str,
    formula: str,
    members: Members,
    noun: str,
    baseline: Callable[[ClaimRows], Remark] | None = None,
    prominence: Prominence = "main",
) -> Statistic:
    kernel = _call_kernel(function, _at_least_one(members, noun))
    return _Share(
        function.__name__,
        name,
        formula + _CALL,
        RESPONSE,
        kernel,
        SHARE,
        form=CALLS,
        prominence=prominence,
        members=members,
        noun=noun,
        baseline=baseline,
    )


def _summary(
    kind: type[Statistic], function: Weighted, name: str, formula: str, needs: Needs, scale: Scale
) -> Statistic:
    return kind(
        function.__name__, name, formula + _CALL, RESPONSE, _call_kernel(function, needs), scale, CALLS, "other"
    )


STATISTICS = (
    _share(
        sensitivity, "the sensitivity", "The share of responders who are called.", lambda _, labels: labels, "responder"
    ),
    _share(
        specificity,
        "the specificity",
        "The share of non-responders who are not called.",
        lambda _, labels: 1 - labels,
        "non-responder",
    ),
    _share(
        ppv,
        "the positive predictive value",
        "The share of called patients who responded.",
        lambda calls, _: calls,
        "called patient",
        response_rate,
    ),
    _share(
        npv,
        "the negative predictive value",
        "The share of patients not called who did not respond.",
        lambda calls, _: 1 - calls,
        "uncalled patient",
    ),
    _share(
        accuracy,
        "the accuracy",
        "The share of patients whose call is right.",
        lambda calls, _: np.ones_like(calls),
        "patient",
        commoner_outcome,
        "other",
    ),
    _summary(
        _BalancedAccuracy,
        balanced_accuracy,
        "the balanced accuracy",
        "The mean of sensitivity and specificity.",
        both_classes,
        replace(SHARE, chance=0.5),
    ),
    _summary(
        _F1,
        f1,
        "F1",
        "The harmonic mean of sensitivity and positive predictive value.",
        _at_least_one(np.maximum, "responder, and no patient is called one"),
        SHARE,
    ),
    _summary(
        _Mcc,
        mcc,
        "the MCC",
        "Matthews' correlation of call and response, which is 0 if either never varies.",
        any_row,
        Scale(chance=0.0, limits=(-1.0, 1.0)),
    ),
)
