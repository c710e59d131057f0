"""A file of just ids and predictions, read as a release to set beside one that has the observed values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.biology.tables import BIOLOGY
from gaia_core.errors import setting
from gaia_core.features import TABLES
from gaia_core.files import workbook
from gaia_core.files.codes import code_texts
from gaia_core.files.columns import read_column
from gaia_core.files.doubts import OF_A_SCORE, direction, is_lower_better
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.matching import match_columns
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.receipt import lines_text
from gaia_core.files.schema import Kind, Table, fold
from gaia_core.files.source import Source
from gaia_core.files.tree import is_zip
from gaia_core.release.declaring import FOLD
from gaia_core.release.folder import read_sources
from gaia_core.release.identify import ALL_SPELLINGS, find_tables, fits
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release, is_marked
from gaia_core.runner.predictions import columns, studies
from gaia_core.runner.predictions.columns import Settings
from gaia_core.runner.predictions.rows import by_table
from gaia_core.text import phrases
from gaia_core.tissue.scores import GATES
from gaia_core.tissue.tables import cohort_id, cohort_tables
from gaia_core.trials.tables import COHORT


@dataclass(frozen=True)
class _Outputs:
    """The column that a lone prediction fills, those that may come `instead`, and those that may stand `beside`."""

    lone: str
    kind: Kind
    instead: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.lone, *self.instead, *self.beside)


_OF_PATIENTS = _Outputs("universal_gene_readout_score", "number", instead=GATES)  # only a score's order counts
_OUTPUTS = {
    COHORT: _Outputs("predicted_orr_pct", "percent"),
    BIOLOGY: _Outputs("ko_delta", "number", beside=("oe_delta",)),
}
_USUAL_HEADERS = {*columns.ID_NAMES, *columns.PREDICTION_NAMES}


def open_predictions(
    path: str | PathLike[str],
    against: Release,
    *,
    id_column: str | None = None,
    prediction_column: str | None = None,
    lower_is_better: str | None = None,
    missing: object = (),
    answers: Mapping[str, object] | None = None,
) -> Release:
    """Read a file of ids and predictions, for `compare(against, ...)`.

    The ids say what is predicted: an ORR in percent for a target, a score for a patient, a KO delta for a
    BiologyBench row. Raises `InputError` if they match no row of `against`, or if the file can be read in two ways.

    Args:
        id_column: The column of ids, where more than one could be meant. So is `prediction_column` of predictions.
        lower_is_better: The column of predictions, if it holds patients' scores that are lower for responders.
        missing: Codes for no value, such as -999.
        answers: The answers to questions about the file, as the `InputError` that asks each one gives them.

    For example:

        gaia = open_release("published")
        compare(gaia, open_predictions("mine.csv", gaia)).verdicts
    """
    source = Source.from_path(Path(path).expanduser(), answers=answers)
    return read_predictions(
        source, against, Settings(id_column, prediction_column, lower_is_better, code_texts(missing))
    )


def read_predictions(source: Source, against: Release, settings: Settings | None = None) -> Release:
    """As `open_predictions`. A zip, a workbook of tables or a whole table is read as the release that it is."""
    settings = settings or Settings()
    id_column, prediction_column = settings.id_column, settings.prediction_column
    if _holds_tables(source):
        if not settings.are_default:
            raise source.error("is a whole release, so the settings for a file of predictions do not apply.")
        return read_sources([source], source.stem)
    tables = [table for table in (COHORT, *cohort_tables(against).values(), BIOLOGY) if against.has(table)]
    known = {table: set(against.rows(table)[table.key[0]]) for table in tables}
    of_studies = studies.patient_ids(against)
    every_id = set().union(*known.values(), *of_studies.values())
    grid = columns.with_first_row(_grid(source, id_column, prediction_column), every_id)
    if grid.cells.empty:
        raise grid.error("has a header but no rows.")
    chosen = grid.header(prediction_column) if prediction_column else ""
    chosen = chosen or "".join(columns.headers_like(grid, columns.PREDICTION)[:1])
    whole = None if chosen or not settings.are_default else _whole_table(grid)
    if whole and (whole not in known or not _has_outputs(grid, whole) or not _choose(grid, whole, {}, against, "")):
        return _as_release(source, grid, whole)

    ids = grid.header(id_column) if id_column else columns.id_column(grid, tables, every_id, chosen)
    if study := studies.study_predicted(grid, ids, of_studies):
        return studies.with_scores(source, grid, ids, chosen, study, against, settings)
    data = {}
    for table, rows in by_table(grid, ids, known, against, source.stem).items():
        data[table.name] = _described(_read(rows, table, ids, chosen, against, settings), against)
    simulated = against.simulated or any(is_marked(part.frame, "simulated") for part in data.values())
    origins = tuple(Origin(name, source.name, source.sha256) for name in data)
    notices = tuple(dict.fromkeys(notice for part in data.values() for notice in part.notices))
    if not any(len(part.frame) for part in data.values()):
        raise grid.error(f"none of its {phrases.count(len(grid.cells), 'row')} has a prediction. Fill them in.")
    data = {name: part for name, part in data.items() if len(part.frame)}
    answers = {name: part.receipt.answers for name, part in data.items() if part.receipt.answers}
    return Release(Manifest(source.stem, simulated=simulated, origins=origins, answers=answers), data, notices)


def _holds_tables(source: Source) -> bool:
    if workbook.is_workbook(source):
        return len({file.table for file in find_tables(source, Manifest()) if file.table}) > 1
    return is_zip(source.name)


def _grid(source: Source, *asked: str | None) -> Grid:
    expected = _USUAL_HEADERS | {fold(name) for name in asked if name}
    telling = expected | {table.key[0] for table in TABLES.values() if table.key}
    return read_grid(source, ALL_SPELLINGS | expected, fits=lambda header: not telling.isdisjoint(map(fold, header)))


def _whole_table(grid: Grid) -> Table | None:
    """Patients are left to their ids, which say of which cohort they are."""
    tables = (table for table in TABLES.values() if not table.completion and not cohort_id(table.name))
    return next((table for table in tables if fits(grid.headers, table)), None)


def _fold_mapping(grid: Grid) -> dict[str, str]:
    headers = columns.headers_like(grid, FOLD.name) or columns.headers_like(grid, columns.FOLD_HEADER)
    return {FOLD.name: headers[0]} if headers else {}


def _as_release(source: Source, grid: Grid, table: Table) -> Release:
    """A whole table, in which the rows that lack a prediction are pointed out."""
    mappings = {table.name: _fold_mapping(grid)} if FOLD.name in table.named else {}
    release = read_sources([source], source.stem, mappings=mappings)
    if table not in _OUTPUTS or not release.has(table, _OUTPUTS[table].lone):
        return release
    data = release.data[table.name]
    if (blank := data.frame[_OUTPUTS[table].lone].isna()).any():
        receipt = data.receipt.noting(f"no prediction on {lines_text(data.places['line'][blank])}.")
        tables = {**release.data, table.name: replace(data, receipts=(receipt,))}
        return replace(release, data=tables, notices=(*release.notices, receipt.notices[-1]))
    return release


def _choose(grid: Grid, table: Table, mapping: dict[str, str], against: Release, chosen: str) -> str:
    """The header of the lone predictions, or nothing where the table's own columns hold them."""
    matched = match_columns(grid.headers, table, mapping)
    outputs = {name: matched[name] for name in _outputs(table).names if name in matched}
    spare = _spare(grid, matched)
    if chosen or not outputs:
        return chosen or columns.prediction_column(grid, spare)
    theirs = against.data[table.name].frame
    added = [header for header in spare if header not in theirs and columns.has_numbers(grid, header)]
    first = next(iter(outputs.values()))
    if added and _repeats(grid, matched[table.key[0]], outputs, theirs.set_index(table.key[0]), table):
        reason = f"{first} repeats {against.name}'s own values, so "
        return grid.choose("predictions", [*added, first], "prediction_column", reason)
    if rivals := [header for header in added if fold(header).startswith("pred") and fold(header) in _USUAL_HEADERS]:
        return grid.choose("predictions", [*rivals, first], "prediction_column")
    return ""


def _spare(grid: Grid, matched: dict[str, str]) -> list[str]:
    """The headers that have no other use."""
    used = {*matched.values(), grid.row_names, *columns.headers_like(grid, columns.COHORT_HEADER, columns.FOLD_HEADER)}
    return [header for header in grid.headers if header not in used]


def _has_outputs(grid: Grid, table: Table) -> bool:
    return not set(_outputs(table).names).isdisjoint(match_columns(grid.headers, table))


def _outputs(table: Table) -> _Outputs:
    return _OF_PATIENTS if cohort_id(table.name) else _OUTPUTS[table]


def _repeats(grid: Grid, id_header: str, outputs: dict[str, str], theirs: pd.DataFrame, table: Table) -> bool:
    """Whether the file's predictions are the other release's, to the digits that a spreadsheet keeps."""
    ids = columns.ids_in(grid, id_header)
    shared = ids[ids.isin(theirs.index)]
    if shared.empty or not set(outputs) <= set(theirs):
        return False
    ours = [read_column(grid.cells[outputs[name]], table.named[name], grid.separator).values for name in outputs]
    return np.allclose(
        pd.concat(ours, axis=1).loc[shared.index], theirs.loc[shared, list(outputs)], 1e-4, equal_nan=True
    )


def _read(grid: Grid, table: Table, id_header: str, chosen: str, against: Release, settings: Settings) -> TableData:
    """Only the id is required. A row without a prediction is left out, and the receipt says so."""
    outputs, mapping = _outputs(table), {table.key[0]: id_header, **_fold_mapping(grid)}
    declared = {column.name: replace(column, required=column.name in table.key) for column in table.columns}
    is_score = outputs is _OF_PATIENTS
    doubts = (*OF_A_SCORE, *(() if settings.lower_is_better else (direction,))) if is_score else ()
    declared[outputs.lone] = replace(declared[outputs.lone], kind=outputs.kind, doubts=doubts)
    loose = replace(table, columns=tuple(declared.values()))
    matched = match_columns(grid.headers, loose, mapping)
    lone = _choose(grid, table, mapping, against, chosen)
    if lone and lone not in [matched.get(name) for name in outputs.names]:
        grid = _without_rivals(grid, loose, matched, lone, outputs)
        mapping = {ours: theirs for ours, theirs in mapping.items() if theirs in grid.headers} | {outputs.lone: lone}
    data = parse_grid(grid, loose, mapping, missing=settings.missing)
    frame, receipt = data.frame[list(data.headers)], data.receipt
    if settings.is_lower_better(grid, lone) or is_lower_better(receipt.answers, outputs.lone):
        if not is_score or outputs.lone not in frame:
            raise grid.error(f"{setting('lower_is_better')} is only for one column of patients' scores.")
        frame = frame.assign(**{outputs.lone: -frame[outputs.lone]})
        receipt = receipt.noting(f"lower is better in {lone}, so its values are negated.")
    blank = data.frame.filter(outputs.names).isna().all(axis=1)
    receipt = receipt.leaving_out(data.places["line"][blank], "for having no prediction")
    return TableData(
        table,
        frame[~blank].reset_index(drop=True),
        data.places[~blank].reset_index(drop=True),
        data.headers,
        {name: digits[~blank].reset_index(drop=True) for name, digits in data.decimals.items()},
        (replace(receipt, rows_used=int((~blank).sum())),),
    )


def _without_rivals(grid: Grid, table: Table, matched: dict[str, str], lone: str, outputs: _Outputs) -> Grid:
    """A column that is added to another model's table stands for all of that model's columns."""
    rivals = [matched[name] for name in (outputs.lone, *outputs.instead) if name in matched]
    unread = [header for header in columns.headers_like(grid, *columns.PREDICTION_NAMES) if header != lone]
    receipt = grid.receipt
    if rivals or unread:
        receipt = receipt.noting(f"predictions are read from {lone}, not from {phrases.listing([*rivals, *unread])}.")
    elif len(_spare(grid, matched)) > 1 and fold(lone) not in columns.PREDICTION_NAMES:
        receipt = receipt.noting(f"predictions are read from {lone}.")
    stale = [header for name, header in matched.items() if rivals and table.named[name].role == "prediction"]
    stale = [header for header in stale if header != lone and fold(header) != columns.FOLD_HEADER]
    return replace(grid, cells=grid.cells.drop(columns=stale), receipt=receipt)


def _described(data: TableData, against: Release) -> TableData:
    """The rows with the other release's descriptions and outcomes, so that every page can show them."""
    table, known = data.table, against.data[data.table.name].frame
    wanted = [
        c for c in table.named.values() if c.role != "prediction" and c.name in known and c.name not in data.frame
    ]
    frame = data.frame.merge(known[[*table.key, *(column.name for column in wanted)]], how="left")
    return replace(data, frame=frame.fillna({column.name: "" for column in wanted if not column.is_float}))
