"""How each form of label that a task type can ask for is read. Labels are secret, so no message here quotes one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite import targets
from gaia_core.errors import InputError, Problem
from gaia_core.files import numbers
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Column

MAX_CLASSES = 20
Values = tuple[np.ndarray, tuple[str, ...]]  # what the probe predicts, and the class names if there are classes


@dataclass(frozen=True)
class LabelForm:
    """One way to give labels.

    Attributes:
        column: The column of `labels.csv` that holds them, or that names them.
        read: Takes that column's cells by line, their grid, and the folder that the file is in.
        in_table: Whether the table alone holds them, as `suite add` needs.
        hashed: What stands for them in a task's hash.
    """

    column: Column
    read: Callable[[pd.Series, Grid, Path], Values]
    in_table: bool = True
    hashed: Callable[[np.ndarray], object] = np.ndarray.tolist


def whole(cells: pd.Series) -> pd.Series:
    """1 and 1.0 are one class, or one fold."""
    return cells.str.replace(r"^([+-]?\d+)[.,]0+$", r"\1", regex=True)


def _classes(cells: pd.Series, grid: Grid, _folder: Path) -> Values:
    classes, y = np.unique(whole(cells).to_numpy(str), return_inverse=True)
    if not 2 <= len(classes) <= MAX_CLASSES:
        message = f"a classification needs 2 to {MAX_CLASSES} classes, and there are {len(classes):,}."
        raise InputError(Problem(message, grid.file, column=str(cells.name)))
    return y, tuple(classes.tolist())


def _numbers(cells: pd.Series, grid: Grid, _folder: Path) -> Values:
    mark = numbers.decimal_mark(cells, grid.separator)
    values, problems = [], []
    for line, cell in cells.items():
        try:
            values.append(float(numbers.plain(numbers.tidy(cell), mark)))
            if abs(values[-1]) > 1e50:
                raise ValueError
        except ValueError:
            message = "is not a usable number. Use one decimal mark, and no units or thousands separators."
            problems.append(Problem(message, grid.file, line, str(cells.name)))
    if problems:
        raise InputError(sorted(problems, key=lambda problem: problem.line or 0))
    return np.array(values), ()


def _profiles(cells: pd.Series, _grid: Grid, folder: Path) -> Values:
    place_in_file = np.argsort(np.argsort(cells.index))
    return targets.read_targets(folder / targets.FILE, len(cells))[place_in_file], ()


_FORMS = {
    "classes": LabelForm(Column("label", "Label", "group", required=True), _classes),
    "numbers": LabelForm(Column("label", "Label", "group", required=True), _numbers),
    "profiles": LabelForm(Column("pair_id", "Pair", "id", required=True), _profiles, False, targets.digest),
}


def label_form(kind: TaskType) -> LabelForm:
    """The form of label that a task type asks for."""
    return _FORMS[kind.labels]
