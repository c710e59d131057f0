"""Statistics of one column of flags or fractions."""

from gaia_core.metrics import intervals, nulls
from gaia_core.metrics.kernels import weighted
from gaia_core.metrics.statistic import Statistic

DECLARED = {
    "pass_rate": Statistic(
        "the pass rate", weighted.mean, ("flags",), intervals.wilson, nulls.none, digits=1, unit="%"
    ),
    "count": Statistic(
        "the count", weighted.total, ("flags",), intervals.wilson_of_count, nulls.none, digits=0, has_direction=False
    ),
    "median_share": Statistic(
        "the median share",
        weighted.median,
        ("shares",),
        intervals.bootstrap,
        nulls.none,
        digits=1,
        unit="%",
        has_direction=False,
    ),
}
