"""An .h5ad file's labels and matrix, a slice at a time.

anndata's backed mode loads all of `obs`, and its sparse datasets by default keep a pointer for every cell. Both
grow with the file, so the elements are opened one by one here.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem, sparse_dataset
from scipy import sparse

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files import h5ad
from gaia_core.text import phrases

MAX_GENES = 500_000
BLOCK_VALUES = 500_000  # small enough for the arithmetic on a block to stay in the processor's cache

CellLabels = tuple[str, ...]  # a cell's value in each of the chosen obs columns; "" where it has none


@dataclass(frozen=True)
class CellFile:
    """An open file, and the matrix in it that holds expression."""

    name: str
    root: h5py.File
    matrix: Any
    place: str  # of the matrix: X, raw/X or layers/NAME
    var: h5py.Group  # its genes
    optional: Collection[str] = ()  # columns of obs that count as empty if the file lacks them

    def error(self, message: str, column: str = "") -> InputError:
        return InputError(Problem(message, self.name, column=column))

    @property
    def shape(self) -> tuple[int, int]:
        cells, genes = self.matrix.shape
        return cells, genes

    @property
    def by_gene(self) -> bool:
        """Whether it is stored gene by gene (CSC), so that a range of cells cannot be read by itself."""
        return getattr(self.matrix, "format", "") == "csc"

    @property
    def obs_columns(self) -> list[str]:
        return h5ad.label_columns(self.root["obs"])

    @property
    def other_matrices(self) -> list[str]:
        """As a layer is named."""
        return [name for name in h5ad.places(self.root) if self.place not in (name, f"layers/{name}")]

    @property
    def simulated(self) -> bool:
        return "uns/simulated" in self.root and bool(read_elem(self.root["uns/simulated"]))

    def genes(self, column: str | None) -> list[str]:
        """The gene names, from the index of `var` or from one of its columns."""
        if self.shape[1] > MAX_GENES:
            raise self.error(f"has more than the limit of {MAX_GENES:,} genes. Are its cells and genes swapped?")
        codes, names = self._column(self.var, column or None, 0, self.shape[1])
        genes = [names[code] for code in codes]
        if faulty := [gene or "an empty name" for gene, times in Counter(genes).items() if times > 1 or not gene]:
            advice = f"Make the names unique, or choose another var column with {setting('gene_column')}."
            raise self.error(f"every gene needs a name of its own, unlike {phrases.listing(faulty)}. {advice}")
        return genes

    def groups(self, columns: Sequence[str], start: int, stop: int) -> tuple[np.ndarray, list[CellLabels]]:
        """The label combinations in a range of cells, and the index of each cell's combination."""
        codes, names = zip(*(self._obs(column, start, stop) for column in columns), strict=True)
        sizes = [len(labels) for labels in names]
        index, combined = pd.factorize(np.ravel_multi_index(codes, sizes))
        picked = (
            np.array(labels, object)[at] for labels, at in zip(names, np.unravel_index(combined, sizes), strict=True)
        )
        return index, list(zip(*picked, strict=True))

    def blocks(self, start: int, stop: int) -> Iterator[tuple[int, sparse.csr_matrix]]:
        """Cells `start` to `stop` in blocks, each with its first row. For a file `by_gene`, read genes for cells."""
        if isinstance(self.matrix, h5py.Dataset):
            ends = np.arange(stop - start + 1) * self.shape[1]
        else:
            ends = self.matrix.group["indptr"][start : stop + 1]
        cuts = np.flatnonzero(np.diff(ends[:-1] // BLOCK_VALUES, prepend=-1)) + start
        for first, last in pairwise([*cuts.tolist(), stop]):
            yield first, self._block(first, last, ends[first - start : last - start + 1])

    def _block(self, first: int, last: int, ends: np.ndarray) -> sparse.csr_matrix:
        """Not by anndata's slicing, which looks up SciPy's version on disk each time."""
        if isinstance(self.matrix, h5py.Dataset):
            return sparse.csr_matrix(self.matrix[first:last].astype(float))
        values, indices = (self.matrix.group[part][ends[0] : ends[-1]] for part in ("data", "indices"))
        shape = last - first, self.shape[0 if self.by_gene else 1]
        block = sparse.csr_matrix((values, indices, ends - ends[0]), shape)
        block.check_format(full_check=True)
        return block

    def _obs(self, column: str, start: int, stop: int) -> tuple[np.ndarray, list[str]]:
        if column in self.optional and column not in self.obs_columns:
            return np.zeros(stop - start, np.intp), [""]
        return self._column(self.root["obs"], column, start, stop)

    def _column(self, frame: h5py.Group, name: str | None, start: int, stop: int) -> tuple[np.ndarray, list[str]]:
        codes, texts = h5ad.read_labels(frame, name, slice(start, stop))
        if len(codes) != stop - start:
            raise self.error(f"does not match the matrix, so {frame.name.lstrip('/')} is damaged.", name or "")
        return codes, texts


@contextmanager
def open_cells(path: Path, layer: str | None, optional: Collection[str] = ()) -> Iterator[CellFile]:
    """Open a file. Damage that shows only while it is read is reported as bad input too."""
    with h5ad.opened(path) as root:
        node, var = h5ad.matrix_at(root, layer)
        if any(frame.attrs.get("encoding-version") != "0.2.0" for frame in (root["obs"], var)):
            raise InputError(Problem(h5ad.too_old("0.7"), path.name))
        matrix = node if isinstance(node, h5py.Dataset) else sparse_dataset(node, should_cache_indptr=False)
        yield CellFile(path.name, root, matrix, node.name.lstrip("/"), var, optional)
