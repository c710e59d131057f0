"""Ways to say how far a figure could move on other rows like these. A statistic names one as its `interval`."""

from gaia_core.metrics.kernels import intervals, resample
from gaia_core.metrics.kernels.resample import DRAWS, FEWEST_ROWS
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Ends, Interval, IntervalMethod, Statistic
from gaia_core.text import phrases

TOO_FEW = (
    f"There is no interval: a bootstrap of fewer than {phrases.spelled(FEWEST_ROWS)} rows comes out far too narrow."
)


def worded(statistic: Statistic, ends: Ends, method: str) -> Interval:
    """An interval, with the sentence that names its method."""
    return Interval(ends, f"The 95% interval of {statistic.name} is {statistic.span(ends)}, by {method}.")


def bootstrap(statistic: Statistic, data: ClaimRows, value: float, by: str) -> Interval:
    """The middle 95% of the statistic over draws, with replacement, of the rows or of the groups of `by`."""
    if len(data.rows) < FEWEST_ROWS:
        return Interval(None, TOO_FEW)
    if (ends := resample.percentile_interval(statistic.draws(data, by))) is None:
        return Interval(None, "Most resamples of these rows have no value, so there is no interval.")
    units = phrases.count(len(data.rows), data.noun)
    if by:
        units = f"{data.codes(by).max() + 1:,} groups by {data.phrase(by)}"
    method = f"{DRAWS:,} percentile-bootstrap draws of the {units}{statistic.resampled(data).clause}"
    return worded(statistic, ends, method)


def newcombe(statistic: Statistic, data: ClaimRows, value: float, by: str) -> Interval:
    """Newcombe's interval of an AUC. It takes rows to be independent, so groups are bootstrapped instead."""
    if by:
        return bootstrap(statistic, data, value, by)
    responders = int(data.columns[1].sum())
    ends = intervals.newcombe(value, responders, len(data.rows) - responders)
    return worded(statistic, ends, "Newcombe's score method")


def wilson(statistic: Statistic, data: ClaimRows, value: float, by: str) -> Interval:
    """Wilson's interval of the share of rows that are flagged."""
    return bootstrap(statistic, data, value, by) if by else _wilson(statistic, value, len(data.rows), 1)


def wilson_of_count(statistic: Statistic, data: ClaimRows, value: float, by: str) -> Interval:
    """Wilson's interval, times the number of rows."""
    n = len(data.rows)
    return bootstrap(statistic, data, value, by) if by else _wilson(statistic, value / n, n, n)


def _wilson(statistic: Statistic, share: float, n: int, scale: int) -> Interval:
    low, high = (float(scale * end) for end in intervals.wilson(share, n))
    return worded(statistic, (low, high), "Wilson's method, with rows taken as independent")


def none(reason: str) -> IntervalMethod:
    """For a figure that has no interval."""
    return lambda *_: Interval(None, reason)
