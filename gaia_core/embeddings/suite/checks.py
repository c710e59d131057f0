"""What a suite's host must hear of: whatever keeps a sample from being embedded, or gives a label away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core.embeddings.suite import scales
from gaia_core.embeddings.suite.annotations import is_annotation
from gaia_core.embeddings.suite.expression import Expression, check_finite, read_all_rows, sample_means
from gaia_core.embeddings.suite.folder import Dataset, Suite
from gaia_core.embeddings.suite.leaks import find_leaks
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells
from gaia_core.files.receipt import Receipt
from gaia_core.text import phrases


@dataclass
class Findings:
    """`faults` must be mended, and `notices` only looked at."""

    faults: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)


def check_suite(suite: Suite) -> Findings:
    """All that is wrong or doubtful in a suite. Every expression file is read whole."""
    findings = Findings([fault for task in suite.tasks.values() for fault in task.faults], list(_doubts(suite)))
    for dataset in suite.datasets.values():
        if not dataset.has_expression:
            continue
        file = f"the expression file of {dataset.id}"
        try:
            of_dataset = _check_dataset(suite, dataset)
        except InputError as error:
            of_dataset = Findings(list(error.problems))
        findings.faults += [replace(fault, file=file) for fault in of_dataset.faults]
        findings.receipts += [replace(receipt, file=file) for receipt in of_dataset.receipts]
    return findings


def leaked_labels(suite: Suite, dataset_id: str, expression: Expression) -> Findings:
    """The features of a dataset's matrix that repeat, or nearly repeat, the label of one of its tasks."""
    findings, means = Findings(), None
    for task in suite.tasks.values():
        if task.dataset_id != dataset_id or task.labels is None or task.labels.y.ndim > 1:
            continue
        means = named_means(expression) if means is None else means
        of_task = leaked(
            means, task.labels.samples, task.labels.y, bool(task.labels.classes), f"the label of {task.id}"
        )
        findings.faults += of_task.faults
        findings.notices += of_task.notices
    return findings


def named_means(expression: Expression) -> pd.DataFrame:
    """One row a sample, under the genes' names."""
    return sample_means(expression).set_axis(expression.genes.index, axis=1)


def leaked(means: pd.DataFrame, samples: Sequence[str], y: np.ndarray, classes: bool, label: str) -> Findings:
    """The columns of `means` that give away these labels. Samples that it lacks are passed over."""
    rows = means.index.get_indexer(pd.Index(samples))
    present = rows >= 0
    if len(set(y[present])) < 2:
        return Findings()
    leaks = find_leaks(means.to_numpy()[rows[present]], y[present], classes=classes)
    findings = Findings()
    if len(leaks.copies):
        names = phrases.listing(means.columns[leaks.copies])
        findings.faults.append(Problem(f"has {label} among its genes, as {names}, and submitters would get it."))
    if len(leaks.close):
        names = phrases.listing(means.columns[leaks.close])
        findings.notices.append(f"{label} is followed very closely by {names}. Make sure that each is a measured gene.")
    return findings


def _check_dataset(suite: Suite, dataset: Dataset) -> Findings:
    every = read_all_rows(dataset.path, dataset.sample_column)
    expression = every.rows(every.samples != "")
    check_finite(expression, dataset.path.name)
    findings = leaked_labels(suite, dataset.id, expression)
    if absent := sorted(set(suite.labelled(dataset.id)) - set(expression.samples)):
        findings.faults.append(Problem(f"lacks these labelled samples: {phrases.listing(absent)}."))
    scale = scales.scale_of(expression.values, dataset.normalization)
    if scale is not scales.AS_GIVEN and expression.values.size and expression.values.min() < 0:
        findings.faults.append(Problem(f"has negative values, so its input_normalization cannot be {scale.words}."))

    receipt = Receipt(dataset.path.name, rows_used=len(expression.samples)).noting(*findings.notices)
    if unassigned := len(every.samples) - len(expression.samples):
        receipt = receipt.noting(f"left out for want of a sample id: {phrases.count(unassigned, 'row')}.")
    if others := [name for name in map(str, expression.genes.index) if is_annotation(name)]:
        receipt = receipt.noting(f"given out as genes, though named as annotation is: {phrases.listing(others)}.")
    size = f"{phrases.count(len(expression.genes), 'gene')} of {phrases.count(len(dataset.samples), 'sample')}"
    receipt = receipt.detailing(f"{size}; a row is a {'cell' if dataset.cells else 'sample'}; values: {scale.words}.")
    return Findings(findings.faults, receipts=[receipt])


def _doubts(suite: Suite) -> Iterator[str]:
    for task in suite.tasks.values():
        classes = task.labels.classes if task.labels else ()
        if words := [name for name in classes if cells.is_missing(name) and name not in cells.DASHES]:
            yield f"{task.id} scores {phrases.listing(words)} as a class. If that means no value, remove those rows."
    folders = (path.parent.name for path in sorted(suite.folder.glob("public_tasks/*/labels.csv")))
    if unlisted := [name for name in folders if name not in suite.tasks]:
        yield f"public_tasks has labels that the task list does not name: {phrases.listing(unlisted)}."
    if unfetched := [task for task in suite.tasks.values() if not task.fetched]:
        modalities = phrases.listing(dict.fromkeys(task.modality for task in unfetched))
        yield f"Not fetched, which is no fault: {phrases.count(len(unfetched), 'task')} of {modalities}."
