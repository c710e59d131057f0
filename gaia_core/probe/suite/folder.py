"""A suite: datasets, and tasks with their labels. What is under `private` is dropped as it is read."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.probe.suite import archives, yaml_file
from gaia_core.probe.suite.labels import Labels, read_labels
from gaia_core.text import phrases

METRIC_NAMES = {"auroc": "AUROC", "pearson": "Pearson r"}
METRIC_OF_TYPE = {"classification": "auroc", "regression": "pearson"}
CHANCE = {"auroc": 0.5, "pearson": 0.0}
_SPELLINGS = {"roc_auc": "auroc", "auc": "auroc", "pearson_r": "pearson", "pearsonr": "pearson"}
_ID = re.compile(r"\w[\w.-]{0,79}")  # it names a folder


@dataclass(frozen=True)
class Dataset:
    id: str
    modality: str
    path: Path = field(repr=False)
    normalization: str = ""


@dataclass(frozen=True, eq=False)
class Task:
    """A task that can be scored has `labels`. One that cannot has a `reason`, which anybody may read.

    If the suite is to blame, `faults` tells the host where.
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


@dataclass(frozen=True, eq=False)
class Suite:
    folder: Path
    datasets: dict[str, Dataset]
    tasks: dict[str, Task]
    archives: tuple[str, ...]
    simulated: bool

    @property
    def modalities(self) -> list[str]:
        return list(dict.fromkeys(dataset.modality for dataset in self.datasets.values()))


def labels_path(folder: Path, task_id: str) -> Path:
    return folder / "public_tasks" / task_id / "labels.csv"


def fingerprint(folder: Path, tasks: Path | None = None) -> tuple[object, ...]:
    """Something that changes when any file that `read_suite` reads does."""
    files = (folder / "datasets.yaml", tasks or folder / "tasks.yaml", *folder.glob("public_tasks/*/labels.csv"))
    stats = ((file, file.stat()) for file in files if file.exists())
    return tuple((file, stat.st_mtime_ns, stat.st_size, stat.st_ino) for file, stat in stats)


def read_suite(folder: Path, tasks: Path | None = None) -> Suite:
    """Read a suite's folder. `tasks` is its task list, if that is kept elsewhere. A broken task spoils no other."""
    datasets, simulated = read_datasets(folder)
    path = tasks or folder / "tasks.yaml"
    if tasks is None and not path.exists():
        raise InputError(
            Problem("has no tasks.yaml. If the task list is elsewhere, name it with --tasks.", str(folder))
        )
    entries = _by_id(yaml_file.read_list(path, "tasks")[0], "task_id", path.name)
    listed = [_checked(_task(name, entry, datasets), datasets, folder, path.name) for name, entry in entries.items()]
    listed = _one_metric_a_family(_one_spelling(listed), path.name)
    sources = archives.mentioned([entry.get("private") for entry in entries.values()])
    return Suite(folder, datasets, {task.id: task for task in listed}, tuple(sorted(sources)), simulated)


def read_datasets(folder: Path) -> tuple[dict[str, Dataset], bool]:
    """A suite's datasets, and whether it says that they are simulated."""
    if not (folder / "datasets.yaml").is_file():
        raise InputError(Problem("is not a suite: there is no datasets.yaml in it.", str(folder)))
    entries, document = yaml_file.read_list(folder / "datasets.yaml", "datasets")
    datasets, spellings = {}, dict[str, str]()
    for name, entry in _by_id(entries, "id", "datasets.yaml").items():
        if not (modality := _text(entry.get("modality"))):
            raise InputError(Problem(f"{name} has no modality.", "datasets.yaml"))
        path = folder / str(entry.get("path") or f"{name}/expression.h5ad")
        modality = spellings.setdefault(fold(modality), modality)
        datasets[name] = Dataset(name, modality, path, _text(entry.get("input_normalization")))
    return datasets, document.get("simulated") is True


def _text(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
    return archives.without_accessions(" ".join(text.split()))


def _by_id(entries: list[dict[str, Any]], key: str, file: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for number, entry in enumerate(entries, start=1):
        entry = {fold(str(name)): value for name, value in entry.items()}
        name = "" if entry.get(key) is None else str(entry[key]).strip()
        if not _ID.fullmatch(name):
            raise InputError(Problem(f"entry {number} needs a {key} of letters, digits, _, . or -.", file))
        if archives.mentioned(name):
            raise InputError(Problem(f"the {key} of entry {number} is an accession, and ids are public.", file))
        if name in found:
            raise InputError(Problem(f"entry {number} repeats the {key} {name}.", file))
        found[name] = entry
    return found


def _task(name: str, entry: dict[str, Any], datasets: dict[str, Dataset]) -> Task:
    def text(key: str) -> str:
        return _text(entry.get(key))

    dataset, task_type, metric = datasets.get(text("dataset_id")), fold(text("task_type")), fold(text("metric"))
    modality = text("modality")
    classes = entry.get("class_names")
    classes = classes.values() if isinstance(classes, dict) else classes if isinstance(classes, list) else ()
    return Task(
        id=name,
        dataset_id=text("dataset_id"),
        modality=dataset.modality if dataset and fold(modality) in ("", fold(dataset.modality)) else modality,
        family=fold(text("category")),
        area=text("therapeutic_area"),
        task_type=task_type,
        metric=_SPELLINGS.get(metric, metric) or METRIC_OF_TYPE.get(task_type, ""),
        title=text("title") or text("target") or name,
        target=text("target") or text("title"),
        disease=text("disease"),
        tissue=text("tissue"),
        class_names=tuple(map(_text, classes)),
    )


def _checked(task: Task, datasets: dict[str, Dataset], folder: Path, file: str) -> Task:
    """The task with its labels, or with the reason that it cannot be scored."""
    needed = {"dataset_id": task.dataset_id, "category": task.family, "task_type": task.task_type}
    if lacking := [key for key, value in needed.items() if not value]:
        return _faulty(task, Problem(f"{task.id} has no {phrases.listing(lacking, joiner='or')}.", file))
    if METRIC_OF_TYPE.get(task.task_type) != task.metric:
        kind = task.task_type + (f" scored by {task.metric}" if task.metric else "")
        return replace(task, reason=f"The probe does classification by AUROC and regression by Pearson r, not {kind}.")
    if task.dataset_id not in datasets:
        return _faulty(task, Problem(f"the dataset of {task.id} is not in datasets.yaml.", file))
    if task.modality != datasets[task.dataset_id].modality:
        return _faulty(task, Problem(f"the modality of {task.id} is not that of its dataset.", file))
    try:
        labels = read_labels(Source.from_path(labels_path(folder, task.id)), classify=task.metric == "auroc")
    except InputError as error:
        file = labels_path(Path(), task.id).as_posix()
        return _faulty(task, *(replace(problem, file=file) for problem in error.problems))
    return replace(task, labels=labels, class_names=task.class_names or tuple(map(_text, labels.classes)))


def _faulty(task: Task, *faults: Problem) -> Task:
    reason = "The suite has a fault in this task, which its host must mend. No submission is to blame."
    return replace(task, labels=None, reason=reason, faults=faults)


def _one_spelling(tasks: list[Task]) -> list[Task]:
    """Therapeutic areas that differ only in case are one."""
    areas: dict[str, str] = {}
    return [replace(task, area=areas.setdefault(fold(task.area), task.area)) for task in tasks]


def _one_metric_a_family(tasks: list[Task], file: str) -> list[Task]:
    """A family's column holds one metric: that of most of its tasks."""
    metric: dict[str, str] = {}
    for (family, name), _ in Counter((task.family, task.metric) for task in tasks if task.labels).most_common():
        metric.setdefault(family, name)
    return [
        _faulty(task, Problem(f"{task.id} has another metric than the rest of the family {task.family}.", file))
        if task.labels and task.metric != metric[task.family]
        else task
        for task in tasks
    ]
