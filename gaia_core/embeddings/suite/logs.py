"""Expression as one row of logarithms a sample, from samples or from their cells."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.embeddings.suite import scales
from gaia_core.embeddings.suite.h5ad import Expression
from gaia_core.errors import InputError
from gaia_core.files.matrix import MAX_VALUES

_CELL_TOTAL = 10_000
_BLOCK = 5_000_000  # stored values that are worked on at a time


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
        present, own = np.unique(rows[start : start + step], return_inverse=True)
        membership = sparse.csr_array((np.ones(len(own)), (own, np.arange(len(own)))))
        summed = membership @ (first(block) if first else block)
        sums[present] += summed.toarray() if sparse.issparse(summed) else summed
    sums /= sizes[:, None]
    return pd.DataFrame(sums, samples, copy=False)


def _cell_logs(counts: Any) -> sparse.csr_array:
    logs = sparse.csr_array(counts, dtype=float, copy=True)
    logs.sum_duplicates()
    totals = logs.sum(axis=1)
    factors = _CELL_TOTAL / np.where(totals > 0, totals, 1)
    logs.data = np.log2(1 + logs.data * np.repeat(factors, np.diff(logs.indptr)))
    return logs
