"""Pathway weights: PROGENy's, or a user's own."""

from dataclasses import replace

import pandas as pd

from gaia_core.biology.tables import WEIGHTS
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.matching import match_columns
from gaia_core.files.reader import TableData, parse_grid, read_frame
from gaia_core.files.schema import Column, Table
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release


def progeny(progress: Progress | None = None) -> Release:
    """A release that holds only PROGENy's weights: the 100 most responsive genes of each of 14 pathways."""
    upstream = Upstream("measured", "measured-progeny", progress)
    if "weights" in upstream:
        upstream.add(WEIGHTS, _listed(upstream.frame("weights", index_col=0)), "weights")
    return upstream.release(Manifest("measured"))


def read_weights(source: Source) -> Release:
    """A release that holds only a file's weights: a list of pathway, gene and weight, or a gene-by-pathway matrix."""
    grid = read_grid(source, WEIGHTS.spellings)
    is_list = {"pathway", "weight"} & set(match_columns(grid.headers, WEIGHTS))
    data = parse_grid(grid, WEIGHTS) if is_list or len(grid.headers) < 2 else _read_matrix(grid)
    origin = Origin(WEIGHTS.name, source.name, source.sha256)
    return Release(Manifest(origins=(origin,)), {WEIGHTS.name: data}, data.notices)


def _read_matrix(grid: Grid) -> TableData:
    headers = grid.headers[int(grid.row_numbers) :]
    gene = match_columns(headers, WEIGHTS).get("gene", headers[0])
    pathways = [header for header in headers if header != gene]
    names = {f"pathway_{place}": pathway for place, pathway in enumerate(pathways)}
    columns = WEIGHTS.named["gene"], *(Column(name, name, "number") for name in names)
    data = parse_grid(grid, Table(WEIGHTS.name, WEIGHTS.title, ("gene",), columns), {"gene": gene, **names})
    listed = _listed(data.frame.set_index("gene")[list(names)].rename(columns=names))
    if listed.empty:
        raise grid.error("has no weight other than zero.")
    receipt = replace(data.receipt, columns={"gene": gene}).detailing(f"a matrix of {len(pathways):,} pathways.")
    return replace(read_frame(listed, WEIGHTS, grid.file), receipts=(receipt,))


def _listed(matrix: pd.DataFrame) -> pd.DataFrame:
    """A gene-by-pathway matrix as a list of weights. A zero or an empty cell is a gene outside that pathway."""
    weights = matrix.rename_axis("gene").melt(var_name="pathway", value_name="weight", ignore_index=False)
    return weights[weights["weight"].fillna(0) != 0].reset_index()
