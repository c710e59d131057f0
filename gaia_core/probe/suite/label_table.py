"""A user's label table, and the suite's `labels.csv` that is made from it."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import spreadsheet
from gaia_core.files.reader import match_columns
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.probe.fit.task_types import TaskType
from gaia_core.probe.suite import labels
from gaia_core.probe.suite.label_forms import label_form
from gaia_core.probe.suite.pseudonyms import Pseudonyms
from gaia_core.probe.suite.recipe import Recipe
from gaia_core.probe.suite.splits import fold_columns, repeated_folds
from gaia_core.text import phrases

_OPTIONS = {"sample_id": "--sample-column", "subject_id": "--subject-column", "label": "--label-column"}


@dataclass(frozen=True, eq=False)
class LabelTable:
    """`rows` are the labelled samples, sorted, and `y` their labels. `samples` has the unlabelled ones too."""

    samples: set[str]
    rows: pd.DataFrame
    y: np.ndarray
    classes: tuple[str, ...]

    def random(self, seed: int) -> np.random.Generator:
        """Seeded by the labels as well, which are secret: with the seed alone, anybody could undo a shuffle."""
        content = repr((list(self.rows.sample_id), self.y.tolist()))
        return np.random.default_rng([seed, *hashlib.sha256(content.encode()).digest()])


def read_label_table(source: Source, recipe: Recipe, kind: TaskType) -> LabelTable:
    """Read the columns that the recipe names. A transfer task's `split` comes out as train or test."""
    table, mapping = _declaration(recipe, kind)
    columns = table.columns
    try:
        grid = labels.label_grid(source, table, mapping)
    except InputError as error:
        raise InputError(map(_with_option, error.problems)) from None
    label_header = match_columns(list(grid.cells.columns), table, mapping)["label"]
    optional = tuple(replace(column, required=column.name in ("sample_id", "subject_id")) for column in columns)
    every = labels.label_rows(grid, replace(table, columns=optional), mapping)
    rows = every[every.label != ""].sort_values("sample_id")[[column.name for column in columns]]
    if recipe.one_per_patient:
        rows.insert(1, "subject_id", rows.sample_id)
    if rows.empty:
        raise source.error("no sample has a label.", column=label_header)
    y, classes = label_form(kind).read(rows.label.rename(label_header), grid, Path())
    if recipe.split_column:
        rows["split"] = _sides(rows.split, recipe, source)
        labels.check_subjects_stay_together(rows.subject_id, rows.split.rename(recipe.split_column), source)
        if fault := kind.split_fault(y, pd.factorize(rows.subject_id)[0], (rows.split == "test").to_numpy()):
            raise source.error(fault, column=recipe.split_column)
    return LabelTable(set(every.sample_id), rows, y, classes)


def labels_csv(
    table: LabelTable, key: Pseudonyms, recipe: Recipe, kind: TaskType, random: np.random.Generator
) -> bytes:
    """The task's file: opaque ids, labels, and the split or the folds."""
    rows = table.rows.assign(
        sample_id=table.rows.sample_id.map(key.samples),
        subject_id=table.rows.subject_id.map(key.patients),
        label=np.array(table.classes)[table.y] if table.classes else table.y,
    )
    if "split" not in rows:
        subjects = rows.subject_id.to_numpy(str)
        made = repeated_folds(table.y, subjects, kind, k=recipe.folds, repeats=recipe.repeats, random=random)
        rows = rows.assign(**fold_columns(made))
    return spreadsheet.to_csv(rows.sort_values("sample_id"))


def _declaration(recipe: Recipe, kind: TaskType) -> tuple[Table, dict[str, str]]:
    """The columns that this recipe needs, and the user's names for them."""
    given = (recipe.sample_column, recipe.subject_column, recipe.label_column, recipe.split_column)
    table = Table(
        "labels", "Labels", ("sample_id",), (labels.SAMPLE, labels.SUBJECT, label_form(kind).column, labels.SPLIT)
    )
    mapping = {ours: theirs for ours, theirs in zip(table.named, given, strict=True) if theirs}
    if recipe.test_values and not recipe.split_column:
        raise InputError("--test needs --split-column, the column that has those values.")
    if recipe.one_per_patient and recipe.subject_column:
        raise InputError("Give either --subject-column or --one-per-patient.")
    if len(set(map(fold, mapping.values()))) < len(mapping):
        raise InputError("The sample, patient, label and split columns must be different columns.")
    unused = {"subject_id": recipe.one_per_patient, "split": not recipe.split_column}
    columns = (replace(column, required=True) for column in table.columns if not unused.get(column.name))
    return replace(table, columns=tuple(columns)), mapping


def _with_option(problem: Problem) -> Problem:
    if problem.column not in _OPTIONS:
        return problem
    hint = f" Name it with {_OPTIONS[problem.column]}."
    if problem.column == "subject_id":
        hint += " If no patient has two samples, say --one-per-patient."
    return replace(problem, message=problem.message + hint)


def _sides(cells: pd.Series, recipe: Recipe, source: Source) -> pd.Series:
    values = cells.map(fold)
    if len(empty := values.index[values == ""]):
        raise source.error("is empty, and every labelled row needs one.", empty.min(), recipe.split_column)
    tested = {fold(value) for value in recipe.test_values or ("test",)}
    if not tested < set(values):
        message = f"name some of its values, but not all, with --test. It has {phrases.listing(sorted(set(cells)))}."
        raise source.error(message, column=recipe.split_column)
    return values.isin(tested).map({True: "test", False: "train"})
