"""What an AUC would be under other labels: its exact null distribution, and the fewest flips that undo it."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from gaia_core import progress
from gaia_core.metrics import resample
from gaia_core.metrics.nulls import Moments
from gaia_core.metrics.outcomes import require_both_classes
from gaia_core.metrics.resample import OfOrders
from gaia_core.metrics.weighted import Array, Codes, ranks

EXACT_UP_TO = 500  # patients; counting takes time as the fourth power
MOST_ENUMERATED = 4_000_000  # label assignments × rows


@dataclass(frozen=True)
class AucNull:
    """The AUC over all label assignments with the real class sizes. `p` is the share at or above the real AUC."""

    aucs: Array
    shares: Array
    p: float
    assignments: int | None  # None where the normal approximation stands in

    @property
    def fraction(self) -> str:
        """The p as a count, such as "29/462", where that is short enough to read."""
        short = self.assignments is not None and self.assignments < 10**7
        return f"{round(self.p * self.assignments)}/{self.assignments}" if short and self.assignments else ""


def auc_null(scores: Array, labels: Array) -> AucNull:
    """Exact with ties up to `EXACT_UP_TO` rows; beyond, the normal approximation corrected for ties and continuity."""
    require_both_classes(labels)
    n, positives = len(labels), int(labels.sum())
    pairs = positives * (n - positives)
    u = float(ranks(scores) @ labels) - positives * (positives + 1) / 2
    ties = np.unique(scores, return_counts=True)[1]
    if n > EXACT_UP_TO and len(ties) > 1:
        spread = math.sqrt(pairs / 12 * (n + 1 - np.sum(ties**3.0 - ties) / (n * (n - 1))))
        return AucNull(*Moments(0.5, spread / pairs).curve(), float(ndtr((pairs / 2 + 0.5 - u) / spread)), None)
    if len(ties) == 1:
        return AucNull(np.array([0.5]), np.ones(1), 1.0, math.comb(n, positives))
    parts = 2 if (ties % 2 == 0).any() else 1  # only an even tie gives a rank that ends in a half
    ways = _count_assignments(ties.tolist(), positives, parts)
    reached = np.flatnonzero(ways)
    p = min(1.0, float(ways[round(u * parts) :].sum() / ways.sum()))
    return AucNull(reached / (parts * pairs), ways[reached] / ways.sum(), p, math.comb(n, positives))


def _count_assignments(ties: list[int], positives: int, parts: int) -> Array:
    """How many assignments give each U, the number of pairs won, in steps of 1 / `parts`.

    Tied groups are taken from the lowest score up. `ways[k]` counts by U the assignments so far with k positives.
    """
    negatives = sum(ties) - positives
    ways, seen = {0: np.ones(1)}, 0
    for size in progress.steps(ties):
        possible = range(max(0, seen + size - negatives), min(seen + size, positives) + 1)
        grown = {k: np.zeros(parts * k * (seen + size - k) + 1) for k in possible}
        for k, counts in ways.items():
            for taken in range(max(0, possible[0] - k), min(size, possible[-1] - k) + 1):
                won = parts * taken * (2 * (seen - k) + size - taken) // 2
                choices = math.comb(size, taken)
                grown[k + taken][won : won + len(counts)] += counts if choices == 1 else float(choices) * counts
        ways, seen = grown, seen + size
    return ways[positives]


def shuffled_auc(scores: Array, labels: Array) -> OfOrders:
    """The positives' sum of ranks gives the AUC. `scores` may have a column for each of several scores."""
    lead = np.apply_along_axis(ranks, 0, scores) - (len(labels) + 1) / 2
    pairs = labels.sum() * (len(labels) - labels.sum())
    return lambda orders: 0.5 + labels.take(orders) @ lead / pairs


def best_auc_p(scores: Array, labels: Array) -> tuple[Array, float, int | None]:
    """The AUC of each column of `scores`, and a p for the best of them that allows for having picked it.

    p is the share of label assignments in which any column does as well. They are all counted, and their number is
    given, up to about 20 rows; beyond that they are drawn. With one column, it is the p of `auc_null`.
    """
    require_both_classes(labels)
    n, of_orders = len(labels), shuffled_auc(scores, labels)
    aucs, assignments = of_orders(np.arange(n)[None])[0], math.comb(n, int(labels.sum()))
    if assignments * n > MOST_ENUMERATED:
        draws = resample.shuffle(lambda orders: of_orders(orders).max(axis=1), np.zeros(n, np.intp))
        return aucs, resample.sampled_p(draws, aucs.max()), None
    orders = np.full((assignments, n), labels.argmin())
    positives = np.array(list(combinations(range(n), int(labels.sum()))))
    np.put_along_axis(orders, positives, labels.argmax(), axis=1)
    return aucs, float(np.mean(of_orders(orders).max(axis=1) >= aucs.max() - 1e-12)), assignments


def fewest_flips(scores: Array, labels: Array) -> Codes | None:
    """A smallest set of rows whose flipped labels bring the AUC to 0.5 or past it. None if no set does.

    For given numbers of flips each way, the best are the highest-ranked positives and the lowest-ranked negatives.
    """
    require_both_classes(labels)
    lead = ranks(scores) - (len(scores) + 1) / 2  # the AUC is above 0.5 as far as the positives' sum is above 0
    lead = lead if lead @ labels >= 0 else -lead
    order = np.argsort(lead, kind="stable")
    ups, downs = order[labels[order] == 1][::-1], order[labels[order] == 0]
    lost, gained = np.r_[0, lead[ups].cumsum()], np.r_[0, lead[downs].cumsum()]
    for flips in range(len(labels) + 1):
        out = np.arange(max(0, flips - len(downs)), min(flips, len(ups)) + 1)
        size = len(ups) - out + (flips - out)
        enough = (lost[-1] - lost[out] + gained[flips - out] <= 0) & (size > 0) & (size < len(labels))
        if enough.any():
            taken = out[enough.argmax()]
            return np.r_[ups[:taken], downs[: flips - taken]]
    return None
