"""The part of a suite that submitters may have. It is written anew from what is known to be public, never copied."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from gaia_core.embeddings.suite.folder import Dataset, Suite
from gaia_core.embeddings.suite.metadata import archives_named_in, write_yaml
from gaia_core.errors import InputError, Problem
from gaia_core.files import atomic, spreadsheet
from gaia_core.files.asking import Answers
from gaia_core.files.scratch import clear_leftovers
from gaia_core.progress import steps


def dataset_table(suite: Suite) -> pd.DataFrame:
    """One row a dataset to embed: dataset_id, modality, samples, rows (samples or cells), scale and description.

    The last three are empty where the suite does not say.
    """
    rows = [
        (one.id, one.modality, len(suite.samples(one.id)), _rows(one), one.normalization, one.description)
        for one in _offered(suite)
    ]
    return pd.DataFrame(rows, columns=["dataset_id", "modality", "samples", "rows", "scale", "description"])


def sample_table(suite: Suite) -> pd.DataFrame:
    """The `dataset_id` and `sample_id` of every row that a full submission has.

    Raises InputError if a blind suite's sample ids are accessions, which would name its cohorts.
    """
    rows = []
    for dataset in _offered(suite):
        samples = sorted(suite.samples(dataset.id))
        if suite.blind and archives_named_in(samples):
            raise InputError(f"The sample ids of {dataset.id} are accessions. `suite add` gives samples opaque ids.")
        rows += [(dataset.id, sample) for sample in samples]
    return pd.DataFrame(rows, columns=["dataset_id", "sample_id"])


def export_public(suite: Suite, output: Path, answers: Mapping[str, str] | None = None) -> dict[str, int]:
    """Write `datasets.yaml`, the expression files and `samples.csv`. Returns each dataset's number of samples.

    The task list stays behind, since it tells which disease each dataset is. Features that could be clinical facts
    raise a `Question`.
    """
    clear_leftovers(output)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(Problem("is in the way. Name a new or empty folder.", str(output)))
    template = sample_table(suite)
    with atomic.atomic_path(output) as draft:
        entries = [_exported(suite, dataset, draft, Answers.of(answers)) for dataset in steps(_offered(suite))]
        marks = {"simulated": True} if suite.simulated else {}
        write_yaml(draft / "datasets.yaml", marks | {"datasets": entries})
        (draft / "samples.csv").write_bytes(spreadsheet.to_csv(template))
    return template.dataset_id.value_counts(sort=False).to_dict()


def bundle(suite: Suite) -> bytes:
    """What `export_public` writes, as a zip."""
    stream = io.BytesIO()
    with TemporaryDirectory() as scratch, zipfile.ZipFile(stream, "w") as archive:  # h5ad is compressed already
        export_public(suite, Path(scratch))
        for file in sorted(path for path in Path(scratch).rglob("*") if path.is_file()):
            archive.write(file, file.relative_to(scratch))
    return stream.getvalue()


def _offered(suite: Suite) -> list[Dataset]:
    """All but what a download left out."""
    return [one for one in suite.datasets.values() if one.has_expression or suite.labelled(one.id)]


def _rows(dataset: Dataset) -> str:
    if not dataset.has_expression:
        return ""
    return "cells" if dataset.cells else "samples"


def _exported(suite: Suite, dataset: Dataset, folder: Path, answers: Answers) -> dict[str, object]:
    """Write a dataset's expression, if it has any. Returns its entry in `datasets.yaml`."""
    from gaia_core.embeddings.suite.checks import check_features
    from gaia_core.embeddings.suite.expression import named_means, read_h5ad, write_h5ad
    from gaia_core.embeddings.suite.leaks import features_question

    path = f"{dataset.id}/expression.h5ad"
    if dataset.has_expression:
        expression = read_h5ad(dataset.path, dataset.sample_column)
        faults, reasons = check_features(suite, dataset, named_means(expression))
        if faults:  # a visitor may read this, so it names nothing
            raise InputError("A dataset has a label among its genes, so none is given out. `suite check` names it.")
        if (
            reasons
            and answers.to(features_question(reasons, f"dataset {dataset.id}", f"{dataset.id}:features")) == "drop"
        ):
            expression = expression.columns(~expression.genes.index.isin(list(reasons)))
        write_h5ad(folder / path, expression, simulated=suite.simulated)
    entry = {
        "id": dataset.id,
        "modality": dataset.modality,
        "path": path if dataset.has_expression else "",
        "n_samples": len(suite.samples(dataset.id)),
        "input_normalization": dataset.normalization,
        "observation_level": "cell" if dataset.cells else "",
        "description": dataset.description,
    }
    return {key: value for key, value in entry.items() if value}
