"""Did a row pass because of its own pathway, or because every gene moved together? The answer is its reading."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from gaia_core.biology.genes import CANCELLED
from gaia_core.metrics import resample
from gaia_core.metrics.weighted import Array, Codes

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
    signed, members, others = sign * weights[inside], changes[inside], changes[~inside]
    noise = CANCELLED * float(np.abs(signed) @ np.abs(members))
    score = _unless_cancelled(float(signed @ members), noise)
    background = None
    if len(others) >= FEWEST_BACKGROUND:
        random = _random_scores(np.sort(others), np.sort(signed))
        percentile = 50 * (np.sum(random < score - noise) + np.sum(random <= score + noise)) / RANDOM_SETS
        adjusted = _unless_cancelled(float(signed @ (members - others.mean())), noise)
        background = Background(len(others), float(others.mean()), adjusted, random, float(percentile))
    return ShiftAudit(len(members), int(np.sum(members < 0)), score, int(np.sum(signed * members > 0)), background)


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


BEYOND_PERCENTILE = 95
HIDDEN_PERCENTILE = 99  # stricter, since a failing row has no second test to agree with it
LEAST_LEFT = 0.5  # of the score, once the mean shift is removed


@dataclass(frozen=True)
class Reading:
    """One verdict. `id` is its name in JSON and URLs."""

    id: str
    label: str
    meaning: str
    of_one: str  # completes "1 row ..."
    of_many: str

    def said_of(self, rows: int) -> str:
        return self.of_one if rows == 1 else self.of_many


BEYOND_SHIFT = Reading(
    "beyond_shift",
    "Beyond a shift",
    "It passes, and the pathway's own genes moved further than the rest.",
    "goes beyond a shift of all genes",
    "go beyond a shift of all genes",
)
SHIFT = Reading(
    "shift",
    "Only a shift",
    "It passes, but a drift of all genes, in the pathway or not, makes up most or all of its score.",
    "passes only by a shift",
    "pass only by a shift",
)
WEAK = Reading(
    "weak", "Weak pass", "It passes, though genes picked at random often score as high.", "passes weakly", "pass weakly"
)
FAILS = Reading("fails", "Fails", "Its score is zero, or has the wrong sign.", "fails", "fail")
HIDDEN = replace(  # a kind of failure, so it keeps that id
    FAILS,
    label="Fails, hidden by a shift",
    meaning="Against the other genes its pathway moved as expected, but all genes drifted further the other way.",
)
UNTESTED = Reading(
    "untested",
    "Shift not tested",
    "A shift of all genes cannot be ruled out without the changes of genes outside the pathway.",
    "cannot be tested",
    "cannot be tested",
)
READINGS = {reading.id: reading for reading in (BEYOND_SHIFT, SHIFT, WEAK, FAILS, UNTESTED)}
LABELS = {reading.id: reading.label for reading in READINGS.values()}


RULES = (
    f"A pass is “{SHIFT.label}” when under half of its score is left once the other genes' mean change is removed. "
    f"Otherwise it is “{BEYOND_SHIFT.label}” when it scores above at least {BEYOND_PERCENTILE}% of random gene sets, "
    f"and “{WEAK.label}” when it does not. A failure is hidden by a shift when it has the right sign without the "
    f"shift, and scores above at least {HIDDEN_PERCENTILE}% of the sets. The thresholds are ours."
)


def reading_of(audit: ShiftAudit) -> Reading:
    """The reading that `RULES` gives.

    >>> reading_of(ShiftAudit(genes=40, decreased=9, signed_score=-2.0, as_predicted=11, background=None)).id
    'fails'
    """
    background = audit.background
    if audit.signed_score <= 0:
        is_hidden = background and background.adjusted_score > 0 and background.percentile >= HIDDEN_PERCENTILE
        return HIDDEN if is_hidden else FAILS
    if background is None:
        return UNTESTED
    if background.adjusted_score < LEAST_LEFT * audit.signed_score:
        return SHIFT
    return BEYOND_SHIFT if background.percentile >= BEYOND_PERCENTILE else WEAK


def reading_in(row: Mapping[str, Any]) -> Reading:
    """The reading of a row that has the columns `reading` and `hidden_by_shift`."""
    return HIDDEN if row["hidden_by_shift"] else READINGS[row["reading"]]
