"""Telling a cohort's table, a GEO header, FOV positions, regions and cells from any other file."""

from collections.abc import Mapping
from functools import partial

from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.release.manifest import Manifest
from gaia_core.release.recognition import Recognition, TableFile, Unrecognised
from gaia_core.text import phrases
from gaia_core.tissue import cosmx, geo
from gaia_core.tissue.regions.cell_reader import is_cell_file, read_cells
from gaia_core.tissue.regions.importing import parse_regions, regions_grid, score_columns
from gaia_core.tissue.regions.linking import link
from gaia_core.tissue.regions.tables import CELLS, REGIONS
from gaia_core.tissue.sample_sheet import patient_ids, with_cohorts
from gaia_core.tissue.tables import (
    COHORT_NAMES,
    COSMX,
    CRC,
    FOV_POSITIONS,
    GEO_SAMPLES,
    SAMPLE_SHEET,
    cohort_named,
    cohort_table,
    spelled_cohort,
)


def _geo_header(source: Source) -> TableFile | None:
    if not geo.is_geo(source):
        return None
    return TableFile(source, GEO_SAMPLES, partial(geo.read_geo, source), has_columns=False)


def _as(table: Table, source: Source, grid: Grid, manifest: Manifest) -> TableFile:
    return TableFile(source, table, partial(parse_grid, grid, table, manifest.columns.get(table.name)))


def _cohort(source: Source, grid: Grid, manifest: Manifest) -> TableFile:
    """Every cohort's table has the required columns of CRC's."""
    return _as(_cohort_of(source, grid), source, grid, manifest)


def _cosmx_positions(source: Source, grid: Grid, manifest: Manifest) -> TableFile:
    read = _as(COSMX, source, grid, manifest).read
    return TableFile(source, FOV_POSITIONS, lambda: cosmx.as_positions(read(), source.stem), has_columns=False)


def _regions(source: Source, grid: Grid, manifest: Manifest) -> TableFile:
    """A sample sheet has the same columns, if its list of FOVs is mapped from one called FOV."""
    if fold(manifest.columns.get(SAMPLE_SHEET.name, {}).get("fovs", "")) in map(fold, grid.headers):
        return _as(SAMPLE_SHEET, source, grid, manifest)
    mapping = manifest.columns.get(REGIONS.name, {})
    return TableFile(source, REGIONS, partial(parse_regions, grid, mapping, score_columns(manifest)))


def _read_regions(source: Source, manifest: Manifest) -> TableData:
    mapping = manifest.columns.get(REGIONS.name, {})
    return parse_regions(regions_grid(source, mapping), mapping, score_columns(manifest))


def _read_cells(source: Source, manifest: Manifest) -> TableData:
    return read_cells(source, manifest.columns.get(CELLS.name, {}))


def _cells(source: Source, manifest: Manifest) -> TableFile | None:
    if not is_cell_file(source, manifest.columns.get(CELLS.name, {})):
        return None
    return TableFile(source, CELLS, partial(_read_cells, source, manifest), has_columns=False)


def _cohort_of(source: Source, grid: Grid) -> Table:
    """The cohort of a table of patients that is not named for it: by its cohort column, or else its sheet or file."""
    cells = {cell for header in grid.headers if fold(header) == "cohort" for cell in grid.cells[header]}
    stated = {spelled_cohort(cell) for cell in cells if fold(cell)}
    for names in [stated] if stated else [{fold(grid.receipt.sheet)}, {fold(source.stem)}]:
        known = {word for name in names for word in name.split("_")}.intersection(COHORT_NAMES)
        is_mixed = len(stated) > 1 and not all(known.intersection(name.split("_")) for name in stated)
        if len(ids := known or stated) == 1 and not is_mixed:
            return cohort_table(ids.pop())
    if stated:
        message = f"holds patients of {phrases.listing(sorted(stated))}. Give each cohort a patient_<id>_response.csv."
    else:
        message = (
            "holds patients, of a cohort that it does not name. Call it patient_<id>_response.csv, with an id "
            "such as crc, cscc or melanoma, or add a cohort column."
        )
    raise Unrecognised(source.error(message).problems)


def _linked(data: TableData, tables: Mapping[str, TableData], manifest: Manifest) -> TableData:
    return with_cohorts(data, patient_ids(tables, manifest.studies)) if data.table is SAMPLE_SHEET else data


RECOGNITION = Recognition(
    table_named=cohort_named,
    by_content=_geo_header,
    by_header=_cells,
    readers={REGIONS: _read_regions, CELLS: _read_cells},
    layouts={CRC: _cohort, FOV_POSITIONS: partial(_as, FOV_POSITIONS), COSMX: _cosmx_positions, REGIONS: _regions},
    link=link,
    linked=_linked,
)
