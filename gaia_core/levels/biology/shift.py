"""Did a row pass because of its own pathway, or because every gene moved together?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.levels.biology.genes import CANCELLED
from gaia_core.stats import resample
from gaia_core.stats.weighted import Array
from gaia_core.text import phrases

FEWEST_BACKGROUND = 10
RANDOM_SETS = 2_000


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
    signed_score: float
    as_predicted: int  # genes that moved as their weight's sign and the expected direction predict
    background: Background | None

    @property
    def sentences(self) -> list[str]:
        """The findings in words."""
        moved = (
            f"{self.as_predicted:,} of {phrases.count(self.genes, 'readout gene')} "
            f"({phrases.percent(self.as_predicted / self.genes)}) moved as their weight's sign predicts."
        )
        if not (other := self.background):
            return [
                moved,
                f"Fewer than {FEWEST_BACKGROUND} genes outside the readout were measured, so neither the removal of "
                "the mean shift nor the comparison with random gene sets can be run.",
            ]
        verb = {(True, True): "still passes", (True, False): "no longer passes", (False, True): "would pass"}.get(
            (self.signed_score > 0, other.adjusted_score > 0), "still fails"
        )
        kept = other.adjusted_score / self.signed_score if self.signed_score else 0
        left = f" ({phrases.percent(kept, 0)} of it)" if 0 < kept <= 1 else ""
        return [
            moved,
            f"The {other.genes:,} other genes moved by {phrases.precise(other.mean_shift)} on average. With that "
            f"removed, the signed score goes from {phrases.precise(self.signed_score)} to "
            f"{phrases.precise(other.adjusted_score)}{left}, and the row {verb}.",
            f"The score is above {phrases.number(other.percentile, 1)}% of {RANDOM_SETS:,} random sets of other genes "
            "with the same weights. This is descriptive, not a p: pathway genes are correlated.",
        ]


def audit_shift(genes: pd.DataFrame, sign: float) -> ShiftAudit:
    """Audit one row and edit. `genes` has `delta` and `weight`, NaN outside the readout; `sign` is +1 for a rise.

    Random sets are drawn with replacement, so that a background smaller than the pathway still serves.
    """
    inside = genes["weight"].notna().to_numpy()
    weights, deltas = sign * genes["weight"].to_numpy()[inside], genes["delta"].to_numpy()
    own, others = deltas[inside], deltas[~inside]
    noise = CANCELLED * np.abs(weights) @ np.abs(own)
    score, agreeing = _unless_cancelled(weights @ own, noise), int(np.sum(weights * own > 0))
    if len(others) < FEWEST_BACKGROUND:
        return ShiftAudit(len(own), score, agreeing, None)
    rng = np.random.default_rng(resample.SEED)
    batches = resample.batches(RANDOM_SETS, len(own))
    random = np.concatenate([rng.choice(others, (len(batch), len(own))) @ weights for batch in batches])
    percentile = 50 * (np.mean(random < score - noise) + np.mean(random <= score + noise))
    adjusted = _unless_cancelled(weights @ (own - others.mean()), noise)
    return ShiftAudit(len(own), score, agreeing, Background(len(others), others.mean(), adjusted, random, percentile))


def _unless_cancelled(score: float, noise: float) -> float:
    return float(score) if abs(score) > noise else 0.0
