"""The AUC: how well a score ranks responders above non-responders."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.polynomial import Polynomial

from gaia_core.errors import Undefined
from gaia_core.metrics.auc_null import EXACT_UP_TO, auc_null, shuffled_auc
from gaia_core.metrics.intervals import Interval, Z
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import RESPONSE, both_classes
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import P_VALUE, Scale
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.metrics.weighted import Array, Codes, ratio
from gaia_core.text import phrases


class Auc:
    """The AUC of fixed rows, as a function of the counts. With `groups`, only pairs within a group count.

    The negatives are sorted once, here. A resample then takes one running sum of their counts, which each positive
    looks up.
    """

    takes_integers = True  # of any width; their running sum is quicker than that of floats

    def __init__(self, scores: Array, labels: Array, groups: Codes | None = None) -> None:
        n = len(scores)
        start = np.zeros(n, np.intp) if groups is None else groups * n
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


def newcombe(auc: float, positives: int, negatives: int) -> tuple[float, float]:
    """Newcombe's score-type interval for an AUC (Statistics in Medicine 25:559, 2006, method 5).

    It holds each θ with (AUC − θ)² ≤ z² V(θ), where, for class sizes m and n and h = (m + n) / 2 − 1,
    V(θ) = θ(1 − θ) [1 + h(1 − θ)/(2 − θ) + hθ/(1 + θ)] / mn. Cleared of fractions, its ends are roots of a quartic.
    A bootstrap covers too little at 11 patients, and has no width at an AUC of 1.
    """
    t, h = Polynomial([0, 1]), (positives + negatives) / 2 - 1
    cleared = (2 - t) * (1 + t)
    variance = t * (1 - t) * (cleared + h * (1 - t) * (1 + t) + h * t * (2 - t)) / (positives * negatives)
    roots = ((auc - t) ** 2 * cleared - Z**2 * variance).roots().real
    low, high = np.sort(roots[np.argsort(np.abs(roots - 0.5))[:2]])
    return float(np.clip(low, 0, auc)), float(np.clip(high, auc, 1))


APPROXIMATE_P = (
    f"Beyond {EXACT_UP_TO} patients, p comes from the normal approximation, corrected for ties and continuity."
)
_FEW = 30  # patients
PAIRS = Scale(chance=0.5)


def reversal_hint(scores: Sequence[str]) -> str:
    """One sentence on these reversed scores, or none if there are none."""
    if not scores:
        return ""
    they, their = ("it", "its") if len(scores) == 1 else ("they", "their")
    return (
        f"For {phrases.listing(scores)} the 95% interval lies wholly below 0.5, so {they} may run the other way: "
        f"check {their} “lower is better” setting."
    )


class ShareOfPairs(Statistic):
    """The share of pairs of patients that a score puts in order. Its kernel can count within groups."""

    counts_pairs = True

    def is_reversed(self, interval: tuple[float, float] | None) -> bool:
        return interval is not None and interval[1] < 0.5

    def caution(self, data: ClaimRows) -> str:
        with suppress(Undefined):
            may_be_reversed = data.may_be_reversed and not data.arm  # a poor prognosis can mark those who benefit
            if may_be_reversed and self.value(data) < 0.5 and self.is_reversed(self.interval(data).ends):
                return reversal_hint([data.owner])
        return ""


class _Auc(ShareOfPairs):
    is_correlation = True
    is_of_ranks = True
    ranks_labels = True
    is_bootstrapped = False

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        """Newcombe's interval takes rows to be independent, so groups are bootstrapped instead."""
        if by:
            return super().interval(data, by)
        responders = int(data.columns[1].sum())
        return self.worded(
            newcombe(self.value(data), responders, len(data.rows) - responders), "Newcombe's score method"
        )

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        """Every way of giving the patients as many responders, and then shuffles within groups."""
        (scores, labels), real = data.columns, self.value(data)
        null = auc_null(scores, labels)
        share = null.fraction.replace("/", " of the ") or f"A share of {phrases.precise(null.p)} of the"
        sentence = (
            f"{share} ways to pick {phrases.count(int(labels.sum()), 'responder')} among {len(labels):,} patients give "
            f"an AUC of {phrases.number(real)} or more: p = {phrases.precise(null.p)}. "
            f"{'' if null.assignments else APPROXIMATE_P}"
        )
        yield Null("All label assignments", null.p, sentence.strip(), self, real, null.aucs, null.shares)
        yield from self.shuffles_within(data)

    def difference_caution(self, data: ClaimRows) -> str:
        is_few = len(data.rows) < _FEW
        return (
            "With so few patients, a bootstrap interval of a difference in AUC tends to be too narrow."
            if is_few
            else ""
        )


def _exact_p(scores: Array, labels: Array, counts: Array) -> Array:
    drawn = ((scores.repeat(row), labels.repeat(row)) for row in counts.astype(int))
    return np.array([auc_null(x, y).p if 0 < y.sum() < len(y) else np.nan for x, y in drawn])


class _ExactP(Statistic):
    is_derived = True
    ranks_labels = True
    is_bootstrapped = False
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
    Kernel(auc, both_classes, Auc, shuffled_auc),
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
