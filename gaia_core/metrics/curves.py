"""The curves of a score, as frames to draw. scikit-learn and SciPy's statistics are slow to import, so wait for use."""

import numpy as np
import pandas as pd

from gaia_core.metrics.intervals import wilson
from gaia_core.metrics.outcomes import require_both_classes
from gaia_core.metrics.weighted import Array, Codes


def roc(scores: Array, labels: Array) -> pd.DataFrame:
    """`false_positive_rate` and `sensitivity` when every score at or above `threshold` is called, from (0, 0).

    >>> roc(np.array([1.0, 2]), np.array([0.0, 1]))["sensitivity"].tolist()
    [0.0, 1.0, 1.0]
    """
    from sklearn.metrics import roc_curve

    require_both_classes(labels)
    false, true, thresholds = roc_curve(labels, scores)
    return pd.DataFrame({"false_positive_rate": false, "sensitivity": true, "threshold": thresholds})


def precision_recall(scores: Array, labels: Array) -> pd.DataFrame:
    """`recall` and `precision` when every score at or above `threshold` is called, from a recall of 0.

    >>> precision_recall(np.array([1.0, 2]), np.array([0.0, 1]))["precision"].tolist()
    [1.0, 1.0, 0.5]
    """
    from sklearn.metrics import precision_recall_curve

    require_both_classes(labels)
    precision, recall, thresholds = precision_recall_curve(labels, scores, drop_intermediate=True)
    curve = pd.DataFrame({"recall": recall, "precision": precision, "threshold": np.r_[thresholds, np.inf]})
    return curve[::-1].reset_index(drop=True)


def calibration(probabilities: Array, labels: Array, bins: int = 10) -> pd.DataFrame:
    """In bins of about equal size: the mean `predicted`, the share `observed`, `n`, and Wilson's `low` and `high`.

    >>> calibration(np.array([0.1, 0.2, 0.8, 0.9]), np.array([0.0, 1, 1, 1]), bins=2)["observed"].tolist()
    [0.5, 1.0]
    """
    from sklearn.calibration import calibration_curve

    require_both_classes(labels)
    observed, predicted = calibration_curve(labels, probabilities, n_bins=bins, strategy="quantile")
    edges = np.percentile(probabilities, np.linspace(0, 1, bins + 1) * 100)  # scikit-learn's, which gives no sizes
    sizes = np.unique(np.searchsorted(edges[1:-1], probabilities), return_counts=True)[1]
    low, high = wilson(observed, sizes)
    return pd.DataFrame({"predicted": predicted, "observed": observed, "n": sizes, "low": low, "high": high})


def kaplan_meier(times: Array, events: Array) -> pd.DataFrame:
    """Π (1 − events / at risk) as `survival` at each `time` from 0, with the log-log 95% band and the `censored`.

    The band, `low` to `high`, is NaN where survival is 0 or 1.

    >>> kaplan_meier(np.array([1.0, 2, 3, 4]), np.array([1.0, 0, 1, 0]))["survival"].tolist()
    [1.0, 0.75, 0.75, 0.375, 0.375]
    """
    import warnings

    from scipy.stats import CensoredData, ecdf

    curve = ecdf(CensoredData.right_censored(times, events == 0)).sf
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # that the band has those gaps
        band = curve.confidence_interval(method="log-log")
    censored = pd.Series(1 - events).groupby(times).sum().reindex(curve.quantiles)
    return pd.DataFrame(
        {
            "time": np.r_[0, curve.quantiles],
            "survival": np.r_[1, curve.probabilities],
            "low": np.r_[np.nan, band.low.probabilities],
            "high": np.r_[np.nan, band.high.probabilities],
            "censored": np.r_[0, censored].astype(int),
        }
    )


def median_survival(curve: pd.DataFrame, line: str = "survival") -> float | None:
    """When a Kaplan–Meier curve reaches one half. None if it stays above.

    As in R, a curve that is flat at a half and then falls has its median in the middle of that stretch.

    >>> median_survival(kaplan_meier(np.array([1.0, 2, 4, 5]), np.ones(4)))
    3.0
    """
    reached, passed = (curve.loc[curve[line] < 0.5 + margin, "time"] for margin in (1e-8, -1e-8))
    if reached.empty:
        return None
    return float(reached.iloc[0] if passed.empty else (reached.iloc[0] + passed.iloc[0]) / 2)


def median_survival_interval(curve: pd.DataFrame) -> tuple[float | None, float | None]:
    """When each edge of the curve's 95% band reaches one half. An end that is not reached is None."""
    return median_survival(curve, "low"), median_survival(curve, "high")


def at_risk(times: Array, moments: Array) -> Codes:
    """How many patients are still followed at each moment: those whose time is not before it.

    >>> at_risk(np.array([1.0, 2, 3]), np.array([0.0, 2, 4])).tolist()
    [3, 2, 0]
    """
    return len(times) - np.searchsorted(np.sort(times), moments)
