"""Expression as one row of logarithms a sample, from samples or from their cells."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.errors import InputError
from gaia_core.files.matrix import MAX_VALUES
from gaia_core.probe.suite import scales
from gaia_core.probe.suite.h5ad import Expression

_CELL_TOTAL = 10_000
_BLOCK = 5_000_000  # stored values that are worked on at a time


def sample_logs(expression: Expression, normalization: str, *, cells: bool) -> pd.DataFrame:
    """One row a sample, sorted by id, and one column a gene.

    A sample's counts c become log₂(1 + 10⁶·c / Σc), and TPM and its like log₂(1 + x). A cell's counts become
    log₂(1 + 10⁴·c / Σc), and the sample is the mean of its cells: summed first, rare genes would look the most
    variable. Other values stay as they are, and are averaged.

    Two cells with counts (1, 0) and (0, 3) give a sample of (log₂ 10,001) / 2 = 6.64 in both genes.
    """
    values = expression.values
    samples, rows, sizes = np.unique(expression.samples, return_inverse=True, return_counts=True)
    if len(samples) * len(expression.genes) > MAX_VALUES:
        raise InputError(f"has more than the limit of {MAX_VALUES:,} numbers, with one row a sample.")
    scale = scales.scale_of(values, normalization)
    needs_logs = scale is not scales.AS_GIVEN
    if needs_logs and values.min() < 0:
        raise InputError(f"has negative values, so its input_normalization cannot be {normalization}.")

    sums = np.zeros((len(samples), len(expression.genes)))
    step = max(1, _BLOCK * len(rows) // max(values.size, 1))
    for start in range(0, len(rows), step):
        block = values[start : start + step]
        if cells and needs_logs:
            block = _cell_logs(block)
        present, own = np.unique(rows[start : start + step], return_inverse=True)
        summed = sparse.csr_array((np.ones(len(own)), (own, np.arange(len(own))))) @ block
        sums[present] += summed.toarray() if sparse.issparse(summed) else summed
    sums /= sizes[:, None]
    return pd.DataFrame(sums if cells else scale.logged(sums), samples, copy=False)


def _cell_logs(counts: Any) -> sparse.csr_array:
    logs = sparse.csr_array(counts, dtype=float, copy=True)
    logs.sum_duplicates()
    totals = logs.sum(axis=1)
    factors = _CELL_TOTAL / np.where(totals > 0, totals, 1)
    logs.data = np.log2(1 + logs.data * np.repeat(factors, np.diff(logs.indptr)))
    return logs
