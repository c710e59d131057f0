"""An expression matrix and a label table become a task of a suite."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from gaia_core.embeddings.fit.designs import Design
from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite import checks, scales, sharing, yaml_file
from gaia_core.embeddings.suite.expression import GivenMatrix, read_expression
from gaia_core.embeddings.suite.folder import fingerprint, labels_path, task_list
from gaia_core.embeddings.suite.h5ad import Expression, write_h5ad
from gaia_core.embeddings.suite.label_table import LabelTable, labels_csv, read_label_table
from gaia_core.embeddings.suite.labels import Labels, read_labels
from gaia_core.embeddings.suite.pseudonyms import Pseudonyms, key_path
from gaia_core.embeddings.suite.recipe import FOLDS, Recipe, checked_type
from gaia_core.embeddings.suite.saving import NewFile, save_together
from gaia_core.errors import InputError, Problem
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.text import phrases


@dataclass(frozen=True)
class Added:
    """A new task. `matrix` says what its dataset holds, and `notices` what a host would not expect."""

    task_id: str
    dataset_id: str
    labels: Labels
    design: Design
    matrix: str
    notices: tuple[str, ...]
    receipts: tuple[Receipt, ...]


def add_task(folder: Path, expression_file: Path, label_file: Path, recipe: Recipe) -> Added:
    """Add a task to the suite in `folder`, which is made if need be.

    Nothing is written until all is checked, and the task list is written last, so a task is whole or absent.
    """
    before = fingerprint(folder)
    dataset_list, tasks_file = folder / "datasets.yaml", task_list(folder) or folder / "tasks.yaml"
    datasets, tasks = _document(dataset_list, "datasets"), _document(tasks_file, "tasks")
    simulated = datasets.get("simulated") is True
    prefix = "sim-" if simulated else ""
    kind = checked_type(recipe, tasks["tasks"])
    table = read_label_table(Source.from_path(label_file), recipe, kind)
    given = read_expression(expression_file, table, recipe)
    earlier = sharing.earlier_datasets(folder, datasets["datasets"], given.sha256)
    given = _without_leaks(given, table, earlier)
    differences = {one: sharing.difference(one, given, table, recipe) for one in earlier}
    shared = next((one for one, difference in differences.items() if not difference), None)

    random, key = table.random(recipe.seed), shared.key if shared else Pseudonyms()
    key.add(() if shared else given.expression.samples.tolist(), table.rows.subject_id, random, prefix)
    text = labels_csv(table, key, recipe, kind, random)
    labels = read_labels(Source("labels.csv", text), kind)
    design = kind.design(labels.y, labels.subjects, labels.repeats)
    notices, files = list(_notices(table, labels, design, recipe)), []
    if shared:
        sharing.check_same_scale(shared, recipe)
        dataset = shared.entry
    else:
        notices += [
            f"{one.id} is from the same file but {why}, so it is not shared." for one, why in differences.items()
        ]
        notices += filter(None, [scales.doubt(given.expression.values, recipe.normalization)])
        name = _next_id(f"{prefix}d", [entry.get("id") for entry in datasets["datasets"]], folder, folder / "private")
        dataset = _dataset_entry(name, given, recipe)
        datasets["datasets"].append(dataset)
        write = partial(_write_dataset, expression=given.expression, key=key, simulated=simulated)
        files = [NewFile(folder / dataset["path"], write), NewFile(dataset_list, yaml_file.dumped(datasets))]

    task_id = _next_id(f"{prefix}t", [entry.get("task_id") for entry in tasks["tasks"]], folder / "public_tasks")
    private = {"source": recipe.source, "expression_file": expression_file.name, "label_file": label_file.name}
    tasks["tasks"].append(_task_entry(task_id, dataset["id"], kind, labels, recipe, private))
    if fingerprint(folder) != before:
        raise InputError(Problem("was changed while this task was being made. Add it again.", str(folder)))
    key_file = NewFile(key_path(folder, dataset["id"]), key.csv(), private=not simulated)
    task_files = NewFile(labels_path(folder, task_id), text), NewFile(tasks_file, yaml_file.dumped(tasks))
    save_together(folder, [key_file, *files, *task_files])
    matrix = _matrix_words(given.expression, dataset)
    return Added(task_id, dataset["id"], labels, design, matrix, tuple(notices), (table.receipt, given.receipt))


def _document(path: Path, key: str) -> dict[str, Any]:
    return yaml_file.read_list(path, key)[1] if path.exists() else {key: []}


def _without_leaks(given: GivenMatrix, table: LabelTable, earlier: list[sharing.Earlier]) -> GivenMatrix:
    """The matrix less what earlier tasks found to be no genes. Raises InputError if it would give the label away."""
    for dataset in earlier:
        sharing.check_no_leak(dataset, table)
    known = given.expression.genes.index.isin([name for dataset in earlier for name in dataset.left_out])
    if known.any():
        names = list(given.expression.genes.index[known])
        receipt = given.receipt.noting(f"left out, as for an earlier task: {phrases.listing(names)}.")
        given = GivenMatrix(given.expression.columns(~known), receipt, given.sha256, (*given.left_out, *names))
    means, samples = checks.named_means(given.expression), list(table.rows.sample_id)
    found = checks.leaked(means, samples, table.y, bool(table.classes), "the label")
    for fault in found.faults:
        raise InputError(Problem(f"{fault.message} Leave it out with --drop.", given.receipt.place))
    return replace(given, receipt=given.receipt.noting(*found.notices))


def _next_id(stem: str, taken: list[object], *folders: Path) -> str:
    """The first id that the suite's list lacks, and that no file or folder in `folders` is named for."""
    used = [*taken, *(path.stem for folder in folders for path in folder.glob(f"{stem}*"))]
    return next(name for number in count(1) if (name := f"{stem}{number:03}") not in used)


def _write_dataset(path: Path, expression: Expression, key: Pseudonyms, *, simulated: bool) -> None:
    opaque = np.array([key.samples[name] for name in expression.samples])
    order = np.argsort(opaque, kind="stable")
    write_h5ad(
        path,
        Expression(expression.values[order].astype(np.float32), opaque[order], expression.genes),
        simulated=simulated,
    )


def _dataset_entry(name: str, given: GivenMatrix, recipe: Recipe) -> dict[str, Any]:
    expression = given.expression
    private = {
        "file": given.receipt.place,
        "sha256": given.sha256,
        "layer": recipe.layer,
        "left_out": [*given.left_out],
    }
    entry = {
        "id": name,
        "modality": recipe.modality,
        "path": f"{name}/expression.h5ad",
        "n_samples": len(set(expression.samples)),
        "input_normalization": recipe.normalization or scales.scale_of(expression.values, "").words,
        "observation_level": "cell" if expression.has_cells else "",
        "private": {key: value for key, value in private.items() if value},
    }
    return {key: value for key, value in entry.items() if value}


def _matrix_words(expression: Expression, dataset: dict[str, Any]) -> str:
    """For example "30 genes (G0 to G29), raw counts"."""
    genes = expression.genes.index
    cells = f" in {len(expression.samples):,} cells" if expression.has_cells else ""
    scale = dataset.get("input_normalization") or scales.scale_of(expression.values, "").words
    return f"{phrases.count(len(genes), 'gene')} ({genes[0]} to {genes[-1]}){cells}, {scale}"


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


def _notices(table: LabelTable, labels: Labels, design: Design, recipe: Recipe) -> Iterator[str]:
    if unlabelled := len(table.cells) - len(table.rows):
        yield f"Left out of the task for want of a label: {phrases.count(unlabelled, 'sample')}."
    is_by_folds = not labels.transfer and design.held_out is labels.repeats
    options = [name for name, value in {"--folds": recipe.folds, "--repeats": recipe.repeats}.items() if value]
    if options and not is_by_folds:
        yield f"This task is not scored on folds, so nothing comes of {phrases.listing(options)}."
    wanted, made = recipe.folds or FOLDS, len(labels.repeats[0])
    if is_by_folds and made < wanted:
        yield f"There are too few patients for {wanted} folds, so it has {made}."
