"""A file of cases: a level's table, whose predictions and observed numbers may be absent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.asking import Answers
from gaia_core.files.grid import one_named, read_grid
from gaia_core.files.matching import match_columns, missing_columns
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import as_text
from gaia_core.release import manifest
from gaia_core.release.identify import table_named
from gaia_core.release.manifest_file import read_manifest
from gaia_core.release.model import is_marked
from gaia_core.runner.levels import RunLevel

ERROR = "run_error"


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows under our column names; `headers` gives the file's name for them, and `lines` the line of each."""

    file: str
    task: RunLevel
    table: Table
    frame: pd.DataFrame
    headers: dict[str, str]
    lines: list[int]
    receipt: Receipt

    @property
    def ids(self) -> list[str]:
        return self.frame[self.table.key[0]].tolist()

    @property
    def simulated(self) -> bool:
        return is_marked(self.frame, "simulated")

    def records(self, columns: list[str]) -> list[dict[str, str]]:
        """Each case as text, with these columns only."""
        return as_text(self.frame[columns]).to_dict("records")

    def column_named(self, name: str) -> str:
        """The column that a user means, by our name or the file's."""
        ours = {self.headers.get(column, column): column for column in self.frame}
        is_ours = fold(name) not in map(fold, ours)
        try:
            return one_named(name, list(self.frame)) if is_ours else ours[one_named(name, list(ours))]
        except ValueError as error:
            raise self.error(f"there is no such column. {error}", name) from error

    def error(self, message: str, column: str, position: int | None = None) -> InputError:
        line = None if position is None else self.lines[position]
        return InputError(Problem(message, self.file, line, column))


def answered_source(path: Path, answers: Mapping[str, object] | None) -> tuple[Source, manifest.Manifest]:
    """A table's file, and the manifest of the release that it is in, whose answers count beside the user's."""
    source, beside = Source.from_path(path, answers=answers), path.with_name(manifest.FILE)
    about = read_manifest(Source.from_path(beside)) if beside.is_file() else manifest.Manifest()
    stored = Answers(about.answers.get(fold(source.stem), {}))
    return replace(source, answers=stored.adding(source.answers.by_key)), about


def read_cases(
    path: Path, task: RunLevel, cohort: str | None, output: Path, answers: Mapping[str, object] | None
) -> Cases:
    """Read and check the cases. A release.toml beside them counts, as it may say which column is the outcome."""
    source, about = answered_source(path, answers)
    mapped = {fold(name) for mapping in about.columns.values() for name in mapping.values()}

    def fits(header: list[str]) -> bool:
        matched = match_columns(header, task.table, about.columns.get(task.table.name))
        return not missing_columns(matched, _relaxed(task.table))

    grid = read_grid(source, task.table.spellings | mapped, fits=fits)
    table, added = task.choose_table(grid, cohort, output) if task.choose_table else (task.table, {})
    if table_named(output.stem) not in (None, table):
        raise InputError(Problem(f"is the name of another table. These rows are {table.file}.", output.name))

    present = {fold(header) for header in grid.cells}
    mapping = {ours: theirs for ours, theirs in about.columns.get(table.name, {}).items() if fold(theirs) in present}
    data = parse_grid(grid, _relaxed(table), mapping)
    frame = data.frame.drop(columns=["replay", ERROR], errors="ignore")  # they describe an earlier run
    frame = frame.assign(**added)
    if about.simulated:
        frame = frame.assign(simulated=1.0)
    return Cases(source.name, task, table, frame, dict(data.headers), data.places["line"].tolist(), data.receipt)


def _relaxed(table: Table) -> Table:
    """The table with none of its numbers required."""
    columns = (replace(column, required=column.required and not column.is_float) for column in table.columns)
    return replace(table, columns=tuple(columns))
