"""Expression in AnnData files. Only the matrix and its ids are read or written: the rest may hold labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.errors import InputError, Problem
from gaia_core.files.atomic import atomic_path
from gaia_core.files.source import MB, check_size

MAX_BYTES = 4000 * MB  # of the matrix and its ids, unpacked
_GENE_COLUMNS = ("gene_id", "gene_ids", "gene_name", "gene_symbol", "gene_symbols", "feature_name")


@dataclass(frozen=True, eq=False)
class Expression:
    """A dense or sparse matrix with one column a gene. A row is a sample, or one of a sample's cells."""

    values: Any
    samples: np.ndarray  # of each row
    genes: pd.DataFrame


def read_h5ad(path: Path) -> Expression:
    """Rows belong to the samples in `obs["sample_id"]`, or else are the samples of the index."""
    with _opened(path) as file:
        if "X" not in file:
            raise InputError(Problem("has no matrix X.", path.name))
        check_size(path.name, sum(_size(file[name]) for name in ("X", "obs", "var")), MAX_BYTES)
        values, genes = anndata.io.read_elem(file["X"]), anndata.io.read_elem(file["var"])
        samples = _samples(file, path)
        if values.shape != (len(samples), len(genes)) or values.dtype.kind not in "fiub" or not min(values.shape):
            raise InputError(
                Problem("X is not a matrix of numbers with one row an obs and one column a var.", path.name)
            )
        if sparse.issparse(values):
            values.check_format(full_check=True)
            values = values.tocsr()
    genes = genes[[name for name in _GENE_COLUMNS if name in genes]].rename_axis(None)
    return Expression(values, samples, genes)


def sample_ids(path: Path) -> list[str]:
    """The distinct samples of a file, without reading its matrix."""
    with _opened(path) as file:
        check_size(path.name, _size(file["obs"]), MAX_BYTES)
        return list(dict.fromkeys(_samples(file, path).tolist()))


def write_h5ad(path: Path, expression: Expression, *, simulated: bool = False) -> None:
    """Write the matrix and its ids. Cells get running numbers, since barcodes can be looked up."""
    if len(set(expression.samples)) == len(expression.samples):
        obs = pd.DataFrame(index=expression.samples)
    else:
        obs = pd.DataFrame({"sample_id": expression.samples}, [f"c{row + 1}" for row in range(len(expression.samples))])
    data = anndata.AnnData(expression.values, obs, expression.genes, uns={"simulated": True} if simulated else None)
    with atomic_path(path) as draft:
        data.write_h5ad(draft, compression="gzip", compression_opts=1)


def check_finite(expression: Expression, file: str) -> None:
    """Refuse a matrix with a gap in it, by sample and gene."""
    values = expression.values
    if not np.isfinite(values.data if sparse.issparse(values) else values).all():
        entries = sparse.coo_array(values)
        first = np.flatnonzero(~np.isfinite(entries.data))[0]
        place = f"sample {expression.samples[entries.row[first]]}, gene {expression.genes.index[entries.col[first]]}"
        raise InputError(Problem(f"{place} is empty, NaN or infinite. Fill it, or drop the gene.", file))


def _samples(file: h5py.File, path: Path) -> np.ndarray:
    obs = anndata.io.read_elem(file["obs"])
    if "sample_id" not in obs and obs.index.has_duplicates:
        raise InputError(Problem(f"{obs.index[obs.index.duplicated()][0]} names two rows.", path.name))
    return obs.get("sample_id", obs.index).astype(str).to_numpy(str)


def _size(node: Any) -> int:
    """The bytes that a dataset or a group unpacks to, from its header alone."""
    if isinstance(node, h5py.Dataset):
        return (node.size or 0) * (64 if node.dtype.hasobject else node.dtype.itemsize)
    return sum(_size(child) for child in node.values())


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    if not path.is_file():
        raise InputError(Problem("there is no such file.", str(path)))
    try:
        with h5py.File(path, "r") as file:
            yield file
    except InputError:
        raise
    except Exception as error:  # anndata has no error type of its own for a damaged file
        raise InputError(Problem("is not a whole h5ad file. It may have been cut short.", path.name)) from error
