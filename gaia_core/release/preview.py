"""A look at a file's header before it is read, so that a user can say which table it is and map its columns."""

from dataclasses import dataclass

from gaia_core.errors import InputError
from gaia_core.files.grid import read_grid
from gaia_core.files.reader import match_columns, missing_columns
from gaia_core.files.schema import Table
from gaia_core.files.source import Source
from gaia_core.release import geo
from gaia_core.release.identify import ALL_SPELLINGS, Unrecognised, by_columns, nearest_table, table_named
from gaia_core.release.manifest import FILE
from gaia_core.release.tables.patients import COSMX


@dataclass(frozen=True)
class Preview:
    """`table` is the one that the file is or, if it is not `recognised`, the one that it is most like."""

    file: str
    headers: list[str]
    table: Table
    recognised: bool


def preview(source: Source) -> Preview | None:
    """None for a file that has no columns to map: a manifest, a GEO or CosMx file, or one that cannot be read."""
    try:
        if source.name.lower() == FILE or geo.is_geo(source):
            return None
        grid = read_grid(source, ALL_SPELLINGS)
    except InputError:
        return None
    headers = list(grid.cells.columns)
    try:
        table = table_named(source.stem) or by_columns(source, grid, {})
    except Unrecognised:
        return Preview(source.name, headers, nearest_table(grid), recognised=False)
    complete = not missing_columns(match_columns(headers, table), table)
    return None if table is COSMX else Preview(source.name, headers, table, complete)
