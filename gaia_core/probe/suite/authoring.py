"""An expression matrix and a label table become a task of a suite."""

import hashlib
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from gaia_core.errors import InputError, Problem
from gaia_core.files import atomic
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.probe.fit.task_types import TaskType
from gaia_core.probe.suite import scales, yaml_file
from gaia_core.probe.suite.expression import read_expression
from gaia_core.probe.suite.folder import labels_path
from gaia_core.probe.suite.h5ad import Expression, write_h5ad
from gaia_core.probe.suite.label_table import labels_csv, read_label_table
from gaia_core.probe.suite.labels import Labels, read_labels
from gaia_core.probe.suite.pseudonyms import Pseudonyms
from gaia_core.probe.suite.recipe import Recipe, checked_type
from gaia_core.text import phrases


@dataclass(frozen=True)
class Added:
    task_id: str
    dataset_id: str
    labels: Labels
    notices: tuple[str, ...]


def add_task(folder: Path, expression_file: Path, label_file: Path, recipe: Recipe) -> Added:
    """Add a task to the suite in `folder`, which is made if need be.

    Nothing is written until all is checked, and the task list is written last, so a task is whole or absent.
    """
    datasets, tasks = (_document(folder, name) for name in ("datasets", "tasks"))
    prefix = "sim-" if datasets.get("simulated") is True else ""
    kind = checked_type(recipe, tasks["tasks"])
    table = read_label_table(Source.from_path(label_file), recipe, kind)
    expression, labelled = read_expression(expression_file, table.samples), set(table.rows.sample_id)
    if absent := sorted(labelled - set(expression.samples)):
        raise InputError(Problem(f"lacks these labelled samples: {phrases.listing(absent, 20)}.", expression_file.name))
    with expression_file.open("rb") as stream:
        fingerprint = hashlib.file_digest(stream, "sha256").hexdigest()

    random = table.random(recipe.seed)
    dataset_id, key = _same_dataset(folder, datasets["datasets"], fingerprint, recipe.modality, labelled)
    key.add(() if dataset_id else expression.samples.tolist(), table.rows.subject_id, random, prefix)
    text = labels_csv(table, key, recipe, kind, random)
    labels = read_labels(Source("labels.csv", text), kind)

    if not dataset_id:
        dataset_id = _next_id(f"{prefix}d", [entry.get("id") for entry in datasets["datasets"]], folder)
        _write_dataset(folder / dataset_id / "expression.h5ad", expression, key, simulated=bool(prefix))
        datasets["datasets"].append(_dataset_entry(dataset_id, expression, recipe, expression_file.name, fingerprint))
    task_id = _next_id(f"{prefix}t", [entry.get("task_id") for entry in tasks["tasks"]], folder / "public_tasks")
    private = {"source": recipe.source, "expression_file": expression_file.name, "label_file": label_file.name}
    tasks["tasks"].append(_task_entry(task_id, dataset_id, kind, labels, recipe, private))
    key.write(key_path(folder, dataset_id))
    atomic.write_bytes(labels_path(folder, task_id), text)
    yaml_file.write(folder / "datasets.yaml", datasets)
    yaml_file.write(folder / "tasks.yaml", tasks)
    return Added(task_id, dataset_id, labels, _notices(len(table.samples - labelled), labels, recipe))


def _document(folder: Path, key: str) -> dict[str, Any]:
    path = folder / f"{key}.yaml"
    return yaml_file.read_list(path, key)[1] if path.exists() else {key: []}


def key_path(folder: Path, dataset_id: str) -> Path:
    return folder / "private" / f"{dataset_id}.csv"


def _same_dataset(
    folder: Path, datasets: list[dict[str, Any]], fingerprint: str, modality: str, samples: set[str]
) -> tuple[str, Pseudonyms]:
    """The dataset that was made from this very file, if it has these samples: its tasks then share their patients."""
    for entry in datasets:
        private = entry.get("private")
        if (
            isinstance(private, dict)
            and private.get("sha256") == fingerprint
            and fold(str(entry.get("modality"))) == fold(modality)
        ):
            key = Pseudonyms.read(key_path(folder, entry["id"]))
            if samples <= set(key.samples):
                return entry["id"], key
    return "", Pseudonyms()


def _next_id(stem: str, taken: list[object], folder: Path) -> str:
    names = (f"{stem}{number:03}" for number in count(1))
    return next(name for name in names if name not in taken and not (folder / name).exists())


def _write_dataset(path: Path, expression: Expression, key: Pseudonyms, *, simulated: bool) -> None:
    opaque = np.array([key.samples[name] for name in expression.samples])
    order = np.argsort(opaque, kind="stable")
    write_h5ad(
        path,
        Expression(expression.values[order].astype(np.float32), opaque[order], expression.genes),
        simulated=simulated,
    )


def _dataset_entry(name: str, expression: Expression, recipe: Recipe, file: str, fingerprint: str) -> dict[str, Any]:
    guessed = scales.scale_of(expression.values, "").words
    return {
        "id": name,
        "modality": recipe.modality,
        "path": f"{name}/expression.h5ad",
        "n_samples": len(set(expression.samples)),
        "input_normalization": recipe.normalization or guessed,
        "private": {"file": file, "sha256": fingerprint},
    }


def _task_entry(
    name: str, dataset_id: str, kind: TaskType, labels: Labels, recipe: Recipe, private: dict[str, str]
) -> dict[str, Any]:
    private = private | {"label_column": recipe.label_column, "held_out": ", ".join(recipe.test_values)}
    entry = {
        "task_id": name,
        "dataset_id": dataset_id,
        "modality": recipe.modality,
        "category": fold(recipe.family),
        "therapeutic_area": recipe.area,
        "task_type": kind.name,
        "metric": kind.metric.id,
        "n_samples": len(labels.samples),
        "title": recipe.title,
        "disease": recipe.disease,
        "tissue": recipe.tissue,
        "private": {key: value for key, value in private.items() if value} | {"seed": recipe.seed},
    }
    return {key: value for key, value in entry.items() if value}


def _notices(unlabelled: int, labels: Labels, recipe: Recipe) -> tuple[str, ...]:
    notices = (
        [f"Left out of the task for want of a label: {phrases.count(unlabelled, 'sample')}."] if unlabelled else []
    )
    if not labels.transfer and len(labels.repeats[0]) < recipe.folds:
        notices.append(f"There are too few patients for {recipe.folds} folds, so it has {len(labels.repeats[0])}.")
    return tuple(notices)
