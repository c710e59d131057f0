"""How far a figure could move on other rows like these."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from gaia_core.claims.samples import Sample
from gaia_core.claims.statistics import Statistic
from gaia_core.release import labels
from gaia_core.stats import resample, weighted
from gaia_core.stats.intervals import newcombe, wilson
from gaia_core.stats.resample import DRAWS, FEWEST_GROUPS
from gaia_core.stats.weighted import Array, Codes
from gaia_core.text import phrases

FEWEST_ROWS = 3


@dataclass(frozen=True)
class Interval:
    """A 95% interval. Where there is none, `ends` is None and the sentence says why."""

    ends: tuple[float, float] | None
    sentence: str


def group_codes(sample: Sample, by: str) -> Codes:
    """Each row's group. A row with no value in that column, like every row when `by` is empty, is a group alone."""
    if not by:
        return np.arange(len(sample.rows))
    codes = pd.factorize(sample.rows[by].mask(sample.rows[by] == ""))[0]
    return np.where(codes < 0, codes.max(initial=-1) + np.cumsum(codes < 0), codes)


def resampling_groups(sample: Sample) -> list[str]:
    """The columns that have enough groups to be resampled."""
    return [by for by in sample.groups if len(set(sample.rows[by]) - {""}) >= FEWEST_GROUPS]


def held_fixed(statistic: Statistic, sample: Sample) -> Callable[[Array], Array]:
    """The statistic of the counts, with a cosine's step held where the whole sample put it."""
    if statistic.family != "cosine" or not sample.vectors:
        return statistic.on(sample)
    at_best = partial(weighted.column_means, sample.vectors.cosines[:, [sample.vectors.best]])
    return lambda counts: at_best(counts)[:, 0]


def interval(statistic: Statistic, sample: Sample, value: float, by: str = "") -> Interval:
    """Newcombe's interval for an AUC, Wilson's for a share of rows, and otherwise the percentile bootstrap."""
    n, family = len(sample.rows), statistic.family
    ends: tuple[float, float] | None
    if family == "p":
        return Interval(None, "A p has no interval of its own. The AUC that it tests has one.")
    if family == "auc":
        responders = int(sample.columns[1].sum())
        ends, method = newcombe(value, responders, n - responders), "Newcombe's score method"
    elif family in ("rate", "count") and not by:
        scale = n if family == "count" else 1
        low, high = wilson(value / scale, n)
        ends, method = (float(scale * low), float(scale * high)), "Wilson's method, with rows taken as independent"
    elif n < FEWEST_ROWS:
        return Interval(None, f"Fewer than {phrases.spelled(FEWEST_ROWS)} rows are too few to resample.")
    else:
        groups = group_codes(sample, by)
        draws = resample.bootstrap(held_fixed(statistic, sample), groups)
        if family == "step":
            share = phrases.percent(float(np.mean(draws == value)), 0)
            return Interval(None, f"Step {value:.0f} is the best in {share} of {DRAWS:,} resamples of the patients.")
        units = f"{groups.max() + 1:,} groups by {labels.label(by).lower()}" if by else phrases.count(n, sample.noun)
        ends, method = resample.percentile_interval(draws), f"{DRAWS:,} percentile-bootstrap draws of the {units}"
        if sample.vectors:
            method += f", with the step held at {sample.vectors.steps[sample.vectors.best]}"
    if ends is None:
        return Interval(None, "Most resamples of these rows have no value, so there is no interval.")
    return Interval(ends, f"The 95% interval of {statistic.name} is {statistic.span(ends)}, by {method}.")
