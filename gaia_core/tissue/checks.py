"""Checks of the patient tables."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.audit.check import Check, CheckRule, Recomputed, absent, conclude, findings
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue import scores
from gaia_core.tissue.cohorts import PAIRED, TRANSFER, cohorts_of, patients, risk_columns
from gaia_core.tissue.samples import LINKS, shared_fovs
from gaia_core.tissue.tables import CRC, CSCC, PANEL, SAMPLE_SHEET


def paired_lineage(release: Release) -> Check:
    """Every CRC patient has a pre and an on sample, each with slide, GSM and FOVs, and no FOV is in two samples."""
    name, sheet = "crc.paired_lineage", release.rows(SAMPLE_SHEET)
    if gap := absent(name, release, SAMPLE_SHEET):
        return gap
    sheet = sheet[sheet["cohort"] == PAIRED.id]
    table = CRC if release.has(CRC) else SAMPLE_SHEET
    ids = release.rows(CRC)["patient_id"] if table is CRC else sheet["patient_id"].drop_duplicates()
    if ids.empty:
        return Check(name, "gap", "This release has no CRC patient.")
    problem_rows = [shared_fovs(release)]
    for timepoint, phrase in (("pre", "pretreatment"), ("on", "on-treatment")):
        rows = sheet[(sheet["timepoint"] == timepoint) & sheet["patient_id"].isin(ids)]
        problem_rows.append(findings(release, table, "gap", ids[~ids.isin(rows["patient_id"])], f"No {phrase} sample."))
        empty = rows[["slide_id", "gsm", "fovs"]] == ""
        empty = empty[empty.any(axis=1)]
        lacks = (phrases.listing([LINKS[link] for link in empty.columns[row]], joiner="or") for row in empty.to_numpy())
        problems = (f"The {phrase} sample has no {links}." for links in lacks)
        problem_rows.append(findings(release, SAMPLE_SHEET, "gap", rows.loc[empty.index, "patient_id"], problems))
    short = ids[ids.isin([id for part in problem_rows[1:] for id in part["id"]])]
    summary = f"{len(ids) - len(short):,} of {len(ids):,} CRC patients have both samples, with slide, GSM and FOVs."
    return conclude(name, problem_rows, summary + (f" Incomplete: {phrases.listing(short)}." if len(short) else ""))


def study_linkage(release: Release) -> Check:
    """Every cSCC patient is linked to a stated study. The detail gives the depth of linkage that the rows have."""
    name = "cscc.study_linkage"
    if gap := absent(name, release, CSCC, SAMPLE_SHEET):
        return gap
    ids, sheet = release.rows(CSCC)["patient_id"], release.rows(SAMPLE_SHEET)
    sheet = sheet[(sheet["cohort"] == TRANSFER.id) & sheet["patient_id"].isin(ids)]
    named = sheet[sheet["study"] != ""]
    linked, stated = (
        ids.isin(named["patient_id"]),
        ids.isin(named.loc[named["study_basis"] != "inferred", "patient_id"]),
    )
    problem_rows = [
        findings(release, CSCC, "gap", ids[~linked], "No study is named."),
        findings(release, CSCC, "gap", ids[linked & ~stated], "The study is inferred, not stated."),
    ]
    reach = {label: sheet.loc[sheet[link] != "", "patient_id"].nunique() for link, label in LINKS.items()}
    deeper = phrases.listing(f"{label} for {count:,}" for label, count in reach.items() if count)
    inferred = (linked & ~stated).sum()
    summary = (
        f"{stated.sum():,} of {len(ids):,} cSCC patients have a stated study"
        + (f", and {inferred:,} an inferred one. " if inferred else ". ")
        + (f"The rows go on to {deeper}." if deeper else "None is linked to a specimen, slide, GSM or FOV.")
    )
    return conclude(name, problem_rows, summary)


def recomputed(release: Release) -> Iterator[Recomputed]:
    """Stored scores from their gates or risks, and the panel's labels from the CRC table's."""
    for cohort in cohorts_of(release):
        rows, table = patients(release, cohort.id), cohort.table
        yield Recomputed(table, "universal_gene_readout_score", rows["score"].mask(rows["stored_only"]))
        yield Recomputed(table, "bio_conversion_support", rows["conversion"])
        if cohort.other:
            yield Recomputed(table, cohort.other.stored, rows["other_score"])
    rows, risks = release.rows(PANEL), risk_columns(release)
    labels = rows["patient_id"].map(release.rows(CRC).set_index("patient_id")["responder"])
    yield Recomputed(PANEL, "responder", pd.Series(labels, dtype=float), 0)
    if risks:
        yield Recomputed(PANEL, "panel_score", scores.panel_score(rows[risks]))
    for risk in risks:
        yield Recomputed(PANEL, risk.removesuffix("_risk") + "_support", scores.risk_support(rows[risk]))


RULES = (
    CheckRule(30, "crc.paired_lineage", "CRC patients have paired, located samples", paired_lineage),
    CheckRule(40, "cscc.study_linkage", "cSCC patients are linked to a stated study", study_linkage),
)
