"""Every statistic, by the id that a claim uses."""

from gaia_core.metrics import (
    alignment,
    calibration,
    classification,
    correlation,
    discrimination,
    precision_recall,
    prediction_error,
    proportions,
    ratios,
    survival,
)
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.study import Score, Study

_FAMILIES = (
    ratios.INTERACTIONS,
    discrimination.STATISTICS,
    correlation.STATISTICS,
    survival.STATISTICS,
    prediction_error.STATISTICS,
    precision_recall.STATISTICS,
    calibration.STATISTICS,
    classification.STATISTICS,
    ratios.STATISTICS,
    proportions.STATISTICS,
    alignment.STATISTICS,
)
STATISTICS: dict[str, Statistic] = {statistic.id: statistic for family in _FAMILIES for statistic in family}


def statistics_of(study: Study, score: Score | None = None) -> dict[str, Statistic]:
    """The statistics that this score has, or that any score of the study has. The first is the study's main one."""
    scores = [score] if score else study.scores
    return {id: statistic for id, statistic in STATISTICS.items() if not all(statistic.lacks(study, s) for s in scores)}
