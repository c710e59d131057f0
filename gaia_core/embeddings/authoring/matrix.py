"""A host's expression matrix, turned so that samples are rows, and cut down to genes and the label table's samples."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.embeddings.authoring import genes
from gaia_core.embeddings.authoring.label_table import LabelTable
from gaia_core.embeddings.authoring.options import TaskOptions
from gaia_core.embeddings.suite import scales
from gaia_core.embeddings.suite.annotations import may_count_rows
from gaia_core.embeddings.suite.expression import (
    SAMPLE_COLUMN,
    Expression,
    check_finite,
    first_values,
    obs_columns_with,
    read_all_rows,
)
from gaia_core.errors import MOST_SHOWN, InputError, Problem
from gaia_core.files import matrix
from gaia_core.files.h5ad import opened, places
from gaia_core.files.matrix import Line, Sheet
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.text import phrases

_HDF5_SUFFIXES = (".h5ad", ".h5", ".loom", ".h5mu", ".h5seurat", ".zarr")  # all but the first are named and refused
_ID_COLUMNS = {"gene", "gene_id", "geneid", "gene_symbol", "symbol", "id_ref", "sample", "sample_id"}
_BOTH_SIDES = "has sample ids as both row and column names. Rename the genes."
_GEO_HEADER = "!"  # starts the lines above and below a series matrix's values


@dataclass(frozen=True, eq=False)
class InputMatrix:
    """A user's matrix as it was read, and the hash of its file.

    `left_out` are the features that only the options or the label table showed to be no genes.
    """

    expression: Expression
    receipt: Receipt
    sha256: str
    left_out: tuple[str, ...]
    measured: tuple[str, ...] = ()  # features that look unlike genes, and that the host has vouched for

    def without(self, names: Collection[str], reason: str) -> "InputMatrix":
        """Less those of these features that it has. The reason completes "left out"."""
        is_named = self.expression.genes.index.isin(names)
        if not is_named.any():
            return self
        present = list(self.expression.genes.index[is_named])
        receipt = self.receipt.noting(f"left out {reason}: {phrases.listing(present, 20)}.")
        if is_named.all():
            raise InputError(Problem("has no genes left.", receipt.place))
        return replace(
            self, expression=self.expression.columns(~is_named), receipt=receipt, left_out=(*self.left_out, *present)
        )


def read_matrix(path: Path, table: LabelTable, options: TaskOptions) -> InputMatrix:
    """Read an h5ad file or a table. Raises InputError unless it has every labelled sample."""
    if path.suffix.lower() in _HDF5_SUFFIXES or path.is_dir():
        expression, receipt = _from_h5ad(path, table, options)
        with path.open("rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    else:
        source = Source.from_path(path, matrix.MAX_BYTES, answers=options.answers)
        if options.layer or options.obs_column:
            raise source.error("is a table, and --layer and --obs-column are for h5ad files.")
        (expression, receipt), sha256 = _from_table(source, table, options), source.sha256
    present = set(expression.samples)
    if absent := sorted(set(table.rows.sample_id) - present):
        raise InputError(Problem(f"lacks these labelled samples: {phrases.listing(absent, 20)}.", receipt.place))
    check_finite(expression, receipt.place)
    kept, receipt = genes.by_value(expression, table, receipt)
    left_out = (*options.drop, *map(str, expression.genes.index.difference(kept.genes.index)))
    return InputMatrix(kept, receipt, sha256, left_out)


def _from_h5ad(path: Path, table: LabelTable, options: TaskOptions) -> tuple[Expression, Receipt]:
    read = read_all_rows(path, options.obs_column, options.layer or None)
    receipt = Receipt(path.name, read_as="Expression").detailing(f"the matrix is {options.layer or 'X'}.")
    receipt = receipt.noting(*_counts_elsewhere(path, read, options))
    rows, columns = list(dict.fromkeys(read.samples.tolist())), list(map(str, read.genes.index))
    hint = ""
    if table.samples.isdisjoint(rows) and (holders := obs_columns_with(path, table.samples)):
        hint = f" They are in obs: say --obs-column {holders[0]}."
    if _samples_are_columns(path.name, table.samples, rows, columns, hint):
        _check_distinct(path.name, (name for name in columns if name in table.samples))
        values = read.values.T.tocsr() if sparse.issparse(read.values) else read.values.T
        read = Expression(values, np.array(columns), pd.DataFrame(index=read.samples))
    if unassigned := int((read.samples == "").sum()):
        column = options.obs_column or SAMPLE_COLUMN
        receipt = receipt.noting(f"left out for want of a {column}: {phrases.count(unassigned, 'row')}.")
    sample_ids, receipt = _matched_samples(read.samples.tolist(), table.samples, receipt)
    read = replace(read, samples=np.array(sample_ids))
    kept, receipt = genes.by_name(list(map(str, read.genes.index)), lambda _: False, table, options, receipt)
    read = read.rows(read.samples != "").columns(kept)
    return read, replace(receipt, rows_used=len(read.samples))


def _counts_elsewhere(path: Path, read: Expression, options: TaskOptions) -> list[str]:
    """CELLxGENE keeps the counts in raw/X, and scanpy's users in a layer. Neither is ever taken unasked."""
    if options.layer or scales.are_counts(read.values):
        return []
    with opened(path) as file:
        others = [place for place in places(file) if place != "X"]
    if not (counts := [place for place in others if scales.are_counts(first_values(path, place))]):
        return []
    choice = f"--layer {phrases.listing(counts, joiner='or')}"
    if scales.declared(options.normalization) is scales.COUNTS:
        raise InputError(
            Problem(f"X does not hold counts, as --normalization says. Choose them with {choice}.", path.name)
        )
    return [f"X is used, and does not hold counts. {choice} would choose the counts."]


def _from_table(source: Source, table: LabelTable, options: TaskOptions) -> tuple[Expression, Receipt]:
    """One column holds the row ids. The samples are along whichever side has more of the label table's."""
    samples = table.samples
    id_names = _ID_COLUMNS | {fold(table.receipt.columns["sample_id"])}
    sheet = matrix.open_sheet(source, id_names | {fold(name) for name in samples if not name.isdigit()}, _GEO_HEADER)
    first = _id_column(sheet, id_names, samples)
    if sheet.header[first] in samples:
        raise source.error("needs a first column with the genes' names.", sheet.receipt.header_line)
    others = [index for index, name in enumerate(sheet.header) if index != first and (name or any(sheet.head(index)))]
    receipt = replace(sheet.receipt, read_as="Expression", columns={"ids": sheet.header[first] or "the first column"})
    if unnamed := [str(index + 1) for index in others if index > first and not sheet.header[index]]:
        receipt = receipt.noting(f"left out for want of a name: column {', '.join(unnamed[:6])}.")
    named = [index for index in others if sheet.header[index]]
    headers = [sheet.header[index] for index in named]
    across = len(samples.intersection(headers)) + len(_respelled(headers, samples))
    if across > len(samples.intersection(sheet.head(first))):
        return _by_column(sheet, first, named, table, options, receipt)
    return _by_row(sheet, first, named, table, options, receipt)


def _id_column(sheet: Sheet, id_names: set[str], samples: set[str]) -> int:
    """The column that is named as ids are, else one of words that has samples, else the first past any row numbers."""
    named = [index for index, name in enumerate(sheet.header) if fold(name) in id_names]
    texts = (index for index in range(min(len(sheet.header), 50)) if matrix.is_text(sheet.head(index)))
    with_samples = [index for index in (*named, *texts) if not samples.isdisjoint(sheet.head(index))]
    if candidates := with_samples or named:
        return candidates[0]
    counts_rows = may_count_rows(sheet.header[0]) and sheet.head(0)[:2] in (["0", "1"], ["1", "2"])
    is_id = not samples.isdisjoint(sheet.head(0))
    return int(counts_rows and not is_id and len(sheet.header) > 1 and matrix.is_text(sheet.head(1)))


def _by_column(
    sheet: Sheet, first: int, named: list[int], table: LabelTable, options: TaskOptions, receipt: Receipt
) -> tuple[Expression, Receipt]:
    """A column is a sample, or is left out."""
    sample_ids, receipt = _matched_samples([sheet.header[index] for index in named], table.samples, receipt)
    _check_distinct(receipt.place, sample_ids)
    columns = [index for index, sample in zip(named, sample_ids, strict=True) if sample]
    lines = list(sheet.lines([first], columns, counts=_are_counts(options)))
    names = [line.ids[0] for line in lines]
    if not _samples_are_columns(receipt.place, table.samples, names, sample_ids):
        raise InputError(Problem(_BOTH_SIDES, receipt.place))
    clinical = set(map(fold, table.cells))

    def is_text(index: int) -> bool:
        return bool(lines[index].fault) and fold(names[index]) in clinical

    kept, receipt = genes.by_name(names, is_text, table, options, receipt)
    lines = [lines[index] for index in np.flatnonzero(kept)]
    values = _stacked(lines, [sheet.header[index] for index in columns], receipt.place, options)
    index = pd.DataFrame(index=[line.ids[0] for line in lines])
    receipt = replace(receipt, rows_used=len(lines)).detailing("samples are columns.")
    return Expression(values.T, np.array(list(filter(None, sample_ids))), index), receipt


def _by_row(
    sheet: Sheet, first: int, named: list[int], table: LabelTable, options: TaskOptions, receipt: Receipt
) -> tuple[Expression, Receipt]:
    """A row is a sample, or is left out."""
    named = [index for index in named if index > first or not may_count_rows(sheet.header[index])]
    names = [sheet.header[index] for index in named]
    kept, receipt = genes.by_name(
        names, lambda place: matrix.is_text(sheet.head(named[place])), table, options, receipt
    )
    columns = [named[place] for place in np.flatnonzero(kept)]
    lines = list(sheet.lines([first], columns, counts=_are_counts(options)))
    row_ids = [line.ids[0] for line in lines]
    if _samples_are_columns(receipt.place, table.samples, row_ids, names):
        raise InputError(Problem(_BOTH_SIDES, receipt.place))
    sample_ids, receipt = _matched_samples(row_ids, table.samples, receipt)
    _check_distinct(receipt.place, sample_ids)
    receipt = receipt.leaving_out((line.number or 0 for line in lines if not line.ids[0]), "for want of a sample id")
    lines = [line for line, sample in zip(lines, sample_ids, strict=True) if sample]
    index = pd.DataFrame(index=[sheet.header[index] for index in columns])
    values = _stacked(lines, list(index.index), receipt.place, options)
    receipt = replace(receipt, rows_used=len(lines)).detailing("samples are rows.")
    return Expression(values, np.array(list(filter(None, sample_ids))), index), receipt


def _are_counts(options: TaskOptions) -> bool:
    return scales.declared(options.normalization) is scales.COUNTS


def _stacked(lines: list[Line], columns: list[str], file: str, options: TaskOptions) -> np.ndarray:
    problems = list(islice(filter(None, (_fault(line, columns, file) for line in lines)), MOST_SHOWN))
    if any(problem.code == "thousands_in_doubt" for problem in problems):
        hint = [] if _are_counts(options) else [Problem("If they are counts, --normalization counts settles it.")]
        problems = [*problems[:3], *hint]
    if problems:
        raise InputError(problems)
    return np.array([line.values for line in lines])


def _fault(line: Line, columns: list[str], file: str) -> Problem | None:
    if not line.ids[0]:
        return Problem("has no gene name.", file, line.number)
    gaps = [*np.flatnonzero(~np.isfinite(line.values)), len(line.values)]
    if line.fault or gaps[0] == len(columns):
        return line.fault
    return Problem("is empty, NaN or infinite. Fill it, or drop the gene.", file, line.number, columns[gaps[0]])


def _respelled(names: Sequence[str], samples: set[str]) -> dict[str, str]:
    """The names that are a sample under another spelling, each with the label table's. R turns 1-A into X1.A."""
    unmatched = samples.difference(names)
    times = Counter(map(_loosely, unmatched))
    spelling = {_loosely(name): name for name in unmatched if times[_loosely(name)] == 1}
    others = (name for name in dict.fromkeys(names) if name not in samples) if spelling else ()
    return {name: spelling[_loosely(name)] for name in others if _loosely(name) in spelling}


def _loosely(name: str) -> str:
    """A name without its case and inner punctuation. A closing sign stays, since CD4+ is not CD4-."""
    name = re.sub(r"^X(?=\d)|(?<=\d)\.0$", "", name) if re.fullmatch(r"X\d.*|\d+\.0", name) else name
    return fold(name) + name[len(name.rstrip("+-")) :]


def _samples_are_columns(
    file: str, samples: set[str], rows: Sequence[str], columns: Sequence[str], hint: str = ""
) -> bool:
    """Whether the samples are the columns: they are along whichever side has more of them."""
    down, across = (len(samples.intersection(side)) + len(_respelled(side, samples)) for side in (rows, columns))
    if down != across:
        return across > down
    if down:
        raise InputError(Problem("has the sample ids as both row and column names. Rename the genes.", file))
    wanted = phrases.listing(sorted(samples), 3)
    seen = f"Its rows are {phrases.listing(rows, 3)}, and its columns {phrases.listing(columns, 3)}."
    raise InputError(Problem(f"has none of the label table's samples ({wanted}). {seen}{hint}", file))


def _matched_samples(names: Sequence[str], samples: set[str], receipt: Receipt) -> tuple[list[str], Receipt]:
    """Each name as the label table spells it, or "" if it is no sample, and the receipt that says so."""
    changes = _respelled(names, samples)
    if changes:
        theirs, ours = next(iter(changes.items()))
        how_many = phrases.count(len(changes), "sample id")
        receipt = receipt.noting(f"{how_many} matched under another spelling, such as {theirs} for {ours}.")
    if others := [name for name in dict.fromkeys(names) if name and name not in samples and name not in changes]:
        receipt = receipt.noting(f"left out, since the label table has no such sample: {phrases.listing(others)}.")
    return [name if name in samples else changes.get(name, "") for name in names], receipt


def _check_distinct(file: str, samples: Iterable[str]) -> None:
    """Refuse a file that names a sample twice."""
    if twice := [name for name, times in Counter(filter(None, samples)).items() if times > 1]:
        raise InputError(Problem(f"has these samples more than once: {phrases.listing(twice)}.", file))
