"""What a host says about a new task."""

from dataclasses import dataclass
from typing import Any

from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.probe.suite import archives
from gaia_core.probe.suite.folder import METRIC_OF_TYPE

_TYPE_OF_FAMILY = {"treatment_outcome": "classification", "clinical_scores": "regression", "endotype": "classification"}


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


def checked_type(recipe: Recipe, tasks: list[dict[str, Any]]) -> str:
    """Check what will be public, and settle whether the task classifies or regresses."""
    public = (recipe.title, recipe.family, recipe.area, recipe.modality, recipe.disease, recipe.tissue)
    if not all(map(fold, public[:4])):
        raise InputError("A task needs a title, a family, a therapeutic area and a modality.")
    if archives.mentioned(public):
        raise InputError("A task's title, disease and tissue are public, so they hold no accession. Use --source.")
    family = fold(recipe.family)
    kin = [fold(str(task.get("task_type"))) for task in tasks if fold(str(task.get("category"))) == family]
    usual = next((kind for kind in kin if kind in METRIC_OF_TYPE), _TYPE_OF_FAMILY.get(family))
    task_type = fold(recipe.task_type) or usual
    if task_type not in METRIC_OF_TYPE:
        raise InputError(f"Say whether {family} is a classification or a regression, with --type.")
    if usual not in (None, task_type):
        raise InputError(f"A family keeps one metric, and {family} is a {usual}. Give this task another family.")
    return task_type
