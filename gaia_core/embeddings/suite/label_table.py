"""A user's label table, and the suite's `labels.csv` that is made from it."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite import labels, patients
from gaia_core.embeddings.suite.label_forms import label_form, whole
from gaia_core.embeddings.suite.pseudonyms import Pseudonyms
from gaia_core.embeddings.suite.recipe import FOLDS, REPEATS, Recipe
from gaia_core.embeddings.suite.splits import fold_columns, repeated_folds
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells, spreadsheet
from gaia_core.files.columns import each
from gaia_core.files.grid import Grid
from gaia_core.files.matching import match_grid
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt, lines_text
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.text import phrases

_LABEL = Column("label", "Label", "label")
_OPTIONS = {"sample_id": "--sample-column", "subject_id": "--subject-column", "label": "--label-column"}
_CODE_FOR_MISSING = r"-9+|9{2,}"  # as SPSS files have them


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


def read_label_table(source: Source, recipe: Recipe, kind: TaskType) -> LabelTable:
    """Read the columns that the recipe names. A transfer task's `split` comes out as train or test."""
    table, mapping = _declaration(recipe)
    try:
        grid = labels.label_grid(source, table, mapping)
        headers = match_grid(grid, table, mapping)
        grid = _without_missing_codes(grid, headers["label"], recipe.missing)
        grid = patients.one_spelling(grid, headers.get("subject_id"))
        needed = (replace(column, required=column.kind == "id") for column in table.columns)
        data = parse_grid(grid, replace(table, columns=tuple(needed)), mapping)
    except InputError as error:
        raise InputError(map(_with_option, error.problems)) from None
    every = data.frame.set_axis(data.places.line)[[column.name for column in table.columns]]
    if recipe.one_per_patient:
        every.insert(1, "subject_id", patients.of_samples(every.sample_id, grid, headers["sample_id"]))
    receipt = data.receipt.noting(*patients.contradictions(every.subject_id, grid, headers, recipe.one_per_patient))

    rows = every[every.label != ""].sort_values("sample_id")
    if rows.empty:
        raise source.error("no sample has a label.", column=headers["label"])
    y, classes = label_form(kind).read(rows.label.rename(headers["label"]), grid, Path())
    receipt = receipt.noting(*_likely_codes(rows.label, y, classes, headers["label"]))
    if recipe.split_column:
        sides = _sides(rows.split, recipe, source)
        trained = phrases.listing(sorted(set(rows.split[sides == "train"])), 12)
        receipt = receipt.detailing(f"trained on {trained}.")
        if not recipe.test_values and rows.split.nunique() > 2:
            receipt = receipt.noting(f"only test is held out, so the probe is trained on {trained}. See --test.")
        rows = rows.assign(split=sides)
        labels.check_subjects_stay_together(rows.subject_id, sides.rename(recipe.split_column), source)
        if fault := kind.split_fault(y, pd.factorize(rows.subject_id)[0], (sides == "test").to_numpy()):
            raise source.error(fault, column=recipe.split_column)
    receipt = receipt.noting(*_unused_splits(receipt))
    return LabelTable(grid.cells.loc[every.index].set_axis(every.sample_id), rows, y, classes, receipt)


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
        subjects, k, repeats = rows.subject_id.to_numpy(str), recipe.folds or FOLDS, recipe.repeats or REPEATS
        rows = rows.assign(**fold_columns(repeated_folds(table.y, subjects, kind, k=k, repeats=repeats, random=random)))
    return spreadsheet.to_csv(rows.sort_values("sample_id"))


def _declaration(recipe: Recipe) -> tuple[Table, dict[str, str]]:
    """The columns that this recipe needs, and the user's names for them."""
    every = (labels.SAMPLE, labels.SUBJECT, _LABEL, labels.SPLIT)
    given = (recipe.sample_column, recipe.subject_column, recipe.label_column, recipe.split_column)
    mapping = {column.name: theirs for column, theirs in zip(every, given, strict=True) if theirs}
    if recipe.test_values and not recipe.split_column:
        raise InputError("--test needs --split-column, the column that has those values.")
    if recipe.one_per_patient and recipe.subject_column:
        raise InputError("Give either --subject-column or --one-per-patient.")
    if len(set(map(fold, mapping.values()))) < len(mapping):
        raise InputError("The sample, patient, label and split columns must be different columns.")
    unused = {"subject_id": recipe.one_per_patient, "split": not recipe.split_column}
    columns = (replace(column, required=True) for column in every if not unused.get(column.name))
    return Table("labels", "Labels", ("sample_id",), tuple(columns)), mapping


def _with_option(problem: Problem) -> Problem:
    is_about_header = problem.message.startswith(("this column is missing", "could be"))
    if problem.column not in _OPTIONS or not is_about_header:
        return problem
    hint = f" Name it with {_OPTIONS[problem.column]}."
    if problem.column == "subject_id":
        hint += " If no patient has two samples, say --one-per-patient."
    return replace(problem, message=problem.message.partition(" Name the right")[0] + hint)


def _compared(values: pd.Series) -> pd.Series:
    """Values as an option must match them: in any case, and 1 for 1.0, but with every sign."""
    return whole(each(values, cells.clean)).str.casefold()


def _without_missing_codes(grid: Grid, header: str, codes: tuple[str, ...]) -> Grid:
    if not codes:
        return grid
    typed, wanted = _compared(grid.cells[header]), _compared(pd.Series(codes))
    receipt = grid.receipt
    if absent := [code for code, found in zip(codes, wanted.isin(typed), strict=True) if not found]:
        receipt = receipt.noting(f"{header} has no {phrases.listing(absent, joiner='or')}, which --missing names.")
    emptied = grid.cells.assign(**{header: grid.cells[header].mask(typed.isin(wanted), "")})
    return replace(grid, cells=emptied, receipt=receipt)


def _likely_codes(typed: pd.Series, y: np.ndarray, classes: tuple[str, ...], header: str) -> list[str]:
    """A -99 or 999 that is a class, or that lies farther from the other values than those spread."""
    is_code = whole(typed).str.fullmatch(_CODE_FOR_MISSING).to_numpy(bool)
    if not classes and not is_code.all():
        rest = y[~is_code]
        is_code = is_code & ((y > rest.max() + np.ptp(rest)) | (y < rest.min() - np.ptp(rest)))
    if not is_code.any():
        return []
    codes, lines = phrases.listing(typed[is_code].unique()), lines_text(sorted(typed.index[is_code]))
    return [f"in {header}, {codes} is taken as a label ({lines}). If it stands for no value, name it with --missing."]


def _unused_splits(receipt: Receipt) -> list[str]:
    unused = [name for name in receipt.other_columns if fold(name).rstrip("0123456789_") in ("split", "fold")]
    return [f"{phrases.listing(unused)} is not used. --split-column names a split to keep."] if unused else []


def _sides(typed: pd.Series, recipe: Recipe, source: Source) -> pd.Series:
    if len(empty := typed.index[typed == ""]):
        raise source.error("has no value, and every labelled row needs one.", empty.min(), recipe.split_column)
    values, tested = _compared(typed), set(_compared(pd.Series(recipe.test_values or ["test"])))
    if not tested < set(values):
        message = (
            f"name some of its values, but not all, with --test. It has {phrases.listing(sorted(set(typed)), 12)}."
        )
        raise source.error(message, column=recipe.split_column)
    return values.isin(tested).map({True: "test", False: "train"})
