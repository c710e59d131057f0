"""Bootstraps, shuffles and leaving out, seeded and batched so that memory does not grow with the draws."""

from collections.abc import Callable, Iterator

import numpy as np

from gaia_core.stats.weighted import Array, Codes

DRAWS = 10_000
SEED = 0
FEWEST_GROUPS = 10  # with fewer, a bootstrap of groups has too few distinct resamples to be believed
_BATCH_CELLS = 1 << 16  # small enough to stay in the processor's cache

OfCounts = Callable[[Array], Array]


def batches(total: int, width: int) -> Iterator[range]:
    """Split `total` resamples of `width` cells each into batches of a bounded size."""
    size = max(1, _BATCH_CELLS // width, min(16, (_BATCH_CELLS << 5) // width))
    return (range(start, min(start + size, total)) for start in range(0, total, size))


def bootstrap(statistic: OfCounts, groups: Codes, draws: int = DRAWS, seed: int = SEED) -> Array:
    """The statistic of each draw of groups with replacement. With a group a row, this is the plain bootstrap."""
    rng, size = np.random.default_rng(seed), int(groups.max()) + 1
    values = []
    for batch in batches(draws, len(groups)):
        picks = rng.integers(size, size=(len(batch), size)) + size * np.arange(len(batch))[:, None]
        counts = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)
        values.append(statistic(counts if size == len(groups) else counts[:, groups]))
    return np.concatenate(values)


def percentile_interval(values: Array) -> tuple[float, float] | None:
    """The middle 95% of the draws that have a value. None if those are under half of all draws."""
    defined = values[~np.isnan(values)]
    if 2 * len(defined) < len(values):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def leave_out(statistic: OfCounts, groups: Codes, left: Codes | None = None) -> Array:
    """The statistic without each group in turn, or without each of the groups in `left`."""
    left = np.arange(groups.max() + 1) if left is None else left
    parts = batches(len(left), len(groups))
    return np.concatenate([statistic((groups != left[part.start : part.stop, None]).astype(float)) for part in parts])


def shuffle(
    statistic: Callable[[Codes], Array], strata: Codes, draws: int = DRAWS, seed: int = SEED, width: int = 1
) -> Array:
    """The statistic of each shuffle, given as a matrix of row orders. Rows only trade places within their stratum.

    `width` is the number of cells that the statistic holds for each row.
    """
    rng, home = np.random.default_rng(seed), np.argsort(strata, kind="stable")
    values = []
    for batch in batches(draws, len(strata) * width):
        orders = np.empty((len(batch), len(strata)), np.intp)
        orders[:, home] = np.argsort(rng.random(orders.shape) + strata, axis=1)
        values.append(statistic(orders))
    return np.concatenate(values)


def sampled_p(null: Array, real: float, *, higher: bool = True) -> float:
    """(hits + 1) / (draws + 1), one-sided. A draw that differs from the real value by rounding alone is a hit."""
    ahead = null - real if higher else real - null
    return (int(np.sum(ahead >= -1e-12 * max(1, abs(real)))) + 1) / (int(np.sum(~np.isnan(null))) + 1)
