"""A figure worked out within groups, since a pooled one can come from case mix alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from gaia_core import progress
from gaia_core.errors import Undefined
from gaia_core.metrics import weighted
from gaia_core.metrics.discrimination import ShareOfPairs
from gaia_core.metrics.heterogeneity import heterogeneity
from gaia_core.metrics.intervals import Interval, SmallSample, wilson_at_effective_size
from gaia_core.metrics.resample import OfCounts
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import BootstrapInputs, Kernel, Size, Statistic
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.text import phrases

MOST_GROUPS = 100  # that are scored one by one; pairs are counted in any number
FEWEST_A_GROUP = 25  # rows, or of the rarer outcome, and no fewer than there are groups: their biases add up


@dataclass(frozen=True)
class Within:
    """The figure within the groups of the column `by`. A row with no value in that column is left out."""

    by: str
    value: float | None
    interval: Ends | None
    sentence: str
    method: str = field(default="", repr=False)  # of the interval


def within(statistic: Statistic, data: ClaimRows, by: str) -> Within:
    """A share of pairs counts only pairs in one group, and a fitted term is the groups' mean by inverse variance. Any
    other figure is the groups' mean by size.

    If two sites differ in both score and response, but within each the score says nothing, the pooled AUC is above
    0.5 and this one is 0.5.
    """
    phrase = data.phrase(by)
    data = data.only(by, data.arm).take(np.flatnonzero(data.rows[by] != ""))
    if not statistic.counts_pairs and data.rows[by].nunique() > MOST_GROUPS:
        return Within(by, None, None, f"There are too many groups by {phrase} to work out {statistic.name} in each.")
    if statistic.is_fitted:
        return _fixed_effect(statistic, data, by)
    data = _informative(statistic, data, by)
    if data.rows.empty:
        return Within(by, None, None, f"Within no {phrase} does {statistic.name} have a value.")
    method = f"Counting only pairs of {data.noun}s with the same {phrase}"
    kernel = _pairs_kernel(statistic.kernel)
    if not statistic.counts_pairs:
        method, kernel = f"Worked out within each {phrase} and averaged by size", _mean_kernel(statistic.kernel)
    grouped = _Grouped(
        statistic.id, statistic.name, "", statistic.outcome, kernel, statistic.scale, pooled=statistic, by=by
    )
    return _worded(grouped, by, method, grouped.value(data), grouped.interval(data))


def _worded(statistic: Statistic, by: str, method: str, value: float, interval: Interval) -> Within:
    ending = f" (95%: {statistic.span(interval.ends)})." if interval.ends else f". {interval.sentence}"
    sentence = f"{method}, {statistic.name} is {statistic.text(value)}{ending}"
    return Within(by, value, interval.ends, sentence, interval.method)


def _members(groups: Array | Codes) -> list[Codes]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def _informative(statistic: Statistic, data: ClaimRows, by: str) -> ClaimRows:
    """The rows of the groups in which the statistic has a value. The others have no bearing on it."""
    columns, has_value = data.columns, np.zeros(len(data.rows), bool)
    check = statistic.kernel.needs if statistic.counts_pairs else statistic.kernel.value
    for rows in _members(data.codes(by)):
        with suppress(Undefined):
            check(*(column[rows] for column in columns))
            has_value[rows] = True
    return data.take(np.flatnonzero(has_value))


@dataclass(frozen=True, kw_only=True)
class _Grouped(Statistic):
    """Its kernel takes each row's group as a last column."""

    pooled: Statistic
    by: str

    def bootstrap_inputs(self, data: ClaimRows) -> BootstrapInputs:
        return BootstrapInputs((*data.columns, data.codes(self.by).astype(float)))

    def value(self, data: ClaimRows) -> float:
        return self.kernel.value(*self.bootstrap_inputs(data).columns)

    def scarcest(self, data: ClaimRows) -> tuple[int, str]:
        return self.pooled.scarcest(data)

    def too_few(self, data: ClaimRows) -> str:
        (n, kind), groups = self.scarcest(data), data.rows[self.by].nunique()
        if self.pooled.counts_pairs or n >= groups * max(FEWEST_A_GROUP, groups):
            return super().too_few(data)
        return f"needs {phrases.count(max(FEWEST_A_GROUP, groups), kind)} a group, and there are {n / groups:,.1f}"

    def size(self, data: ClaimRows, by: str = "") -> Size:
        size = super().size(data, by)
        return "small" if size == "medium" and self.pooled.size(data) == "small" else size

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        if isinstance(self.pooled, ShareOfPairs):
            return wilson_at_effective_size(sample, self.pooled.trials_of(*self.bootstrap_inputs(data).columns))
        return self.pooled.small_sample(data, sample)


@cache
def _pairs_kernel(pooled: Kernel) -> Kernel:
    def function(*arguments: Array) -> Array:
        return pooled.of_counts(*arguments[:-1])(arguments[-1])

    return Kernel(function, prepared=pooled.prepared, influence=pooled.influence)


@cache
def _mean_kernel(pooled: Kernel) -> Kernel:
    def parts(*columns: Array) -> Iterator[tuple[Codes, list[Array]]]:
        return ((rows, [column[rows] for column in columns[:-1]]) for rows in _members(columns[-1]))

    def prepared(*columns: Array) -> OfCounts:
        return partial(_mean_by_size, [(rows, pooled.of_counts(*part)) for rows, part in parts(*columns)])

    def influence(*columns: Array) -> Array:
        """A row moves its own group's figure, and adds to that group's weight."""
        assert pooled.influence
        values, moved = np.empty((2, len(columns[0])))
        for rows, part in parts(*columns):
            values[rows], moved[rows] = pooled.value(*part), pooled.influence(*part) * len(rows) / len(values)
        return moved + weighted.mean_influence(values)

    def function(*arguments: Array) -> Array:
        return prepared(*arguments[:-1])(arguments[-1])

    return Kernel(function, prepared=prepared, influence=influence if pooled.influence else None)


def _mean_by_size(groups: list[tuple[Codes, OfCounts]], counts: Array) -> Array:
    parts = [(counts.take(rows, axis=1), of_counts) for rows, of_counts in groups]
    values = np.array([of_counts(part) for part, of_counts in parts])
    sizes = np.array([part.sum(axis=1) for part, _ in parts]) * ~np.isnan(values)
    return weighted.ratio(np.nansum(values * sizes, axis=0), sizes.sum(axis=0))


def _fixed_effect(statistic: Statistic, data: ClaimRows, by: str) -> Within:
    figures, phrase = [], data.phrase(by)
    for rows in progress.steps(_members(data.codes(by))):
        with suppress(Undefined):
            group = data.take(rows)
            figures.append((statistic.value(group), statistic.interval(group).ends))
    if not (mean := heterogeneity(statistic.scale, figures)):
        return Within(by, None, None, f"Fewer than two groups by {phrase} have a value of {statistic.name}.")
    method = f"Fitted within each group by {phrase} and averaged by inverse variance"
    return _worded(statistic, by, method, mean.value, Interval(mean.interval, "", "Wald's method"))
