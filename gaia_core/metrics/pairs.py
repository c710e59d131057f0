"""Harrell's pairs, counted for each patient in n log n steps. An AUC is the case in which the labels are the times.

A pair is comparable if one patient is known to outlive the other, and with `groups` if both are in one group.
"""

from typing import NamedTuple

import numpy as np

from gaia_core.metrics.nulls import Moments, linear_moments
from gaia_core.metrics.weighted import Array, Codes

MOST_STRATA = 50  # for which a null's moments are worked out; they take time as the square


def _codes(values: Array | Codes) -> Codes:
    return np.unique(values, return_inverse=True)[1]


def _places(times: Array, events: Array) -> Codes:
    """The order of the outcomes. Whoever is censored at an event's time comes after it."""
    return 2 * _codes(times) + (events == 0)


def _partners(places: Codes, events: Array, groups: Codes | None = None) -> tuple[Array, Array]:
    """How many of their own group each patient is known to outlive, and how many are known to outlive them."""
    if groups is not None:
        places = _codes(groups * (places.max() + 1) + places)
    patients, ended = (np.r_[0, np.bincount(places, weights).cumsum()] for weights in (None, events))
    if groups is None:
        return ended[places], events * (len(places) - patients[places + 1])
    through, ended_through = np.bincount(groups).cumsum(), np.r_[0, np.bincount(groups, events).cumsum()]
    return ended[places] - ended_through[groups], events * (through[groups] - patients[places + 1])


def _inversions(ranks: Codes, events: Array) -> Codes:
    """For each of a row of distinct ranks: the earlier events that rank higher, and for an event the later ranks below.

    The row is split stably by each bit of the ranks in turn, and the highest bit in which two ranks differ tells their
    order. Padded to a power of two, every block that shares its higher bits has as many ones as zeros. The counts ride
    in the same integers as the ranks, so that one `take` moves both.
    """
    bits = max(1, (len(ranks) - 1).bit_length())
    packed = np.arange(1 << bits, dtype=np.int64)
    packed[: len(ranks)] = ranks | events.astype(np.int64) << bits
    steps, ended = np.arange(len(packed) // 2), np.zeros(len(packed) // 2 + 1, np.int64)
    for bit in reversed(range(bits)):
        is_high = (packed & (1 << bit)).astype(bool)
        high_at, low_at = np.flatnonzero(is_high), np.flatnonzero(~is_high)
        high, low, start = packed.take(high_at), packed.take(low_at), steps >> bit << bit
        is_event = high >> bits & 1
        np.cumsum(is_event, out=ended[1:])
        high += is_event * (start + (1 << bit) - high_at + steps) << bits + 1
        low += ended.take(low_at - steps) - ended.take(start) << bits + 1
        packed = np.concatenate([low, high])
    by_rank = np.empty_like(packed)
    by_rank[packed & (1 << bits) - 1] = packed >> bits + 1
    return by_rank[ranks]


class Pairs(NamedTuple):
    """For each patient: their concordant pairs less their discordant ones, and their comparable pairs."""

    lead: Array
    comparable: Array

    @property
    def share(self) -> float:
        """The share in order, with a tie as a half. NaN if no pair is comparable."""
        return float(0.5 + self.lead.sum() / total / 2) if (total := self.comparable.sum()) else np.nan

    @property
    def influence(self) -> Array:
        """The infinitesimal jackknife, as in R's `concordance`."""
        return (self.lead - (2 * self.share - 1) * self.comparable) / self.comparable.sum()


def count_pairs(scores: Array, times: Array, events: Array, groups: Array | None = None) -> Pairs:
    """A pair is concordant if the patient who lives longer has the higher score.

    >>> count_pairs(np.array([1.0, 3, 2]), np.array([5.0, 6, 7]), np.ones(3)).lead.tolist()
    [2.0, 0.0, 0.0]
    """
    n, levels, places = len(scores), _codes(scores), _places(times, events)
    codes = None if groups is None else groups.astype(np.intp)
    comparable = np.add(*_partners(places, events, codes))
    if codes is not None:
        levels, places = _codes(codes * n + levels), _codes(codes * 2 * n + places)
    has_ties = levels.max() < n - 1
    tied = np.add(*_partners(places, events, levels)) if has_ties else 0
    by_time = np.argsort(places * n + levels)
    ranks = levels[by_time]
    if has_ties:  # broken so that no tied pair is discordant
        ranks[np.argsort(ranks * n + np.arange(n))] = np.arange(n)
    discordant = np.empty(n)
    discordant[by_time] = _inversions(ranks, events[by_time])
    return Pairs(comparable - tied - 2 * discordant, comparable)


def null_variance(scores: Array, times: Array, events: Array, groups: Array | None = None) -> float:
    """The variance of the share when outcomes are shuffled within groups (Daniels, Biometrika 33:129, 1944)."""
    codes = np.zeros(len(scores), np.intp) if groups is None else groups.astype(np.intp)

    def sums(places: Codes, is_event: Array) -> tuple[np.ndarray, np.ndarray]:
        outlived, outlived_by = _partners(places, is_event, codes)
        pairs = np.bincount(codes, outlived + outlived_by)
        return pairs, np.bincount(codes, (outlived - outlived_by) ** 2) - pairs

    (untied, score_triples), (pairs, triples) = (
        sums(_codes(scores), np.ones(len(codes))),
        sums(_places(times, events), events),
    )
    n = np.bincount(codes).astype(float)
    variance = (4 * score_triples * triples / np.maximum(n - 2, 1) + 2 * untied * pairs) / np.maximum(n * (n - 1), 1)
    return float(variance.sum() / (2 * pairs.sum()) ** 2)


def null_moments(scores: Array, times: Array, events: Array, strata: Codes) -> Moments | None:
    """Of the share of all pairs, with outcomes shuffled within strata. The variance is that of Hájek's projection."""
    sizes = np.bincount(strata)
    if len(sizes) > MOST_STRATA:
        return None
    places = _places(times, events)
    of_scores = _leads(_codes(scores), np.ones(len(scores)), strata)
    of_outcomes = _leads(places, events, strata)
    if not linear_moments(of_scores.sum(axis=0), of_outcomes.sum(axis=0), strata):
        return None
    mean = variance = 0.0
    for stratum in np.flatnonzero(sizes):
        a, b = of_scores[:, strata == stratum] / sizes[:, None], of_outcomes[:, strata == stratum]
        mean += a.mean(axis=1) @ b.sum(axis=1)
        a, b = a - a.mean(axis=1, keepdims=True), b - b.mean(axis=1, keepdims=True)
        variance += 4 * np.sum((a @ a.T) * (b @ b.T)) / max(sizes[stratum] - 1, 1)
    twice_comparable = 2 * np.add(*_partners(places, events)).sum()
    return Moments(float(0.5 + mean / twice_comparable), float(np.sqrt(variance) / twice_comparable))


def _leads(places: Codes, events: Array, strata: Codes) -> Array:
    """By stratum and patient: how many of that stratum the patient outlives, less how many of it outlive them."""
    leads = np.empty((strata.max() + 1, len(places)))
    for stratum, lead in enumerate(leads):
        members = strata == stratum
        patients, ended = (np.r_[0, np.bincount(places, weights).cumsum()] for weights in (members, members * events))
        lead[:] = ended[places] - events * (patients[-1] - patients[places + 1])
    return leads
