"""Which table a file is, by its name or else its columns."""

from collections.abc import Mapping

from gaia_core.errors import InputError
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import TableData, match_columns, missing_columns, parse_grid
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.release import cosmx, geo
from gaia_core.release.tables import TABLES, declared_table
from gaia_core.release.tables.patients import (
    COHORT_NAMES,
    COSMX,
    CRC,
    FOV_POSITIONS,
    MODULES,
    SAMPLE_SHEET,
    cohort_table,
)
from gaia_core.text import phrases

_CANDIDATES = (*TABLES.values(), COSMX)
ALL_SPELLINGS = frozenset(name for table in _CANDIDATES for name in table.spellings)

Mappings = Mapping[str, Mapping[str, str]]  # by table: our name -> the file's name


class Unrecognised(InputError):
    """A readable file that is not plainly any one table."""


def table_named(stem: str) -> Table | None:
    """The table that a file name stands for."""
    return declared_table(fold(stem))


def read_any(source: Source, mappings: Mappings | None = None, table: Table | None = None) -> TableData:
    """Read a table file, a GEO file or a CosMx position file, whichever it is."""
    mappings = mappings or {}
    table = table or table_named(source.stem)
    if table is None and geo.is_geo(source):
        return geo.read_geo(source)
    mapped = {fold(name) for mapping in mappings.values() for name in mapping.values()}
    grid = read_grid(source, (table.spellings if table else ALL_SPELLINGS) | mapped)
    table = table or by_columns(source, grid, mappings)
    data = parse_grid(grid, table, mappings.get(table.name))
    return cosmx.as_positions(data, source.stem) if table is COSMX else data


def nearest_table(grid: Grid) -> Table:
    """The table that has most of its required columns in a grid, and failing any the cohort's."""
    headers = list(grid.cells.columns)

    def likeness(table: Table) -> tuple[int, int]:
        matched = match_columns(headers, table)
        required = sum(column.required and column.name in matched for column in table.columns)
        return required, required and len(matched)

    return max(TABLES.values(), key=likeness)


def fits(headers: list[str], table: Table, mapping: Mapping[str, str] | None = None) -> bool:
    """Whether a header has all that a table needs, and enough to tell it from the others."""
    matched = match_columns(headers, table, mapping)
    own = set(matched) - {"simulated", "replay"}
    needs_more = table in (MODULES, SAMPLE_SHEET) and all(table.named[name].required for name in own)
    return not missing_columns(matched, table) and not needs_more


def by_columns(source: Source, grid: Grid, mappings: Mappings) -> Table:
    headers = list(grid.cells.columns)
    fitting = [table for table in _CANDIDATES if fits(headers, table, mappings.get(table.name))]
    if not fitting:
        nearest = nearest_table(grid)
        lacks = phrases.listing(missing_columns(match_columns(headers, nearest), nearest)) or "more columns"
        message = f"is not a table of a release. As {nearest.file} it would need {lacks}."
        raise Unrecognised(source.error(message, grid.header_line).problems)
    if CRC in fitting:
        return cohort_table(_cohort_of(source, grid))
    if FOV_POSITIONS in fitting:
        return FOV_POSITIONS
    return max(fitting, key=lambda table: sum(column.required for column in table.columns))


def _cohort_of(source: Source, grid: Grid) -> str:
    """The cohort of a table of patients whose file is not named for it: by its cohort column, or else its name."""
    stated = {fold(cell) for header in grid.cells if fold(header) == "cohort" for cell in grid.cells[header]} - {""}
    words = set("_".join(stated or [fold(source.stem)]).split("_"))
    if len(ids := words.intersection(COHORT_NAMES) or stated) != 1:
        message = "holds patients, of a cohort that it does not name. Call it patient_<id>_response.csv, with an id "
        raise Unrecognised(source.error(message + "such as crc, cscc or melanoma, or add a cohort column.").problems)
    return ids.pop()
