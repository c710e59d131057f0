"""Expression in AnnData files, and as one row a sample. Only the matrix and its ids are read or written.

The rest of a file may hold labels.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.embeddings.suite import scales
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells
from gaia_core.files.h5ad import label_columns, matrix_at, opened, read_labels, read_texts
from gaia_core.files.hdf5 import new_hdf5
from gaia_core.files.matrix import MAX_VALUES
from gaia_core.files.source import MB, check_size

MAX_BYTES = 4000 * MB  # of the matrix and its ids, unpacked
SAMPLE_COLUMN = "sample_id"
_GLANCE = 1_000_000
_GENE_COLUMNS = ("gene_id", "gene_ids", "gene_name", "gene_symbol", "gene_symbols", "feature_name")
_CELL_TOTAL = 10_000
_BLOCK = 5_000_000  # stored values that are worked on at a time


@dataclass(frozen=True, eq=False)
class Expression:
    """A dense or sparse matrix with one column a gene. A row is a sample, or one of a sample's cells."""

    values: Any
    samples: np.ndarray  # of each row
    genes: pd.DataFrame

    @property
    def has_cells(self) -> bool:
        return len(set(self.samples)) < len(self.samples)

    def rows(self, kept: np.ndarray) -> "Expression":
        """Only the rows where `kept` is true."""
        return self if kept.all() else Expression(self.values[kept], self.samples[kept], self.genes)

    def columns(self, kept: np.ndarray) -> "Expression":
        """Only the genes where `kept` is true."""
        return self if kept.all() else Expression(self.values[:, kept], self.samples, self.genes[kept])


def read_h5ad(path: Path, sample_column: str = "", layer: str | None = None) -> Expression:
    """The rows that have a sample. See `read_all_rows`."""
    expression = read_all_rows(path, sample_column, layer)
    return expression.rows(expression.samples != "")


def read_all_rows(path: Path, sample_column: str = "", layer: str | None = None) -> Expression:
    """X or a `layer`. A row's sample is in `obs[sample_column]`, else in `obs["sample_id"]`, else in the index.

    A row with no value there has the sample "".
    """
    with opened(path) as file:
        matrix, var = matrix_at(file, layer)
        check_size(path.name, sum(map(_size, (matrix, var, file["obs"]))), MAX_BYTES)
        values, genes = anndata.io.read_elem(matrix), _genes(var)
        samples = _samples(file, path, sample_column)
        if values.shape != (len(samples), len(genes)) or values.dtype.kind not in "fiub" or not min(values.shape):
            message = f"{layer or 'X'} is not a matrix of numbers with one row an obs and one column a var."
            raise InputError(Problem(message, path.name))
        if sparse.issparse(values):
            values.check_format(full_check=True)
            values = values.tocsr()
    return Expression(values, samples, genes)


def row_samples(path: Path, sample_column: str = "") -> list[str]:
    """The sample of each row that has one, without reading the matrix."""
    with opened(path) as file:
        check_size(path.name, _size(file["obs"]), MAX_BYTES)
        return list(filter(None, _samples(file, path, sample_column).tolist()))


def obs_columns_with(path: Path, samples: set[str]) -> list[str]:
    """The columns of `obs` that hold any of these ids."""
    with opened(path) as file:
        return [name for name in label_columns(file["obs"]) if samples.intersection(read_labels(file["obs"], name)[1])]


def first_values(path: Path, layer: str | None = None) -> np.ndarray:
    """About the first million numbers that a matrix stores: enough to tell counts from logs without reading it."""
    with opened(path) as file:
        matrix = matrix_at(file, layer)[0]
        if isinstance(matrix, h5py.Group):
            return np.asarray(matrix["data"][:_GLANCE])
        return np.ravel(matrix[: max(1, _GLANCE // max(matrix.shape[-1], 1)), :_GLANCE])


def write_h5ad(path: Path, expression: Expression, *, simulated: bool = False) -> None:
    """Write the matrix and its ids. Cells get running numbers, since barcodes can be looked up."""
    if expression.has_cells:
        numbers = [f"c{row + 1}" for row in range(len(expression.samples))]
        obs = pd.DataFrame({SAMPLE_COLUMN: pd.Categorical(_plain_index(expression.samples))}, _plain_index(numbers))
    else:
        obs = pd.DataFrame(index=_plain_index(expression.samples))
    var = expression.genes.astype(object).set_axis(_plain_index(expression.genes.index))
    data = anndata.AnnData(expression.values, obs, var, uns={"simulated": True} if simulated else None)
    with new_hdf5(path) as file:
        anndata.io.write_elem(file, "/", data, dataset_kwargs={"compression": "gzip", "compression_opts": 1})


def check_finite(expression: Expression, file: str) -> None:
    """Refuse a matrix with a gap in it, by sample and gene."""
    values = expression.values
    if not np.isfinite(values.data if sparse.issparse(values) else values).all():
        entries = sparse.coo_array(values)
        first = np.flatnonzero(~np.isfinite(entries.data))[0]
        place = f"sample {expression.samples[entries.row[first]]}, gene {expression.genes.index[entries.col[first]]}"
        raise InputError(Problem(f"{place} is empty, NaN or infinite. Fill it, or drop the gene.", file))


def _plain_index(names: Any) -> pd.Index:
    """Text as every version of anndata writes and reads it."""
    return pd.Index(list(map(str, names)), dtype=object)


def _genes(var: h5py.Group) -> pd.DataFrame:
    columns = {name: read_texts(var, name) for name in _GENE_COLUMNS if name in label_columns(var)}
    return pd.DataFrame(columns, _plain_index(read_texts(var)), dtype=object)


def _samples(file: h5py.File, path: Path, column: str) -> np.ndarray:
    """A column that was made text holds a gap as "nan" or "None"."""
    named = column or (SAMPLE_COLUMN if SAMPLE_COLUMN in label_columns(file["obs"]) else None)
    codes, texts = read_labels(file["obs"], named)
    if named is None and len(twice := np.flatnonzero(np.bincount(codes) > 1)):
        raise InputError(Problem(f"{texts[twice[0]]} names two rows.", path.name))
    return np.array(["" if cells.is_missing(text) or text == "None" else text for text in texts])[codes]


def _size(node: Any) -> int:
    """The bytes that a dataset or a group unpacks to, from its header alone."""
    if isinstance(node, h5py.Dataset):
        return (node.size or 0) * (64 if node.dtype.hasobject else node.dtype.itemsize)
    return sum(_size(child) for child in node.values())


def sample_logs(expression: Expression, normalization: str, *, cells: bool) -> pd.DataFrame:
    """One row a sample, sorted by id, and one column a gene.

    A sample's counts c become log₂(1 + 10⁶·c / Σc), and TPM and its like log₂(1 + x). A cell's counts become
    log₂(1 + 10⁴·c / Σc), and the sample is the mean of its cells: summed first, rare genes would look the most
    variable. Other values stay as they are, and are averaged.

    Two cells with counts (1, 0) and (0, 3) give a sample of (log₂ 10,001) / 2 = 6.64 in both genes.
    """
    scale = scales.scale_of(expression.values, normalization)
    if scale is scales.AS_GIVEN:
        return sample_means(expression)
    if expression.values.min() < 0:
        raise InputError(f"has negative values, so its input_normalization cannot be {normalization}.")
    if cells:
        return sample_means(expression, _cell_logs)
    means = sample_means(expression)
    return pd.DataFrame(scale.logged(means.to_numpy()), means.index, copy=False)


def sample_means(expression: Expression, first: Callable[[Any], Any] | None = None) -> pd.DataFrame:
    """The mean of each sample's rows, sorted by sample. `first` is applied to the rows, a block at a time."""
    values = expression.values
    samples, rows, sizes = np.unique(expression.samples, return_inverse=True, return_counts=True)
    if len(samples) * len(expression.genes) > MAX_VALUES:
        raise InputError(f"has more than the limit of {MAX_VALUES:,} numbers, with one row a sample.")
    sums = np.zeros((len(samples), len(expression.genes)))
    step = max(1, _BLOCK * len(rows) // max(values.size, 1))
    for start in range(0, len(rows), step):
        block = values[start : start + step]
        present, places = np.unique(rows[start : start + step], return_inverse=True)
        membership = sparse.csr_array((np.ones(len(places)), (places, np.arange(len(places)))))
        summed = membership @ (first(block) if first else block)
        sums[present] += summed.toarray() if sparse.issparse(summed) else summed
    sums /= sizes[:, None]
    return pd.DataFrame(sums, samples, copy=False)


def named_means(expression: Expression) -> pd.DataFrame:
    """One row a sample, under the genes' names."""
    return sample_means(expression).set_axis(expression.genes.index, axis=1)


def _cell_logs(counts: Any) -> sparse.csr_array:
    logs = sparse.csr_array(counts, dtype=float, copy=True)
    logs.sum_duplicates()
    totals = logs.sum(axis=1)
    factors = _CELL_TOTAL / np.where(totals > 0, totals, 1)
    logs.data = np.log2(1 + logs.data * np.repeat(factors, np.diff(logs.indptr)))
    return logs
