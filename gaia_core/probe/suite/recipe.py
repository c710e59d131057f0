"""What a host says about a new task."""

from dataclasses import dataclass
from typing import Any

from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.probe.fit.task_types import TASK_TYPES, TaskType
from gaia_core.probe.suite import archives
from gaia_core.probe.suite.label_forms import label_form
from gaia_core.text import phrases


@dataclass(frozen=True)
class Recipe:
    """What a new task is, and how to read its label table. The fields are the options of `suite add`."""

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
    folds: int = 5
    repeats: int = 3
    seed: int = 0
    one_per_patient: bool = False


def checked_type(recipe: Recipe, tasks: list[dict[str, Any]]) -> TaskType:
    """Check what will be public, and settle the task's type."""
    public = (recipe.title, recipe.family, recipe.area, recipe.modality, recipe.disease, recipe.tissue)
    if not all(map(fold, public[:4])):
        raise InputError("A task needs a title, a family, a therapeutic area and a modality.")
    if archives.mentioned(public):
        raise InputError("A task's title, disease and tissue are public, so they hold no accession. Use --source.")
    family = fold(recipe.family)
    kin = [fold(str(task.get("task_type"))) for task in tasks if fold(str(task.get("category"))) == family]
    by_default = [kind.name for kind in TASK_TYPES.values() if family in kind.families]
    usual = next((name for name in (*kin, *by_default) if name in TASK_TYPES), None)
    kind = TASK_TYPES.get(fold(recipe.task_type) or usual or "")
    if kind is None:
        choices = [f"a {one.name}" for one in TASK_TYPES.values() if label_form(one).in_table]
        raise InputError(f"Say whether {family} is {phrases.listing(choices, joiner='or')}, with --type.")
    if not label_form(kind).in_table:
        raise InputError(f"A label table cannot hold a {kind.name} task. Write its files as the manual describes.")
    if usual not in (None, kind.name):
        raise InputError(f"A family keeps one metric, and {family} is a {usual}. Give this task another family.")
    return kind
