"""A task's labels and frozen splits. They are secret, so no message here quotes a label."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit import folds
from gaia_core.embeddings.fit.designs import FEWEST_FOR_FOLDS
from gaia_core.embeddings.fit.task_types import CLASSES, TaskType, Unsupported
from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files import matrix, numbers
from gaia_core.files.asking import Draft
from gaia_core.files.cells import value_key
from gaia_core.files.columns import no_value_notice
from gaia_core.files.doubts import OF_A_SCORE
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.matching import match_columns, match_grid, missing_columns
from gaia_core.files.npz import open_arrays
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt, lines_text
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.metrics.outcomes import CHANGES, MEASUREMENT

_PATIENT = ("subject", "patient_id", "patient", "donor_id", "donor", "subjectid", "patientid")
SAMPLE = Column("sample_id", "Sample", "id", required=True, aliases=("sample", "sampleid"), row_names=True)
SUBJECT = Column("subject_id", "Patient", "id", required=True, aliases=_PATIENT)
SPLIT = Column("split", "Split", "group")
MAX_CLASSES = 20
_NO_VALUE = re.compile(r"-9+|-?9+[789]|-?(88+|77+)|ne|(not|non|un|in)[ _-]?(evaluable|assessable)")
Values = tuple[np.ndarray, tuple[str, ...]]  # what the probe predicts, and the class names if there are classes
TARGETS_FILE = "targets.npz"
_FEWEST_GENES = 2  # to rank
_TRIES = 20


@dataclass(frozen=True, eq=False)
class Labels:
    """Rows are sorted by sample id, so the file's order changes nothing."""

    samples: tuple[str, ...] = field(repr=False)
    subjects: np.ndarray = field(repr=False)
    y: np.ndarray = field(repr=False)  # an index into `classes`, or else the value or the row of changes
    classes: tuple[str, ...]
    repeats: tuple[np.ndarray, ...] = field(repr=False)  # each holds (fold, row): is the row held out?
    sha256: str = field(repr=False)  # of the content, so that saving the file another way keeps it
    receipt: Receipt | None = field(default=None, repr=False)  # for the host alone

    @property
    def patients(self) -> int:
        return len(set(self.subjects))

    @property
    def transfer(self) -> bool:
        return len(self.repeats[0]) == 1


def read_labels(source: Source, kind: TaskType, folder: Path = Path()) -> Labels:
    """Read and check a task's `labels.csv`. Whatever else its type needs is in `folder`."""
    form = label_form(kind)
    key = ("sample_id",) if form.in_table else ("sample_id", form.column.name)
    table = Table("labels", "Labels", key, (SAMPLE, SUBJECT, form.column, SPLIT))
    grid = label_grid(source, table)
    fold_names = sorted({fold(name) for name in grid.cells if re.fullmatch(r"fold(_?\d+)?", fold(name))})
    fold_names.sort(key=lambda name: int(name[4:].strip("_") or -1))
    table = replace(table, columns=(*table.columns, *(Column(name, name, "id", required=True) for name in fold_names)))
    data = parse_grid(grid, table, verbatim=True)
    rows = data.frame.set_axis(data.places.line).sort_values(list(key))
    if bool(fold_names) == ("split" in rows):
        raise source.error("needs either fold columns or a split column, and not both.", grid.header_line)
    y, classes = form.read(rows[form.column.name], grid, folder)
    subjects, parts = rows.subject_id.to_numpy(str), fold_names or ["split"]
    for name in parts:
        check_subjects_stay_together(rows.subject_id, rows[name], source)
        if not form.in_table:  # then a sample may be in several rows
            check_subjects_stay_together(rows.sample_id, rows[name], source)
    repeats = tuple(_held_out(rows[name], source) for name in parts)
    design = kind.design(y, subjects, repeats)
    for name, repeat in zip(parts, design.held_out, strict=False):  # leaving pairs out is one repeat
        if fault := replace(design, held_out=(repeat,)).fault:
            raise source.error(fault, column=name)
    frozen = [out.tolist() for out in repeats]
    content = [list(rows.sample_id), subjects.tolist(), form.hashed(y), bool(classes), frozen]
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    return Labels(tuple(rows.sample_id), subjects, y, classes, repeats, digest, data.receipt)


def label_grid(source: Source, table: Table, mapping: dict[str, str] | None = None) -> Grid:
    """The cells of a label table. Without a header, a row of labels would pass for one, so no header is quoted."""
    known = table.spellings | {fold(name) for name in (mapping or {}).values()}

    def fits(header: list[str]) -> bool:
        return set(missing_columns(match_columns(header, table, mapping), table)) <= {SAMPLE.name}  # or in row names

    try:
        grid = read_grid(source, known, fits=fits)
    except Question:
        raise
    except InputError as error:
        raise InputError(replace(problem, column="") for problem in error.problems) from None
    if missing := missing_columns(match_grid(grid, table, mapping), table):
        names = [(mapping or {}).get(name, name) for name in missing]
        raise InputError(
            Problem("this column is missing.", grid.file, grid.header_line, name, "missing_column") for name in names
        )
    return grid


def check_subjects_stay_together(subjects: pd.Series, parts: pd.Series, source: Source) -> None:
    """Refuse folds or a split that would put a patient on both sides, even as P1 and p1.

    Both series are indexed by line.
    """
    parts, name = as_integers(parts).sort_index(), str(parts.name)
    first = parts.index.to_series().groupby(subjects.str.casefold()).transform("first")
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
    names, parts = np.unique(as_integers(cells).to_numpy(str), return_inverse=True)
    if not 2 <= len(names) <= max(len(parts) // 2, FEWEST_FOR_FOLDS):
        raise source.error("needs at least 2 folds, of at least 2 samples each.", column=str(cells.name))
    return parts == np.arange(len(names))[:, None]


@dataclass(frozen=True)
class LabelForm:
    """One way to give labels.

    Attributes:
        column: The column of `labels.csv` that holds them, or that names them.
        read: Takes that column's cells by line, their grid, and the folder that the file is in.
        host_column: How `suite add` reads them from a host's table, or None if a table alone cannot hold them.
        hashed: What stands for them in a task's hash.
    """

    column: Column
    read: Callable[[pd.Series, Grid, Path], Values]
    host_column: Column | None
    hashed: Callable[[np.ndarray], object] = np.ndarray.tolist

    @property
    def in_table(self) -> bool:
        return self.host_column is not None


def as_integers(cells: pd.Series) -> pd.Series:
    """1 and 1.0 are one class, or one fold."""
    return cells.str.replace(r"^([+-]?\d+)[.,]0+$", r"\1", regex=True)


def _classes(cells: pd.Series, grid: Grid, _folder: Path) -> Values:
    classes, y = np.unique(as_integers(cells).to_numpy(str), return_inverse=True)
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
    return _read_targets(folder / TARGETS_FILE, len(cells))[place_in_file], ()


def _read_targets(path: Path, pairs: int) -> np.ndarray:
    """`delta` as (pair, gene), in the order of the label file's rows. Of `gene_ids` only the length is read."""
    source = Source.from_path(path, matrix.MAX_BYTES)
    with open_arrays(source) as arrays:
        delta = arrays.numbers(arrays.find(["delta"])).astype(float)
        gene_shape, _ = arrays.header(arrays.find(["gene_ids"]))
    if len(delta) != pairs:
        raise source.error(f"has {len(delta):,} rows, and labels.csv has {pairs:,}.", column="delta")
    if gene_shape != delta.shape[1:]:
        raise source.error(f"must name each of the {delta.shape[1]:,} columns of delta.", column="gene_ids")
    if delta.shape[1] < _FEWEST_GENES:
        raise source.error(f"needs at least {_FEWEST_GENES} genes.", column="delta")
    usable = np.abs(delta) < 1e50
    if not usable.all():
        row, column = np.argwhere(~usable)[0] + 1
        raise source.error(f"row {row}, column {column} is NaN, infinite or too large.", column="delta")
    return delta


def _targets_digest(delta: np.ndarray) -> str:
    """The SHA-256 of a task's true changes, the same on any machine."""
    return hashlib.sha256(delta.astype("<f8").tobytes()).hexdigest()


def repeated_folds(
    y: np.ndarray, subjects: np.ndarray, kind: TaskType, *, k: int, repeats: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold as (repeat, row), with patients kept whole and the task type's strata balanced.

    There are fewer than `k` folds if the patients do not stretch to that many.
    """
    patients = np.unique(subjects, return_inverse=True)[1]
    strata, most = kind.strata(y, patients)
    k = min(k, most)

    def one_repeat() -> np.ndarray:
        for _ in range(_TRIES):
            parts = folds.stratified_folds(folds.renumbered(patients, random), strata, k)
            faults = (kind.split_fault(y, patients, parts == part) for part in range(k))
            if not (fault := next(filter(None, faults), "")):
                return parts
        raise InputError(f"These patients cannot be split into {k} folds: {fault} Try another number of folds.")

    return np.array([one_repeat() for _ in range(repeats)])


def fold_columns(repeats: np.ndarray) -> dict[str, np.ndarray]:
    """Repeated folds as the columns of a `labels.csv`: fold, fold_1 and so on."""
    return {f"fold_{repeat}" if repeat else "fold": parts for repeat, parts in enumerate(repeats)}


def means_no_value(name: str) -> bool:
    """Whether a class is named as a code for no value is: -99, or RECIST's "not evaluable"."""
    return bool(_NO_VALUE.fullmatch(value_key(name)))


def _class_codes(draft: Draft, name: str) -> None:
    """The doubt that a class is a code for no value."""
    classes = draft.values[name]
    for code in filter(means_no_value, classes.unique()):
        lines = classes.index[classes == code]
        cause = f"{code} on {lines_text(lines)} could be a class, or a code for no value."
        options = [Option("class", "It is a class."), Option("missing", "It means no value.", setting("missing", code))]
        if draft.ask(f"{name}:{code}", cause, options, name, lines[0]) == "missing":
            draft.note(name, no_value_notice(classes[lines]))
            draft.values.loc[lines, name] = ""


_LABEL = Column("label", "Label", "group", required=True)
_FORMS = {
    CLASSES: LabelForm(_LABEL, _classes, Column("label", "Label", "label", doubts=(_class_codes,))),
    MEASUREMENT: LabelForm(_LABEL, _numbers, Column("label", "Label", "number", doubts=OF_A_SCORE)),
    CHANGES: LabelForm(Column("pair_id", "Pair", "id", required=True), _profiles, None, _targets_digest),
}


def label_form(kind: TaskType) -> LabelForm:
    """The form of label that a task type's outcome takes."""
    if kind.metric.outcome not in _FORMS:
        raise Unsupported(f"A suite cannot hold {kind.metric.outcome.name} as a label.")
    return _FORMS[kind.metric.outcome]
