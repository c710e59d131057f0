"""Statistics of predicted against measured changes, over the steps of a rollout."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from gaia_core.metrics.intervals import Interval
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import CHANGES
from gaia_core.metrics.rows import ClaimRows, VectorRows
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.statistic import BootstrapInputs, Kernel, Statistic
from gaia_core.metrics.weighted import Array, Codes, column_means, ratio
from gaia_core.text import phrases


def cosine(a: Array, b: Array) -> Array:
    """The cosine along the last axis, over the entries that both have. A zero vector has none: NaN."""
    both = ~(np.isnan(a) | np.isnan(b))
    a, b = np.where(both, a, 0), np.where(both, b, 0)
    aa, bb, ab = (np.einsum("...i,...i", *pair) for pair in ((a, a), (b, b), (a, b)))
    return np.clip(ratio(ab, np.sqrt(aa) * np.sqrt(bb)), -1, 1)


def _best_cosine(cosines: Array, steps: Array, counts: Array) -> Array:
    return np.fmax.reduce(column_means(cosines, counts), axis=1)


def _best_step(cosines: Array, steps: Array, counts: Array) -> Array:
    means = np.nan_to_num(column_means(cosines, counts), nan=-np.inf)
    return np.where(np.isfinite(means).any(axis=1), steps[means.argmax(axis=1)], np.nan)


class _BestCosine(Statistic):
    def bootstrap_inputs(self, data: ClaimRows) -> BootstrapInputs:
        (cosines, steps), best = data.columns, BEST_STEP.value(data)
        only = steps == best
        return BootstrapInputs((cosines[:, only], steps[only]), f", with the step held at {best:.0f}")

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        predicted, measured = cast(VectorRows, data).changes

        def best_mean(orders: Codes) -> Array:
            cosines = cosine(predicted, measured[orders])
            return np.fmax.reduce(ratio(np.nansum(cosines, axis=1), np.sum(~np.isnan(cosines), axis=1)), axis=1)

        if len(predicted) > 1:
            name = f"{phrases.capital(data.noun)} pairings shuffled, and the best step picked anew"
            everyone = np.zeros(len(predicted), np.intp)
            yield Shuffle(name, self, self.value(data), best_mean, everyone, width=predicted[0].size)


class _BestStep(Statistic):
    is_derived = True

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        if lack := self.too_few(data):
            return Interval(None, f"There is no telling how often it is the best: that {lack}.")
        step, draws = self.value(data), self.draws(data, by)
        share = phrases.percent(float(np.mean(draws == step)), 0)
        return Interval(
            None, f"Step {step:.0f} is the best in {share} of {len(draws):,} resamples of the {data.noun}s."
        )

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        return BEST_COSINE.nulls(data)


BEST_COSINE = _BestCosine(
    "best_cosine",
    "the best mean cosine",
    "The mean cosine of predicted and measured changes, at the step where it is highest.",
    CHANGES,
    Kernel(_best_cosine),
    Scale(chance=0.0, limits=(-1.0, 1.0)),
)
BEST_STEP = _BestStep(
    "best_step", "the best step", "The step with the highest mean cosine.", CHANGES, Kernel(_best_step), Scale(digits=0)
)

STATISTICS = (BEST_COSINE, BEST_STEP)
