"""What a host says about a new task."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gaia_core.embeddings.fit.task_types import TASK_TYPES, TaskType
from gaia_core.embeddings.suite.labels import label_form
from gaia_core.embeddings.suite.metadata import archives_named_in
from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.text import phrases

FOLDS, REPEATS = 5, 3


@dataclass(frozen=True)
class TaskOptions:
    """What a new task is, and how to read its two files. The fields are the options of `suite add`."""

    title: str
    family: str
    area: str
    modality: str = "bulk RNA"
    task_type: str = ""
    disease: str = ""
    tissue: str = ""
    source: str = ""
    normalization: str = ""
    label_column: str = ""
    sample_column: str = ""
    subject_column: str = ""
    split_column: str = ""
    test_values: tuple[str, ...] = ()
    folds: int | None = None
    repeats: int | None = None
    seed: int = 0
    one_per_patient: bool = False
    missing: tuple[str, ...] = ()
    layer: str = ""
    obs_column: str = ""
    genes: tuple[str, str] | None = None
    drop: tuple[str, ...] = ()
    answers: Mapping[str, str] = field(default_factory=dict)


def checked_type(options: TaskOptions, tasks: list[dict[str, Any]]) -> TaskType:
    """Check what will be public, and settle the task's type."""
    public = (
        options.title,
        options.family,
        options.area,
        options.modality,
        options.disease,
        options.tissue,
        options.normalization,
    )
    if not all(map(fold, public[:4])):
        raise InputError("A task needs a title, a family, a therapeutic area and a modality.")
    if archives_named_in(public):
        raise InputError("A task's title, disease and tissue are public, so they hold no accession. Use --source.")
    if options.task_type and fold(options.task_type) not in TASK_TYPES:
        raise InputError(f"--type is {_choices()}, not {options.task_type}.")
    family = fold(options.family)
    kin = [fold(str(task.get("task_type"))) for task in tasks if fold(str(task.get("category"))) == family]
    by_default = [kind.name for kind in TASK_TYPES.values() if family in kind.families]
    usual = next((name for name in (*kin, *by_default) if name in TASK_TYPES), None)
    kind = TASK_TYPES.get(fold(options.task_type) or usual or "")
    if kind is None:
        raise InputError(f"Say whether {family} is {_choices()}, with --type.")
    if not label_form(kind).in_table:
        raise InputError(f"A label table cannot hold a {kind.name} task. Write its files as the manual describes.")
    if usual not in (None, kind.name):
        raise InputError(f"A family keeps one metric, and {family} is a {usual}. Give this task another family.")
    return kind


def _choices() -> str:
    return phrases.listing((f"a {kind.name}" for kind in TASK_TYPES.values() if label_form(kind).in_table), joiner="or")
