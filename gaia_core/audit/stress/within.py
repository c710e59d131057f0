"""A figure worked out within groups, since a pooled one can come from case mix alone."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gaia_core import progress
from gaia_core.errors import Undefined
from gaia_core.metrics import resample, weighted
from gaia_core.metrics.heterogeneity import heterogeneity
from gaia_core.metrics.resample import OfCounts
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array, Codes

MOST_GROUPS = 100  # that are scored one by one; pairs are counted in any number


@dataclass(frozen=True)
class Within:
    """The figure within the groups of the column `by`. A row with no value in that column is left out."""

    by: str
    value: float | None
    interval: tuple[float, float] | None
    sentence: str


def within(statistic: Statistic, data: ClaimRows, by: str) -> Within:
    """A share of pairs counts only pairs in one group. Any other figure is its groups' mean, weighted by their sizes.

    If two sites differ in both score and response, but within each the score says nothing, the pooled AUC is above
    0.5 and this one is 0.5.
    """
    data, phrase = data.drop({"No group.": data.rows[by] == ""}), data.phrase(by)
    groups = data.codes(by)
    if statistic.is_fitted and groups.max(initial=0) < MOST_GROUPS:
        return _fixed_effect(statistic, data, by)
    if statistic.counts_pairs and statistic.kernel.prepared:
        of_counts = statistic.kernel.prepared(*data.columns, groups=groups)
        method = f"Counting only pairs of {data.noun}s with the same {phrase}"
    elif groups.max(initial=0) < MOST_GROUPS:
        of_counts = _mean_of_groups(statistic, data, groups)
        method = f"Worked out within each {phrase} and averaged by size"
    else:
        return Within(by, None, None, f"There are too many groups by {phrase} to work out {statistic.name} in each.")
    value = float(of_counts(np.ones((1, len(groups))))[0]) if len(groups) else np.nan
    if np.isnan(value):
        return Within(by, None, None, f"Within no {phrase} does {statistic.name} have a value.")
    ends = None
    if len(groups) >= resample.FEWEST_ROWS:
        ends = resample.percentile_interval(resample.bootstrap(of_counts, data.codes()))
    span = f" (95%: {statistic.span(ends)})" if ends else ""
    return Within(by, value, ends, f"{method}, {statistic.name} is {statistic.text(value)}{span}.")


def _mean_of_groups(statistic: Statistic, data: ClaimRows, groups: Codes) -> OfCounts:
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    each = [statistic.on(data.take(rows)) for rows in members]

    def of_counts(counts: Array) -> Array:
        parts = [counts.take(rows, axis=1) for rows in members]
        values = np.array([of_group(part) for of_group, part in zip(each, parts, strict=True)])
        sizes = np.array([part.sum(axis=1) for part in parts]) * ~np.isnan(values)
        return weighted.ratio(np.nansum(values * sizes, axis=0), sizes.sum(axis=0))

    return of_counts


def _fixed_effect(statistic: Statistic, data: ClaimRows, by: str) -> Within:
    figures = []
    for members in progress.steps(data.rows.groupby(by).indices.values()):
        with suppress(Undefined):
            group = data.take(members)
            figures.append((statistic.value(group), statistic.interval(group).ends))
    phrase = data.phrase(by)
    if not (mean := heterogeneity(statistic.scale, figures)):
        return Within(by, None, None, f"Fewer than two groups by {phrase} have a value of {statistic.name}.")
    sentence = (
        f"Fitted within each {phrase} and averaged by inverse variance, {statistic.name} is "
        f"{statistic.text(mean.value)} (95%: {statistic.span(mean.interval)})."
    )
    return Within(by, mean.value, mean.interval, sentence)
