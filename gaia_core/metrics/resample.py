"""Bootstraps, shuffles and leaving out, seeded and batched so that memory does not grow with the draws."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from gaia_core import progress
from gaia_core.metrics.weighted import Array, Codes

DRAWS = 10_000
SEED = 0
FEWEST_GROUPS = 10  # with fewer, resampling by group has too few distinct resamples to be believed
MOST_SORTED = 500  # rows, for which every shuffle is drawn on its own
_BATCH_CELLS = 1 << 16  # small enough to stay in the processor's cache
_MOST_KEPT = 64_000_000  # bytes of one set of draws; a larger one is drawn anew for each statistic

OfCounts = Callable[[Array], Array]
OfOrders = Callable[[Codes], Array]
Prepare = Callable[..., OfCounts]  # takes a statistic's columns, and does what need not be done for each resample


def batches(total: int, width: int) -> Iterator[range]:
    """Split `total` resamples of `width` cells each into batches of a bounded size."""
    size = max(1, _BATCH_CELLS // width, min(16, (_BATCH_CELLS << 5) // width))
    return (range(start, min(start + size, total)) for start in progress.steps(range(0, total, size)))


def _drawn_counts(size: int, draws: int, seed: int) -> Iterator[NDArray[np.intp]]:
    rng = np.random.default_rng(seed)
    for batch in batches(draws, size):
        picks = rng.integers(size, size=(len(batch), size))
        picks += size * np.arange(len(batch))[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)


@lru_cache(2)
def _kept_counts(size: int, draws: int, seed: int) -> list[NDArray[np.uint8]]:
    """The draws depend on the number of groups alone, so every statistic of the same rows can share them."""
    return [counts.astype(np.uint8) for counts in _drawn_counts(size, draws, seed)]


def bootstrap(statistic: OfCounts, groups: Codes, draws: int = 0, seed: int = SEED) -> Array:
    """The statistic of each draw of groups with replacement. With a group a row, this is the plain bootstrap.

    The counts are floats, unless the statistic has `takes_integers` set.
    """
    size, draws = int(groups.max()) + 1, draws or DRAWS
    count_type = None if getattr(statistic, "takes_integers", False) else float
    values = []
    is_kept = size * draws <= _MOST_KEPT
    for counts in progress.steps(_kept_counts(size, draws, seed)) if is_kept else _drawn_counts(size, draws, seed):
        for batch in batches(len(counts), len(groups)):
            part = counts[batch.start : batch.stop]
            values.append(statistic(np.asarray(part if size == len(groups) else part[:, groups], count_type)))
    return np.concatenate(values)


@cache
def prepared(statistic: Callable[..., Array]) -> Prepare:
    """A statistic of (*columns, counts) as one that takes its columns first."""

    def prepare(*columns: Array) -> OfCounts:
        return partial(statistic, *columns)

    return prepare


def bootstrapped(prepare: Prepare, columns: Sequence[Array], groups: Codes) -> Array:
    """`bootstrap` of a statistic of these columns. The latest results are remembered, so never change one in place."""
    numbers = tuple((column.shape, column.astype(float).tobytes()) for column in columns)
    return _bootstrapped(prepare, numbers, groups.astype(np.intp).tobytes(), DRAWS)


@lru_cache(32)
def _bootstrapped(
    prepare: Prepare, numbers: tuple[tuple[tuple[int, ...], bytes], ...], groups: bytes, draws: int
) -> Array:
    columns = (np.frombuffer(column).reshape(shape) for shape, column in numbers)
    return bootstrap(prepare(*columns), np.frombuffer(groups, np.intp), draws)


def forget() -> None:
    """Drop the remembered draws, so that the next bootstrap does all its work."""
    _kept_counts.cache_clear()
    _bootstrapped.cache_clear()


def percentile_interval(values: Array) -> tuple[float, float] | None:
    """The middle 95% of the draws that have a value. None if those are under half of all draws."""
    defined = values[~np.isnan(values)]
    if 2 * len(defined) < len(values):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def interval(prepare: Prepare, columns: Sequence[Array], groups: Codes) -> tuple[float, float] | None:
    """The 95% percentile-bootstrap interval. None with too few rows, or if most draws have no value."""
    return percentile_interval(bootstrapped(prepare, columns, groups)) if len(groups) >= 8 else None


def leave_out(statistic: OfCounts, groups: Codes, left: Codes | None = None) -> Array:
    """The statistic without each group in turn, or without each of the groups in `left`."""
    left = np.arange(groups.max() + 1) if left is None else left
    parts = batches(len(left), len(groups))
    return np.concatenate([statistic((groups != left[part.start : part.stop, None]).astype(float)) for part in parts])


def _orders(strata: Codes, size: int, rng: np.random.Generator) -> Codes:
    """That many random orders, in which rows only trade places within their stratum."""
    n = len(strata)
    row_bits = (1 << n.bit_length()) - 1
    # Each row's number rides in the last bits of its random key, since a sort is far quicker than an argsort.
    keys = (rng.random((size, n)) + strata).view(np.int64)
    keys &= ~row_bits
    keys |= np.arange(n)
    keys.sort(axis=1)
    keys &= row_bits
    return keys.take(np.argsort(np.argsort(strata, kind="stable")), axis=1) if strata.any() else keys


def _composed_orders(strata: Codes, draws: int, rng: np.random.Generator, width: int) -> Iterator[Codes]:
    """Each of √draws random orders, followed by each of as many others, which saves nearly all the sorting.

    Every result is uniform and any two are independent, so a share of them varies as that of independent draws does.
    """
    firsts = _orders(strata, isqrt(draws), rng)
    for start in progress.steps(range(0, draws, len(firsts))):
        (second,) = _orders(strata, 1, rng)
        for batch in batches(min(len(firsts), draws - start), len(strata) * width):
            yield firsts[batch.start : batch.stop].take(second, axis=1)


def shuffle(statistic: OfOrders, strata: Codes, draws: int = 0, seed: int = SEED, width: int = 1) -> Array:
    """The statistic of each shuffle, given as a matrix of row orders. Rows only trade places within their stratum.

    `width` is the number of cells that the statistic holds for each row.
    """
    rng, draws = np.random.default_rng(seed), draws or DRAWS
    if len(strata) > MOST_SORTED:
        every = _composed_orders(strata, draws, rng, width)
    else:
        every = (_orders(strata, len(batch), rng) for batch in batches(draws, len(strata) * width))
    return np.concatenate([statistic(orders) for orders in every])


def sampled_p(null: Array, real: float, *, higher: bool = True) -> float:
    """(hits + 1) / (draws + 1), one-sided. A draw that differs from the real value by rounding alone is a hit."""
    ahead = null - real if higher else real - null
    return (int(np.sum(ahead >= -1e-12 * max(1, abs(real)))) + 1) / (int(np.sum(~np.isnan(null))) + 1)
