"""Weighted sums of expression over a range of one file's cells: the piece of work that is spread over workers."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from gaia_core.errors import setting
from gaia_core.priors.h5ad import CellFile, CellLabels, open_cells
from gaia_core.text import phrases


@dataclass(frozen=True)
class CellRange:
    """Cells `start` to `stop` of a file. `routes` gives the sum that a group's cells go to, and their weight."""

    path: Path
    layer: str | None
    columns: tuple[str, ...]
    start: int
    stop: int
    routes: Mapping[CellLabels, tuple[int, float]]
    target_sum: float | None  # None leaves the values as they are


@dataclass(frozen=True)
class PartialSums:
    """One row of `values` for each of `rows`, over the file's own genes."""

    rows: np.ndarray
    values: np.ndarray
    empty_cells: int


def sum_range(span: CellRange) -> PartialSums:
    """Σ weight × log(1 + count × target sum / the cell's total count), for each sum that the span feeds."""
    with open_cells(span.path, span.layer, optional=span.columns) as file:
        index, groups = file.groups(span.columns, span.start, span.stop)
        routes = np.array([span.routes.get(labels, (-1, 0.0)) for labels in groups])
        rows, slots = np.unique(routes[:, 0].astype(int), return_inverse=True)
        values = np.zeros((len(rows), file.shape[1]))
        weights = routes[index, 1]
        add = _add_by_gene if file.by_gene else _add_by_cell
        totals = add(file, span, values.reshape(-1), slots[index] * file.shape[1], weights)
    empty = int(((totals == 0) & (weights > 0)).sum()) if span.target_sum else 0
    unused = int(rows[0] < 0)
    return PartialSums(rows[unused:], values[unused:], empty)


def _add_by_cell(
    file: CellFile, span: CellRange, sums: np.ndarray, offsets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    totals = np.zeros(len(weights))
    for first, block in file.blocks(span.start, span.stop):
        cells = slice(first - span.start, first - span.start + block.shape[0])
        values, lengths = _checked(file, block, span), np.diff(block.indptr)
        if span.target_sum:
            totals[cells][lengths > 0] = np.add.reduceat(values, block.indptr[:-1][lengths > 0])
            values *= _factors(totals[cells], span.target_sum).repeat(lengths)
            np.log1p(values, out=values)
        values *= weights[cells].repeat(lengths)
        np.add.at(sums, offsets[cells].repeat(lengths) + block.indices, values)
    return totals


def _add_by_gene(
    file: CellFile, span: CellRange, sums: np.ndarray, offsets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """A cell's total is known only after the last gene, so counts are read twice."""
    totals = np.zeros(len(weights))
    if span.target_sum:
        for _, block in file.blocks(0, file.shape[1]):
            np.add.at(totals, block.indices, block.data.astype(float))
    factors = _factors(totals, span.target_sum or 1)
    for first, block in file.blocks(0, file.shape[1]):
        values, cells = _checked(file, block, span), block.indices
        if span.target_sum:
            values = np.log1p(values * factors[cells])
        genes = np.arange(first, first + block.shape[0]).repeat(np.diff(block.indptr))
        np.add.at(sums, offsets[cells] + genes, values * weights[cells])
    return totals


def _factors(totals: np.ndarray, target_sum: float) -> np.ndarray:
    return target_sum / np.where(totals > 0, totals, 1)


def _checked(file: CellFile, block: sparse.csr_matrix, span: CellRange) -> np.ndarray:
    """The block's values in double precision. Taking logs of logs would give a prior that only looks right."""
    data = block.data
    if not np.isfinite(data).all():
        raise file.error("holds a value that is missing or infinite.", file.place)
    if span.target_sum and (wrong := (data < 0) | (data != np.floor(data))).any():
        others = phrases.listing((setting("layer", name) for name in file.other_matrices), 8, "or")
        advice = f"Choose the counts with {others}, or name" if others else "The file has no other matrix, so name"
        raise file.error(
            f"holds {data[wrong][0]:g}, which is not a raw count. "
            f"{advice} the scale that these values are already on with {setting('scale')}.",
            file.place,
        )
    return data.astype(float)
