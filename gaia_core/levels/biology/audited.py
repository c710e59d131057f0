"""A release's audit as a whole: the rows that it covers, each with its reading, and those that it does not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.levels.biology import audit
from gaia_core.levels.biology.readings import FAILS, UNTESTED
from gaia_core.levels.biology.results import EDITS, results
from gaia_core.levels.biology.tested import tested_rows
from gaia_core.release.model import Release, once

SCOPE = (
    "A share below 100% rules out one thing: that a knock-out passed because every pathway gene was forced down. It "
    "does not rule out a milder shift of all genes, which takes per-gene data to test, and it says nothing of "
    "unaudited rows."
)
WORKED_EXAMPLE = (
    "As reported by Gaia: in its colon EGFR row the pathway score fell by 0.966 while 155 of 301 genes decreased."
)
_ABOUT = ["tissue", "sender_program", "receiver_readout", "what_was_done"]
_FROM_GENES = ["score_without_shift", "percentile", "rank"]


@dataclass(frozen=True, eq=False)
class Audited:
    """`rows` has one line a statement, those with per-gene data first: its KO, or its OE where it has only that."""

    rows: pd.DataFrame
    all_decreased: list[str]  # the knock-outs in which every pathway gene fell
    unaudited: pd.DataFrame

    @property
    def with_genes(self) -> list[str]:
        return list(self.rows.loc[self.rows["has_genes"], "row_id"])

    def having(self, readings: tuple[str, ...]) -> pd.DataFrame:
        """The rows with any of these readings, or all rows if none is given."""
        return self.rows[self.rows["reading"].isin(readings)] if readings else self.rows


@once
def with_readings(release: Release) -> pd.DataFrame:
    """`results` with `ko_reading` and `oe_reading`, which are empty for an edit that has no result."""
    rows, tested = results(release), tested_rows(release)
    for edit in EDITS:
        from_genes = rows["row_id"].map(tested[tested["edit"] == edit].set_index("row_id")["reading"])
        otherwise = rows[f"{edit}_pass"].map({1: UNTESTED.id, 0: FAILS.id})
        reading = np.select([from_genes.notna(), otherwise.notna()], [from_genes, otherwise], "")
        rows = rows.assign(**{f"{edit}_reading": reading.astype(object)})
    return rows


@once
def audited(release: Release) -> Audited:
    """Every row that has gene counts, stored or made from its genes, beside its statement, result and reading."""
    statements, audits, tested = with_readings(release), audit.audit_rows(release), tested_rows(release)
    counted = audits.dropna(subset="share_decreased").assign(edit="ko")
    columns = ["row_id", "edit", *audit.COUNTS]
    rows = pd.concat([counted[columns], tested[columns]], ignore_index=True).drop_duplicates("row_id")
    rows = rows.merge(tested[["row_id", "edit", *_FROM_GENES]], how="left")
    statement = statements.set_index("row_id").reindex(rows["row_id"]).reset_index()

    def of_edit(part: str) -> pd.Series:
        return statement[f"ko_{part}"].where(rows["edit"] == "ko", statement[f"oe_{part}"])

    rows = rows.assign(
        reading=of_edit("reading").where(of_edit("pass").notna(), UNTESTED.id),
        genes_not_decreased=rows["genes_observed"] - rows["genes_decreased"],
        share_decreased=rows["genes_decreased"] / rows["genes_observed"],
        delta=of_edit("delta"),
        signed_score=of_edit("signed_score"),
        ko_delta=statement["ko_delta"],
        ko_pass=statement["ko_pass"],
        has_genes=rows["row_id"].isin(tested["row_id"]),
        **{name: statement[name].fillna("") for name in _ABOUT},
    )
    rows = rows.sort_values(["has_genes", "share_decreased"], ascending=False, kind="stable", ignore_index=True)
    outside = audit.unaudited(statements, audits)
    outside = outside.loc[
        ~outside["row_id"].isin(rows["row_id"]), ["row_id", "kind", "tissue", "sender_program", "reason"]
    ]
    return Audited(rows, counted.loc[counted["share_decreased"] == 1, "row_id"].tolist(), outside)
