"""Whether a figure differs between subgroups by more than their intervals explain."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from gaia_core.metrics.intervals import Z
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.text import phrases


@dataclass(frozen=True)
class Heterogeneity:
    """Cochran's Q with its p, and I², of the `groups` that have an interval. `value` is their fixed-effect mean."""

    q: float
    p: float
    i_squared: float
    groups: int
    value: float
    interval: Ends

    @property
    def sentence(self) -> str:
        return (
            f"Across the {phrases.spelled(self.groups)} subgroups that have an interval, I² is "
            f"{phrases.percent(self.i_squared, 0)} (Cochran's Q, p = {phrases.precise(self.p)})."
        )


def heterogeneity(scale: Scale, figures: Iterable[tuple[float | None, Ends | None]]) -> Heterogeneity | None:
    """From each subgroup's value and 95% interval, whose width gives its weight. None unless two have both.

    Ratios are taken on the log scale.
    """
    lines = np.array([(value, *ends) for value, ends in figures if value is not None and ends])
    if len(lines) < 2:
        return None
    values, lows, highs = (np.log(lines) if scale.kind == "ratio" else lines).T
    weights = (2 * Z / (highs - lows)) ** 2
    mean, freedom = np.average(values, weights=weights), len(lines) - 1
    q = float(weights @ (values - mean) ** 2)
    pooled = mean + np.array([0, -Z, Z]) / np.sqrt(weights.sum())
    value, low, high = map(float, np.exp(pooled) if scale.kind == "ratio" else pooled)
    i_squared = 1 - freedom / q if q > freedom else 0.0
    return Heterogeneity(q, float(chdtrc(freedom, q)), i_squared, len(lines), value, (low, high))
