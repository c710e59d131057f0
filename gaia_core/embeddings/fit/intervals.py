"""95% intervals for a task's score, a mean of tasks, and the paired difference of any two of those.

Resampling the scored patients holds the fitted probes fixed, so alone it tells equal models apart up to a quarter of
the time. What is stored is those plain resamples. They are widened here, as they are read, from the task's design.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import ndtri, stdtrit

from gaia_core.embeddings.fit.designs import Design

RESAMPLES = 1000
LEVEL = 0.95
NOTE = (
    "Intervals are 95%, from 1,000 resamples of patients that all models share, widened for the noise of fitting the "
    "probe on other patients. No allowance is made for comparing many pairs."
)
_ROUNDING = 1e-6  # resampled scores are stored in single precision
_Z = float(ndtri((1 + LEVEL) / 2))
_UNSEEN_ERRORS = 3  # the rule of three: so many patients may be expected to go wrong when none was seen to


def patient_counts(dataset_id: str, subjects: np.ndarray) -> np.ndarray:
    """How many times each sample counts in each resample, as (resample, sample).

    This is the Poisson bootstrap: a patient is drawn Poisson(1) times, with all their samples. The draws are seeded
    by the patient's own id, so they are the same in every repeat, for every model, and in every task on the dataset,
    even one that has only some of its patients. Repeats and overlapping tasks thus never pass for more patients.
    """
    names, rows = np.unique(subjects, return_inverse=True)
    seeds = (hashlib.sha256(f"{dataset_id}\0{name}".encode()).digest() for name in names)
    draws = [np.random.default_rng(int.from_bytes(seed)).poisson(1, RESAMPLES) for seed in seeds]
    return np.array(draws, dtype=np.uint8)[rows].T


def widening(design: Design) -> float:
    """√(1 + refitting) · t / z, where t has Welch's degrees of freedom for the scored patients.

    Five folds of many patients give 1.5 with one repeat, and 1.6 with three.
    """
    sides = np.array(design.sides, float)
    freedom = np.sum(1 / sides) ** 2 / np.sum(1 / (sides**2 * np.maximum(sides - 1, 1)))
    return math.sqrt(1 + design.refitting) * float(stdtrit(freedom, (1 + LEVEL) / 2)) / _Z


def least_margin(design: Design) -> float:
    """What an AUROC's margin cannot fall below, although every resample of a perfect ranking is perfect too.

    It is the cost of ranking three patients of the rarer class at random: 3 · ½ / their number.
    """
    return _UNSEEN_ERRORS / 2 / min(design.sides) if design.classes else 0


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score, a mean of scores or a difference, with how far each shared resample moves it."""

    value: float
    deviations: np.ndarray = field(repr=False)  # already widened; NaN for a resample without a score
    unseen: float = 0  # variance that the resamples cannot show, taken to be independent of any other estimate's

    @classmethod
    def of(cls, score: float, resampled: np.ndarray, design: Design) -> "Estimate":
        """One model's score on one task, from what is stored of it."""
        deviations = widening(design) * (np.asarray(resampled, float) - score)
        shortfall = (least_margin(design) / _Z) ** 2 - _variance(deviations)
        return cls(score, deviations, shortfall if shortfall > 0 else 0)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.deviations - other.deviations, self.unseen + other.unseen)

    @cached_property
    def margin(self) -> float:
        """Half the width of the interval, or NaN if too few resamples have a score."""
        return _Z * math.sqrt(_variance(self.deviations) + self.unseen)

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def bounds(self, lowest: float) -> tuple[float, float]:
        """The interval of a score, cut to what its metric can be: from `lowest` to 1."""
        low, high = np.clip([self.low, self.high], lowest, 1).tolist()
        return low, high

    @property
    def excludes_zero(self) -> bool:
        return self.low > _ROUNDING or self.high < -_ROUNDING


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The plain mean: of a family's tasks, or of a board's families."""
    value = float(np.mean([estimate.value for estimate in estimates]))
    deviations = np.mean([estimate.deviations for estimate in estimates], axis=0)
    return Estimate(value, deviations, sum(estimate.unseen for estimate in estimates) / len(estimates) ** 2)


def alike(estimates: Sequence[Estimate]) -> np.ndarray:
    """For each pair of models, whether the interval of their difference holds 0."""
    same = np.ones((len(estimates), len(estimates)), bool)
    for one, other in combinations(range(len(estimates)), 2):
        same[one, other] = same[other, one] = not (estimates[one] - estimates[other]).excludes_zero
    return same


def _variance(deviations: np.ndarray) -> float:
    defined = deviations[~np.isnan(deviations)]
    return float(defined.var(ddof=1)) if len(defined) > 1 else math.nan
