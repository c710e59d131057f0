"""Statistics of a score against a time that may be censored. `events` is 1 where the event was seen at that time.

As in `weighted`, each takes a (resamples, rows) matrix of counts and gives one value a resample, NaN where it is
undefined. A higher score stands for a longer time.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaia_core.errors import Undefined
from gaia_core.metrics.discrimination import PAIRS, ShareOfPairs
from gaia_core.metrics.intervals import Interval
from gaia_core.metrics.outcomes import SURVIVAL
from gaia_core.metrics.pairs import count_pairs, null_moments
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import P_VALUE
from gaia_core.metrics.scores import CALLS
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.metrics.weighted import (
    Array,
    Codes,
    any_row,
    ratio,
)


class _Split(NamedTuple):
    """The pairs that one halving of the times separates: an event in an earlier half, anybody in its later half."""

    halves: Codes  # which pair of halves each row is in
    earlier: Codes
    later: Codes  # sorted by half, then by score
    first: Codes  # for each earlier row, the places in `later` at which its partners start,
    tied: Codes  # reach its score,
    above: Codes  # pass its score,
    end: Codes  # and end


class Concordance:
    """Harrell's C-index of fixed rows, as a function of the counts. With `groups`, only pairs within a group count.

    The times are halved again and again, as in a merge sort, and every pair is parted by exactly one halving. The
    sorting is done once, here, so a resample takes n log n additions and no pair is ever stored.
    """

    def __init__(self, scores: Array, times: Array, events: Array, groups: Array | None = None) -> None:
        n = len(scores)
        codes = np.zeros(n, np.intp) if groups is None else groups.astype(np.intp)
        self._ranks = score_rank = np.unique(scores, return_inverse=True)[1]
        event_times = np.unique(times[events == 1])
        # Events take the odd places. Whoever is censored at an event's time comes after it.
        place = 2 * np.searchsorted(event_times, times, "right") - (events == 1)
        self._splits = []
        for bit in range(int(place.max(initial=0)).bit_length()):
            is_later = (place >> bit) % 2 == 1
            half = (codes * (2 * n + 1) + (place >> (bit + 1))) * n
            earlier, later = np.flatnonzero(~is_later & (events == 1)), np.flatnonzero(is_later)
            later = later[np.argsort((half + score_rank)[later])]
            keys, start, rank = (half + score_rank)[later], half[earlier], score_rank[earlier]
            bounds = (np.searchsorted(keys, start + offset) for offset in (0, rank, rank + 1, n))
            self._splits.append(_Split(half // n, earlier, later, *bounds))

    def __call__(self, counts: Array) -> Array:
        return ratio(*self.pairs(counts))

    def pairs(self, counts: Array) -> tuple[Array, Array]:
        """In each resample, the concordant pairs with a tie as a half, and the comparable pairs."""
        across = np.ascontiguousarray(counts.T, np.int32)
        twice_won, comparable = np.zeros((2, len(counts)), np.int64)
        for split in self._splits:
            running = np.zeros((len(split.later) + 1, len(counts)), np.int32)
            np.cumsum(across[split.later], axis=0, out=running[1:])
            weights, end = across[split.earlier], running[split.end]
            twice_won += (weights * (2 * end - running[split.tied] - running[split.above])).sum(axis=0)
            comparable += (weights * (end - running[split.first])).sum(axis=0)
        return twice_won / 2, comparable.astype(float)

    def shuffled(self, orders: Codes) -> Array:
        """The C-index with row i given the time and event of row `order[i]`, for each order.

        In each halving, an event's place among the sorted scores tells how many of its partners score lower.
        """
        n = len(self._ranks)
        ranks = _moved(2 * self._ranks.astype(np.int32 if n < 30_000 else np.int64), orders)
        sides = (0, 1) if self._ranks.max() < n - 1 else (0,)  # an event is sorted before its ties, and then after them
        twice_lost, comparable = np.zeros(len(orders)), 0
        for split in self._splits:
            rows, events = np.r_[split.earlier, split.later], len(split.earlier)
            start = (2 * n * np.unique(split.halves[rows], return_inverse=True)[1]).astype(ranks.dtype)
            comparable += int(np.sum(split.end - split.first))
            for side in sides:
                keys = ranks.take(rows, axis=1) + (start + ((np.arange(len(rows)) < events) == side))
                keys.sort(axis=1)
                places = ((keys & 1) == side) @ np.arange(len(rows), dtype=float)
                twice_lost += (places - events * (events - 1) / 2 - split.first.sum()) * 2 / len(sides)
        return 1 - ratio(twice_lost / 2, np.asarray(float(comparable)))


def _moved(values: NDArray[Any], orders: Codes) -> NDArray[Any]:
    """For each order, the value that meets each row's outcome."""
    moved = np.empty(orders.shape, values.dtype)
    np.put_along_axis(moved, orders, values[None], axis=1)
    return moved


def c_index(scores: Array, times: Array, events: Array, counts: Array) -> Array:
    """Harrell's C: of the pairs in which one patient is known to outlive the other, the share where that one scores
    higher. A tie in score counts a half. A patient censored at another's time of event outlived them.

    >>> c_index(np.array([1.0, 3, 2]), np.array([5.0, 6, 7]), np.ones(3), np.ones((1, 3))).round(4).tolist()
    [0.6667]
    """
    return Concordance(scores, times, events)(counts)


def logrank_z(calls: Array, times: Array, events: Array, counts: Array) -> Array:
    """The log-rank statistic, Σ (E − O) / √Σ V: above zero where the called patients have fewer events than expected.

    At each time with d events among n at risk, of whom a share s was called, E = d s and
    V = d s (1 − s)(n − d) / (n − 1). O is the number of events among the called.
    """
    order = np.argsort(-times, kind="stable")
    starts = np.unique(-times[order], return_index=True)[1]
    ordered = counts[:, order].astype(float)

    def by_time(values: Array) -> Array:
        return np.add.reduceat(ordered * values[order], starts, axis=1)

    at_risk, died = by_time(np.ones(len(times))).cumsum(axis=1), by_time(events)
    return _z(by_time(calls).cumsum(axis=1), at_risk, died, counts @ (calls * events))


def logrank_p(calls: Array, times: Array, events: Array, counts: Array) -> Array:
    """The two-sided p of the log-rank test between the called patients and the rest: 2 Φ(−|z|).

    >>> logrank_p(np.array([0.0, 0, 1, 1]), np.arange(4.0), np.ones(4), np.ones((1, 4))).round(4).tolist()
    [0.0896]
    """
    return _two_sided(logrank_z(calls, times, events, counts))


def shuffled_logrank_p(calls: Array, times: Array, events: Array) -> Callable[[Codes], Array]:
    """`logrank_p` with row i given the time and event of row `order[i]`, as a function of a matrix of orders."""
    latest_first = np.argsort(-times, kind="stable")
    starts = np.unique(-times[latest_first], return_index=True)[1]
    at_risk, died = np.r_[starts[1:], len(times)], np.add.reduceat(events[latest_first], starts)

    def of_orders(orders: Codes) -> Array:
        moved = _moved(calls, orders)
        called_at_risk = moved.take(latest_first, axis=1).cumsum(axis=1).take(at_risk - 1, axis=1)
        return _two_sided(_z(called_at_risk, at_risk, died, moved @ events))

    return of_orders


def _z(called_at_risk: Array, at_risk: Array, died: Array, observed: Array) -> Array:
    share = called_at_risk / np.maximum(at_risk, 1)
    variance = died * share * (1 - share) * (at_risk - died) / np.maximum(at_risk - 1, 1)
    return ratio((died * share).sum(axis=1) - observed, np.sqrt(variance.sum(axis=1)))


def _two_sided(z: Array) -> Array:
    from scipy.special import erfc  # slow to import

    return erfc(np.abs(z) / np.sqrt(2))


def _a_pair(scores: Array, times: Array, events: Array) -> None:
    any_row(times)
    if not events.any():
        raise Undefined("It needs an event, and every patient is censored.")
    first = times[events == 1].min()
    if not np.any((times > first) | ((times == first) & (events == 0))):
        raise Undefined("No patient is known to have outlived another.")


def _two_arms(calls: Array, times: Array, events: Array) -> None:
    _a_pair(calls, times, events)
    if np.ptp(calls) == 0:
        raise Undefined(f"{'Every' if calls[0] else 'No'} patient meets the threshold, so there is one group.")
    if np.isnan(logrank_z(calls, times, events, np.ones((1, len(calls))))[0]):
        raise Undefined("No event falls while both groups are followed.")


class _LogRankP(Statistic):
    is_derived = True
    has_formula = True

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        return Interval(None, "A p has no interval of its own. The score's C-index has one.")


def logrank_scores(times: Array, events: Array) -> Array:
    """The events that each patient was expected to have by their time, less the one seen. Higher is longer-lived.

    >>> logrank_scores(np.array([1.0, 2]), np.array([1.0, 0])).tolist()
    [-0.5, 0.5]
    """
    _, places, sizes = np.unique(times, return_inverse=True, return_counts=True)
    return np.cumsum(np.bincount(places, events) / sizes[::-1].cumsum()[::-1])[places] - events


C_INDEX = ShareOfPairs(
    "c_index",
    "the C-index",
    "Harrell's C: of the pairs in which one patient is known to have the longer {outcome}, the share in which "
    "{score} favours that one. A tie counts a half. A patient censored at another's event outlived them.",
    SURVIVAL,
    Kernel(
        c_index,
        _a_pair,
        Concordance,
        lambda *columns: Concordance(*columns).shuffled,
        lambda *columns: count_pairs(*columns).influence,
        null_moments,
        lambda *columns: count_pairs(*columns).share,
    ),
    PAIRS,
    prominence="headline",
)
LOGRANK_P = _LogRankP(
    "logrank_p",
    "the log-rank p",
    "The two-sided log-rank test of {outcome}, between the patients with {call} and the rest.",
    SURVIVAL,
    Kernel(logrank_p, _two_arms, shuffled=shuffled_logrank_p),
    replace(P_VALUE, describes_only=True),
    CALLS,
)

STATISTICS = (C_INDEX, LOGRANK_P)
