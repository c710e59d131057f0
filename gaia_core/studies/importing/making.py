"""A table of patients as a release with one study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.grid import Grid, frame_grid
from gaia_core.files.source import Source
from gaia_core.metrics.declared import statistics_of
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.merge import with_studies, with_table
from gaia_core.release.model import Release, is_marked
from gaia_core.release.study import Study
from gaia_core.studies.importing.choices import Choices
from gaia_core.studies.importing.figures import reported_figures
from gaia_core.studies.importing.roles import read_as_chosen
from gaia_core.studies.patients import patients_of
from gaia_core.studies.table import grid_with

TableLike: TypeAlias = str | PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class PatientTable:
    """A table as text, with the hash of its file if it had one."""

    grid: Grid
    sha256: str = ""

    @classmethod
    def of_source(cls, source: Source, headers: Sequence[str] = ()) -> "PatientTable":
        """`headers` are those expected, by which the header line and the sheet are found."""
        return cls(grid_with(source, headers), source.sha256)

    @classmethod
    def of(
        cls,
        table: TableLike,
        headers: Sequence[str],
        name: str,
        sheet: str = "",
        answers: Mapping[str, object] | None = None,
    ) -> "PatientTable":
        if isinstance(table, pd.DataFrame):
            return cls(frame_grid(table, name))
        return cls.of_source(Source.from_path(Path(table).expanduser(), sheet=sheet, answers=answers), headers)


class ScoreSource(Protocol):
    """Files beside the table of patients that can give a score, such as regions and cells."""

    def with_score_columns(self, grid: Grid, scores: Iterable[str]) -> Grid: ...

    def values(self, name: str) -> pd.Series: ...

    def added_to(self, release: Release, study: Study) -> Release: ...


def study_release(
    table: PatientTable,
    choices: Choices,
    reported: PatientTable | None = None,
    base: Release | None = None,
    simulated: bool = False,
    tissue: ScoreSource | None = None,
) -> Release:
    """The study as a release of its own, or added to what `base` holds."""
    grid = tissue.with_score_columns(table.grid, choices.scores) if tissue else table.grid
    elsewhere = {name: tissue.values(name) for name in grid.headers if tissue and name not in table.grid.headers}
    record, data = read_as_chosen(grid, choices, elsewhere)
    manifest = Manifest(record.label, simulated=simulated or is_marked(data.frame, "simulated"), studies=(record,))
    if base and manifest.simulated != base.simulated:
        raise InputError(f"The study is not added to {base.label}: simulated rows never meet real ones.")
    release = with_studies(base, manifest) if base else Release(manifest)
    origins = [Origin(record.table.name, file.grid.file, file.sha256) for file in (table, reported) if file]
    release = with_table(release, data, [origin for origin in origins if origin.sha256])
    release = tissue.added_to(release, record) if tissue else release
    _check_usable(release, record, table.grid.file)
    figures = {**release.manifest.reported, **(reported_figures(reported.grid, release) if reported else {})}
    return replace(release, manifest=replace(release.manifest, reported=figures))


def _check_usable(release: Release, record: Study, file: str) -> None:
    patients, problems = patients_of(release, record), []
    for score in record.scores:
        columns = (patients.columns(statistic, score) for statistic in statistics_of(record, score).values())
        if all(np.isnan(values).any(axis=0).all() for values in columns):
            problems.append(Problem("no patient has both this score and an outcome.", file, column=score.column))
    if problems:
        raise InputError(problems)
