"""An expression matrix and a label table become a task of a suite.

Tasks that are made from one expression file share a dataset, and so their samples' and patients' opaque ids.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from gaia_core.embeddings.authoring.label_table import LabelTable, labels_csv, read_label_table
from gaia_core.embeddings.authoring.matrix import InputMatrix, read_matrix
from gaia_core.embeddings.authoring.options import FOLDS, TaskOptions, checked_type
from gaia_core.embeddings.authoring.pseudonyms import Pseudonyms, key_path
from gaia_core.embeddings.fit.designs import Design
from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite import leaks, scales
from gaia_core.embeddings.suite.expression import Expression, named_means, read_h5ad, write_h5ad
from gaia_core.embeddings.suite.folder import fingerprint, labels_path, task_list
from gaia_core.embeddings.suite.labels import Labels, read_labels
from gaia_core.embeddings.suite.metadata import read_list, yaml_bytes
from gaia_core.errors import InputError, Problem
from gaia_core.files.asking import Answers
from gaia_core.files.atomic import atomic_path
from gaia_core.files.destination import NO_ROOM, check_file, failure
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.text import phrases


@dataclass(frozen=True)
class AddedTask:
    """A new task. `matrix` says what its dataset holds, and `notices` what a host would not expect."""

    task_id: str
    dataset_id: str
    labels: Labels
    design: Design
    matrix: str
    notices: tuple[str, ...]
    receipts: tuple[Receipt, ...]


@dataclass(frozen=True, eq=False)
class StoredDataset:
    """A dataset that was made from the same file. `entry` is its entry in `datasets.yaml`."""

    id: str
    entry: dict[str, Any] = field(repr=False)
    key: Pseudonyms = field(repr=False)
    expression: Expression = field(repr=False)

    @property
    def left_out(self) -> list[str]:
        """The features that were found to be no genes when it was made."""
        return list(self.entry["private"].get("left_out", ()))


@dataclass(frozen=True)
class NewFile:
    """`content` is its bytes, or a function that writes it at a path."""

    path: Path
    content: bytes | Callable[[Path], None]
    private: bool = False


def add_task(
    folder: Path, expression_file: Path, label_file: Path, options: TaskOptions, progress: Progress | None = None
) -> AddedTask:
    """Add a task to the suite in `folder`, which is made if need be.

    Nothing is written until all is checked, and the task list is written last, so a task is whole or absent. If another
    task was added meanwhile, this one is made again under the suite's lock.
    """
    report = progress or (lambda *_: None)
    report(0, 2)
    before = fingerprint(folder)
    added, files = _drafted(folder, expression_file, label_file, options)
    report(1, 2)
    with _locked(folder):
        if fingerprint(folder) != before:
            added, files = _drafted(folder, expression_file, label_file, options)
        _save_together(folder, files)
    report(2, 2)
    return added


def _drafted(
    folder: Path, expression_file: Path, label_file: Path, options: TaskOptions
) -> tuple[AddedTask, list[NewFile]]:
    """The task, and its files in the order in which they are to appear."""
    dataset_list, tasks_file = folder / "datasets.yaml", task_list(folder) or folder / "tasks.yaml"
    datasets, tasks = _document(dataset_list, "datasets"), _document(tasks_file, "tasks")
    simulated = datasets.get("simulated") is True
    prefix, is_secret = "sim-" if simulated else "", not simulated
    kind = checked_type(options, tasks["tasks"])
    table = read_label_table(Source.from_path(label_file, answers=options.answers), options, kind)
    matrix = read_matrix(expression_file, table, options)
    earlier = _datasets_from_file(folder, datasets["datasets"], matrix.sha256)
    matrix = _without_leaks(matrix, table, kind, earlier, options)
    differences = {one: _why_not_shared(one, matrix, table, options) for one in earlier}
    shared = next((one for one, difference in differences.items() if not difference), None)

    random, key = table.random(options.seed), shared.key if shared else Pseudonyms()
    key.add(() if shared else matrix.expression.samples.tolist(), table.rows.subject_id, random, prefix)
    text = labels_csv(table, key, options, kind, random)
    labels = read_labels(Source("labels.csv", text), kind)
    design = kind.design(labels.y, labels.subjects, labels.repeats)
    notices, files = list(_notices(table, labels, design, options)), []
    if shared:
        _check_same_scale(shared, options)
        dataset, receipt = shared.entry, matrix.receipt
    else:
        notices += [
            f"{one.id} is from the same file but {why}, so it is not shared." for one, why in differences.items()
        ]
        values, answers = matrix.expression.values, Answers(options.answers)
        normalization, receipt = scales.settled(values, options.normalization, answers, matrix.receipt)
        name = _next_id(f"{prefix}d", [entry.get("id") for entry in datasets["datasets"]], folder, folder / "private")
        dataset = _dataset_entry(name, matrix, replace(options, normalization=normalization))
        datasets["datasets"].append(dataset)
        write = partial(_write_dataset, expression=matrix.expression, key=key, simulated=simulated)
        files.append(NewFile(folder / dataset["path"], write))
    if not shared or set(matrix.measured) - set(dataset.get("measured", ())):
        dataset.update({"measured": list(matrix.measured)} if matrix.measured else {})
        files.append(NewFile(dataset_list, yaml_bytes(datasets), is_secret))

    task_id = _next_id(f"{prefix}t", [entry.get("task_id") for entry in tasks["tasks"]], folder / "public_tasks")
    private: dict[str, Any] = {"source": options.source, "expression_file": expression_file.name}
    private |= {"label_file": label_file.name, "answers": dict(table.receipt.answers)}
    tasks["tasks"].append(_task_entry(task_id, dataset["id"], kind, labels, options, private))
    files.insert(0, NewFile(key_path(folder, dataset["id"]), key.csv(), is_secret))
    files += [NewFile(labels_path(folder, task_id), text, is_secret), NewFile(tasks_file, yaml_bytes(tasks), is_secret)]
    words = _matrix_words(matrix.expression, dataset)
    return AddedTask(task_id, dataset["id"], labels, design, words, tuple(notices), (table.receipt, receipt)), files


def _without_leaks(
    matrix: InputMatrix, table: LabelTable, kind: TaskType, earlier: list[StoredDataset], options: TaskOptions
) -> InputMatrix:
    """The matrix less what is no gene. Raises InputError if it, or a dataset from its file, gives the label away."""
    matrix = matrix.without([name for dataset in earlier for name in dataset.left_out], "as for an earlier task")
    means, outcome = named_means(matrix.expression), kind.metric.outcome
    leaked = leaks.find_leaks(means, list(table.rows.sample_id), table.y, outcome)
    measured = list(dict.fromkeys(name for dataset in earlier for name in dataset.entry.get("measured", ())))
    reasons = leaks.doubtful_features(means, leaked.close, measured)
    if reasons and not leaked.copies:
        question = leaks.features_question(reasons, matrix.receipt.place)
        answer, receipt = Answers(options.answers).settle(question, matrix.receipt)
        matrix = replace(matrix, receipt=receipt)
        if answer == "drop":
            matrix = matrix.without(reasons, "as no genes")
        else:
            measured += reasons

    for dataset in earlier:
        samples = [dataset.key.samples.get(name, "") for name in table.rows.sample_id]
        stored = leaks.find_leaks(named_means(dataset.expression), samples, table.y, outcome)
        if given_out := [*stored.copies, *(name for name in stored.close if name in matrix.left_out)]:
            cause = leaks.copy_problem(given_out, "this label").message
            remedy = "Make the suite anew, and leave it out of every task with --drop."
            raise InputError(Problem(f"was made from the same file, {cause} {remedy}", f"dataset {dataset.id}"))
    if leaked.copies:
        cause = leaks.copy_problem(leaked.copies, "the label").message
        raise InputError(Problem(f"{cause} Leave it out with --drop.", matrix.receipt.place))
    return replace(matrix, measured=tuple(measured))


def _document(path: Path, key: str) -> dict[str, Any]:
    return read_list(path, key)[1] if path.exists() else {key: []}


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


def _dataset_entry(name: str, matrix: InputMatrix, options: TaskOptions) -> dict[str, Any]:
    expression = matrix.expression
    private = {
        "file": matrix.receipt.place,
        "sha256": matrix.sha256,
        "layer": options.layer,
        "left_out": [*matrix.left_out],
    }
    entry = {
        "id": name,
        "modality": options.modality,
        "path": f"{name}/expression.h5ad",
        "n_samples": len(set(expression.samples)),
        "input_normalization": options.normalization,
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
    name: str, dataset_id: str, kind: TaskType, labels: Labels, options: TaskOptions, private: dict[str, Any]
) -> dict[str, Any]:
    private = private | {"label_column": options.label_column, "held_out": ", ".join(options.test_values)}
    entry = {
        "task_id": name,
        "dataset_id": dataset_id,
        "modality": options.modality,
        "category": fold(options.family),
        "therapeutic_area": options.area,
        "task_type": kind.name,
        "metric": kind.metric.id,
        "n_samples": len(labels.samples),
        "title": options.title,
        "disease": options.disease,
        "tissue": options.tissue,
        "private": {key: value for key, value in private.items() if value} | {"seed": options.seed},
    }
    return {key: value for key, value in entry.items() if value}


def _notices(table: LabelTable, labels: Labels, design: Design, options: TaskOptions) -> Iterator[str]:
    if unlabelled := len(table.cells) - len(table.rows):
        yield f"Left out of the task for want of a label: {phrases.count(unlabelled, 'sample')}."
    is_by_folds = not labels.transfer and design.held_out is labels.repeats
    flags = [name for name, value in {"--folds": options.folds, "--repeats": options.repeats}.items() if value]
    if flags and not is_by_folds:
        yield f"This task is not scored on folds, so nothing comes of {phrases.listing(flags)}."
    wanted, fold_count = options.folds or FOLDS, len(labels.repeats[0])
    if is_by_folds and fold_count < wanted:
        yield f"There are too few patients for {wanted} folds, so it has {fold_count}."


def _datasets_from_file(folder: Path, entries: list[dict[str, Any]], sha256: str) -> list[StoredDataset]:
    """The suite's datasets that were made from the file with this hash."""
    datasets = []
    for entry in entries:
        if isinstance(entry.get("private"), dict) and entry["private"].get("sha256") == sha256:
            name = str(entry["id"])
            path = folder / entry.get("path", f"{name}/expression.h5ad")
            datasets.append(StoredDataset(name, entry, Pseudonyms.read(key_path(folder, name)), read_h5ad(path)))
    return datasets


def _why_not_shared(earlier: StoredDataset, matrix: InputMatrix, table: LabelTable, options: TaskOptions) -> str:
    """Why a new task cannot share this dataset, or else ""."""
    if fold(str(earlier.entry.get("modality"))) != fold(options.modality):
        return "is of another modality"
    if absent := sorted(set(table.rows.sample_id) - set(earlier.key.samples)):
        return f"lacks {phrases.listing(absent, 3)}"
    if list(earlier.expression.genes.index) != list(matrix.expression.genes.index):
        return "has other genes"
    sample = table.rows.sample_id.iloc[0]
    then, now = _total(earlier.expression, earlier.key.samples[sample]), _total(matrix.expression, sample)
    return "" if np.allclose(then, now, rtol=1e-4, atol=1e-6) else "has another layer or sheet of it"


def _check_same_scale(earlier: StoredDataset, options: TaskOptions) -> None:
    """A dataset has one scale, so a second task cannot declare another."""
    stored, values = str(earlier.entry.get("input_normalization", "")), earlier.expression.values
    if options.normalization and scales.scale_of(values, options.normalization) is not scales.scale_of(values, stored):
        raise InputError(
            f"This file is already dataset {earlier.id}, as {stored}, and --normalization says "
            f"{options.normalization}. Leave the option out, or first change its input_normalization in datasets.yaml."
        )


def _total(expression: Expression, sample: str) -> np.ndarray:
    return np.ravel(expression.values[expression.samples == sample].sum(axis=0, dtype=float))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the suite against another `suite add`. A failure leaves nothing of a suite that was not there."""
    lock = folder / ".lock"
    check_file(lock)
    with _new_folders_undone([lock]), ExitStack() as stack:
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(NotImplementedError):  # some network file systems have no locks
            stack.enter_context(FileLock(lock))
        try:
            yield
        except BaseException:
            if list(folder.iterdir()) == [lock]:
                with suppress(OSError):
                    lock.unlink()
            raise


def _save_together(suite: Path, files: Sequence[NewFile]) -> None:
    """Write every file as a draft, and only then move them into place, in order."""
    try:
        with _new_folders_undone([file.path for file in files]), ExitStack() as drafts:
            for file in reversed(files):  # the stack unwinds backwards
                draft = drafts.enter_context(atomic_path(file.path, private=file.private))
                if isinstance(file.content, bytes):
                    draft.write_bytes(file.content)
                else:
                    file.content(draft)
    except OSError as error:
        if error.errno in NO_ROOM:
            raise failure(suite, error) from error
        raise


@contextmanager
def _new_folders_undone(paths: Sequence[Path]) -> Iterator[None]:
    """If the block fails, remove the empty folders that it made for these files."""
    new_folders = {folder for path in paths for folder in path.absolute().parents if not folder.exists()}
    try:
        yield
    except BaseException:
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise
