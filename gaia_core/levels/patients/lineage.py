"""From a patient's study, through their tissue, to their scores."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.levels.lineage import Basis, Step
from gaia_core.levels.patients import cohorts
from gaia_core.levels.patients.samples import TIMEPOINTS, samples
from gaia_core.release.fovs import fov_numbers
from gaia_core.release.model import Release
from gaia_core.release.tables.patients import GEO_SAMPLES, PANEL, VECTORS
from gaia_core.text import phrases
from gaia_core.text.links import reference_url, web_address

PRE, ON = TIMEPOINTS["pre"], TIMEPOINTS["on"]
_STAGES = {"sample_id": "Specimen", "slide_id": "Slide", "gsm": "GSM", "fovs": "FOVs"}


def known_patients(release: Release) -> list[tuple[str, str]]:
    """The cohort and id of every patient that any table names."""
    tables = [*cohorts.COHORTS.items(), ("crc", PANEL), ("crc", VECTORS)]
    found = [(cohort, id) for cohort, table in tables for id in release.rows(table)["patient_id"].unique()]
    sheet = samples(release)
    return list(dict.fromkeys([*found, *zip(sheet["cohort"], sheet["patient_id"], strict=True)]))


def samples_of(release: Release, cohort: str, patient: str) -> pd.DataFrame:
    sheet = samples(release)
    return sheet[(sheet["cohort"] == cohort) & (sheet["patient_id"] == patient)]


def patient_steps(release: Release, cohort: str, patient: str) -> Iterator[Step]:
    own = samples_of(release, cohort, patient)
    yield from _studies(release, own)
    located = own[(own[list(_STAGES)] != "").any(axis=1)]
    if cohort == "cscc" and located.empty:
        yield Step(
            "Specimen", "Not reported", "missing", "The trail stops at the study: no specimen, slide, GSM or FOV."
        )
    for timepoint, lane in TIMEPOINTS.items():
        rows = located[located["timepoint"] == timepoint]
        for _, sample in rows.iterrows():
            yield from _sample(release, sample, lane)
        if rows.empty and timepoint and cohort == "crc":
            yield from (Step(stage, "Not reported", "missing", lane=lane) for stage in _STAGES.values())
    yield from _pretreatment(release, cohort, patient)
    if cohort == "crc":
        yield from _on_treatment(release, patient)


def _studies(release: Release, own: pd.DataFrame) -> Iterator[Step]:
    named = own[own["study"] != ""].drop_duplicates("study")
    if named.empty:
        yield Step("Study", "Not reported", "missing")
    for study in named.itertuples():
        url = web_address(study.study_url) or reference_url(study.study, simulated=release.simulated)
        yield Step(
            "Study", study.study, "inferred" if study.study_basis == "inferred" else "stated", study.study_note, url
        )


def _sample(release: Release, sample: pd.Series, lane: str) -> Iterator[Step]:
    in_series = f"{sample['title']}. {sample['characteristics']}".strip(". ")
    details = {
        "gsm": in_series if sample["series"] or not release.has(GEO_SAMPLES) else "Not in the loaded GEO series.",
        "fovs": phrases.count(len(fov_numbers(sample["fovs"])), "field") + " of view",
    }
    for column, stage in _STAGES.items():
        if not sample[column]:
            yield Step(stage, "Not reported", "missing", lane=lane)
            continue
        url = reference_url(sample[column], simulated=release.simulated) if column == "gsm" else ""
        yield Step(stage, sample[column], "stated", details.get(column, ""), url, lane)


def _pretreatment(release: Release, cohort: str, patient: str) -> Iterator[Step]:
    rows, lane = cohorts.patients(release, cohort), PRE if cohort == "crc" else ""
    if (own := rows[rows["patient_id"] == patient]).empty:
        yield Step("Inputs", "Not reported", "missing", f"Not in {cohorts.COHORTS[cohort].file}.", lane=lane)
        return
    row, inferred = own.iloc[0], {item.column for item in release.inferences(cohorts.COHORTS[cohort])}
    values = {gate: f"{label} {phrases.precise(row[gate])}" for gate, label in cohorts.GATE_LABELS.items()}
    given = "; ".join(text for gate, text in values.items() if gate not in inferred)
    yield Step("Inputs", "Predicted gates", "stated" if row["limiting"] else "missing", given, lane=lane)
    yield from (Step("Inputs", text, "inferred", lane=lane) for gate, text in values.items() if gate in inferred)
    if pd.notna(row["score"]):
        label = f"Pretreatment score {phrases.precise(row['score'])}"
        yield Step("Score", label, "stated" if row["stored_only"] else "computed", cohorts.working(row), lane=lane)


def _on_treatment(release: Release, patient: str) -> Iterator[Step]:
    rows, risks = cohorts.panel(release), cohorts.risk_columns(release)
    for _, row in rows[(rows["patient_id"] == patient) & rows["score"].notna()].iterrows():
        values = "; ".join(f"{phrases.label(risk)} {phrases.precise(row[risk])}" for risk in risks)
        yield Step("Inputs", "Four measured risks", "missing" if row["stored_only"] else "stated", values, lane=ON)
        basis: Basis = "stated" if row["stored_only"] else "computed"
        yield Step(
            "Score", f"Panel score {phrases.precise(row['score'])}", basis, cohorts.panel_working(row, risks), lane=ON
        )
    vectors = release.rows(VECTORS)
    if len(own := vectors[vectors["patient_id"] == patient]):
        size = f"{phrases.count(own['module'].nunique(), 'module')} at {phrases.count(own['step'].nunique(), 'step')}"
        yield Step("Inputs", "Predicted and measured module changes", "stated", size, lane=ON)
