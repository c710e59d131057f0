"""A task's labels and frozen splits. They are secret, so no message here quotes a label."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import numbers
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import match_columns, missing_columns, parse_grid
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.probe.fit.folds import class_counts
from gaia_core.probe.fit.protocol import INNER_FOLDS

MAX_CLASSES = 20
_SUBJECT = ("subject", "patient_id", "patient", "donor_id", "donor")
LABELS = Table(
    "labels",
    "Labels",
    key=("sample_id",),
    columns=(
        Column("sample_id", "Sample", "id", required=True, aliases=("sample", "sampleid")),
        Column("subject_id", "Patient", "id", required=True, aliases=(*_SUBJECT, "subjectid", "patientid")),
        Column("label", "Label", "group", required=True),
        Column("split", "Split", "group"),
    ),
)


@dataclass(frozen=True, eq=False)
class Labels:
    """Rows are sorted by sample id, so the file's order changes nothing."""

    samples: tuple[str, ...] = field(repr=False)
    subjects: np.ndarray = field(repr=False)
    y: np.ndarray = field(repr=False)  # an index into `classes`, or else the value
    classes: tuple[str, ...]
    repeats: tuple[np.ndarray, ...] = field(repr=False)  # each holds (fold, row): is the row held out?
    sha256: str = field(repr=False)  # of the content, so that saving the file another way keeps it

    @property
    def patients(self) -> int:
        return len(set(self.subjects))

    @property
    def transfer(self) -> bool:
        return len(self.repeats[0]) == 1


def read_labels(source: Source, *, classify: bool) -> Labels:
    """Read and check a task's `labels.csv`."""
    grid = label_grid(source, LABELS)
    folds = sorted({fold(name) for name in grid.cells if re.fullmatch(r"fold(_?\d+)?", fold(name))})
    folds.sort(key=lambda name: int(name[4:].strip("_") or -1))
    table = replace(LABELS, columns=(*LABELS.columns, *(Column(name, name, "id", required=True) for name in folds)))
    rows = label_rows(grid, table).sort_values("sample_id")
    if bool(folds) == ("split" in rows):
        raise source.error("needs either fold columns or a split column, and not both.", grid.header_line)
    y, classes = label_values(rows.label, grid, classify=classify)
    subjects = rows.subject_id.to_numpy(str)
    repeats = []
    for name in folds or ["split"]:
        check_subjects_stay_together(rows.subject_id, rows[name], source)
        repeats.append(_held_out(rows[name], source))
        if fault := next(filter(None, (split_fault(y, subjects, out, classify) for out in repeats[-1])), ""):
            raise source.error(fault, column=name)
    content = [list(rows.sample_id), subjects.tolist(), y.tolist(), classify, [out.tolist() for out in repeats]]
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    return Labels(tuple(rows.sample_id), subjects, y, classes, tuple(repeats), digest)


def label_grid(source: Source, table: Table, mapping: dict[str, str] | None = None) -> Grid:
    """The cells of a label table. Without a header, a row of labels would pass for one, so no header is quoted."""
    try:
        grid = read_grid(source, table.spellings | {fold(name) for name in (mapping or {}).values()})
    except InputError as error:
        raise InputError(replace(problem, column="") for problem in error.problems) from None
    matched = match_columns(list(grid.cells.columns), table, mapping)
    if missing := missing_columns(matched, table):
        names = [(mapping or {}).get(name, name) for name in missing]
        raise InputError(Problem("this column is missing.", source.name, grid.header_line, name) for name in names)
    return grid


def label_rows(grid: Grid, table: Table, mapping: dict[str, str] | None = None) -> pd.DataFrame:
    """The checked rows, indexed by their line in the file."""
    data = parse_grid(grid, table, mapping)
    return data.frame.set_axis(data.places.line)


def label_values(cells: pd.Series, grid: Grid, *, classify: bool) -> tuple[np.ndarray, tuple[str, ...]]:
    """What the probe predicts, and the class names if there are classes."""
    if classify:
        classes, y = np.unique(_whole(cells).to_numpy(str), return_inverse=True)
        if not 2 <= len(classes) <= MAX_CLASSES:
            message = f"a classification needs 2 to {MAX_CLASSES} classes, and there are {len(classes):,}."
            raise InputError(Problem(message, grid.file, column=str(cells.name)))
        return y, tuple(classes.tolist())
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


def split_fault(y: np.ndarray, subjects: np.ndarray, held_out: np.ndarray, classify: bool) -> str:
    """Why a probe could not be tuned on one side of this split or scored on the other, or else ""."""
    if len(set(y[held_out])) < 2:
        return "all the held-out samples of one fold have the same label, so it cannot be scored."
    if classify:
        rows = np.unique(subjects, return_inverse=True)[1]
        if (class_counts(rows, y)[np.unique(rows[~held_out])] > 0).sum(axis=0).min() < 2:
            return "in one fold a class has fewer than 2 training patients, so no penalty can be chosen."
    elif len(set(subjects[~held_out])) < INNER_FOLDS:
        return f"one fold has fewer than {INNER_FOLDS} training patients, so no penalty can be chosen."
    return ""


def _whole(cells: pd.Series) -> pd.Series:
    """1 and 1.0 are one class, or one fold."""
    return cells.str.replace(r"^([+-]?\d+)[.,]0+$", r"\1", regex=True)


def check_subjects_stay_together(subjects: pd.Series, parts: pd.Series, source: Source) -> None:
    """Refuse folds or a split that would put a patient on both sides. Both series are indexed by line."""
    parts, name = _whole(parts).sort_index(), str(parts.name)
    first = parts.index.to_series().groupby(subjects).transform("first")
    if len(astray := parts.index[parts.to_numpy() != parts[first].to_numpy()]):
        message = "has the same patient as line {} in another part, which would put one patient on both sides."
        raise InputError(Problem(message.format(first[line]), source.name, line, name) for line in astray)


def _held_out(cells: pd.Series, source: Source) -> np.ndarray:
    if cells.name == "split":
        sides = cells.map(fold)
        if len(wrong := sides.index[~sides.isin(["train", "test"])]):
            raise InputError(Problem("must be train or test.", source.name, line, "split") for line in sorted(wrong))
        if sides.nunique() < 2:
            raise source.error("needs both train and test rows.", column="split")
        return (sides == "test").to_numpy()[None]
    names, parts = np.unique(_whole(cells).to_numpy(str), return_inverse=True)
    if not 2 <= len(names) <= len(parts) // 2:
        raise source.error("needs at least 2 folds, of at least 2 samples each.", column=str(cells.name))
    return parts == np.arange(len(names))[:, None]
