"""Cox and logistic models of one term, fitted by Newton's method for many columns at once.

`x` is a (fits, patients) matrix, in which NaN leaves a patient out of that fit. Ties are Efron's, as in R's `coxph`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from gaia_core.metrics.weighted import Array, ratio

TOLERANCE = 1e-9  # of a step, in a coefficient for one standard deviation
MOST_STEPS = 100


class Fits(NamedTuple):
    """A coefficient and its standard error for each fit. Both are NaN where the likelihood has no maximum."""

    coefficient: Array
    error: Array
    drift: Array  # of a Cox model: the χ² of Grambsch and Therneau's test of proportional hazards, as R's `cox.zph`


def _standardised(x: Array) -> tuple[Array, Array, Array]:
    """Each fit's values about their mean and over their spread, 1 for each patient who enters, and the spreads."""
    enters = ~np.isnan(x)
    n = np.maximum(enters.sum(axis=1, keepdims=True), 1)
    centred = np.where(enters, x - np.nansum(x, axis=1, keepdims=True) / n, 0)
    spread = np.sqrt(np.vecdot(centred, centred)[:, None] / n)
    spread[spread == 0] = 1
    return centred / spread, enters.astype(float), spread[:, 0]


def _root(gradient_and_information: Callable[[Array], tuple[Array, Array]], has_root: Array) -> Array:
    """Where each of many falling gradients is zero. A step that leaves the bracket known so far halves it instead."""
    at = np.zeros(len(has_root))
    low, high = np.full_like(at, -np.inf), np.full_like(at, np.inf)
    is_moving = has_root.astype(bool)
    with np.errstate(all="ignore"):  # a step that is far too long overflows, and is taken back
        for _ in range(MOST_STEPS):
            gradient, information = gradient_and_information(at)
            step = gradient / information
            is_short = np.where(np.isfinite(gradient), gradient > 0, at < 0)
            low, high = np.where(is_short, at, low), np.where(is_short, high, at)
            is_inside = (low <= at + step) & (at + step <= high) & np.isfinite(step)
            at = np.where(is_moving, np.where(is_inside, at + step, (low + high) / 2), at)
            is_moving &= ~(np.abs(step) < TOLERANCE * np.maximum(1, np.abs(at)))
            if not is_moving.any():
                break
    return np.where(has_root.astype(bool) & ~is_moving, at, np.nan)


def _running(values: Array) -> Array:
    """The sum of each line's first 0, 1, 2 and more entries."""
    sums = np.zeros((len(values), values.shape[1] + 1))
    np.cumsum(values, axis=1, out=sums[:, 1:])
    return sums


class RiskSets:
    """Patients from the latest time to the earliest, so that those at risk at an event are the first so many."""

    def __init__(self, x: Array, times: Array, events: Array) -> None:
        self.order = order = np.lexsort((events, -times))
        self.z, self.enters, self.spread = _standardised(x[:, order])
        self.events = np.flatnonzero(events[order])
        event_times = -times[order][self.events]
        self.first, self.last = (np.searchsorted(event_times, event_times, side) for side in ("left", "right"))
        self.before, self.through = self.events[self.first], self.events[self.last - 1] + 1  # an event's ties
        self.counted = self.enters[:, self.events]
        seen = _running(self.counted)
        self.tied = seen[:, self.last] - seen[:, self.first]
        self.gone = (seen[:, :-1] - seen[:, self.first]) / np.maximum(self.tied, 1) * self.counted  # Efron's share

    def has_maximum(self) -> Array:
        """There is none if every event befalls the highest value at risk, or every one the lowest."""

        def is_ever_passed(z: Array) -> np.ndarray:
            highest = np.maximum.accumulate(np.where(self.enters, z, -np.inf), axis=1)[:, self.through - 1]
            return np.any((z[:, self.events] < highest) * self.counted, axis=1)

        return is_ever_passed(self.z) & is_ever_passed(-self.z)

    def terms(self, coefficient: Array) -> tuple[Array, Array]:
        """At each event: how far its value lies above the mean of those at risk, and their variance."""
        log_risk = np.where(self.enters, coefficient[:, None] * self.z, -np.inf)
        risk = np.exp(log_risk - log_risk.max(axis=1, keepdims=True))
        total, first, second = (self.at_risk(values) for values in (risk, risk * self.z, risk * self.z**2))
        total = np.where(self.counted, total, 1)
        mean = first / total
        return (self.z[:, self.events] - mean) * self.counted, (second / total - mean**2) * self.counted

    def at_risk(self, values: Array) -> Array:
        """At each event, each line's sum over those at risk, less Efron's share of the tied events."""
        sums = _running(values)
        return (1 - self.gone) * sums[:, self.through] + self.gone * sums[:, self.before]

    def failed_before(self) -> Array:
        """One less the Kaplan–Meier curve just before each event."""
        at_risk = _running(self.enters)[:, self.through]
        starts_ties = self.first == np.arange(len(self.first))
        survived = np.where(starts_ties, 1 - self.tied / np.maximum(at_risk, 1), 1)
        from_here_back = np.cumprod(survived[:, ::-1], axis=1)[:, ::-1]
        return 1 - np.c_[from_here_back, np.ones(len(survived))][:, self.last]


def cox(x: Array, times: Array, events: Array) -> Fits:
    """The log hazard ratio for one unit of each line of `x`.

    >>> cox(np.array([[1.0, 0, 1, 0]]), np.arange(4.0), np.ones(4)).coefficient.round(4).tolist()
    [0.9406]
    """
    sets = RiskSets(x, times, events)

    def gradient_and_information(coefficient: Array) -> tuple[Array, Array]:
        residuals, variances = sets.terms(coefficient)
        return residuals.sum(axis=1), variances.sum(axis=1)

    coefficient = _root(gradient_and_information, sets.has_maximum())
    with np.errstate(all="ignore"):
        (residuals, variances), time = sets.terms(coefficient), sets.failed_before()
        information = np.where(np.isnan(coefficient), np.nan, variances.sum(axis=1))
        time -= (np.vecdot(time, variances) / information)[:, None]
        drift = ratio(np.vecdot(time, residuals) ** 2, np.vecdot(time**2, variances))
        return Fits(coefficient / sets.spread, 1 / np.sqrt(information) / sets.spread, drift)


def logistic(x: Array, labels: Array) -> Fits:
    """The log odds ratio for one unit of each line of `x`, beside an intercept.

    >>> np.exp(logistic(np.array([[1.0, 1, 1, 0, 0]]), np.array([1.0, 1, 0, 1, 0])).coefficient).round(6).tolist()
    [2.0]
    """
    z, enters, spread = _standardised(x)

    def overlaps(values: Array) -> np.ndarray:
        lowest = np.min(values, axis=1, where=enters * labels > 0, initial=np.inf)
        return lowest < np.max(values, axis=1, where=enters * (1 - labels) > 0, initial=-np.inf)

    has_maximum = overlaps(z) & overlaps(-z)

    def gradient_and_information(coefficient: Array) -> tuple[Array, Array]:
        """Of the slope, with the intercept at its best for that slope."""
        offsets = coefficient[:, None] * z
        fitted = expit(offsets + _intercept(offsets, labels, enters, has_maximum)[:, None])
        weights = fitted * (1 - fitted) * enters
        centred = z - (np.vecdot(weights, z) / weights.sum(axis=1))[:, None]
        return np.vecdot((labels - fitted) * enters, centred), np.vecdot(weights, centred**2)

    coefficient = _root(gradient_and_information, has_maximum)
    with np.errstate(all="ignore"):
        error = 1 / np.sqrt(gradient_and_information(coefficient)[1])
    return Fits(coefficient / spread, error / spread, np.full(len(x), np.nan))


def _intercept(offsets: Array, labels: Array, enters: Array, has_maximum: np.ndarray) -> Array:
    def gradient_and_information(intercept: Array) -> tuple[Array, Array]:
        fitted = expit(offsets + intercept[:, None])
        return np.vecdot(labels - fitted, enters), np.vecdot(fitted * (1 - fitted), enters)

    return _root(gradient_and_information, has_maximum & ~np.isnan(offsets).any(axis=1))


def logistic_intercept(offsets: Array, labels: Array) -> Fits:
    """What to add to each line of log odds, so that they expect as many responders as there are."""
    enters = ~np.isnan(offsets)
    offsets, responders = np.where(enters, offsets, -np.inf), enters @ labels
    has_maximum = (np.sum(offsets == np.inf, axis=1) < responders) & (responders < np.sum(offsets > -np.inf, axis=1))
    intercept = _intercept(offsets, labels, enters.astype(float), has_maximum)
    fitted = expit(offsets + intercept[:, None])
    return Fits(intercept, 1 / np.sqrt(np.vecdot(fitted, 1 - fitted)), np.full(len(offsets), np.nan))
