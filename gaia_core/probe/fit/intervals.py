"""95% intervals for a task's score, a mean of tasks, and the paired difference of any two of those."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from gaia_core.probe.fit.designs import Design

LEVEL = 0.95
NOTE = (
    "Intervals are 95%, from 1,000 resamples of patients that all models share, widened for the noise of fitting the "
    "probe on other patients. No allowance is made for comparing many pairs."
)
_ROUNDING = 1e-6  # resampled scores are stored in single precision


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score, a mean of scores or a difference, with how far each shared resample moves it."""

    value: float
    deviations: np.ndarray = field(repr=False)  # already widened; NaN for a resample without a score

    @classmethod
    def of(cls, score: float, resampled: np.ndarray, design: Design) -> "Estimate":
        """One model's score on one task, from what is stored of it."""
        return cls(score, design.widening * (np.asarray(resampled, float) - score))

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.deviations - other.deviations)

    @cached_property
    def margin(self) -> float:
        """Half the width of the interval, or NaN if too few resamples have a score."""
        defined = self.deviations[~np.isnan(self.deviations)]
        return float(ndtri((1 + LEVEL) / 2) * defined.std(ddof=1)) if len(defined) > 1 else np.nan

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    @property
    def excludes_zero(self) -> bool:
        return self.low > _ROUNDING or self.high < -_ROUNDING


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The plain mean: of a family's tasks, or of a board's families."""
    value = float(np.mean([estimate.value for estimate in estimates]))
    return Estimate(value, np.mean([estimate.deviations for estimate in estimates], axis=0))


def alike(estimates: Sequence[Estimate]) -> np.ndarray:
    """For each pair of models, whether the interval of their difference holds 0."""
    same = np.ones((len(estimates), len(estimates)), bool)
    for one, other in combinations(range(len(estimates)), 2):
        same[one, other] = same[other, one] = not (estimates[one] - estimates[other]).excludes_zero
    return same
