"""From a patient's study, through their tissue, to their scores."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from gaia_core.audit.lineage import TIMEPOINTS, Basis, Step, Subject
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.tissue import cohorts, working
from gaia_core.tissue.cohorts import Cohort
from gaia_core.tissue.regions.lineage import region_steps
from gaia_core.tissue.sample_lineage import tissue_steps
from gaia_core.tissue.samples import samples, samples_of
from gaia_core.tissue.scores import GATES
from gaia_core.tissue.tables import LABELS, PANEL, VECTORS, cohort_tables

_ON = TIMEPOINTS["on"]
_STAGES = ("Study", "Specimen", "Slide", "GSM", "FOVs", "FOV")


@once
def known_patients(release: Release) -> list[tuple[str, str]]:
    """The cohort and id of every patient that any table names."""
    tables = [*cohort_tables(release).items(), (cohorts.PAIRED.id, PANEL), (cohorts.PAIRED.id, VECTORS)]
    named = [(cohort, id) for cohort, table in tables for id in release.rows(table)["patient_id"].unique()]
    sheet = samples(release)
    return list(dict.fromkeys([*named, *zip(sheet["cohort"], sheet["patient_id"], strict=True)]))


def sample_steps(release: Release, subject: Subject) -> list[Step]:
    """The tissue of any patient, whether of a cohort or of a study. Their regions fill the sample sheet's gaps."""
    if not subject.cohort:
        return []
    is_of_study = any(study.name == subject.cohort for study in release.manifest.studies)
    of_regions = list(region_steps(release, subject.cohort, subject.id))
    if is_of_study and samples_of(release, subject.cohort, subject.id).empty:
        return of_regions or [Step("Specimen", "Not reported", "missing", "No region or sample names this patient.")]
    expected = () if is_of_study else cohorts.cohort(subject.cohort).timepoints
    of_sheet = list(tissue_steps(release, subject.cohort, subject.id, expected, has_regions=bool(of_regions)))
    if not of_regions:
        return of_sheet
    steps = {
        (step.stage, step.lane, step.label, step.stage == "FOV" and step.detail): step
        for step in [*of_regions, *of_sheet]
    }.values()
    known = {(step.stage.removesuffix("s"), step.lane) for step in steps if step.basis != "missing"}
    kept = (step for step in steps if step.basis != "missing" or (step.stage.removesuffix("s"), step.lane) not in known)
    return sorted(kept, key=lambda step: _STAGES.index(step.stage))


def patient_steps(release: Release, cohort_id: str, patient: str) -> Iterator[Step]:
    """From a patient's inputs to their scores."""
    cohort = cohorts.cohort(cohort_id)
    yield from _pretreatment(release, cohort, patient)
    if cohort is cohorts.PAIRED:
        yield from _on_treatment(release, patient)


def _values(row: pd.Series, columns: Sequence[str]) -> str:
    return "; ".join(f"{LABELS.label(column)} {phrases.precise(row[column])}" for column in columns)


def _follows_from_axes(cohort: Cohort, patient: pd.DataFrame) -> bool:
    """Whether the patient's gates are what the cohort's formula makes of the model's own outputs."""
    return bool(cohort.gates_from and np.allclose(cohort.gates_from(patient), patient[list(GATES)], rtol=1e-9, atol=0))


def _pretreatment(release: Release, cohort: Cohort, patient: str) -> Iterator[Step]:
    rows = cohorts.patients(release, cohort.id)
    lane = TIMEPOINTS[cohort.scored_at] if cohort.scored_at else ""
    if (patient_rows := rows[rows["patient_id"] == patient]).empty:
        yield Step("Inputs", "Not reported", "missing", f"Not in {cohort.table.file}.", lane=lane)
        return
    row, inferred = patient_rows.iloc[0], {item.column for item in release.inferences(cohort.table)}
    known = _values(row, [gate for gate in GATES if gate not in inferred])
    if _follows_from_axes(cohort, patient_rows):
        stage = "Gates"
        yield Step("Inputs", "Predicted module supports", "stated", _values(row, cohort.axes), lane=lane)
        yield Step(stage, "Gates, from those supports", "computed", known, lane=lane)
    else:
        stage = "Inputs"
        yield Step(stage, "Predicted gates", "stated" if row["limiting"] else "missing", known, lane=lane)
    yield from (Step(stage, _values(row, [gate]), "inferred", lane=lane) for gate in GATES if gate in inferred)
    if pd.notna(row["score"]):
        label, basis = f"Pretreatment score {phrases.precise(row['score'])}", _basis(row)
        yield Step("Score", label, basis, working.pretreatment(row, rows).text, lane=lane)


def _basis(row: pd.Series) -> Basis:
    return "stated" if row["stored_only"] else "computed"


def _on_treatment(release: Release, patient: str) -> Iterator[Step]:
    rows, risks = cohorts.panel(release), cohorts.risk_columns(release)
    for _, row in rows[(rows["patient_id"] == patient) & rows["score"].notna()].iterrows():
        values = "; ".join(f"{phrases.label(risk)} {phrases.precise(row[risk])}" for risk in risks)
        yield Step("Inputs", "Four measured risks", "missing" if row["stored_only"] else "stated", values, lane=_ON)
        label = f"Panel score {phrases.precise(row['score'])}"
        yield Step("Score", label, _basis(row), working.panel(row, rows).text, lane=_ON)
    vectors = release.rows(VECTORS)
    if len(changes := vectors[vectors["patient_id"] == patient]):
        size = " at ".join(phrases.count(changes[name].nunique(), name) for name in ("module", "step"))
        yield Step("Inputs", "Predicted and measured module changes", "stated", size, lane=_ON)
