"""The knock-out audit: of a ligand row's pathway genes, how many went down?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gaia_core.biology.gene_tests import gene_test_rows
from gaia_core.biology.genes import gene_scores
from gaia_core.biology.results import results
from gaia_core.biology.shift import FAILS, READINGS, UNTESTED
from gaia_core.biology.tables import AUDIT, BIOLOGY
from gaia_core.release.model import Release, once

COUNTS = ["genes_observed", "genes_decreased"]


def counted_from_genes(release: Release) -> pd.DataFrame:
    """The audit counts that per-gene data gives for ligand rows."""
    rows, scores = release.rows(BIOLOGY), gene_scores(release)
    ligand = scores["row_id"].isin(rows.loc[rows["kind"] == "ligand", "row_id"])
    return scores.loc[ligand & (scores["edit"] == "ko"), ["row_id", *COUNTS]]


def audit_rows(release: Release) -> pd.DataFrame:
    """Every audit row with its `share_decreased` of genes, or the `reason` why it has none.

    Counts made from per-gene data take the place of stored ones.
    """
    counted = counted_from_genes(release)
    stored = release.rows(AUDIT)[["row_id", *COUNTS]]
    rows = pd.concat([counted, stored], ignore_index=True).drop_duplicates("row_id").reset_index(drop=True)
    observed, decreased = rows["genes_observed"], rows["genes_decreased"]
    faults = {
        "A gene count is not reported.": observed.isna() | decreased.isna(),
        "No pathway gene was observed.": observed == 0,
        "More genes decreased than were observed.": decreased > observed,
    }
    reason = np.select(list(faults.values()), list(faults), "").astype(object)
    share = (decreased / observed).where(reason == "")
    return rows.assign(genes_not_decreased=observed - decreased, share_decreased=share, reason=reason)


def audit_counts(release: Release) -> pd.DataFrame:
    """The audit rows that have a share."""
    return audit_rows(release).dropna(subset="share_decreased").drop(columns="reason")


def unaudited(statements: pd.DataFrame, audits: pd.DataFrame) -> pd.DataFrame:
    """The benchmark rows that the audit says nothing about, each with its `reason`."""
    rows = statements[~statements["row_id"].isin(audits.loc[audits["reason"] == "", "row_id"])]
    is_regional = rows["kind"] == "regional"
    is_gain = (rows["what_was_done"] != "") & rows["ko_pass"].isna() & rows["oe_pass"].notna()
    causes = {
        "Regional row: the audit counts pathway genes, and this reads out a tissue program.": is_regional,
        "This experiment is a gain, and the figure counts losses.": is_gain,
    }
    usual = np.select(list(causes.values()), list(causes), "Ligand row for which the release gives no gene counts.")
    fault = rows["row_id"].map(audits.set_index("row_id")["reason"])
    return rows.assign(reason=np.where(fault.notna(), fault, usual))


SCOPE = (
    "A share below 100% rules out one thing: that a knock-out passed because every pathway gene was forced down. It "
    "does not rule out a milder shift of all genes, which takes per-gene data to test, and it says nothing of "
    "unaudited rows."
)
WORKED_EXAMPLE = (
    "As reported by Gaia: in its colon EGFR row the pathway score fell by 0.966 while 155 of 301 genes decreased."
)
_ABOUT = ["tissue", "sender_program", "receiver_readout", "what_was_done"]
_FROM_GENES = ["reading", "hidden_by_shift", "score_without_shift", "percentile", "rank"]


@dataclass(frozen=True, eq=False)
class GeneAudit:
    """`rows` has one line a statement, those with per-gene data first: its KO, or its OE where it has only that."""

    rows: pd.DataFrame
    all_decreased: list[str]  # the knock-outs in which every pathway gene fell
    unaudited: pd.DataFrame

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.rows["row_id"])

    @cached_property
    def readings(self) -> dict[str, int]:
        """How many rows have each reading that occurs."""
        counts = self.rows["reading"].value_counts()
        return {id: int(counts[id]) for id in READINGS if id in counts}

    @cached_property
    def examples(self) -> dict[str, tuple[str, str]]:
        """The id and edit of the first row of each reading."""
        first = self.rows.drop_duplicates("reading")
        return {row.reading: (row.row_id, row.edit) for row in first.itertuples()}

    def row(self, id: str) -> pd.Series | None:
        return self.rows.iloc[self.ids.get_loc(id)] if id in self.ids else None

    def having(self, readings: tuple[str, ...]) -> pd.DataFrame:
        """The rows with any of these readings, or all rows if none is given."""
        return self.rows[self.rows["reading"].isin(readings)] if readings else self.rows


@once
def gene_audit(release: Release) -> GeneAudit:
    """Every row that has gene counts, stored or made from its genes, beside its statement, result and reading."""
    statements, audits, tests = results(release), audit_rows(release), gene_test_rows(release)
    counted = audits.dropna(subset="share_decreased").assign(edit="ko")
    columns = ["row_id", "edit", *COUNTS]
    rows = pd.concat([counted[columns], tests[columns]], ignore_index=True).drop_duplicates("row_id")
    rows = rows.merge(tests[["row_id", "edit", *_FROM_GENES]], how="left")
    statement = statements.set_index("row_id").reindex(rows["row_id"]).reset_index()

    def of_edit(part: str) -> pd.Series:
        return statement[f"ko_{part}"].where(rows["edit"] == "ko", statement[f"oe_{part}"])

    has_genes = rows["reading"].notna()
    rows = rows.assign(
        reading=rows["reading"].where(has_genes, (of_edit("pass") == 0).map({True: FAILS.id, False: UNTESTED.id})),
        genes_not_decreased=rows["genes_observed"] - rows["genes_decreased"],
        share_decreased=rows["genes_decreased"] / rows["genes_observed"],
        delta=of_edit("delta"),
        hidden_by_shift=rows["hidden_by_shift"].eq(True),
        has_genes=has_genes,
        **{name: statement[name].fillna("") for name in _ABOUT},
    )
    rows = rows.sort_values(["has_genes", "share_decreased"], ascending=False, kind="stable", ignore_index=True)
    outside = unaudited(statements, audits)
    outside = outside[~outside["row_id"].isin(rows["row_id"])]
    all_decreased = counted.loc[counted["share_decreased"] == 1, "row_id"].tolist()
    return GeneAudit(rows, all_decreased, outside[["row_id", "kind", "tissue", "sender_program", "reason"]])
