"""Expression out of a user's table, whose samples are its rows or its columns."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from gaia_core.embeddings.suite import genes, sample_names, scales
from gaia_core.embeddings.suite.annotations import may_count_rows
from gaia_core.embeddings.suite.h5ad import Expression
from gaia_core.embeddings.suite.label_table import LabelTable
from gaia_core.embeddings.suite.recipe import Recipe
from gaia_core.errors import MOST_SHOWN, InputError, Problem
from gaia_core.files import matrix
from gaia_core.files.matrix import Line, Sheet
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source

_ID_COLUMNS = {"gene", "gene_id", "geneid", "gene_symbol", "symbol", "id_ref", "sample", "sample_id"}
_BOTH_SIDES = "has sample ids as both row and column names. Rename the genes."
_GEO_HEADER = "!"  # starts the lines above and below a series matrix's values


def read_expression_table(source: Source, table: LabelTable, recipe: Recipe) -> tuple[Expression, Receipt]:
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
    across = len(samples.intersection(headers)) + len(sample_names.respelled(headers, samples))
    if across > len(samples.intersection(sheet.head(first))):
        return _by_column(sheet, first, named, table, recipe, receipt)
    return _by_row(sheet, first, named, table, recipe, receipt)


def _id_column(sheet: Sheet, id_names: set[str], samples: set[str]) -> int:
    """The column that is named as ids are, else one of words that has samples, else the first past any row numbers."""
    named = [index for index, name in enumerate(sheet.header) if fold(name) in id_names]
    texts = (index for index in range(min(len(sheet.header), 50)) if matrix.is_text(sheet.head(index)))
    with_samples = [index for index in (*named, *texts) if not samples.isdisjoint(sheet.head(index))]
    if found := with_samples or named:
        return found[0]
    counts_rows = may_count_rows(sheet.header[0]) and sheet.head(0)[:2] in (["0", "1"], ["1", "2"])
    is_id = not samples.isdisjoint(sheet.head(0))
    return int(counts_rows and not is_id and len(sheet.header) > 1 and matrix.is_text(sheet.head(1)))


def _by_column(
    sheet: Sheet, first: int, named: list[int], table: LabelTable, recipe: Recipe, receipt: Receipt
) -> tuple[Expression, Receipt]:
    """A column is a sample, or is left out."""
    found, receipt = sample_names.matched([sheet.header[index] for index in named], table.samples, receipt)
    sample_names.check_distinct(receipt.place, found)
    columns = [index for index, sample in zip(named, found, strict=True) if sample]
    lines = list(sheet.lines([first], columns, counts=_are_counts(recipe)))
    names = [line.ids[0] for line in lines]
    if not sample_names.are_columns(receipt.place, table.samples, names, found):
        raise InputError(Problem(_BOTH_SIDES, receipt.place))
    clinical = set(map(fold, table.cells))

    def is_text(index: int) -> bool:
        return bool(lines[index].fault) and fold(names[index]) in clinical

    kept, receipt = genes.by_name(names, is_text, table, recipe, receipt)
    lines = [lines[index] for index in np.flatnonzero(kept)]
    values = _matrix(lines, [sheet.header[index] for index in columns], receipt.place, recipe)
    index = pd.DataFrame(index=[line.ids[0] for line in lines])
    receipt = replace(receipt, rows_used=len(lines)).detailing("samples are columns.")
    return Expression(values.T, np.array(list(filter(None, found))), index), receipt


def _by_row(
    sheet: Sheet, first: int, named: list[int], table: LabelTable, recipe: Recipe, receipt: Receipt
) -> tuple[Expression, Receipt]:
    """A row is a sample, or is left out."""
    named = [index for index in named if index > first or not may_count_rows(sheet.header[index])]
    names = [sheet.header[index] for index in named]
    kept, receipt = genes.by_name(names, lambda place: matrix.is_text(sheet.head(named[place])), table, recipe, receipt)
    columns = [named[place] for place in np.flatnonzero(kept)]
    lines = list(sheet.lines([first], columns, counts=_are_counts(recipe)))
    row_ids = [line.ids[0] for line in lines]
    if sample_names.are_columns(receipt.place, table.samples, row_ids, names):
        raise InputError(Problem(_BOTH_SIDES, receipt.place))
    found, receipt = sample_names.matched(row_ids, table.samples, receipt)
    sample_names.check_distinct(receipt.place, found)
    receipt = receipt.leaving_out((line.number or 0 for line in lines if not line.ids[0]), "for want of a sample id")
    lines = [line for line, sample in zip(lines, found, strict=True) if sample]
    index = pd.DataFrame(index=[sheet.header[index] for index in columns])
    values = _matrix(lines, list(index.index), receipt.place, recipe)
    receipt = replace(receipt, rows_used=len(lines)).detailing("samples are rows.")
    return Expression(values, np.array(list(filter(None, found))), index), receipt


def _are_counts(recipe: Recipe) -> bool:
    return scales.declared(recipe.normalization) is scales.COUNTS


def _matrix(lines: list[Line], columns: list[str], file: str, recipe: Recipe) -> np.ndarray:
    problems = list(islice(filter(None, (_fault(line, columns, file) for line in lines)), MOST_SHOWN))
    if any(" could be " in problem.message for problem in problems):
        hint = [] if _are_counts(recipe) else [Problem("If they are counts, --normalization counts settles it.")]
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
