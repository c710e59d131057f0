"""Statistics of predicted against measured changes, over the steps of a rollout."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from gaia_core.metrics import intervals
from gaia_core.metrics.kernels import metrics, resample, weighted
from gaia_core.metrics.kernels.resample import DRAWS, FEWEST_ROWS
from gaia_core.metrics.kernels.weighted import Array, Codes
from gaia_core.metrics.rows import ClaimRows, VectorRows
from gaia_core.metrics.statistic import Held, Interval, Shuffle, Statistic
from gaia_core.text import phrases


def _best_cosine(cosines: Array, steps: Array, counts: Array) -> Array:
    return np.fmax.reduce(weighted.column_means(cosines, counts), axis=1)


def _best_step(cosines: Array, steps: Array, counts: Array) -> Array:
    means = np.nan_to_num(weighted.column_means(cosines, counts), nan=-np.inf)
    return np.where(np.isfinite(means).any(axis=1), steps[means.argmax(axis=1)], np.nan)


def _at_best_step(data: ClaimRows) -> Held:
    (cosines, steps), best = data.columns, BEST_STEP.value(data)
    only = steps == best
    return Held(resample.prepared(_best_cosine), (cosines[:, only], steps[only]), f", with the step held at {best:.0f}")


def _how_often_best(statistic: Statistic, data: ClaimRows, value: float, by: str) -> Interval:
    if len(data.rows) < FEWEST_ROWS:
        return Interval(None, intervals.TOO_FEW)
    share = phrases.percent(float(np.mean(statistic.draws(data, by) == value)), 0)
    return Interval(None, f"Step {value:.0f} is the best in {share} of {DRAWS:,} resamples of the {data.noun}s.")


def _shuffled_pairings(statistic: Statistic, data: ClaimRows, value: float) -> Iterator[Shuffle]:
    predicted, measured = cast(VectorRows, data).changes

    def best_mean(orders: Codes) -> Array:
        cosines = metrics.cosine(predicted, measured[orders])
        return np.fmax.reduce(weighted.ratio(np.nansum(cosines, axis=1), np.sum(~np.isnan(cosines), axis=1)), axis=1)

    if len(predicted) > 1:
        name = f"{phrases.capital(data.noun)} pairings shuffled, and the best step picked anew"
        everyone = np.zeros(len(predicted), np.intp)
        yield Shuffle(name, BEST_COSINE, BEST_COSINE.value(data), best_mean, everyone, width=predicted[0].size)


BEST_COSINE = Statistic(
    "the best mean cosine",
    _best_cosine,
    ("vectors",),
    intervals.bootstrap,
    _shuffled_pairings,
    chance=0.0,
    held=_at_best_step,
)
BEST_STEP = Statistic(
    "the best step", _best_step, ("vectors",), _how_often_best, _shuffled_pairings, digits=0, is_derived=True
)

DECLARED = {"best_cosine": BEST_COSINE, "best_step": BEST_STEP}
