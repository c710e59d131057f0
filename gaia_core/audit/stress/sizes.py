"""Does it matter how many patients stand behind each row?"""

from dataclasses import dataclass

import numpy as np

from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases

SMALL = 30  # patients


@dataclass(frozen=True)
class Weighted:
    """The figure with each of the `n` rows that have a denominator counted that many times, and counted once."""

    value: float
    unweighted: float
    n: int
    total: int
    largest: str  # the id of the row with the largest denominator
    largest_share: float
    without_largest: float | None
    small: int  # rows with under `SMALL` patients
    brief: str
    sentence: str


def by_denominator(statistic: Statistic, data: ClaimRows) -> Weighted | None:
    """None for rows without denominators, or too few with one."""
    if not (statistic.takes_weights and data.denominator):
        return None
    known = data.take(np.flatnonzero(data.rows[data.denominator] > 0))
    sizes = known.rows[data.denominator].to_numpy(float)
    if len(sizes) < 4:
        return None
    top, total, small = int(sizes.argmax()), int(sizes.sum()), int(np.sum(sizes < SMALL))
    weights = np.array([sizes, np.ones_like(sizes), np.where(np.arange(len(sizes)) == top, 0, sizes)])
    value, plain, rest = map(float, statistic.on(known)(weights))
    if np.isnan(value):
        return None
    text, share = statistic.text, float(sizes[top] / total)
    brief = (
        f"Weighted by denominator it is {text(value)}, against {text(plain)} on the same rows; "
        f"one {data.noun} has {phrases.percent(share, 0)} of the weight."
    )
    without = "" if np.isnan(rest) else f"; without it the weighted figure is {text(rest)}"
    few = {0: f"No {data.noun} has", 1: "One has"}.get(small, f"{phrases.capital(phrases.spelled(small))} have")
    sentence = (
        f"On the {phrases.count(len(sizes), data.noun)} whose denominator is known, {statistic.name} is {text(value)} "
        f"weighted by denominator, and {text(plain)} unweighted. One of them, {known.names.iloc[top]}, has "
        f"{sizes[top]:,.0f} of the {total:,} patients ({phrases.percent(share, 0)}){without}. "
        f"{few} under {SMALL} patients."
    )
    without_largest = None if np.isnan(rest) else rest
    return Weighted(
        value, plain, len(sizes), total, known.ids.iloc[top], share, without_largest, small, brief, sentence
    )
