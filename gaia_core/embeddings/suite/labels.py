"""A task's labels and frozen splits. They are secret, so no message here quotes a label."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit.designs import FEWEST_FOR_FOLDS
from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite.label_forms import label_form, whole
from gaia_core.errors import InputError, Problem
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.matching import match_columns, match_grid, missing_columns
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source

_PATIENT = ("subject", "patient_id", "patient", "donor_id", "donor", "subjectid", "patientid")
SAMPLE = Column("sample_id", "Sample", "id", required=True, aliases=("sample", "sampleid"), row_names=True)
SUBJECT = Column("subject_id", "Patient", "id", required=True, aliases=_PATIENT)
SPLIT = Column("split", "Split", "group")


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
    folds = sorted({fold(name) for name in grid.cells if re.fullmatch(r"fold(_?\d+)?", fold(name))})
    folds.sort(key=lambda name: int(name[4:].strip("_") or -1))
    table = replace(table, columns=(*table.columns, *(Column(name, name, "id", required=True) for name in folds)))
    data = parse_grid(grid, table, verbatim=True)
    rows = data.frame.set_axis(data.places.line).sort_values(list(key))
    if bool(folds) == ("split" in rows):
        raise source.error("needs either fold columns or a split column, and not both.", grid.header_line)
    y, classes = form.read(rows[form.column.name], grid, folder)
    subjects, parts = rows.subject_id.to_numpy(str), folds or ["split"]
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
    except InputError as error:
        raise InputError(replace(problem, column="") for problem in error.problems) from None
    if missing := missing_columns(match_grid(grid, table, mapping), table):
        names = [(mapping or {}).get(name, name) for name in missing]
        raise InputError(Problem("this column is missing.", grid.file, grid.header_line, name) for name in names)
    return grid


def check_subjects_stay_together(subjects: pd.Series, parts: pd.Series, source: Source) -> None:
    """Refuse folds or a split that would put a patient on both sides, even as P1 and p1.

    Both series are indexed by line.
    """
    parts, name = whole(parts).sort_index(), str(parts.name)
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
    names, parts = np.unique(whole(cells).to_numpy(str), return_inverse=True)
    if not 2 <= len(names) <= max(len(parts) // 2, FEWEST_FOR_FOLDS):
        raise source.error("needs at least 2 folds, of at least 2 samples each.", column=str(cells.name))
    return parts == np.arange(len(names))[:, None]
