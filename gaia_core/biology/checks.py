"""Checks of the BiologyBench tables."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.audit.check import Check, CheckRule, Recomputed, absent, conclude, findings
from gaia_core.biology.audit import COUNTS, counted_from_genes
from gaia_core.biology.results import EDITS, FROM_DELTA, FROM_GENES, STORED_PASS, results
from gaia_core.biology.tables import AUDIT, BIOLOGY
from gaia_core.release.model import Release
from gaia_core.text import phrases


def audit_rows(release: Release) -> Check:
    """Every audit row is a ligand row of the benchmark, with no more genes decreased than observed."""
    name, audits, rows = "biology.audit_rows", release.rows(AUDIT), release.rows(BIOLOGY)
    if not release.has(AUDIT) and len(counted_from_genes(release)):
        return Check(name, "gap", "No gene counts are stored to be checked: all are counted from the genes' changes.")
    if gap := absent(name, release, AUDIT):
        return gap
    ids, kind = audits["row_id"], audits["row_id"].map(rows.set_index("row_id")["kind"])
    too_many, uncounted = audits["genes_decreased"] > audits["genes_observed"], audits[COUNTS].isna().any(axis=1)
    faults = [
        findings(release, AUDIT, "fail", ids[too_many], "More genes decreased than were observed."),
        findings(release, AUDIT, "fail", ids[kind == "regional"], "This is a regional row, not a ligand row."),
        findings(release, AUDIT, "fail" if len(rows) else "gap", ids[kind.isna()], f"It is not in {BIOLOGY.file}."),
        findings(release, AUDIT, "gap", ids[uncounted], "A gene count is not reported."),
    ]
    sound = ((kind == "ligand") & ~too_many & ~uncounted).sum()
    summary = f"{sound:,} of {phrases.count(len(audits), 'audit row')} are ligand rows with possible gene counts."
    return conclude(name, faults, summary)


def recomputed(release: Release) -> Iterator[Recomputed]:
    """The stored deltas, signed scores, passes and gene counts that have inputs to be checked against."""
    rows = results(release)
    for edit in EDITS:
        basis = rows[f"{edit}_basis"]
        yield Recomputed(BIOLOGY, f"{edit}_delta", rows[f"{edit}_delta"].where(basis == FROM_GENES))
        signed = rows[f"{edit}_signed_score"].where(basis.isin([FROM_GENES, FROM_DELTA]))
        yield Recomputed(BIOLOGY, f"{edit}_signed_score", signed)
        yield Recomputed(BIOLOGY, f"{edit}_pass", rows[f"{edit}_pass"].where(basis != STORED_PASS), 0)
    counted = counted_from_genes(release).set_index("row_id")
    for column in COUNTS:
        yield Recomputed(AUDIT, column, pd.Series(release.rows(AUDIT)["row_id"].map(counted[column]), dtype=float), 0)


RULES = (CheckRule(60, "biology.audit_rows", "Audit rows are ligand rows with possible counts", audit_rows),)
