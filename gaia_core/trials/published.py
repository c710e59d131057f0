"""The cohort tables of the published releases."""

import re

import pandas as pd

from gaia_core.release.downloads.upstream import Upstream
from gaia_core.trials.tables import COHORT, EVIDENCE, PRIOR_ARMS

NOTES = {
    EVIDENCE.name: "Gaia lists each target's trials and papers, without an ORR or a denominator for any of them.",
    PRIOR_ARMS.name: "From an earlier commit of Gaia's. The list predates some exclusions, so it gives context to the "
    "prior and does not add up to it.",
}
EARLIER_ALIASES = {
    COHORT.name: {f"{disease}::fluorouracil": f"{disease}::5_fluorouracil" for disease in ("crc", "pdac")}
}
_ORR_BASES = {
    "strict_or_curated_overlap": "strict or curated",
    "ctgov_retained_monotherapy": "aggregated from the trial registry",
}
_SAME_ORR = 0.05 + 1e-9  # points
_TARGET = {"target_id": "surface_pair_id"}
_PRIOR = "atlas_mono_allcomer_prior"


def add_cohort(upstream: Upstream) -> None:
    """Add the targets, their baselines and their sources."""
    if "scores" not in upstream:
        return
    rows = upstream.read(
        "scores",
        **_TARGET,
        disease="disease_label",
        drug="drug",
        mechanism="moa_component",
        observed_orr_pct="observed_orr_pct",
        predicted_orr_pct="gaia_predicted_orr_pct",
    )
    if "prior" in upstream:
        prior = upstream.read(
            "prior",
            **_TARGET,
            prior_orr_pct="atlas_mono_disease_therapy_shrink_k8",
            prior_disease_orr_pct=f"{_PRIOR}_disease_therapy_orr",
            prior_disease_arms=f"{_PRIOR}_disease_therapy_n_arms",
            prior_global_orr_pct=f"{_PRIOR}_global_therapy_orr",
            prior_global_arms=f"{_PRIOR}_global_therapy_n_arms",
        )
        rows = rows.merge(prior, how="left")
    if "cell_lines" in upstream:
        ranks = upstream.read("cell_lines", **_TARGET, cell_line_sensitivity_rank="depmap_lineage_sensitivity_rank")
        rows = rows.merge(ranks, how="left")
    if "denominators" in upstream:
        rows = _with_denominators(rows, upstream)
    upstream.add(COHORT, rows, "scores", "prior", "cell_lines", "denominators")
    upstream.add(EVIDENCE, _records(upstream), "scores")
    if "prior_arms" in upstream:
        upstream.add(PRIOR_ARMS, _arms(upstream), "prior_arms")


def add_earlier_cohort(upstream: Upstream) -> None:
    """Add the earlier score's targets."""
    if "earlier_scores" in upstream:
        rows = upstream.read(
            "earlier_scores",
            **_TARGET,
            disease="cohort",
            drug="drug",
            mechanism="moa_component",
            observed_orr_pct="orr_pct",
            predicted_orr_pct="expected_orr_pct",
            evaluable_n="patient_denominator",
            orr_basis="label_scope",
        )
        upstream.add(COHORT, rows.replace({"orr_basis": _ORR_BASES}), "earlier_scores")


def _with_denominators(rows: pd.DataFrame, upstream: Upstream) -> pd.DataFrame:
    """An earlier commit's denominator belongs to that commit's ORR, so it is kept only where the ORR is unchanged."""
    earlier = upstream.read("denominators", **_TARGET, orr="orr_pct", n="patient_denominator").set_index("target_id")
    orr, n = (pd.to_numeric(rows["target_id"].map(earlier[name])) for name in ("orr", "n"))
    now = pd.to_numeric(rows["observed_orr_pct"])
    moved = (orr - now).abs()
    notes = [
        f"At an earlier commit of Gaia's the observed ORR was {was:.1f}% (n = {size:.0f}). It is now {current:.1f}%."
        for was, size, current in zip(orr, n, now, strict=True)
    ]
    return rows.assign(evaluable_n=n.where(moved <= _SAME_ORR), note=pd.Series(notes).where(moved > _SAME_ORR, ""))


def _records(upstream: Upstream) -> pd.DataFrame:
    """One record for each link and each NCT id of a target, with the same trial once."""
    records = []
    for target, ids, urls in upstream.read(
        "scores", **_TARGET, ids="evidence_nct_ids", urls="evidence_urls"
    ).to_numpy():
        linked = {_source_id(url): url for url in urls.split(";") if url}
        unlinked = {trial: "" for trial in ids.split(";") if trial and trial not in linked}
        records += [(target, source, url) for source, url in (linked | unlinked).items()]
    return pd.DataFrame(records, columns=["target_id", "source_id", "source_url"])


def _source_id(url: str) -> str:
    if trial := re.search(r"NCT\d{8}", url):
        return trial[0]
    paper = re.search(r"pubmed\.ncbi\.nlm\.nih\.gov/(\d+)", url)
    return f"PMID:{paper[1]}" if paper else re.sub(r"^https?://(www\.)?", "", url)


def _arms(upstream: Upstream) -> pd.DataFrame:
    return upstream.read(
        "prior_arms",
        arm_id="atlas_row_index",
        target_ids="target_surface_pair_ids",
        source_id="nct_id",
        source_url="source_url",
        title="brief_title",
        arm="arm_title",
        disease="tissue_type",
        reported_orr_pct="orr_pct",
        evaluable_n="orr_denom",
        posted_value="ctgov_measurement_value",
        posted_unit="ctgov_unit_of_measure",
    )
