"""What a suite's host must hear of: whatever keeps a sample from being embedded, or gives a label away."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from gaia_core.embeddings.suite import leaks, scales
from gaia_core.embeddings.suite.annotations import is_annotation
from gaia_core.embeddings.suite.expression import check_finite, named_means, read_all_rows
from gaia_core.embeddings.suite.folder import Dataset, Suite, Task, labels_path
from gaia_core.embeddings.suite.labels import means_no_value
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells
from gaia_core.files.codes import likely_codes
from gaia_core.files.receipt import Receipt
from gaia_core.progress import steps
from gaia_core.text import phrases


@dataclass
class SuiteCheck:
    """`faults` must be mended. `doubts` are what `suite add` would have asked: a suite's folder is never asked."""

    faults: list[Problem] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)


def check_suite(suite: Suite) -> SuiteCheck:
    """All that is wrong or doubtful in a suite. Every expression file is read whole."""
    check = SuiteCheck([fault for task in suite.tasks.values() for fault in task.faults], list(_doubts(suite)))
    for dataset in steps([dataset for dataset in suite.datasets.values() if dataset.has_expression]):
        file = f"the expression file of {dataset.id}"
        try:
            of_dataset = _check_dataset(suite, dataset)
        except InputError as error:
            of_dataset = SuiteCheck(list(error.problems))
        check.faults += [replace(fault, file=file) for fault in of_dataset.faults]
        check.doubts += [f"{file}: {doubt}" for doubt in of_dataset.doubts]
        check.receipts += [replace(receipt, file=file) for receipt in of_dataset.receipts]
    return check


def check_features(suite: Suite, dataset: Dataset, means: pd.DataFrame) -> tuple[list[Problem], dict[str, str]]:
    """The features that repeat the label of one of a dataset's tasks, and why others could be no genes."""
    faults, close = [], []
    for task in suite.tasks.values():
        if task.dataset_id == dataset.id and task.labels and task.kind:
            leaked = leaks.find_leaks(means, task.labels.samples, task.labels.y, task.kind.metric.outcome)
            faults += [leaks.copy_problem(leaked.copies, f"the label of {task.id}")] if leaked.copies else []
            close += leaked.close
    reasons = leaks.doubtful_features(means, close, dataset.measured)
    annotation = (name for name in map(str, means.columns) if is_annotation(name) and name not in dataset.measured)
    return faults, reasons | dict.fromkeys(annotation, "named as annotation is")


def readable_by_others(suite: Suite) -> list[str]:
    """The tasks of a blind suite whose labels any account that gets to the suite's folder can read."""
    if os.name != "posix" or suite.simulated or not suite.blind:
        return []

    def is_open(path: Path) -> bool:
        folders = (suite.folder, path.parent.parent, path.parent)
        return bool(path.stat().st_mode & stat.S_IROTH) and all(one.stat().st_mode & stat.S_IXOTH for one in folders)

    return [task.id for task in suite.tasks.values() if task.labels and is_open(labels_path(suite.folder, task.id))]


def _check_dataset(suite: Suite, dataset: Dataset) -> SuiteCheck:
    every = read_all_rows(dataset.path, dataset.sample_column)
    expression = every.rows(every.samples != "")
    check_finite(expression, dataset.path.name)
    faults, reasons = check_features(suite, dataset, named_means(expression))
    if absent := sorted(set(suite.labelled(dataset.id)) - set(expression.samples)):
        faults.append(Problem(f"lacks these labelled samples: {phrases.listing(absent)}."))
    scale = scales.scale_of(expression.values, dataset.normalization)
    if scale is not scales.AS_GIVEN and expression.values.size and expression.values.min() < 0:
        faults.append(Problem(f"has negative values, so its input_normalization cannot be {scale.words}."))
    remedy = "Remove them, or list them under the dataset's `measured` in datasets.yaml."
    doubts = [f"{leaks.features_question(reasons, '').cause.message} {remedy}"] if reasons else []

    receipt = Receipt(dataset.path.name, rows_used=len(expression.samples))
    if unassigned := len(every.samples) - len(expression.samples):
        receipt = receipt.noting(f"left out for want of a sample id: {phrases.count(unassigned, 'row')}.")
    size = f"{phrases.count(len(expression.genes), 'gene')} of {phrases.count(len(dataset.samples), 'sample')}"
    receipt = receipt.detailing(f"{size}; a row is a {'cell' if dataset.cells else 'sample'}; values: {scale.words}.")
    return SuiteCheck(faults, doubts, [receipt])


def _doubts(suite: Suite) -> Iterator[str]:
    for task in suite.tasks.values():
        if codes := _codes_for_no_value(task):
            yield f"{task.id} scores {phrases.listing(codes)} as a label. If that means no value, remove those rows."
    folders = (path.parent.name for path in sorted(suite.folder.glob("public_tasks/*/labels.csv")))
    if unlisted := [name for name in folders if name not in suite.tasks]:
        yield f"public_tasks has labels that the task list does not name: {phrases.listing(unlisted)}."
    if unfetched := [task for task in suite.tasks.values() if not task.fetched]:
        modalities = phrases.listing(dict.fromkeys(task.modality for task in unfetched))
        yield f"Not fetched, which is no fault: {phrases.count(len(unfetched), 'task')} of {modalities}."


def _codes_for_no_value(task: Task) -> list[str]:
    if task.labels is None or task.is_answered:
        return []
    if task.labels.classes:
        names = (name for name in task.labels.classes if name not in cells.DASHES)
        return [name for name in names if cells.is_missing(name) or means_no_value(name)]
    return [f"{code:g}" for code in likely_codes(pd.Series(task.labels.y))] if task.labels.y.ndim == 1 else []
