"""From a patient's study, through their tissue, to their scores."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from gaia_core.levels.lineage import TIMEPOINTS, Basis, Step
from gaia_core.levels.patients import cohorts, working
from gaia_core.levels.patients.cohorts import Cohort
from gaia_core.levels.patients.samples import samples
from gaia_core.levels.patients.scores import GATES
from gaia_core.levels.patients.tissue import tissue_steps
from gaia_core.release import labels
from gaia_core.release.model import Release, once
from gaia_core.release.tables.patients import PANEL, VECTORS
from gaia_core.text import phrases

_ON = TIMEPOINTS["on"]


@once
def known_patients(release: Release) -> list[tuple[str, str]]:
    """The cohort and id of every patient that any table names."""
    tables = [*release.cohorts.items(), (cohorts.PAIRED.id, PANEL), (cohorts.PAIRED.id, VECTORS)]
    found = [(cohort, id) for cohort, table in tables for id in release.rows(table)["patient_id"].unique()]
    sheet = samples(release)
    return list(dict.fromkeys([*found, *zip(sheet["cohort"], sheet["patient_id"], strict=True)]))


def patient_steps(release: Release, cohort_id: str, patient: str) -> Iterator[Step]:
    """From a patient's study, through their tissue and inputs, to their scores."""
    cohort = cohorts.cohort(cohort_id)
    yield from tissue_steps(release, cohort.id, patient, cohort.timepoints)
    yield from _pretreatment(release, cohort, patient)
    if cohort is cohorts.PAIRED:
        yield from _on_treatment(release, patient)


def _values(row: pd.Series, columns: Sequence[str]) -> str:
    return "; ".join(f"{labels.label(column)} {phrases.precise(row[column])}" for column in columns)


def _follows_from_axes(cohort: Cohort, own: pd.DataFrame) -> bool:
    """Whether the patient's gates are what the cohort's formula makes of the model's own outputs."""
    return bool(cohort.gates_from and np.allclose(cohort.gates_from(own), own[list(GATES)], rtol=1e-9, atol=0))


def _pretreatment(release: Release, cohort: Cohort, patient: str) -> Iterator[Step]:
    rows = cohorts.patients(release, cohort.id)
    lane = TIMEPOINTS[cohort.scored_at] if cohort.scored_at else ""
    if (own := rows[rows["patient_id"] == patient]).empty:
        yield Step("Inputs", "Not reported", "missing", f"Not in {cohort.table.file}.", lane=lane)
        return
    row, inferred = own.iloc[0], {item.column for item in release.inferences(cohort.table)}
    known = _values(row, [gate for gate in GATES if gate not in inferred])
    if _follows_from_axes(cohort, own):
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
    if len(own := vectors[vectors["patient_id"] == patient]):
        size = f"{phrases.count(own['module'].nunique(), 'module')} at {phrases.count(own['step'].nunique(), 'step')}"
        yield Step("Inputs", "Predicted and measured module changes", "stated", size, lane=_ON)
