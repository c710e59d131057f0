"""A release's audit as a whole: the rows that it covers, and those that it does not."""

from dataclasses import dataclass

import pandas as pd

from gaia_core.levels.biology import audit
from gaia_core.levels.biology.results import results
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import GENE_DELTAS

SCOPE = (
    "A share below 100% rules out one thing: that a knock-out passed because every pathway gene was forced down. It "
    "does not rule out a milder shift of all genes, which takes per-gene data to test, and it says nothing of "
    "unaudited rows."
)
WORKED_EXAMPLE = (
    "As reported by Gaia: in its colon EGFR row the pathway score fell by 0.966 while 155 of 301 genes decreased."
)


@dataclass(frozen=True, eq=False)
class Audited:
    rows: pd.DataFrame
    all_decreased: list[str]
    unaudited: pd.DataFrame
    with_genes: list[str]  # the rows that have per-gene data


def audited(release: Release) -> Audited:
    statements, audits = results(release), audit.audit_rows(release)
    rows = audit.with_results(audits.dropna(subset="share_decreased"), statements)
    unaudited = audit.unaudited(statements, audits)[["row_id", "kind", "tissue", "sender_program", "reason"]]
    with_genes = release.rows(GENE_DELTAS)["row_id"].unique().tolist()
    return Audited(rows, rows.loc[rows["share_decreased"] == 1, "row_id"].tolist(), unaudited, with_genes)
