"""Whether each BiologyBench row passes, from the most basic inputs that the release has, and the pass rates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.biology.genes import gene_scores
from gaia_core.biology.tables import BIOLOGY
from gaia_core.metrics.intervals import wilson
from gaia_core.release.model import Release, once
from gaia_core.text import phrases

EDITS = {"ko": "KO", "oe": "OE"}
PASS, FAIL, NOT_APPLICABLE, NO_RESULT = OUTCOMES = ("pass", "fail", "not applicable", "no result")
FROM_GENES, FROM_DELTA, STORED_SCORE, STORED_PASS = "genes", "delta", "stored signed score", "stored pass"
SIGNS = {"increase": 1.0, "decrease": -1.0}


def edit_names(release: Release) -> dict[str, str]:
    """What to call each edit. In an experiment a loss may be a drug, and a gain an added ligand."""
    return {"ko": "loss", "oe": "gain"} if release.experiments else EDITS


def edit_count(release: Release, edit: str, n: int) -> str:
    """For example "8 losses", or "8 KO rows"."""
    plural = {"ko": "losses", "oe": "gains"}[edit] if release.experiments else ""
    return phrases.count(n, edit_names(release)[edit] if plural else f"{EDITS[edit]} row", plural)


@once
def results(release: Release) -> pd.DataFrame:
    """The benchmark's rows with, for `ko` and `oe`: `_delta`, `_signed_score`, `_pass`, `_outcome` and `_basis`.

    The signed score is the delta with the expected direction taken as positive, and a row passes when it is above
    zero. Per-gene data comes first, then the delta, then a stored signed score, then a stored pass; `_basis` says
    which. A stored delta on the same side of zero as the genes' sum is kept, so that all rows share one scale.
    """
    rows, scores = release.rows(BIOLOGY), gene_scores(release)
    for edit in EDITS:
        from_genes = rows["row_id"].map(scores[scores["edit"] == edit].set_index("row_id")["delta"]).astype(float)
        rows = rows.assign(**_edit_results(rows, edit, from_genes, release.has(BIOLOGY, f"{edit}_expected")))
    return rows


def _edit_results(rows: pd.DataFrame, edit: str, from_genes: pd.Series, has_expected: bool) -> dict[str, object]:
    stored, sign = rows[f"{edit}_delta"], rows[f"{edit}_expected"].map(SIGNS).astype(float)
    delta = stored.where(from_genes.isna() | (np.sign(stored) == np.sign(from_genes)), from_genes)
    applies = sign.notna() | (not has_expected)
    recomputed = delta * sign + 0.0  # adding zero turns −0 into 0
    signed = recomputed.fillna(rows[f"{edit}_signed_score"]).where(applies)
    passed = (signed > 0).astype(float).where(signed.notna(), rows[f"{edit}_pass"]).where(applies)
    known = [recomputed.notna() & from_genes.notna(), recomputed.notna(), signed.notna(), passed.notna()]
    return {
        f"{edit}_delta": delta,
        f"{edit}_signed_score": signed,
        f"{edit}_pass": passed,
        f"{edit}_outcome": _choose([passed == 1, passed == 0, ~applies], OUTCOMES),
        f"{edit}_basis": _choose(known, (FROM_GENES, FROM_DELTA, STORED_SCORE, STORED_PASS, "")),
    }


def _choose(conditions: list[pd.Series], names: tuple[str, ...]) -> np.ndarray:
    """For each row the name of the first condition that holds, or else the last name."""
    return np.array(names, dtype=object)[np.select(conditions, range(len(conditions)), len(conditions))]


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
