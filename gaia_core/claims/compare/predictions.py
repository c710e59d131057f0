"""A file of just ids and predictions, read as a release to set beside one that has the observed values."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import TableData, match_columns, parse_grid
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.levels.patients.scores import GATES
from gaia_core.release.folder import is_zip, read_sources
from gaia_core.release.identify import ALL_SPELLINGS, fits
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release, is_marked
from gaia_core.release.tables import TABLES
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.release.tables.patients import CRC, CSCC
from gaia_core.release.tables.trials import COHORT
from gaia_core.text import phrases

_ANSWERS = {  # the column that a lone prediction fills, and then the others that may be given
    COHORT: ("predicted_orr_pct",),
    CRC: ("universal_gene_readout_score", *GATES),
    CSCC: ("universal_gene_readout_score", *GATES),
    BIOLOGY: ("ko_delta", "oe_delta"),
}
_IDS = ("id", "target", "patient", "row")
_PREDICTIONS = ("prediction", "predictions", "predicted", "predicted_orr", "pred", "score")


def open_predictions(path: str | PathLike[str], against: Release) -> Release:
    """Read a file of ids and predictions, for `compare(against, ...)`.

    The ids say what is predicted: an ORR in percent for a target, a score for a patient, a KO delta for a
    BiologyBench row. Raises `InputError` if they match no row of `against`.
    """
    return read_predictions(Source.from_path(Path(path)), against)


def read_predictions(source: Source, against: Release) -> Release:
    """As `open_predictions`. A zip, or a whole table of a release, is read as the release that it is."""
    if is_zip(source.name):
        return read_sources([source], source.stem)
    grid = read_grid(source, ALL_SPELLINGS | {*_IDS, *_PREDICTIONS})
    if any(fits(list(grid.cells.columns), table) for table in TABLES.values() if table not in (CRC, CSCC)):
        return read_sources([source], source.stem)
    ids = {table: _id_column(grid, table) for table in _ANSWERS}
    known = {table: grid.cells[ids[table]].str.strip().isin(against.rows(table)[table.key[0]]) for table in ids}
    if not (tables := [table for table in known if known[table].any()]):
        example = phrases.listing(filter(None, grid.cells[ids[COHORT]]), 3) or "no ids"
        raise source.error(
            f"no id is a target, patient or row of {against.name}. It has {example}.", column=ids[COHORT]
        )
    data = {}
    for table in tables:  # an id that no table knows goes with the first, to be listed as unshared
        others = sum(known[other] for other in tables if other is not table)
        own = known[table] | ((others == 0) & (table is tables[0]))
        read = _read(source, _of_cohort(replace(grid, cells=grid.cells[own]), table), table, ids[table])
        data[table.name] = _described(read, against)
    simulated = against.simulated or any(is_marked(part.frame, "simulated") for part in data.values())
    origins = tuple(Origin(name, source.name, source.sha256) for name in data)
    notices = tuple(notice for part in data.values() for notice in part.notices)
    return Release(Manifest(source.stem, simulated=simulated, origins=origins), data, notices)


def _described(data: TableData, against: Release) -> TableData:
    """The rows with the other release's descriptions and outcomes, so that every page can show them."""
    table, known = data.table, against.data[data.table.name].frame
    wanted = [
        c for c in table.named.values() if c.role != "prediction" and c.name in known and c.name not in data.frame
    ]
    frame = data.frame.merge(known[[*table.key, *(column.name for column in wanted)]], how="left")
    return replace(data, frame=frame.fillna({column.name: "" for column in wanted if not column.is_float}))


def _id_column(grid: Grid, table: Table) -> str:
    key, headers = table.named[table.key[0]], list(grid.cells.columns)
    return next((name for name in headers if fold(name) in (key.name, *key.aliases, *_IDS)), headers[0])


def _of_cohort(grid: Grid, table: Table) -> Grid:
    """Two cohorts can use one patient id, so a `cohort` column is heeded."""
    column = next((name for name in grid.cells if fold(name) == "cohort"), None)
    if column is None or table not in (CRC, CSCC):
        return grid
    return replace(grid, cells=grid.cells[grid.cells[column].map(fold) != ("cscc" if table is CRC else "crc")])


def _read(source: Source, grid: Grid, table: Table, id_column: str) -> TableData:
    """Only the id is required, and a patient's score may be on any scale, since only its order counts."""
    lone = _ANSWERS[table][0]
    columns = (
        replace(item, required=item.name in table.key, kind="number" if item.name == _ANSWERS[CRC][0] else item.kind)
        for item in table.columns
    )
    loose, headers = replace(table, columns=tuple(columns)), list(grid.cells.columns)
    mapping = {table.key[0]: id_column}
    matched = match_columns(headers, loose, mapping)
    if not set(matched) & set(_ANSWERS[table]):
        spare = [name for name in headers if name not in matched.values() and not name.startswith(("Unnamed", "..."))]
        named = [name for name in spare if fold(name) in _PREDICTIONS] or spare
        if len(named) != 1:
            found = f"It could be {phrases.listing(named, joiner='or')}" if named else "There is none"
            raise source.error(f"needs one column of predictions. {found}; name it prediction.", grid.header_line)
        mapping[lone] = named[0]
    return replace(parse_grid(grid, loose, mapping), table=table)
