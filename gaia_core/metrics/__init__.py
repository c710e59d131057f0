"""Every statistic that a claim can be, by the name that a declaration uses. Each kind of rows has a file."""

from gaia_core.metrics import amounts, labels, shares, studies, vectors
from gaia_core.metrics.direction import with_reversal_hint
from gaia_core.metrics.statistic import Statistic

__all__ = ["STATISTICS", "Statistic"]

STATISTICS: dict[str, Statistic] = (
    amounts.DECLARED | labels.DECLARED | vectors.DECLARED | shares.DECLARED | studies.DECLARED
)
STATISTICS |= {name: with_reversal_hint(statistic) for name, statistic in STATISTICS.items() if statistic.pairs}
