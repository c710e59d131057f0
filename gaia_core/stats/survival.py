"""Statistics of a score against a time that may be censored. `events` is 1 where the event was seen at that time.

As in `weighted`, each takes a (resamples, rows) matrix of counts and gives one value a resample, NaN where it is
undefined. A higher score stands for a longer time.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import erfc

from gaia_core.stats.weighted import Array, Codes, ratio


class _Split(NamedTuple):
    """The pairs that one halving of the times separates: an event in an earlier half, anybody in its later half."""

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

    def __init__(self, scores: Array, times: Array, events: Array, groups: Codes | None = None) -> None:
        n = len(scores)
        groups = np.zeros(n, np.intp) if groups is None else groups
        score_rank = np.unique(scores, return_inverse=True)[1]
        event_times = np.unique(times[events == 1])
        # Events take the odd places. Whoever is censored at an event's time comes after it.
        place = 2 * np.searchsorted(event_times, times, "right") - (events == 1)
        self._splits = []
        for bit in range(int(place.max(initial=0)).bit_length()):
            is_later = (place >> bit) % 2 == 1
            half = (groups * (2 * n + 1) + (place >> (bit + 1))) * n
            earlier, later = np.flatnonzero(~is_later & (events == 1)), np.flatnonzero(is_later)
            later = later[np.argsort((half + score_rank)[later])]
            keys, start, own = (half + score_rank)[later], half[earlier], score_rank[earlier]
            bounds = (np.searchsorted(keys, start + offset) for offset in (0, own, own + 1, n))
            self._splits.append(_Split(earlier, later, *bounds))

    def __call__(self, counts: Array) -> Array:
        return ratio(*self.pairs(counts))

    def pairs(self, counts: Array) -> tuple[Array, Array]:
        """In each resample, the concordant pairs with a tie as a half, and the comparable pairs."""
        across = np.ascontiguousarray(counts.T, np.int32)
        twice_won, comparable = np.zeros((2, len(counts)), np.int64)
        for split in self._splits:
            running = np.zeros((len(split.later) + 1, len(counts)), np.int32)
            np.cumsum(across[split.later], axis=0, out=running[1:])
            own, end = across[split.earlier], running[split.end]
            twice_won += (own * (2 * end - running[split.tied] - running[split.above])).sum(axis=0)
            comparable += (own * (end - running[split.first])).sum(axis=0)
        return twice_won / 2, comparable.astype(float)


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
    share = by_time(calls).cumsum(axis=1) / np.maximum(at_risk, 1)
    variance = died * share * (1 - share) * (at_risk - died) / np.maximum(at_risk - 1, 1)
    return ratio((died * share).sum(axis=1) - counts @ (calls * events), np.sqrt(variance.sum(axis=1)))


def logrank_p(calls: Array, times: Array, events: Array, counts: Array) -> Array:
    """The two-sided p of the log-rank test between the called patients and the rest: 2 Φ(−|z|).

    >>> logrank_p(np.array([0.0, 0, 1, 1]), np.arange(4.0), np.ones(4), np.ones((1, 4))).round(4).tolist()
    [0.0896]
    """
    return erfc(np.abs(logrank_z(calls, times, events, counts)) / np.sqrt(2))
