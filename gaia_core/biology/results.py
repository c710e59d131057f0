"""Whether each BiologyBench row passes, from the most basic inputs that the release has."""

import numpy as np
import pandas as pd

from gaia_core.biology.audit import audit_counts
from gaia_core.biology.genes import gene_scores
from gaia_core.biology.tables import BIOLOGY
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
    return rows.assign(audited=rows["row_id"].isin(audit_counts(release)["row_id"]))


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
