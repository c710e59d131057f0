"""A host's label table, and the suite's `labels.csv` that is made from it."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.embeddings.authoring.options import FOLDS, REPEATS, TaskOptions
from gaia_core.embeddings.authoring.pseudonyms import Pseudonyms
from gaia_core.embeddings.fit.task_types import TaskType
from gaia_core.embeddings.suite import labels
from gaia_core.embeddings.suite.labels import SUBJECT, as_integers, fold_columns, label_form, repeated_folds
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
    table, mapping = _declaration(options)
    try:
        grid = labels.label_grid(source, table, mapping)
        headers = match_grid(grid, table, mapping)
        grid = _without_missing_codes(grid, headers["label"], options.missing)
        grid = _one_spelling_a_patient(grid, headers.get("subject_id"))
        needed = (replace(column, required=column.kind == "id") for column in table.columns)
        data = parse_grid(grid, replace(table, columns=tuple(needed)), mapping)
    except InputError as error:
        raise InputError(map(_with_option, error.problems)) from None
    every = data.frame.set_axis(data.places.line)[[column.name for column in table.columns]]
    if options.one_per_patient:
        every.insert(1, "subject_id", _samples_as_patients(every.sample_id, grid, headers["sample_id"]))
    receipt = data.receipt.noting(*_contradictions(every.subject_id, grid, headers, options.one_per_patient))

    rows = every[every.label != ""].sort_values("sample_id")
    if rows.empty:
        raise source.error("no sample has a label.", column=headers["label"])
    y, classes = label_form(kind).read(rows.label.rename(headers["label"]), grid, Path())
    receipt = receipt.noting(*_likely_codes(rows.label, y, classes, headers["label"]))
    if options.split_column:
        sides = _sides(rows.split, options, source)
        trained = phrases.listing(sorted(set(rows.split[sides == "train"])), 12)
        receipt = receipt.detailing(f"trained on {trained}.")
        if not options.test_values and rows.split.nunique() > 2:
            receipt = receipt.noting(f"only test is held out, so the probe is trained on {trained}. See --test.")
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


def _declaration(options: TaskOptions) -> tuple[Table, dict[str, str]]:
    """The columns that these options need, and the user's names for them."""
    every = (labels.SAMPLE, labels.SUBJECT, _LABEL, labels.SPLIT)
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
    return as_integers(each(values, cells.clean)).str.casefold()


def _without_missing_codes(grid: Grid, header: str, codes: tuple[str, ...]) -> Grid:
    if not codes:
        return grid
    typed, wanted = _compared(grid.cells[header]), _compared(pd.Series(codes))
    receipt = grid.receipt
    if absent := [code for code, is_present in zip(codes, wanted.isin(typed), strict=True) if not is_present]:
        receipt = receipt.noting(f"{header} has no {phrases.listing(absent, joiner='or')}, which --missing names.")
    emptied = grid.cells.assign(**{header: grid.cells[header].mask(typed.isin(wanted), "")})
    return replace(grid, cells=emptied, receipt=receipt)


def _likely_codes(typed: pd.Series, y: np.ndarray, classes: tuple[str, ...], header: str) -> list[str]:
    """A -99 or 999 that is a class, or that lies farther from the other values than those spread."""
    is_code = as_integers(typed).str.fullmatch(_CODE_FOR_MISSING).to_numpy(bool)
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


def _sides(typed: pd.Series, options: TaskOptions, source: Source) -> pd.Series:
    if len(empty := typed.index[typed == ""]):
        raise source.error("has no value, and every labelled row needs one.", empty.min(), options.split_column)
    values, tested = _compared(typed), set(_compared(pd.Series(options.test_values or ["test"])))
    if not tested < set(values):
        message = (
            f"name some of its values, but not all, with --test. It has {phrases.listing(sorted(set(typed)), 12)}."
        )
        raise source.error(message, column=options.split_column)
    return values.isin(tested).map({True: "test", False: "train"})


def _one_spelling_a_patient(grid: Grid, header: str | None) -> Grid:
    """The grid in which patient ids that differ only in case are one, with a notice if there were any."""
    if header is None:
        return grid
    typed = each(grid.cells[header], cells.clean)
    chosen = typed.groupby(typed.str.casefold()).transform("min")
    if not (changed := typed != chosen).any():
        return grid
    pairs = phrases.listing((chosen[changed] + "/" + typed[changed]).unique(), 3)
    receipt = grid.receipt.noting(f"in {header}, {pairs} differ only in case, and each pair is taken for one patient.")
    return replace(grid, cells=grid.cells.assign(**{header: chosen}), receipt=receipt)


def _samples_as_patients(samples: pd.Series, grid: Grid, header: str) -> pd.Series:
    """Each sample as a patient of its own, as `--one-per-patient` says."""
    if lines := _first_parted(samples.str.casefold(), samples):
        message = f"differs only in case from line {lines[0]}, so it may be the same patient. Give a patient column."
        raise grid.error(message, lines[1], header)
    return samples


def _contradictions(subjects: pd.Series, grid: Grid, taken: Mapping[str, str], one_each: bool) -> Iterator[str]:
    """A notice for each other patient column that joins rows which `subjects` parts. With `one_each`, a refusal."""
    for header in grid.headers:
        if fold(header) not in _PATIENT_HEADERS or header in taken.values():
            continue
        typed = each(grid.cells.loc[subjects.index, header], cells.clean)
        named = typed[~each(typed, cells.is_missing).astype(bool)].str.casefold()
        if not (lines := _first_parted(named, subjects[named.index])):
            continue
        if one_each:
            message = (
                f"has the same patient as line {lines[0]}, against --one-per-patient. Use --subject-column instead."
            )
            raise grid.error(message, lines[1], header)
        yield (
            f"lines {lines[0]} and {lines[1]} have the same {header}, but are two patients by {taken['subject_id']}, "
            "and so can fall on both sides of a split."
        )


def _first_parted(groups: pd.Series, subjects: pd.Series) -> tuple[int, int] | None:
    """The lines of the first two rows of one group that have different subjects."""
    first = groups.index.to_series().groupby(groups).transform("first")
    parted = groups.index[subjects.to_numpy() != subjects[first].to_numpy()]
    return (int(first[parted[0]]), int(parted[0])) if len(parted) else None
