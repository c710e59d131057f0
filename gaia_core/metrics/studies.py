"""The statistics that studies add: of a score's precision, of its calls, of a probability, and of survival."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics import intervals, nulls
from gaia_core.metrics.kernels import classification, metrics, permuted, survival
from gaia_core.metrics.kernels.intervals import wilson
from gaia_core.metrics.kernels.weighted import Array
from gaia_core.metrics.rows import ClaimRows, Holds
from gaia_core.metrics.statistic import Interval, IntervalMethod, Statistic
from gaia_core.text import phrases

Members = Callable[[Array, Array], Array]  # (calls, labels) -> 1 for each patient that a share is taken of


def _of_labels(name: str, kernel: metrics.Weighted, holds: Holds, needs: metrics.Needs = metrics.any_row) -> Statistic:
    shuffled = permuted.relabelled(kernel)
    return Statistic(name, kernel, (holds,), intervals.bootstrap, nulls.shuffled, needs=needs, permuted=shuffled)


def _at_least_one(members: Members, noun: str) -> metrics.Needs:
    def needs(calls: Array, labels: Array) -> None:
        metrics.any_row(labels)
        if not members(calls, labels).any():
            raise Undefined(f"There is no {noun}.")

    return needs


def _wilson(members: Members, noun: str) -> IntervalMethod:
    def interval(statistic: Statistic, data: ClaimRows, value: float, by: str) -> Interval:
        if by:
            return intervals.bootstrap(statistic, data, value, by)
        n = members(*data.columns).sum()
        low, high = wilson(value, n)
        return intervals.worded(statistic, (float(low), float(high)), f"Wilson's method on {phrases.count(n, noun)}")

    return interval


def _share(name: str, kernel: metrics.Weighted, members: Members, noun: str) -> Statistic:
    """A share of some of the patients, which needs no resampling for its interval."""
    return replace(_of_labels(name, kernel, "calls", _at_least_one(members, noun)), interval=_wilson(members, noun))


def _a_pair(scores: Array, times: Array, events: Array) -> None:
    metrics.any_row(times)
    if not events.any():
        raise Undefined("It needs an event, and every patient is censored.")
    first = times[events == 1].min()
    if not np.any((times > first) | ((times == first) & (events == 0))):
        raise Undefined("No patient is known to have outlived another.")


def _two_arms(calls: Array, times: Array, events: Array) -> None:
    _a_pair(calls, times, events)
    if np.ptp(calls) == 0:
        raise Undefined(f"{'Every' if calls[0] else 'No'} patient meets the threshold, so there is one arm.")
    if np.isnan(survival.logrank_z(calls, times, events, np.ones((1, len(calls))))[0]):
        raise Undefined("No event falls while both arms are followed.")


_SCORED = metrics.both_classes
_F1_NEEDS = _at_least_one(np.maximum, "responder, and no patient is called one")

DECLARED = {
    "average_precision": _of_labels("the average precision", classification.average_precision, "labels", _SCORED),
    "pr_auc": _of_labels("the precision–recall AUC", classification.pr_auc, "labels", _SCORED),
    "brier": replace(_of_labels("the Brier score", classification.brier, "probabilities"), higher_is_better=False),
    "sensitivity": _share("the sensitivity", classification.sensitivity, lambda _, labels: labels, "responder"),
    "specificity": _share("the specificity", classification.specificity, lambda _, labels: 1 - labels, "non-responder"),
    "ppv": _share("the positive predictive value", classification.ppv, lambda calls, _: calls, "called patient"),
    "npv": _share("the negative predictive value", classification.npv, lambda calls, _: 1 - calls, "uncalled patient"),
    "accuracy": _share("the accuracy", classification.accuracy, lambda calls, _: np.ones_like(calls), "patient"),
    "balanced_accuracy": replace(
        _of_labels("the balanced accuracy", classification.balanced_accuracy, "calls", _SCORED), chance=0.5
    ),
    "f1": _of_labels("F1", classification.f1, "calls", _F1_NEEDS),
    "mcc": replace(_of_labels("the MCC", classification.mcc, "calls"), chance=0.0),
    "c_index": Statistic(
        "the C-index",
        survival.c_index,
        ("survival",),
        intervals.bootstrap,
        nulls.shuffled,
        needs=_a_pair,
        chance=0.5,
        prepare=survival.Concordance,
        pairs=True,
        permuted=lambda *columns: survival.Concordance(*columns).shuffled,
    ),
    "logrank_p": Statistic(
        "the log-rank p",
        survival.logrank_p,
        ("survival calls",),
        intervals.none("A p has no interval of its own. The score's C-index has one."),
        nulls.shuffled,
        higher_is_better=False,
        has_direction=False,
        needs=_two_arms,
        can_be_tiny=True,
        is_derived=True,
        permuted=survival.shuffled_logrank_p,
    ),
}
