"""Statistics of one column of flags or fractions, in which there is nothing to shuffle."""

from collections.abc import Iterator

import numpy as np

from gaia_core.metrics.intervals import Interval, wilson
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import RESULT
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.metrics.weighted import mean, median, total


class _OfOneColumn(Statistic):
    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        return iter(())


class _Flagged(_OfOneColumn):
    """The share or the number of rows that are flagged."""

    is_bootstrapped = False

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        if by:
            return super().interval(data, by)
        (flags,) = data.columns
        with_all_flagged = self.kernel.value(np.ones_like(flags))
        low, high = (float(with_all_flagged * end) for end in wilson(flags.mean(), len(flags)))
        return self.worded((low, high), "Wilson's method, with rows taken as independent")


STATISTICS = (
    _Flagged(
        "pass_rate", "the pass rate", "The share of rows that pass.", RESULT, Kernel(mean), Scale(digits=1, unit="%")
    ),
    _Flagged(
        "count",
        "the count",
        "The number of rows that are flagged.",
        RESULT,
        Kernel(total),
        Scale(digits=0, describes_only=True),
    ),
    _OfOneColumn(
        "median_share",
        "the median share",
        "The median of the rows' shares.",
        RESULT,
        Kernel(median),
        Scale(digits=1, unit="%", describes_only=True),
    ),
)
