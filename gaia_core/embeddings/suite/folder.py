"""A suite: datasets to embed, and tasks with their labels. What is under `private` is dropped as it is read."""

import hashlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from gaia_core.embeddings.fit.task_types import TaskType, Unsupported, find_task_type
from gaia_core.embeddings.suite import scales
from gaia_core.embeddings.suite.labels import Labels, read_labels
from gaia_core.embeddings.suite.metadata import (
    DatasetRecord,
    ListItem,
    RequiredTaskFields,
    TaskRecord,
    archives_named_in,
    public_text,
    read_list,
    records_by_id,
    validated,
)
from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source

if TYPE_CHECKING:
    import pandas as pd

    from gaia_core.embeddings.suite.expression import Expression

FileState = tuple[Path, int, int, int, int]  # changes when the file does
_CACHED_FILES = 256
_CELL_LEVELS = ("cell", "cells", "single_cell")
_FAULTY = "The suite has a fault in this task, which its host must mend. No submission is to blame."
_NOT_FETCHED = "Its files are not in this copy of the suite."


@dataclass(frozen=True)
class Dataset:
    """`has_expression` is false where the suite offers none, or where a download left this dataset out.

    `sample_column` names the column of `obs` that says whose cell a row is. `authored` marks one made by `suite add`.
    Only a suite that is not blind gives a `description`, since that tells which cohort a dataset is.
    """

    id: str
    modality: str
    path: Path = field(repr=False)
    normalization: str = ""
    declared_cells: bool = False
    sample_column: str = ""
    has_expression: bool = True
    authored: bool = False
    description: str = ""
    measured: tuple[str, ...] = ()  # features that look unlike genes, and that the host has vouched for

    def expression(self) -> "Expression":
        """Its matrix, read anew. Raises InputError if that cannot be read, or has a gap."""
        from gaia_core.embeddings.suite.expression import check_finite, read_h5ad

        expression = read_h5ad(self.path, self.sample_column)
        check_finite(expression, self.path.name)
        return expression

    def logs(self, expression: "Expression") -> "pd.DataFrame":
        """Its matrix on a log scale, one row a sample. `logs.sample_logs` has the formulas."""
        from gaia_core.embeddings.suite.expression import sample_logs

        return sample_logs(expression, self.normalization, cells=self.cells)

    @cached_property
    def digest(self) -> str:
        """What changes whenever its gene baseline could. It is "" if the file is not there."""
        if (state := _file_state(self.path)) is None:
            return ""
        settings = repr((fold(self.normalization), self.declared_cells, self.sample_column))
        return hashlib.sha256((_file_sha256(state) + settings).encode()).hexdigest()[:16]

    @cached_property
    def _row_samples(self) -> list[str]:
        from gaia_core.embeddings.suite.expression import row_samples

        try:
            return row_samples(self.path, self.sample_column) if self.has_expression else []
        except InputError:  # scoring needs no expression, and `suite check` names the fault
            return []

    @cached_property
    def samples(self) -> tuple[str, ...]:
        """The distinct samples of its expression file. There are none if that cannot be read."""
        return tuple(dict.fromkeys(self._row_samples))

    @property
    def cells(self) -> bool:
        """Whether a row of its file is a cell: as declared, or else because a sample has several rows."""
        return self.declared_cells or len(self.samples) < len(self._row_samples)

    @cached_property
    def logs_each_cell(self) -> bool:
        """Whether its gene baseline takes the logarithm cell by cell. Logs are only averaged."""
        scale = scales.declared(self.normalization)
        if scale is scales.AS_GIVEN or not self.cells:
            return False
        from gaia_core.embeddings.suite.expression import first_values

        try:
            return scale is not None or scales.are_counts(first_values(self.path))
        except InputError:
            return True


@dataclass(frozen=True)
class DatasetList:
    """All of `datasets.yaml`. A suite is `blind` unless it says that its labels are public."""

    datasets: dict[str, Dataset]
    simulated: bool
    blind: bool


def _read_datasets(folder: Path) -> DatasetList:
    """Read a suite's `datasets.yaml`. Modalities that differ only in case are one."""
    path = folder / "datasets.yaml"
    if not path.is_file():
        raise InputError(Problem("is not a suite: there is no datasets.yaml in it.", str(folder)))
    listed, document = read_list(path, "datasets")
    datasets: dict[str, Dataset] = {}
    spellings: dict[str, str] = {}
    blind = document.get("blind") is not False
    for name, (parsed, entry) in records_by_id(listed, DatasetRecord, "id").items():
        private = entry.values.get("private")
        datasets[name] = Dataset(
            id=name,
            modality=spellings.setdefault(fold(parsed.modality), parsed.modality),
            path=folder / (parsed.path or f"{name}/expression.h5ad"),
            normalization=parsed.input_normalization,
            declared_cells=fold(parsed.observation_level) in _CELL_LEVELS,
            sample_column=parsed.sample_id_column,
            has_expression=entry.values.get("expression") is not False,
            authored=isinstance(private, dict) and "sha256" in private,
            description="" if blind else parsed.description,
            measured=tuple(parsed.measured),
        )
    return DatasetList(datasets, document.get("simulated") is True, blind)


@dataclass(frozen=True, eq=False)
class Task:
    """A task that can be scored has a `kind` and `labels`. One that cannot has a `reason`, which anybody may read.

    If the suite is to blame, `faults` tells the host where. A task that a download left out is not `fetched`.
    """

    id: str
    dataset_id: str
    modality: str
    family: str
    area: str
    task_type: str
    metric: str
    title: str
    target: str
    disease: str
    tissue: str
    class_names: tuple[str, ...] = ()
    labels: Labels | None = field(default=None, repr=False)
    reason: str = ""
    faults: tuple[Problem, ...] = field(default=(), repr=False)
    kind: TaskType | None = field(default=None, repr=False)
    dataset: Dataset | None = field(default=None, repr=False)
    fetched: bool = True
    is_answered: bool = False  # whether its host answered questions about its files, as `suite add` records

    @property
    def single_cell(self) -> bool:
        """Whether its gene baseline takes the logarithm cell by cell."""
        return self.dataset is not None and self.dataset.logs_each_cell


@dataclass(frozen=True, eq=False)
class Suite:
    """A suite is `blind` unless its labels are public."""

    folder: Path
    datasets: dict[str, Dataset]
    tasks: dict[str, Task]
    archives: tuple[str, ...]
    simulated: bool
    blind: bool = True

    @property
    def modalities(self) -> list[str]:
        return list(dict.fromkeys(dataset.modality for dataset in self.datasets.values()))

    @property
    def has_expression(self) -> bool:
        return any(dataset.has_expression for dataset in self.datasets.values())

    @property
    def receipts(self) -> list[Receipt]:
        """How each label file was read. They are for the host alone."""
        read = ((task.id, task.labels.receipt) for task in self.tasks.values() if task.labels)
        return [replace(receipt, file=labels_path(Path(), name).as_posix()) for name, receipt in read if receipt]

    def labelled(self, dataset_id: str) -> list[str]:
        """The samples of a dataset that any task needs, sorted."""
        of_tasks = (
            task.labels.samples for task in self.tasks.values() if task.labels and task.dataset_id == dataset_id
        )
        return sorted(set().union(*of_tasks))

    def samples(self, dataset_id: str) -> list[str]:
        """The samples to embed: all in the dataset's expression file or, without one, those that its tasks need."""
        return list(self.datasets[dataset_id].samples) or self.labelled(dataset_id)


def labels_path(folder: Path, task_id: str) -> Path:
    """Where a suite keeps a task's labels."""
    return folder / "public_tasks" / task_id / "labels.csv"


def task_list(folder: Path) -> Path | None:
    """The task list in a suite's folder: ours, or PRIMO's if that was copied there."""
    return next((path for path in (folder / "tasks.yaml", folder / "public_tasks.yaml") if path.exists()), None)


def fingerprint(folder: Path, tasks: Path | None = None) -> tuple[object, ...]:
    """Something that changes when any file that `read_suite` looks at does."""
    listed = _file_state(folder / "datasets.yaml")
    files = (tasks or task_list(folder), *folder.glob("public_tasks/*/*"), *_expression_paths(folder, listed))
    return listed, *map(_file_state, filter(None, files))


def _file_state(path: Path) -> FileState | None:
    try:
        stat = path.stat()
    except OSError:
        return None
    return path, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino


@lru_cache(_CACHED_FILES)
def _file_sha256(state: FileState) -> str:
    with suppress(OSError), state[0].open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return "unreadable"


@lru_cache(_CACHED_FILES)
def _expression_paths(folder: Path, _listed: FileState | None) -> list[Path]:
    try:
        return [dataset.path for dataset in _read_datasets(folder).datasets.values()]
    except InputError:
        return []


def read_suite(folder: Path, tasks: Path | None = None, *, needs_tasks: bool = True) -> Suite:
    """Read a suite's folder. `tasks` is its task list, if that is kept elsewhere. A broken task spoils no other."""
    catalogue = _read_datasets(folder)
    path = tasks or task_list(folder)
    if path is None and needs_tasks:
        hint = f"If the task list is elsewhere, name it with {setting('tasks')}."
        raise InputError(Problem(f"has no tasks.yaml. {hint} PRIMO's is primomics/public_tasks.yaml.", str(folder)))
    records = records_by_id(read_list(path, "tasks")[0] if path else [], TaskRecord, "task_id")
    places = {name: entry for name, (_, entry) in records.items()}
    listed = [_checked(_task(parsed, catalogue.datasets), entry, folder) for parsed, entry in records.values()]
    listed = _one_metric_a_family(_one_spelling(listed), places)
    return Suite(
        folder,
        _without_unfetched_files(catalogue.datasets, listed),
        {task.id: task for task in listed},
        tuple(sorted(archives_named_in([entry.values.get("private") for entry in places.values()]))),
        catalogue.simulated,
        catalogue.blind,
    )


def _task(entry: TaskRecord, datasets: dict[str, Dataset]) -> Task:
    dataset = datasets.get(entry.dataset_id)
    modality = entry.modality
    if dataset and fold(modality) in ("", fold(dataset.modality)):
        modality = dataset.modality
    return Task(
        id=entry.task_id,
        dataset_id=entry.dataset_id,
        modality=modality,
        family=fold(entry.category),
        area=entry.therapeutic_area,
        task_type=fold(entry.task_type),
        metric=fold(entry.metric),
        title=entry.title or entry.target or entry.task_id,
        target=entry.target or entry.title,
        disease=entry.disease,
        tissue=entry.tissue,
        class_names=entry.class_names,
        dataset=dataset,
    )


def _checked(task: Task, entry: ListItem, folder: Path) -> Task:
    """The task with its kind and labels, or with the reason that it cannot be scored."""
    path, private = labels_path(folder, task.id), entry.values.get("private")
    task = replace(task, is_answered=isinstance(private, dict) and "answers" in private)
    try:
        validated(entry, RequiredTaskFields)
        kind = find_task_type(task.task_type, task.metric, entry.values)
    except Unsupported as error:
        return replace(task, reason=str(error), fetched=not _left_out(task, path))
    except InputError as error:
        return _faulty(task, *error.problems)
    task = replace(task, kind=kind, metric=kind.metric.id)
    if _left_out(task, path):
        return replace(task, reason=_NOT_FETCHED, fetched=False)
    if task.dataset is None:
        return _faulty(task, entry.problem("dataset_id", f"the dataset of {task.id} is not in datasets.yaml."))
    if task.modality != task.dataset.modality:
        return _faulty(task, entry.problem("modality", f"the modality of {task.id} is not that of its dataset."))
    try:
        labels = read_labels(Source.from_path(path), kind, path.parent)
    except InputError as error:
        within = labels_path(Path(), task.id).parent
        return _faulty(task, *(replace(one, file=(within / Path(one.file).name).as_posix()) for one in error.problems))
    class_names = task.class_names or tuple(map(public_text, labels.classes))
    return replace(task, labels=labels, class_names=class_names)


def _left_out(task: Task, labels: Path) -> bool:
    """Whether neither the task's labels nor its expression are here. What `suite add` made was never a download."""
    dataset = task.dataset
    return not labels.exists() and (dataset is None or not (dataset.authored or dataset.path.exists()))


def _without_unfetched_files(datasets: dict[str, Dataset], tasks: list[Task]) -> dict[str, Dataset]:
    """A download of some modalities lacks the others' expression, and that is no fault. Any other lost file is one."""
    present = {dataset.modality for dataset in datasets.values() if dataset.path.exists()}
    unfetched = {task.dataset_id for task in tasks} - {task.dataset_id for task in tasks if task.fetched}

    def left_out(dataset: Dataset) -> bool:
        if dataset.authored or dataset.path.exists() or not present:
            return False
        return dataset.id in unfetched or dataset.modality not in present

    return {name: replace(one, has_expression=False) if left_out(one) else one for name, one in datasets.items()}


def _faulty(task: Task, *faults: Problem) -> Task:
    return replace(task, labels=None, reason=_FAULTY, faults=faults)


def _one_spelling(tasks: list[Task]) -> list[Task]:
    """Therapeutic areas that differ only in case are one."""
    areas: dict[str, str] = {}
    return [replace(task, area=areas.setdefault(fold(task.area), task.area)) for task in tasks]


def _one_metric_a_family(tasks: list[Task], places: dict[str, ListItem]) -> list[Task]:
    """A family's column holds one metric: that of most of its tasks."""
    usual: dict[str, str] = {}
    for (family, metric), _ in Counter((task.family, task.metric) for task in tasks if task.labels).most_common():
        usual.setdefault(family, metric)

    def checked(task: Task) -> Task:
        if not task.labels or task.metric == usual[task.family]:
            return task
        message = f"{task.id} has another metric than the rest of the family {task.family}."
        return _faulty(task, places[task.id].problem("metric", message))

    return list(map(checked, tasks))
