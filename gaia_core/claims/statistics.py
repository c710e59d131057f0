"""The kinds of statistic that a claim can be. Stress tests attach to these, not to claims."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from gaia_core.claims.samples import Sample
from gaia_core.stats import metrics, weighted
from gaia_core.stats.exact import EXACT_UP_TO, auc_null
from gaia_core.stats.weighted import Array
from gaia_core.text import phrases

Family = Literal["correlation", "error", "auc", "p", "cosine", "step", "rate", "count", "median"]


@dataclass(frozen=True)
class Statistic:
    """`weighted` takes a sample's columns and a matrix of counts, and gives one value a resample."""

    name: str
    family: Family
    weighted: metrics.Weighted
    digits: int = 3
    unit: Literal["", "points", "%"] = ""

    @property
    def higher_is_better(self) -> bool:
        return self.family not in ("error", "p")

    @property
    def label(self) -> str:
        """The name and unit, for an axis or a header."""
        return phrases.capital(self.name.removeprefix("the ")) + (f" ({self.unit})" if self.unit else "")

    def value(self, sample: Sample) -> float:
        """The statistic of the sample's own rows. Raises `Undefined` with the reason if it has none."""
        if self.family == "p" and len(sample.rows):
            metrics.require_both_classes(sample.columns[1])
        return metrics.value(self.weighted, *sample.columns)

    def on(self, sample: Sample) -> Callable[[Array], Array]:
        """The statistic of this sample, as a function of the counts alone."""
        return partial(self.weighted, *sample.columns)

    def text(self, value: float | None, *, sign: bool = False) -> str:
        """A value as it is shown, without the word "points"."""
        sign = sign and value != 0
        if value is not None and self.unit == "%":
            return phrases.number(100 * value, self.digits, sign=sign) + "%"
        if value is not None and self.family == "p":
            return phrases.precise(value)
        return phrases.number(value, self.digits, sign=sign)

    def span(self, interval: tuple[float, float] | None, *, sign: bool = False) -> str:
        return f"{self.text(interval[0], sign=sign)} to {self.text(interval[1], sign=sign)}" if interval else ""


def _exact_p(scores: Array, labels: Array, counts: Array) -> Array:
    drawn = ((scores.repeat(row), labels.repeat(row)) for row in counts.astype(int))
    return np.array([auc_null(x, y).p if 0 < y.sum() < len(y) else np.nan for x, y in drawn])


def _best_cosine(cosines: Array, _: Array, counts: Array) -> Array:
    return np.fmax.reduce(weighted.column_means(cosines, counts), axis=1)


def _best_step(cosines: Array, steps: Array, counts: Array) -> Array:
    means = np.nan_to_num(weighted.column_means(cosines, counts), nan=-np.inf)
    return np.where(np.isfinite(means).any(axis=1), steps[means.argmax(axis=1)], np.nan)


STATISTICS = {
    "pearson": Statistic("Pearson", "correlation", weighted.pearson),
    "spearman": Statistic("Spearman", "correlation", weighted.spearman),
    "mae": Statistic("the MAE", "error", weighted.mae, 2, "points"),
    "rmse": Statistic("the RMSE", "error", weighted.rmse, 2, "points"),
    "auc": Statistic("the AUC", "auc", weighted.auc),
    "exact_p": Statistic("p", "p", _exact_p),
    "best_cosine": Statistic("the best mean cosine", "cosine", _best_cosine),
    "best_step": Statistic("the best step", "step", _best_step, 0),
    "pass_rate": Statistic("the pass rate", "rate", weighted.mean, 1, "%"),
    "count": Statistic("the count", "count", weighted.total, 0),
    "median_share": Statistic("the median share", "median", weighted.median, 1, "%"),
}
APPROXIMATE_P = (
    f"Beyond {EXACT_UP_TO} patients, p comes from the normal approximation, corrected for ties and continuity."
)
