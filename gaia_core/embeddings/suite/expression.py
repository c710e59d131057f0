"""A user's expression matrix, turned so that samples are rows, and cut down to genes and a label table's samples."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.embeddings.suite import genes, h5ad, sample_names, scales
from gaia_core.embeddings.suite.expression_table import read_expression_table
from gaia_core.embeddings.suite.h5ad import Expression
from gaia_core.embeddings.suite.label_table import LabelTable
from gaia_core.embeddings.suite.recipe import Recipe
from gaia_core.errors import InputError, Problem
from gaia_core.files import matrix
from gaia_core.files.h5ad import opened, places
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.text import phrases

_HDF5_SUFFIXES = (".h5ad", ".h5", ".loom", ".h5mu", ".h5seurat", ".zarr")  # all but the first are named and refused


@dataclass(frozen=True, eq=False)
class GivenMatrix:
    """A user's matrix as it was read, and the hash of its file.

    `left_out` are the features that only the options or the label table showed to be no genes.
    """

    expression: Expression
    receipt: Receipt
    sha256: str
    left_out: tuple[str, ...]


def read_expression(path: Path, table: LabelTable, recipe: Recipe) -> GivenMatrix:
    """Read an h5ad file or a table. Raises InputError unless it has every labelled sample."""
    if path.suffix.lower() in _HDF5_SUFFIXES or path.is_dir():
        expression, receipt = _from_h5ad(path, table, recipe)
        with path.open("rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    else:
        source = Source.from_path(path, matrix.MAX_BYTES)
        if recipe.layer or recipe.obs_column:
            raise source.error("is a table, and --layer and --obs-column are for h5ad files.")
        (expression, receipt), sha256 = read_expression_table(source, table, recipe), source.sha256
    present = set(expression.samples)
    if absent := sorted(set(table.rows.sample_id) - present):
        raise InputError(Problem(f"lacks these labelled samples: {phrases.listing(absent, 20)}.", receipt.place))
    h5ad.check_finite(expression, receipt.place)
    kept, receipt = genes.by_value(expression, table, receipt)
    left_out = (*recipe.drop, *map(str, expression.genes.index.difference(kept.genes.index)))
    return GivenMatrix(kept, receipt, sha256, left_out)


def _from_h5ad(path: Path, table: LabelTable, recipe: Recipe) -> tuple[Expression, Receipt]:
    read = h5ad.read_all_rows(path, recipe.obs_column, recipe.layer or None)
    receipt = Receipt(path.name, read_as="Expression").detailing(f"the matrix is {recipe.layer or 'X'}.")
    receipt = receipt.noting(*_counts_elsewhere(path, read, recipe))
    rows, columns = list(dict.fromkeys(read.samples.tolist())), list(map(str, read.genes.index))
    hint = ""
    if table.samples.isdisjoint(rows) and (holders := h5ad.obs_columns_with(path, table.samples)):
        hint = f" They are in obs: say --obs-column {holders[0]}."
    if sample_names.are_columns(path.name, table.samples, rows, columns, hint):
        sample_names.check_distinct(path.name, (name for name in columns if name in table.samples))
        values = read.values.T.tocsr() if sparse.issparse(read.values) else read.values.T
        read = Expression(values, np.array(columns), pd.DataFrame(index=read.samples))
    if unassigned := int((read.samples == "").sum()):
        column = recipe.obs_column or h5ad.SAMPLE_COLUMN
        receipt = receipt.noting(f"left out for want of a {column}: {phrases.count(unassigned, 'row')}.")
    found, receipt = sample_names.matched(read.samples.tolist(), table.samples, receipt)
    read = replace(read, samples=np.array(found))
    kept, receipt = genes.by_name(list(map(str, read.genes.index)), lambda _: False, table, recipe, receipt)
    read = read.rows(read.samples != "").columns(kept)
    return read, replace(receipt, rows_used=len(read.samples))


def _counts_elsewhere(path: Path, read: Expression, recipe: Recipe) -> list[str]:
    """CELLxGENE keeps the counts in raw/X, and scanpy's users in a layer. Neither is ever taken unasked."""
    if recipe.layer or scales.are_counts(read.values):
        return []
    with opened(path) as file:
        others = [place for place in places(file) if place != "X"]
    if not (counts := [place for place in others if scales.are_counts(h5ad.first_values(path, place))]):
        return []
    choice = f"--layer {phrases.listing(counts, joiner='or')}"
    if scales.declared(recipe.normalization) is scales.COUNTS:
        raise InputError(
            Problem(f"X does not hold counts, as --normalization says. Choose them with {choice}.", path.name)
        )
    return [f"X is used, and does not hold counts. For the counts, say {choice}."]
