"""The `compass` suite: four immunotherapy cohorts with their public labels, and three published sets of vectors.

Samples keep the ids that COMPASS gives them, so that a submitter can find their expression.
"""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit.task_types import CLASSIFICATION, REGRESSION, TaskType
from gaia_core.embeddings.suite.folder import labels_path
from gaia_core.embeddings.suite.labels import fold_columns, repeated_folds
from gaia_core.embeddings.suite.metadata import write_yaml
from gaia_core.files import atomic, spreadsheet

FOLDS, REPEATS, SEED = 5, 10, 0
_ID, _BURDEN = "Index", "TMB (FMOne mutation burden per MB)"
_MODALITY = "bulk RNA"
_COHORTS = {  # COMPASS's name for it -> its dataset and disease
    "IMVigor210": ("d001", "Bladder cancer"),
    "IMmotion150": ("d002", "Kidney cancer"),
    "Liu": ("d003", "Melanoma"),
    "SU2CLC1": ("d004", "Lung cancer"),
}


@dataclass(frozen=True)
class _Task:
    title: str
    cohort: str
    column: str = "response"
    target: str = "Response to checkpoint inhibitors"
    family: str = "treatment_outcome"
    kind: TaskType = CLASSIFICATION


_TASKS = {
    "t001": _Task("Response, bladder", "IMVigor210"),
    "t002": _Task("Response, kidney", "IMmotion150"),
    "t003": _Task("Response, melanoma", "Liu"),
    "t004": _Task("Response, lung", "SU2CLC1"),
    "t005": _Task("Immune phenotype", "IMVigor210", "Immune phenotype", "Immune phenotype", "endotype"),
    "t006": _Task(
        "Mutation burden", "IMVigor210", "burden", "log(1 + mutations per megabase)", "clinical_scores", REGRESSION
    ),
}


def write_compass(folder: Path, files: dict[str, bytes]) -> None:
    """Write the suite and its entries from the pinned files, whose hashes have vouched for their shape."""
    patients = pd.read_csv(io.BytesIO(files["clinical"]), index_col=_ID, low_memory=False).sort_index()
    patients = patients[patients.cohort.isin(list(_COHORTS))].assign(
        response=lambda rows: rows.response_label.map({"R": "Responder", "NR": "Non-responder"}),
        burden=lambda rows: np.log1p(rows[_BURDEN]),
    )
    random = np.random.default_rng(SEED)
    for name, task in _TASKS.items():
        labels = patients.loc[patients.cohort == task.cohort, task.column].dropna()
        atomic.write_bytes(labels_path(folder, name), _labels_csv(labels, task.kind, random))

    entries = {key: _frame(files[key]).drop(columns="CANCER") for key in ("concepts", "gene_sets")}
    scores = {key.removesuffix("_scores"): _frame(files[key], "\t")["1"] for key in files if key.endswith("_scores")}
    entries["signatures"] = pd.DataFrame(scores)
    ids = pd.DataFrame({"dataset_id": [_COHORTS[name][0] for name in patients.cohort], "sample_id": patients.index})
    for name, vectors in entries.items():
        atomic.write_bytes(folder / "models" / f"{name}.csv", spreadsheet.to_csv(ids.join(vectors, on="sample_id")))

    write_yaml(folder / "datasets.yaml", {"blind": False, "datasets": list(map(_dataset_entry, _COHORTS))})
    write_yaml(folder / "tasks.yaml", {"tasks": [_task_entry(name, task) for name, task in _TASKS.items()]})


def _frame(data: bytes, separator: str = ",") -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), sep=separator, index_col=_ID, engine="pyarrow")


def _labels_csv(labels: pd.Series, kind: TaskType, random: np.random.Generator) -> bytes:
    """COMPASS has one sample a patient."""
    y = labels.to_numpy() if pd.api.types.is_numeric_dtype(labels) else pd.factorize(labels, sort=True)[0]
    folds = repeated_folds(y, labels.index.to_numpy(str), kind, k=FOLDS, repeats=REPEATS, random=random)
    rows = pd.DataFrame({"sample_id": labels.index, "subject_id": labels.index, "label": labels.to_numpy()})
    return spreadsheet.to_csv(rows.assign(**fold_columns(folds)))


def _dataset_entry(cohort: str) -> dict[str, object]:
    description = f"The cohort {cohort}. Sample ids are those of the column {_ID} in COMPASS's files."
    return {"id": _COHORTS[cohort][0], "modality": _MODALITY, "expression": False, "description": description}


def _task_entry(name: str, task: _Task) -> dict[str, object]:
    dataset, disease = _COHORTS[task.cohort]
    return {
        "task_id": name,
        "dataset_id": dataset,
        "modality": _MODALITY,
        "category": task.family,
        "therapeutic_area": "Oncology",
        "task_type": task.kind.name,
        "metric": task.kind.metric.id,
        "title": task.title,
        "target": task.target,
        "disease": disease,
        "tissue": "tumour",
    }
