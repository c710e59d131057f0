"""The interval and p of the difference between two answers on the same rows."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from gaia_core.metrics import resample
from gaia_core.metrics.intervals import Z, has_width, normal_p
from gaia_core.metrics.multiple import two_sided_p
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic

ALIKE = "Answers that do exactly as well on every resample have no interval of their difference."


class PairedTest(NamedTuple):
    """The 95% interval of a − b, and its two-sided p. Where there is no interval, `caution` says why."""

    ends: Ends | None = None
    p: float | None = None
    method: str = ""
    caution: str = ""
    least_p: float = 0.0  # that its draws can give


def paired_test(statistic: Statistic, a: ClaimRows, b: ClaimRows, by: str = "") -> PairedTest:
    """`a` and `b` hold the same rows in the same order."""
    if not statistic.is_paired:
        return PairedTest()
    if lack := statistic.too_few(a) or statistic.too_few(b):
        return PairedTest(caution=f"A difference has no interval or p: one that can be trusted {lack}.")
    sizes, difference = {statistic.size(a, by), statistic.size(b, by)}, statistic.value(a) - statistic.value(b)
    if sizes == {"medium"}:
        draws = statistic.draws(a, by) - statistic.draws(b, by)
        if (ends := resample.percentile_interval(draws.round(12))) and has_width(ends):
            method = f"{len(draws):,} paired bootstrap draws"
            return PairedTest(resample.percentile_interval(draws), two_sided_p(draws), method, "", 2 / (len(draws) + 1))
    first, second = statistic.deviations(a, by), statistic.deviations(b, by)
    error = float(np.linalg.norm(first - second))
    is_constant = error <= 1e-9 * np.linalg.norm(first) + 1e-14
    if is_constant and abs(difference) <= 1e-12 * abs(statistic.value(a)) + 1e-14:
        return PairedTest(p=1.0, caution=ALIKE)
    if sizes == {"large"} and not is_constant:
        ends = difference - Z * error, difference + Z * error
        return PairedTest(ends, normal_p(difference / error), statistic.large_sample_method)
    intervals = statistic.interval(a, by).ends, statistic.interval(b, by).ends
    if not intervals[0] or not intervals[1] or math.isnan(error):
        return PairedTest(caution="A difference has no interval or p where one of its sides has no interval.")
    freedom = min(statistic.freedom(a, by), statistic.freedom(b, by))
    spreads = float(np.linalg.norm(first) * np.linalg.norm(second))
    correlation = float(first @ second) / spreads if spreads > 1e-24 else 0.0
    if correlation > 0:  # few rows often seem to agree more closely than all would
        correlation *= freedom / (freedom + 1)
    continuity = float(np.abs(first - second).max()) / 2 if statistic.form.is_call else 0.0
    sides = statistic.value(a), intervals[0], statistic.value(b), intervals[1]
    return _recovered(*sides, correlation, freedom, continuity)


def _recovered(
    a: float, of_a: Ends, b: float, of_b: Ends, correlation: float, freedom: int, continuity: float
) -> PairedTest:
    """The method of variance estimates recovery (Zou and Donner, Statistics in Medicine 27:1693, 2008).

    Each end of the difference is made of the ends that lead there, so it keeps the skew of the two intervals. p is that
    of Student's t, scaled to be 0.05 where an end is zero. Counts of calls move in steps, so each end is widened
    by `continuity`, which is half of what one patient can change.
    """

    def margin(one: float, other: float) -> float:
        return math.sqrt(one**2 + other**2 - 2 * correlation * one * other) + continuity

    below, above = margin(a - of_a[0], of_b[1] - b), margin(of_a[1] - a, b - of_b[0])
    towards_zero = below if a > b else above
    t = stdtrit(freedom, 0.975) * abs(a - b) / towards_zero if a != b else 0
    method = "the two sides' own intervals and their correlation (MOVER)"
    return PairedTest((a - b - below, a - b + above), float(2 * stdtr(freedom, -t)), method)
