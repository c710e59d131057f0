"""Did a row pass because of its own pathway, or because every gene moved together?"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gaia_core.biology.genes import CANCELLED
from gaia_core.metrics.kernels import resample
from gaia_core.metrics.kernels.weighted import Array, Codes

FEWEST_BACKGROUND = 10
RANDOM_SETS = 2_000
_GENES_AT_ONCE = 256  # of each random set, so that memory does not grow with the pathway


@dataclass(frozen=True)
class Background:
    """A row's readout set against the measured genes outside it. Scores are signed: above zero passes."""

    genes: int
    mean_shift: float
    adjusted_score: float  # with the mean shift taken from every gene
    random_scores: Array
    percentile: float  # descriptive, not a p: a pathway's genes are correlated and random ones are not


@dataclass(frozen=True)
class ShiftAudit:
    """What one row's genes say about its pass."""

    genes: int
    decreased: int
    signed_score: float
    as_predicted: int  # genes that moved as their weight's sign and the expected direction predict
    background: Background | None


def audit_shift(changes: Array, weights: Array, sign: float) -> ShiftAudit:
    """Audit one row and edit. `weights` is NaN for a gene outside the readout, and `sign` is +1 for an expected rise.

    The signed score is sign × Σ w·d. Without the shift it is sign × Σ w(d − m), where m is the other genes' mean. The
    percentile is the score's place among random sets of other genes under the same weights, a tie counting half.
    Sets are drawn with replacement, so that a background smaller than the pathway still serves. The order of the
    genes does not matter.

    >>> audit_shift(np.full(12, -1.0), np.r_[2.0, 1.0, [np.nan] * 10], -1).background.adjusted_score
    0.0
    """
    inside = ~np.isnan(weights)
    signed, own, others = sign * weights[inside], changes[inside], changes[~inside]
    noise = CANCELLED * float(np.abs(signed) @ np.abs(own))
    score = _unless_cancelled(float(signed @ own), noise)
    background = None
    if len(others) >= FEWEST_BACKGROUND:
        random = _random_scores(np.sort(others), np.sort(signed))
        percentile = 50 * (np.sum(random < score - noise) + np.sum(random <= score + noise)) / RANDOM_SETS
        adjusted = _unless_cancelled(float(signed @ (own - others.mean())), noise)
        background = Background(len(others), float(others.mean()), adjusted, random, float(percentile))
    return ShiftAudit(len(own), int(np.sum(own < 0)), score, int(np.sum(signed * own > 0)), background)


def _random_scores(others: Array, weights: Array) -> Array:
    scores = np.zeros(RANDOM_SETS)
    for start in range(0, len(weights), _GENES_AT_ONCE):
        part = weights[start : start + _GENES_AT_ONCE]
        scores += part @ others.take(_picks(len(others), start)[: len(part)])
    return scores


@lru_cache(maxsize=4)
def _picks(background: int, start: int) -> Codes:
    """Which background gene stands in for each pathway gene in each set. Rows that measured as many genes share it."""
    return np.random.default_rng([resample.SEED, start]).integers(background, size=(_GENES_AT_ONCE, RANDOM_SETS))


def _unless_cancelled(score: float, noise: float) -> float:
    return score if abs(score) > noise else 0.0
