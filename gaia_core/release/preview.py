"""A look at each file's header before it is read, so that a user can say which table it is and map its columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from gaia_core.errors import InputError
from gaia_core.files.grid import read_grid
from gaia_core.files.matching import match_grid, missing_columns
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.release.gather import gather_sources
from gaia_core.release.identify import ALL_SPELLINGS, find_tables, nearest_table
from gaia_core.release.manifest import Manifest
from gaia_core.release.recognition import TableFile


@dataclass(frozen=True)
class Preview:
    """`table` is the one that a file or sheet is or, if it is not `recognised`, the one that it is most like.

    `file` is its key among the `tables` of `read_sources`. One that `is_stray` is passed over unless given a table.
    """

    file: str
    headers: list[str]
    table: Table
    recognised: bool
    matched: Mapping[str, str]  # our name -> the file's name
    is_stray: bool


def previews(sources: Iterable[Source]) -> list[Preview]:
    """Of each file and sheet that has columns to map, as a manifest, a GEO file or a damaged file has not.

    Raises `InputError` for a zip or a manifest that cannot be read.
    """
    gathered = gather_sources(sources)
    manifest = gathered.manifest()
    files = (item for source in gathered.files for item in find_tables(source, manifest))
    return list(filter(None, (_preview(item, manifest, gathered.lenient) for item in files)))


def _preview(file: TableFile, manifest: Manifest, lenient: bool) -> Preview | None:
    if not file.has_columns:
        return None
    mapped = {fold(name) for mapping in manifest.columns.values() for name in mapping.values() if name}
    try:
        grid = read_grid(file.source, (file.table.spellings if file.table else ALL_SPELLINGS) | mapped)
    except InputError:
        return None
    table = file.table or nearest_table(grid.headers)
    matched = match_grid(grid, table, manifest.columns.get(table.name))
    recognised = file.table is not None and not missing_columns(matched, table)
    is_stray = file.table is None and (lenient or file.is_one_of_several)
    return Preview(file.source.place, grid.headers, table, recognised, matched, is_stray)
