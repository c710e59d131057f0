"""The knock-out audit: of a ligand row's pathway genes, how many went down?"""

import numpy as np
import pandas as pd

from gaia_core.biology.genes import gene_scores
from gaia_core.biology.tables import AUDIT, BIOLOGY
from gaia_core.release.model import Release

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


def unaudited(results: pd.DataFrame, audits: pd.DataFrame) -> pd.DataFrame:
    """The benchmark rows that the audit says nothing about, each with its `reason`."""
    rows = results[~results["audited"]]
    is_regional = rows["kind"] == "regional"
    is_gain = (rows["what_was_done"] != "") & rows["ko_pass"].isna() & rows["oe_pass"].notna()
    causes = {
        "Regional row: the audit counts pathway genes, and this reads out a tissue program.": is_regional,
        "This experiment is a gain, and the figure counts losses.": is_gain,
    }
    usual = np.select(list(causes.values()), list(causes), "Ligand row for which the release gives no gene counts.")
    own = rows["row_id"].map(audits.set_index("row_id")["reason"])
    return rows.assign(reason=np.where(own.notna(), own, usual))
