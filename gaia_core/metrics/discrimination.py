"""The AUC: how well a score ranks responders above non-responders."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics import pairs
from gaia_core.metrics.auc_null import EXACT_UP_TO, auc_null, shuffled_auc
from gaia_core.metrics.intervals import Interval, Z
from gaia_core.metrics.nulls import Moments, Null, Shuffle, linear_moments, p_text
from gaia_core.metrics.outcomes import RESPONSE, both_classes
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import P_VALUE
from gaia_core.metrics.statistic import SHARE, Kernel, Share, Statistic
from gaia_core.metrics.weighted import Array, Codes, ranks, ratio
from gaia_core.text import phrases


class Auc:
    """The AUC of fixed rows, as a function of the counts. With `groups`, only pairs within a group count.

    The negatives are sorted once, here. A resample then takes one running sum of their counts, which each positive
    looks up.
    """

    takes_integers = True  # of any width; their running sum is quicker than that of floats

    def __init__(self, scores: Array, labels: Array, groups: Array | None = None) -> None:
        n = len(scores)
        start = np.zeros(n, np.intp) if groups is None else groups.astype(np.intp) * n
        keys = start + np.unique(scores, return_inverse=True)[1]
        self._positives, negatives = np.flatnonzero(labels == 1), np.flatnonzero(labels != 1)
        self._negatives = negatives[np.argsort(keys[negatives])]
        ordered, positive_keys, start = keys[self._negatives], keys[self._positives], start[self._positives]
        self._below, self._level = (
            np.searchsorted(ordered, positive_keys),
            np.searchsorted(ordered, positive_keys, "right"),
        )
        self._has_ties = bool(np.any(self._below != self._level))
        self._span = None if groups is None else (np.searchsorted(ordered, start), np.searchsorted(ordered, start + n))

    def __call__(self, counts: Array) -> Array:
        wide = np.result_type(counts, np.int64)
        running = np.zeros((len(counts), len(self._negatives) + 1), wide)
        np.cumsum(counts.take(self._negatives, axis=1), axis=1, dtype=wide, out=running[:, 1:])
        positives = counts.take(self._positives, axis=1)

        def reached(places: Codes) -> Array:
            return np.einsum("ij,ij->i", positives, running.take(places, axis=1))

        won = (reached(self._below) + reached(self._level)) / 2 if self._has_ties else reached(self._below)
        if self._span is None:
            return ratio(won, positives.sum(axis=1) * running[:, -1])
        before, through = map(reached, self._span)
        return ratio(won - before, through - before)


def auc(scores: Array, labels: Array, counts: Array) -> Array:
    """The share of (positive, negative) pairs in which the positive scores higher. A tie counts a half.

    >>> auc(np.array([3.0, 2, 2, 1]), np.array([1.0, 1, 0, 0]), np.ones((1, 4))).tolist()
    [0.875]
    """
    return Auc(scores, labels)(counts)


def _from_ranks(scores: Array, labels: Array) -> float:
    positives, negatives = np.sort(scores[labels == 1]), np.sort(scores[labels != 1])
    twice_won = sum(int(np.searchsorted(negatives, positives, side).sum()) for side in ("left", "right"))
    return twice_won / (2 * len(positives) * len(negatives))


def _delong(scores: Array, labels: Array, groups: Array | None = None) -> Array:
    """The infinitesimal jackknife with n − 1 for each class is DeLong's variance (Biometrics 44:837, 1988)."""
    alike = np.where(labels == 1, labels.sum(), len(labels) - labels.sum())
    influence = pairs.count_pairs(scores, labels, np.ones(len(labels)), groups).influence
    return influence * np.sqrt(alike / np.maximum(alike - 1, 1))


def _null_moments(scores: Array, labels: Array, strata: Codes) -> Moments | None:
    lead = (ranks(scores) - (len(labels) + 1) / 2) / (labels.sum() * (len(labels) - labels.sum()))
    moments = linear_moments(lead, labels, strata)
    return Moments(0.5 + moments.mean, moments.spread) if moments else None


def newcombe(auc: float, positives: int, negatives: int) -> tuple[float, float]:
    """Newcombe's score-type interval for an AUC (Statistics in Medicine 25:559, 2006, method 5).

    It holds each θ with (AUC − θ)² ≤ z² V(θ), where, for class sizes m and n and h = (m + n) / 2 − 1,
    V(θ) = θ(1 − θ) [1 + h(1 − θ)/(2 − θ) + hθ/(1 + θ)] / mn. Cleared of fractions, its ends are roots of a quartic.
    A bootstrap covers too little at 11 patients, and has no width at an AUC of 1.
    """
    h = (positives + negatives) / 2 - 1
    cleared = np.array([-1, 1, 2])  # (2 − θ)(1 + θ), from the highest power down
    variance = np.convolve([-1, 1, 0], cleared + h * np.array([-2, 2, 1])) / (positives * negatives)
    roots = np.roots(np.convolve([1, -2 * auc, auc**2], cleared) - Z**2 * variance).real
    low, high = np.sort(roots[np.argsort(np.abs(roots - 0.5))[:2]])
    return float(np.clip(low, 0, auc)), float(np.clip(high, auc, 1))


APPROXIMATE_P = (
    f"Beyond {EXACT_UP_TO} patients, p comes from the normal approximation, corrected for ties and continuity."
)
PAIRS = replace(SHARE, chance=0.5)


def reversal_hint(scores: Sequence[str]) -> str:
    """One sentence on these reversed scores, or none if there are none."""
    if not scores:
        return ""
    they, their = ("it", "its") if len(scores) == 1 else ("they", "their")
    return (
        f"For {phrases.listing(scores)} the 95% interval lies wholly below 0.5, so {they} may run the other way: "
        f"check {their} “lower is better” setting."
    )


class ShareOfPairs(Share):
    """The share of pairs of patients that a score puts in order. Its kernel can count within groups."""

    counts_pairs = True
    is_correlation = True
    is_of_ranks = True

    def as_pairs(self, *columns: Array) -> tuple[Array, ...]:
        """Its kernel's columns as the scores, times and events that `pairs` takes, and then any groups."""
        return columns

    def left_out(self, data: ClaimRows, groups: Codes, left: Codes) -> Array:
        """One patient takes only their own pairs with them."""
        if not np.array_equal(groups, np.arange(len(groups))):
            return super().left_out(data, groups, left)
        lead, comparable = pairs.count_pairs(*self.as_pairs(*data.columns))
        return 0.5 + ratio(lead.sum() / 2 - lead[left], comparable.sum() / 2 - comparable[left]) / 2

    def trials(self, data: ClaimRows) -> float:
        return self.trials_of(*data.columns)

    def trials_of(self, *columns: Array) -> float:
        """As many as vary like this share does when the outcomes are shuffled. One event among many is worth three."""
        variance = pairs.null_variance(*self.as_pairs(*columns))
        return 0.25 / variance if variance else np.inf

    def is_reversed(self, interval: tuple[float, float] | None) -> bool:
        return interval is not None and interval[1] < 0.5

    def caution(self, data: ClaimRows) -> str:
        with suppress(Undefined):
            may_be_reversed = data.may_be_reversed and not data.arm  # a poor prognosis can mark those who benefit
            if may_be_reversed and self.value(data) < 0.5 and self.is_reversed(self.interval(data).ends):
                return reversal_hint([data.owner])
        return ""


class _Auc(ShareOfPairs):
    ranks_labels = True
    has_formula = True
    large_sample_method = "DeLong's method"

    def as_pairs(self, *columns: Array) -> tuple[Array, ...]:
        return *columns[:2], np.ones(len(columns[0])), *columns[2:]

    def formula_interval(self, data: ClaimRows) -> Interval:
        responders = int(data.columns[1].sum())
        return self.worded(
            newcombe(self.value(data), responders, len(data.rows) - responders), "Newcombe's score method"
        )

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        """Every way of giving the patients as many responders, and then shuffles within groups."""
        (scores, labels), real = data.columns, self.value(data)
        null = auc_null(scores, labels)
        ways = f"ways to pick {phrases.count(int(labels.sum()), 'responder')} among {len(labels):,} patients"
        reached = f"an AUC of {phrases.number(real)} or more"
        if null.assignments:
            share = null.fraction.replace("/", " of the ") or f"A share of {phrases.precise(null.p)} of the"
            sentence = f"{share} {ways} give {reached}: p = {phrases.precise(null.p)}."
        else:
            sentence = f"Over all the {ways}, {reached} has {p_text(null.p)}, by the normal approximation."
        yield Null("All label assignments", null.p, sentence, self, real, null.aucs, null.shares)
        yield from self.shuffles_within(data)


def _exact_p(scores: Array, labels: Array, counts: Array) -> Array:
    drawn = ((scores.repeat(row), labels.repeat(row)) for row in counts.astype(int))
    return np.array([auc_null(x, y).p if 0 < y.sum() < len(y) else np.nan for x, y in drawn])


class _ExactP(Statistic):
    is_derived = True
    ranks_labels = True
    has_formula = True
    most_left_out = 60  # it has to be counted anew each time

    @property
    def title(self) -> str:
        return "Exact p"

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        return Interval(None, "A p has no interval of its own. The AUC that it tests has one.")

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        return AUC.nulls(data)

    def caution(self, data: ClaimRows) -> str:
        return APPROXIMATE_P if len(data.rows) > EXACT_UP_TO else ""


AUC = _Auc(
    "auc",
    "the AUC",
    "The share of pairs of a responder and a non-responder in which {score} favours the responder. "
    "A tie counts a half.",
    RESPONSE,
    Kernel(auc, both_classes, Auc, shuffled_auc, _delong, _null_moments, _from_ranks),
    PAIRS,
    prominence="headline",
)
EXACT_P = _ExactP(
    "exact_p",
    "p",
    "The share of all label assignments with the same class sizes whose AUC is at least the real one.",
    RESPONSE,
    Kernel(_exact_p, both_classes),
    P_VALUE,
    prominence="other",
)

STATISTICS = (AUC, EXACT_P)
