"""A small simulated suite, with simulated models. It is drawn from one seed and describes no real patient.

Each patient has a few hidden factors. Genes load on them, and each label follows some of them plus noise. An
"encoder" is the hidden factors seen through noise, so it shows how the boards read, and nothing about any model.
"""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.authoring.add import add_task
from gaia_core.embeddings.authoring.options import TaskOptions
from gaia_core.embeddings.authoring.pseudonyms import Pseudonyms, key_path
from gaia_core.embeddings.suite.expression import Expression, write_h5ad
from gaia_core.embeddings.suite.metadata import write_yaml
from gaia_core.progress import Progress

SEED = 2024
_ENCODERS = {  # its file -> its noise, and the cohorts that it covers
    "sharp.csv": (0.3, slice(None)),
    "blurred.csv": (1.2, slice(None)),
    "gut-only.csv": (0.6, slice(1)),
}
_FACTORS, _DIMENSIONS = 8, 16


@dataclass(frozen=True)
class _Cohort:
    modality: str
    area: str
    disease: str
    tissue: str
    patients: int
    visits: int
    genes: int
    tasks: tuple[tuple[str, str, str], ...]  # title, family, column


_RESPONSE = ("Response to a simulated drug", "treatment_outcome", "response")
_TRANSFER = ("Response at a held-out simulated site", "treatment_outcome", "response")
_SEVERITY = ("Simulated disease activity", "clinical_scores", "activity")
_SUBTYPE = ("Simulated tissue subtype", "endotype", "subtype")
_COHORTS = (
    _Cohort("bulk RNA", "Gastroenterology", "Simulated colitis", "colon", 90, 1, 1500, (_RESPONSE, _TRANSFER)),
    _Cohort("bulk RNA", "Rheumatology", "Simulated arthritis", "synovium", 45, 2, 1500, (_SEVERITY, _SUBTYPE)),
    _Cohort("single-cell RNA", "Rheumatology", "Simulated lupus", "blood", 50, 1, 300, (_RESPONSE, _SEVERITY)),
)


def write_example(folder: Path, progress: Progress | None = None) -> None:
    """Make the suite the way a host would, from an expression file and a label table for each cohort."""
    random = np.random.default_rng(SEED)
    write_yaml(folder / "datasets.yaml", {"simulated": True, "datasets": []})
    factors: list[pd.DataFrame] = []
    for cohort in _COHORTS:
        factors.append(_add_cohort(folder, cohort, random))
        if progress:
            progress(len(factors), len(_COHORTS))
    (folder / "models").mkdir()
    for name, (noise, covered) in _ENCODERS.items():
        _encode(factors[covered], noise, random).to_csv(folder / "models" / name, float_format="%.5f")
    _encode(factors, 0.6, random).to_csv(folder / "submission.csv", float_format="%.5f")


def _add_cohort(folder: Path, cohort: _Cohort, random: np.random.Generator) -> pd.DataFrame:
    """Add a cohort's tasks. Returns its samples' hidden factors, by opaque dataset and sample id."""
    patients = np.repeat(np.arange(cohort.patients), cohort.visits)
    lasting = random.normal(size=(cohort.patients, _FACTORS))
    factors = lasting[patients] + 0.3 * random.normal(size=(len(patients), _FACTORS))
    table = _outcomes(lasting, factors, patients, random)
    cells = np.repeat(np.arange(len(patients)), 1 if cohort.modality == "bulk RNA" else 12)
    genes = pd.DataFrame(index=[f"SIMGENE{number:04}" for number in range(cohort.genes)])
    expression = Expression(_counts(factors, cohort.genes, cells, random), table.sample_id.to_numpy(str)[cells], genes)
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "simulated.h5ad"), Path(scratch, "simulated.csv")
        write_h5ad(files[0], expression)
        table.to_csv(files[1], index=False)
        for task in cohort.tasks:
            title, family, column = task
            options = TaskOptions(
                title, family, cohort.area, cohort.modality, disease=cohort.disease, tissue=cohort.tissue
            )
            split = {"split_column": "site", "test_values": ("sim-site-3",)} if task is _TRANSFER else {}
            dataset = add_task(folder, *files, replace(options, label_column=column, **split)).dataset_id  # type: ignore[arg-type]
    opaque = table.sample_id.map(Pseudonyms.read(key_path(folder, dataset)).samples)
    return pd.DataFrame(factors, pd.MultiIndex.from_product([[dataset], opaque], names=["dataset_id", "sample_id"]))


def _outcomes(
    lasting: np.ndarray, factors: np.ndarray, patients: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    responds = lasting[:, 0] + lasting[:, 1] + random.normal(size=len(lasting)) > 0
    subtype = (lasting[:, 4:7] + 0.5 * random.normal(size=(len(lasting), 3))).argmax(axis=1)
    return pd.DataFrame(
        {
            "sample_id": [f"sim-biopsy-{number:03}" for number in range(len(patients))],
            "subject_id": [f"sim-person-{number:03}" for number in patients],
            "site": [f"sim-site-{1 + number % 3}" for number in patients],
            "response": np.where(responds, "Responder", "Non-responder")[patients],
            "activity": (20 + 3 * (factors[:, 2] + factors[:, 3] + random.normal(size=len(patients)))).round(1),
            "subtype": np.array(["Type A", "Type B", "Type C"])[subtype][patients],
        }
    )


def _counts(factors: np.ndarray, genes: int, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Poisson counts around log-normal means. A factor moves about one gene in twenty, and depth varies by row."""
    loadings = 0.25 * random.normal(size=(_FACTORS, genes)) * (random.random((_FACTORS, genes)) < 0.05)
    logs = random.normal(3, 1, genes) + factors @ loadings + 0.5 * random.normal(size=(len(factors), genes))
    depth = random.lognormal(0, 0.3, (len(rows), 1)) * len(factors) / len(rows)
    return random.poisson(np.exp(logs)[rows] * depth).astype(np.float32)


def _encode(factors: list[pd.DataFrame], noise: float, random: np.random.Generator) -> pd.DataFrame:
    hidden = pd.concat(factors)
    seen = (hidden + noise * random.normal(size=hidden.shape)) @ random.normal(size=(_FACTORS, _DIMENSIONS))
    return (seen + 0.5 * random.normal(size=seen.shape)).add_prefix("e").sort_index()
