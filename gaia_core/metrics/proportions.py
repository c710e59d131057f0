"""Statistics of one column of flags or fractions, in which there is nothing to shuffle."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import bdtr

from gaia_core.metrics.intervals import Interval, SmallSample, has_width, wilson_ends
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import RESULT
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.statistic import MANY_ROWS, SHARE, Kernel, Share, Statistic
from gaia_core.metrics.weighted import mean, mean_influence, median, total


class _OfOneColumn(Statistic):
    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        return iter(())


class _PassRate(_OfOneColumn, Share):
    has_formula = True

    def formula_interval(self, data: ClaimRows) -> Interval:
        ends = wilson_ends(self.value(data), len(data.rows))
        return self.worded(ends, "Wilson's method", ", with rows taken as independent")


class _Count(_OfOneColumn):
    """Its interval is that of the share of rows, times their number."""

    has_formula = True

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        share = PASS_RATE.interval(data, by)
        if not share.ends:
            return share
        low, high = (len(data.rows) * end for end in share.ends)
        detail = f", by {data.phrase(by)}" if by else ", with rows taken as independent"
        return self.worded((low, high), share.method, detail)


class _Median(_OfOneColumn):
    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        if by or len(data.rows) < MANY_ROWS:
            return super().interval(data, by)
        ends, method = _order_statistics(data, len(data.rows))
        return (
            self.worded(ends, method) if has_width(ends) else Interval(None, "There is no interval: too many rows tie.")
        )

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        """The jackknife fails for a median."""
        return _order_statistics(data, sample.units)


def _order_statistics(data: ClaimRows, units: int) -> tuple[Ends, str]:
    """The values between which the median lies in at least 95% of samples of so many independent units."""
    beyond = max(0, int(np.sum(bdtr(np.arange(units), units, 0.5) <= 0.025)) - 1) * len(data.rows) // units
    ordered = np.sort(data.columns[0])
    return (float(ordered[beyond]), float(ordered[-1 - beyond])), "order statistics"


PERCENT = replace(SHARE, digits=1, unit="%")
PASS_RATE = _PassRate(
    "pass_rate",
    "the pass rate",
    "The share of rows that pass.",
    RESULT,
    Kernel(mean, influence=mean_influence),
    PERCENT,
)
STATISTICS = (
    PASS_RATE,
    _Count(
        "count",
        "the count",
        "The number of rows that are flagged.",
        RESULT,
        Kernel(total, influence=lambda flags: flags - flags.mean()),
        Scale(digits=0, describes_only=True),
    ),
    _Median(
        "median_share",
        "the median share",
        "The median of the rows' shares.",
        RESULT,
        Kernel(median),
        replace(PERCENT, describes_only=True),
    ),
)
