"""A user's regions and cells, on their way into a new study or a release that exists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.asking import Answers
from gaia_core.files.columns import read_column
from gaia_core.files.destination import check_folder
from gaia_core.files.grid import Grid, frame_grid, read_grid
from gaia_core.files.matching import match_columns, missing_columns
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.merge import renamed_after_adding, with_table
from gaia_core.release.model import Release
from gaia_core.release.study import Study
from gaia_core.release.writer import write_release
from gaia_core.text import phrases
from gaia_core.tissue.regions.cell_files import frame_cells, open_cells
from gaia_core.tissue.regions.cell_reader import read_cell_frame, read_cells
from gaia_core.tissue.regions.cells import Cells
from gaia_core.tissue.regions.checks import confounded
from gaia_core.tissue.regions.linking import TIMEPOINT, link
from gaia_core.tissue.regions.tables import CELLS, KEY, REGIONS
from gaia_core.tissue.regions.values import measurement_names, regions_of, scores_by_region, spelled

TissueTable: TypeAlias = str | PathLike[str] | pd.DataFrame | Source | Any  # cells may also be an AnnData object
_PREFIXES = {REGIONS: "regions.", CELLS: "cells."}


def regions_grid(source: Source, mapping: Mapping[str, str]) -> Grid:
    """The text of a file of regions."""
    known = REGIONS.spellings | {fold(header) for header in mapping.values() if header}
    return read_grid(
        source, known, fits=lambda names: not missing_columns(match_columns(names, REGIONS, mapping), REGIONS)
    )


def parse_regions(
    grid: Grid, mapping: Mapping[str, str], wanted: Iterable[str], missing: Iterable[str] | None = None
) -> TableData:
    """Regions with the `wanted` measurements. A file that has the table's own name keeps all its columns."""
    matched = match_columns(grid.headers, REGIONS, mapping)
    others = [name for name in grid.headers if name not in (*matched.values(), *REGIONS.named, grid.row_names)]
    kept = list(dict.fromkeys(filter(None, (spelled(name, others) for name in wanted))))
    is_ours = fold(Path(grid.receipt.file).stem) == REGIONS.name
    measured = [*kept, *(name for name in others if is_ours and name not in kept and _is_numbers(grid, name))]
    columns = (*REGIONS.columns, *(Column(name, name, "number") for name in measured))
    table = replace(REGIONS, columns=columns, key=("patient_id", *REGIONS.key))  # `link` words a region under two
    data = parse_grid(grid, table, {**mapping, **{name: name for name in measured}}, missing=missing)
    frame = data.frame if is_ours else data.frame[[name for name in data.frame if table.column(name)]]
    return replace(data, table=REGIONS, frame=frame)


def _is_numbers(grid: Grid, header: str) -> bool:
    column = read_column(grid.cells[header], Column(header, header, "number"), grid.separator)
    return not column.faults and bool(column.values.notna().any())


def proposed_columns(table: Table, source: Source) -> tuple[list[str], dict[str, str]]:
    """A file's headers, and the one that is taken for each column of regions or cells that a user may map."""
    if table is REGIONS:
        headers, fixed = regions_grid(source, {}).headers, {}
    else:
        file = open_cells(source, {})
        headers, fixed = file.headers, dict(file.coordinates or {})
    matched = match_columns(headers, table)
    names = ("patient_id", *KEY, "timepoint", *(("gsm",) if table is REGIONS else ("x", "y", "cell_type")))
    return headers, {name: matched.get(name, "") for name in names if name not in fixed}


def score_columns(manifest: Manifest) -> list[str]:
    """The headers of every study's scores."""
    return [score.column for study in manifest.studies for score in study.scores]


@dataclass(frozen=True)
class TissueFiles:
    """Regions and cells that have been read, each with its origin, and not yet joined to any patient."""

    tables: tuple[tuple[TableData, tuple[Origin, ...]], ...]
    answers: Answers

    @classmethod
    def read(
        cls,
        regions: TissueTable | None = None,
        cells: TissueTable | Sequence[TissueTable] | None = None,
        *,
        measurements: Iterable[str] = (),
        columns: Mapping[str, str] | None = None,
        id: str = "",
        timepoint: str = "",
        missing: Iterable[str] | None = None,
        answers: Mapping[str, object] | None = None,
        progress: Progress | None = None,
    ) -> "TissueFiles":
        """Of the regions' other columns, only those that `measurements` names are kept.

        `columns` gives the files' header for any of our columns, in each file that has it. A key such as "cells.fov"
        holds for one table alone. `id` is the patients' table's header for the patient, which the files may share.
        """
        answered = {**(answers or {}), **({TIMEPOINT: timepoint} if timepoint else {})}
        mappings, tables = _Mappings(columns or {}, id), []
        if regions is not None:
            source = _source(regions, answered)
            all_headers = mappings.of(REGIONS)
            grid = regions_grid(source, all_headers) if source else frame_grid(regions, "the regions", answered)
            data = parse_regions(grid, mappings.of(REGIONS, grid.headers), measurements, missing)
            tables.append((data, _origins(REGIONS, source)))
        for table in () if cells is None else cells if isinstance(cells, list | tuple) else [cells]:
            source = _source(table, answered)
            file = open_cells(source, mappings.of(CELLS)) if source else frame_cells(table, "the cells")
            mapping = mappings.of(CELLS, file.headers)
            data = read_cells(source, mapping, progress) if source else read_cell_frame(file, mapping, progress)
            tables.append((data, _origins(CELLS, source)))
        mappings.check_all_used()
        return cls(tuple(tables), Answers.of(answered))

    @property
    def measurements(self) -> list[str]:
        return [name for data, _ in self.tables if data.table is REGIONS for name in measurement_names(data.frame)]

    @property
    def cell_types(self) -> list[str]:
        return list(dict.fromkeys(name for data, _ in self.tables if isinstance(data, Cells) for name in data.types))

    @property
    def unread_columns(self) -> list[str]:
        """The regions' headers that were not asked for."""
        return [name for data, _ in self.tables if data.table is REGIONS for name in data.receipt.other_columns]

    def values(self, name: str) -> pd.Series:
        """A measurement, or a cell type's share, in each region."""
        if name in self.measurements:
            return next(data.frame[name] for data, _ in self.tables if data.table is REGIONS)
        counts = pd.concat([data.frame for data, _ in self.tables if isinstance(data, Cells)])
        sums = counts.assign(of_type=counts["cells"] * (counts["cell_type"] == name)).groupby(KEY)
        return sums["of_type"].sum() / sums["cells"].sum()

    def with_score_columns(self, grid: Grid, scores: Iterable[str]) -> Grid:
        """The patients' table, with an empty column for each score that only the regions or cells give."""
        names, added, problems = list(dict.fromkeys([*self.measurements, *self.cell_types])), {}, []
        for score in scores:
            if spelled(score, grid.headers):
                continue
            if name := spelled(score, names):
                added[name] = ""
            elif fold(score) not in map(fold, grid.headers):
                problems.append(Problem(self._unknown_score(grid), grid.file, grid.header_line, score))
        if problems:
            raise InputError(problems)
        return replace(grid, cells=grid.cells.assign(**added))

    def _unknown_score(self, grid: Grid) -> str:
        offers = {
            "This table has": grid.headers,
            "The regions have": [*self.measurements, *self.unread_columns],
            "The cell types are": self.cell_types,
        }
        lists = (f"{start} {phrases.listing(names, 15)}." for start, names in offers.items() if names)
        return " ".join(["this score is no column, no measurement of the regions and no cell type.", *lists])

    def added_to(self, release: Release, study: Study | None = None) -> Release:
        """The release with this tissue, which is that of `study` if one is named."""
        if study and not study.id:
            raise InputError(f"Regions and cells are joined to patients by id. Name its column with {setting('id')}.")
        for data, origins in self.tables:
            release = with_table(release, data, origins)
        release = link(release, self.answers, study)
        return _with_coverage(release, study) if study else release


def _source(table: TissueTable, answers: Mapping[str, object]) -> Source | None:
    if isinstance(table, Source):
        return replace(table, answers=table.answers.adding(Answers.of(answers).by_key))
    return Source.from_path(Path(table).expanduser(), answers=answers) if isinstance(table, str | PathLike) else None


def _origins(table: Table, source: Source | None) -> tuple[Origin, ...]:
    return (Origin(table.name, source.name, source.sha256),) if source else ()


class _Mappings:
    """One set of column mappings, shared out among the files that have those headers."""

    def __init__(self, columns: Mapping[str, str], id: str) -> None:
        self._columns, self._id, self._unused = columns, id, dict(columns)

    def of(self, table: Table, headers: list[str] | None = None) -> dict[str, str]:
        """The mapping of a file with these headers. With none, all that may hold for such a file."""
        mapping, folded = {}, set(map(fold, headers or ()))
        for key, header in self._columns.items():
            name = key.removeprefix(_PREFIXES[table])
            if name in table.named and (headers is None or not header or fold(header) in folded):
                mapping[name] = header
                if headers is not None:
                    self._unused.pop(key, None)
        if headers and self._id and fold(self._id) in folded:
            matched = match_columns(headers, table, mapping)
            if "patient_id" not in (*matched, *mapping) and fold(self._id) not in map(fold, matched.values()):
                mapping["patient_id"] = self._id
        return mapping

    def check_all_used(self) -> None:
        for key, header in self._unused.items():
            if key.rpartition(".")[2] in (*REGIONS.named, *CELLS.named):
                raise InputError(f"{key} is mapped to {header}, which no file of regions or cells has.")
            raise InputError(f"{key} is no column of regions or cells. Use {phrases.listing(CELLS.named, 9, 'or')}.")


def _with_coverage(release: Release, study: Study) -> Release:
    """The release, with a receipt that says how the study's scores were made, and names whoever has no region."""
    data, regions = release.data[study.table.name], regions_of(release)
    ids, with_tissue = data.frame[study.id], regions.loc[regions["cohort"] == study.name, "patient_id"]
    if not ids.isin(with_tissue).any():
        message = (
            f"none of these patients has a region. The regions' patients are {phrases.listing(with_tissue.unique())}."
        )
        raise InputError(Problem(message, data.receipt.place, data.receipt.header_line, study.id))
    receipt = data.receipt
    if len(without := ids[~ids.isin(with_tissue)]):
        patients = phrases.count(len(without), "patient has", "patients have")
        receipt = receipt.noting(f"{patients} no region, and so no score from one: {phrases.listing(without, 20)}.")
    if len(strangers := with_tissue[~with_tissue.isin(ids)].unique()):
        receipt = receipt.noting(
            f"{phrases.listing(strangers, 20)} of the regions is not in this table, and is not scored."
        )
    receipt, scoring = receipt.noting(*confounded(release, study)), release.manifest.regions[study.name]
    at = f" at {scoring.timepoint}" if scoring.timepoint else ""
    for score in scores_by_region(release, study.name):
        how = (
            f"is each patient's mean over their regions{at}"
            if score.column in scoring.computed
            else "is taken from this table, and checked against the regions' mean"
        )
        receipt = receipt.detailing(f"{score.column} {how}.")
    data = replace(data, receipts=(receipt,))
    notices = tuple(dict.fromkeys([*release.notices, *data.notices]))
    return replace(release, data={**release.data, study.table.name: data}, notices=notices)


def add_tissue(
    release: Release,
    *,
    regions: TissueTable | None = None,
    cells: TissueTable | Sequence[TissueTable] | None = None,
    measurements: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    timepoint: str = "",
    answers: Mapping[str, object] | None = None,
    output: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Release:
    """A release with regions and cells added for its patients. It is written too if `output` is given.

    Args:
        regions: A file or DataFrame with `patient_id`, `slide_id` and `fov`. The release's sample sheet may serve.
        cells: A file, DataFrame or AnnData object with a row a cell, or a list of them.
        measurements: Columns of the regions to keep, beside those that are a study's scores.
        columns: The files' header for any of our columns, such as `{"x": "Centroid X"}`.
        timepoint: The one whose regions are scored, if there are several.
        answers: The answer to each `Question` that was raised, by its key.
    """
    folder = None if output is None else Path(output).expanduser()
    if folder:
        check_folder(folder)
    named = [measurements] if isinstance(measurements, str) else list(measurements)
    tissue = TissueFiles.read(
        regions,
        cells,
        measurements=[*score_columns(release.manifest), *named],
        columns=columns,
        timepoint=timepoint,
        answers=answers,
        progress=progress,
    )
    if not tissue.tables:
        raise InputError(f"There is nothing to add. Give {setting('regions')}, {setting('cells')} or both.")
    if absent := [name for name in named if not spelled(name, tissue.measurements)]:
        raise InputError(f"The regions have no measurement {phrases.listing(absent, joiner='or')}.")
    completed = renamed_after_adding(release, tissue.added_to(release))
    if folder:
        write_release(completed, folder)
    return completed
