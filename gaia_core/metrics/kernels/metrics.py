"""Statistics of one set of rows. One that has no value raises `Undefined`, which says why."""

from collections.abc import Callable

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics.kernels import weighted
from gaia_core.metrics.kernels.weighted import Array, Codes

Weighted = Callable[..., Array]  # (*columns, counts) -> one value a resample

Needs = Callable[..., None]  # (*columns), raising `Undefined` if they cannot have a value


def any_row(*columns: Array) -> None:
    """Raise `Undefined` for no rows."""
    if not len(columns[0]):
        raise Undefined("It needs at least 1 row with values, and has 0.")


def three_rows(*columns: Array) -> None:
    """Raise `Undefined` for fewer than three rows."""
    if len(columns[0]) < 3:
        raise Undefined(f"It needs at least 3 rows with values, and has {len(columns[0])}.")


def both_classes(scores: Array, labels: Array) -> None:
    """Raise `Undefined` unless there is a responder and a non-responder."""
    any_row(labels)
    require_both_classes(labels)


def value(statistic: Weighted, *columns: Array, needs: Needs = any_row) -> float:
    """One of the statistics in `weighted`, with each row counted once."""
    needs(*columns)
    result = float(statistic(*columns, np.ones((1, len(columns[0]))))[0])
    if np.isnan(result):
        raise Undefined(f"The {'predicted' if np.ptp(columns[0]) == 0 else 'observed'} values are all the same.")
    return result


def require_both_classes(labels: Array) -> None:
    """As `both_classes`, given the labels alone."""
    if not 0 < labels.sum() < len(labels):
        raise Undefined(f"It needs both outcomes, and there is no {'non-' if labels.any() else ''}responder.")


def ranks(values: Array) -> Array:
    """Ranks from 1, with ties given their average."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2


def cosine(a: Array, b: Array) -> Array:
    """The cosine along the last axis, over the entries that both have. A zero vector has none: NaN."""
    both = ~(np.isnan(a) | np.isnan(b))
    a, b = np.where(both, a, 0), np.where(both, b, 0)
    aa, bb, ab = (np.einsum("...i,...i", *pair) for pair in ((a, a), (b, b), (a, b)))
    return np.clip(weighted.ratio(ab, np.sqrt(aa) * np.sqrt(bb)), -1, 1)


def others_mean(values: Array, groups: Codes) -> Array:
    """For each row, the mean of the other rows of its group: NaN for a row that is alone."""
    return weighted.ratio(np.bincount(groups, values)[groups] - values, np.bincount(groups)[groups].astype(float) - 1)


def others_median(values: Array) -> Array:
    """For each row, the median of all the other rows."""
    if len(values) < 2:
        return np.full(len(values), np.nan)
    ordered, place = np.sort(values), values.argsort().argsort()
    middle = ((len(values) - 2) // 2, (len(values) - 1) // 2)
    return np.mean([ordered[index + (place <= index)] for index in middle], axis=0)


def noise_ceiling(rates: Array, sizes: Array) -> float:
    """The Pearson r expected between observed proportions and their true values, given binomial noise.

    sqrt(1 − mean(p(1 − p) / (n − 1)) / var(p)), with p each proportion and n its denominator.
    """
    if len(rates) < 3 or np.ptp(rates) == 0:
        raise Undefined("It needs three rows with a denominator, whose rates differ.")
    noise = np.mean(rates * (1 - rates) / (sizes - 1))
    return float(np.sqrt(max(0, 1 - noise / rates.var(ddof=1))))
