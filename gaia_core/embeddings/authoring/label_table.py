"""A host's label table, and the suite's `labels.csv` that is made from it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.authoring.options import FOLDS, REPEATS, TaskOptions
from gaia_core.embeddings.authoring.pseudonyms import Pseudonyms
from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite import labels
from gaia_core.embeddings.suite.labels import SUBJECT, fold_columns, label_form, repeated_folds
from gaia_core.errors import InputError, Option, Problem, Question
from gaia_core.files import cells, spreadsheet
from gaia_core.files.columns import each
from gaia_core.files.grid import Grid
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.text import phrases

_REMEDIES = {
    "sample_id": "Name it with --sample-column.",
    "subject_id": "Name it with --subject-column. If no patient has two samples, say --one-per-patient.",
    "label": "Name it with --label-column.",
}
_PATIENT_HEADERS = {SUBJECT.name, *SUBJECT.aliases, "participant", "participant_id", "case_id", "individual", "usubjid"}


@dataclass(frozen=True, eq=False)
class LabelTable:
    """`rows` are the labelled samples, sorted, and `y` their labels.

    `cells` is the whole table as text, indexed by sample, with the unlabelled samples too.
    """

    cells: pd.DataFrame
    rows: pd.DataFrame
    y: np.ndarray
    classes: tuple[str, ...]
    receipt: Receipt

    @property
    def samples(self) -> set[str]:
        return set(self.cells.index)

    def random(self, seed: int) -> np.random.Generator:
        """Seeded by the labels as well, which are secret: with the seed alone, anybody could undo a shuffle."""
        content = repr((list(self.rows.sample_id), self.y.tolist()))
        return np.random.default_rng([seed, *hashlib.sha256(content.encode()).digest()])


def read_label_table(source: Source, options: TaskOptions, kind: TaskType) -> LabelTable:
    """Read the columns that the options name. A transfer task's `split` comes out as train or test."""
    form = label_form(kind)
    assert form.host_column
    table, mapping = _declaration(options, form.host_column)
    try:
        grid = labels.label_grid(source, table, mapping)
    except InputError as error:
        if error.has("missing_column"):
            raise InputError(map(_with_remedy, error.problems)) from None
        raise
    needed = tuple(replace(column, required=column.kind == "id") for column in table.columns)
    data = parse_grid(grid, replace(table, columns=needed), mapping, missing=options.missing)
    every = data.frame.set_axis(data.places.line)[[column.name for column in table.columns]]
    if options.one_per_patient:
        every.insert(1, "subject_id", every.sample_id)
    patients, receipt = _settled_patients(every.subject_id, replace(grid, receipt=data.receipt), data.headers)
    every, header = every.assign(subject_id=patients), data.headers["label"]

    rows = every[every.label.notna() & (every.label != "")].sort_values("sample_id")
    if rows.empty:
        raise source.error("no sample has a label.", column=header)
    typed = rows.label.rename(header)
    y, classes = (typed.to_numpy(float), ()) if form.host_column.is_float else form.read(typed, grid, Path())
    if options.split_column:
        sides = _sides(rows.split, options, source)
        trained = phrases.listing(sorted(set(rows.split[sides == "train"])), 12)
        receipt = receipt.detailing(f"trained on {trained}.")
        if not options.test_values and rows.split.nunique() > 2:
            receipt = receipt.noting(f"only test is held out, so the probe is trained on {trained}.")
        rows = rows.assign(split=sides)
        labels.check_subjects_stay_together(rows.subject_id, sides.rename(options.split_column), source)
        if fault := kind.split_fault(y, pd.factorize(rows.subject_id)[0], (sides == "test").to_numpy()):
            raise source.error(fault, column=options.split_column)
    receipt = receipt.noting(*_unused_splits(receipt))
    return LabelTable(grid.cells.loc[every.index].set_axis(every.sample_id), rows, y, classes, receipt)


def labels_csv(
    table: LabelTable, key: Pseudonyms, options: TaskOptions, kind: TaskType, random: np.random.Generator
) -> bytes:
    """The task's file: opaque ids, labels, and the split or the folds."""
    rows = table.rows.assign(
        sample_id=table.rows.sample_id.map(key.samples),
        subject_id=table.rows.subject_id.map(key.patients),
        label=np.array(table.classes)[table.y] if table.classes else table.y,
    )
    if "split" not in rows:
        subjects, k, repeats = rows.subject_id.to_numpy(str), options.folds or FOLDS, options.repeats or REPEATS
        rows = rows.assign(**fold_columns(repeated_folds(table.y, subjects, kind, k=k, repeats=repeats, random=random)))
    return spreadsheet.to_csv(rows.sort_values("sample_id"))


def _declaration(options: TaskOptions, label: Column) -> tuple[Table, dict[str, str]]:
    """The columns that these options need, and the user's names for them."""
    every = (labels.SAMPLE, labels.SUBJECT, label, labels.SPLIT)
    headers = (options.sample_column, options.subject_column, options.label_column, options.split_column)
    mapping = {column.name: theirs for column, theirs in zip(every, headers, strict=True) if theirs}
    if options.test_values and not options.split_column:
        raise InputError("--test needs --split-column, the column that has those values.")
    if options.one_per_patient and options.subject_column:
        raise InputError("Give either --subject-column or --one-per-patient.")
    if len(set(map(fold, mapping.values()))) < len(mapping):
        raise InputError("The sample, patient, label and split columns must be different columns.")
    unused = {"subject_id": options.one_per_patient, "split": not options.split_column}
    columns = (replace(column, required=True) for column in every if not unused.get(column.name))
    return Table("labels", "Labels", ("sample_id",), tuple(columns)), mapping


def _unused_splits(receipt: Receipt) -> list[str]:
    unused = [name for name in receipt.other_columns if fold(name).rstrip("0123456789_") in ("split", "fold")]
    return (
        [f"{phrases.listing(unused)} is not used, since only --split-column names a split to keep."] if unused else []
    )


def _sides(typed: pd.Series, options: TaskOptions, source: Source) -> pd.Series:
    if len(empty := typed.index[typed == ""]):
        raise source.error("has no value, and every labelled row needs one.", empty.min(), options.split_column)
    values, tested = each(typed, cells.value_key), set(map(cells.value_key, options.test_values or ["test"]))
    if not tested < set(values):
        message = (
            f"name some of its values, but not all, with --test. It has {phrases.listing(sorted(set(typed)), 12)}."
        )
        raise source.error(message, column=options.split_column)
    return values.isin(tested).map({True: "test", False: "train"})


def _with_remedy(problem: Problem) -> Problem:
    return replace(problem, message=f"{problem.message} {_REMEDIES.get(problem.column, '')}".strip())


def _settled_patients(subjects: pd.Series, grid: Grid, taken: Mapping[str, str]) -> tuple[pd.Series, Receipt]:
    """Each row's patient. Parting a patient's samples flatters every model, so it is never done unasked."""
    for header in grid.headers:
        if fold(header) not in _PATIENT_HEADERS or header in taken.values():
            continue
        typed = each(grid.cells.loc[subjects.index, header], cells.clean)
        named = typed[~each(typed, cells.is_missing).astype(bool)].str.casefold()
        if not (lines := _first_parted(named, subjects[named.index])):
            continue
        if "subject_id" not in taken:
            message = f"has the same patient as line {lines[0]}, against --one-per-patient."
            raise grid.error(f"{message} Use --subject-column instead.", lines[1], header)
        chosen = taken["subject_id"]
        cause = f"has the same {header} as line {lines[0]}, but is another patient by {chosen}."
        options = [
            Option("apart", "They are two patients, and can be on both sides of a split."),
            Option("same", f"Rows that share a {header} or a {chosen} are one patient."),
        ]
        answer, grid = grid.settle(Question(Problem(cause, grid.file, lines[1], header), f"{header}:patient", options))
        if answer == "same":
            subjects = _joined(subjects, named)
    return subjects, grid.receipt


def _joined(subjects: pd.Series, groups: pd.Series) -> pd.Series:
    """Subjects that a chain of shared groups links, each under the first of their ids."""
    while True:
        first = subjects[groups.index].groupby(groups).transform("min").reindex(subjects.index).fillna(subjects)
        if (joined := first.groupby(subjects).transform("min")).equals(subjects):
            return subjects
        subjects = joined


def _first_parted(groups: pd.Series, subjects: pd.Series) -> tuple[int, int] | None:
    """The lines of the first two rows of one group that have different subjects."""
    first = groups.index.to_series().groupby(groups).transform("first")
    parted = groups.index[subjects.to_numpy() != subjects[first].to_numpy()]
    return (int(first[parted[0]]), int(parted[0])) if len(parted) else None
