"""Statistics of many resamples at once.

Each function takes the data and `counts`, a (resamples, rows) matrix of how often each resample holds each row, and
gives one value a resample, NaN where it is undefined. A bootstrap, a bootstrap by group and leaving rows out differ
only in their counts, and no resample is ever copied or sorted.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gaia_core.errors import Undefined

Array = NDArray[np.float64]
Codes = NDArray[np.intp]  # the group of each row, numbered from 0


def ratio(top: Array, bottom: Array) -> Array:
    """top / bottom, and NaN where the bottom is not above zero."""
    return np.divide(top, bottom, out=np.full(np.broadcast(top, bottom).shape, np.nan), where=bottom > 0)


def mean(values: Array, counts: Array) -> Array:
    """Σ c v / Σ c. Of 1 counted once and 4 counted twice, 3."""
    return ratio(counts @ values, counts.sum(axis=1))


def mean_influence(values: Array) -> Array:
    """Each value's share in the error of their mean."""
    return (values - values.mean()) / len(values)


def total(values: Array, counts: Array) -> Array:
    """Σ c v. Of 1 counted once and 4 counted twice, 9."""
    return counts @ values


def column_means(values: Array, counts: Array) -> Array:
    """The mean of each column of a (rows, columns) matrix, passing over NaN."""
    return ratio(counts @ np.nan_to_num(values), counts @ ~np.isnan(values))


def median(values: Array, counts: Array) -> Array:
    """The middle value, or the mean of the middle two. Of 1 counted once and 4 counted twice, 4."""
    order = np.argsort(values)
    reached = counts[:, order].cumsum(axis=1)
    size = reached[:, -1:]
    lower, upper = (reached >= size / 2).argmax(axis=1), (reached > size / 2).argmax(axis=1)
    return np.where(size[:, 0] > 0, (values[order][lower] + values[order][upper]) / 2, np.nan)


Weighted = Callable[..., Array]  # (*columns, counts) -> one value a resample


Needs = Callable[..., None]  # (*columns), raising `Undefined` if they cannot have a value


def any_row(*columns: Array) -> None:
    """Raise `Undefined` for no rows."""
    if not len(columns[0]):
        raise Undefined("It needs at least 1 row with values, and has 0.")


def value(statistic: Weighted, *columns: Array, needs: Needs = any_row) -> float:
    """A statistic with each row counted once."""
    needs(*columns)
    result = float(statistic(*columns, np.ones((1, len(columns[0]))))[0])
    if np.isnan(result):
        raise Undefined(f"The {'predicted' if np.ptp(columns[0]) == 0 else 'observed'} values are all the same.")
    return result


def ranks(values: Array) -> Array:
    """Ranks from 1, with ties given their average."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2


def others_mean(values: Array, groups: Codes) -> Array:
    """For each row, the mean of the other rows of its group: NaN for a row that is alone."""
    return ratio(np.bincount(groups, values)[groups] - values, np.bincount(groups)[groups].astype(float) - 1)


def others_median(values: Array) -> Array:
    """For each row, the median of all the other rows."""
    if len(values) < 2:
        return np.full(len(values), np.nan)
    ordered, place = np.sort(values), values.argsort().argsort()
    middle = ((len(values) - 2) // 2, (len(values) - 1) // 2)
    return np.mean([ordered[index + (place <= index)] for index in middle], axis=0)
