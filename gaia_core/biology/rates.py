"""Pass rates of any set of BiologyBench rows, and what an answer that ignores the biology would score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.biology.results import EDITS
from gaia_core.metrics.kernels.intervals import wilson
from gaia_core.text import phrases


@dataclass(frozen=True)
class Rate:
    """`passed` of the `n` rows that have a result."""

    passed: int
    n: int

    @property
    def text(self) -> str:
        return phrases.percent(self.passed / self.n) if self.n else "no result"

    @property
    def basis(self) -> str:
        """The counts and Wilson's 95% interval."""
        if not self.n:
            return "0 rows with a result"
        low, high = (phrases.percent(float(end)) for end in wilson(self.passed / self.n, self.n))
        return f"{self.passed:,} of {phrases.count(self.n, 'row')}; 95% {low} to {high}"


def rate(passes: pd.Series) -> Rate:
    """Not-applicable rows and rows without a result are NaN, and leave the denominator."""
    return Rate(int(np.nansum(passes.to_numpy())), int(passes.count()))


def both_rate(rows: pd.DataFrame) -> Rate:
    """The rows that pass KO and OE, of those that have both results."""
    return rate(rows["ko_pass"] * rows["oe_pass"])


def pairings(rows: pd.DataFrame) -> str:
    """How often these `tested_rows` pass on a pathway other than their own, as "145 of 247 pairings (59%)"."""
    passing, pairs = rows["other_pathways_passing"].sum(), rows["other_pathways"].sum()
    return f"{passing:,.0f} of {phrases.count(pairs, 'pairing')} ({phrases.percent(passing / pairs, 0)})"


def trivial_sentence(rows: pd.DataFrame, edit: str) -> tuple[float, str] | None:
    """The pass rate of always giving the commonest expected direction, and that in words."""
    expected = rows[f"{edit}_expected"].array[rows[f"{edit}_pass"].notna().to_numpy()]
    counts = {"down": int(np.sum(expected == "decrease")), "up": int(np.sum(expected == "increase"))}
    if not (n := sum(counts.values())):
        return None
    answer = max(counts, key=counts.__getitem__)
    share = counts[answer] / n
    total = phrases.count(n, f"{EDITS[edit]} row")
    return share, f"Always answering “{answer}” would pass {counts[answer]:,} of {total} ({phrases.percent(share)})."
