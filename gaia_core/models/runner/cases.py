"""A file of cases: a level's table, whose predictions and observed numbers may be absent."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import parse_grid
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import as_text
from gaia_core.release import manifest
from gaia_core.release.identify import table_named
from gaia_core.release.model import is_marked
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.release.tables.patients import CRC, CSCC
from gaia_core.release.tables.trials import COHORT

Level = Literal["cohort", "patient", "biology"]
Cohort = Literal["crc", "cscc"]

ERROR = "run_error"
_TABLES = {"cohort": COHORT, "patient": CRC, "biology": BIOLOGY}
_COHORTS = {"crc": CRC, "cscc": CSCC}


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows under our column names; `headers` gives the file's name for them."""

    file: str
    table: Table
    frame: pd.DataFrame
    headers: dict[str, str]

    @property
    def ids(self) -> list[str]:
        return self.frame[self.table.key[0]].tolist()

    @property
    def simulated(self) -> bool:
        return is_marked(self.frame, "simulated")

    def records(self, columns: list[str]) -> list[dict[str, str]]:
        """Each case as text, with these columns only."""
        return as_text(self.frame[columns]).to_dict("records")


def read_cases(path: Path, level: Level, cohort: Cohort | None, output: Path) -> Cases:
    """Read and check the cases. A release.toml beside them counts, as it may say which column is the outcome."""
    if level not in _TABLES:
        raise InputError(f"The level is cohort, patient or biology, not {level}.")
    source, beside = Source.from_path(path), path.with_name(manifest.FILE)
    about = manifest.read_manifest(Source.from_path(beside)) if beside.is_file() else manifest.Manifest()
    mapped = {fold(name) for mapping in about.columns.values() for name in mapping.values()}
    grid = read_grid(source, _TABLES[level].spellings | mapped)
    if level == "patient":
        cohort = _cohort(grid, cohort, source.stem, output)
    table = _COHORTS[cohort] if level == "patient" and cohort else _TABLES[level]
    if table_named(output.stem) not in (None, table):
        raise InputError(Problem(f"is the name of another table. These rows are {table.file}.", output.name))

    present = {fold(header) for header in grid.cells}
    mapping = {ours: theirs for ours, theirs in about.columns.get(table.name, {}).items() if fold(theirs) in present}
    relaxed = tuple(replace(column, required=column.required and not column.is_float) for column in table.columns)
    data = parse_grid(grid, replace(table, columns=relaxed), mapping)
    frame = data.frame.drop(columns=["replay", ERROR], errors="ignore")  # they describe an earlier run
    if level == "patient" and "cohort" not in present:
        frame = frame.assign(cohort=cohort)
    if about.simulated:
        frame = frame.assign(simulated=1.0)
    return Cases(source.name, table, frame, dict(data.headers))


def _cohort(grid: Grid, given: Cohort | None, stem: str, output: Path) -> Cohort:
    """CRC and cSCC tables have the same columns, so something else has to say which these patients are."""
    if given not in (None, *_COHORTS):
        raise InputError(f"The cohort is crc or cscc, not {given}.")
    column = [cell for header in grid.cells if fold(header) == "cohort" for cell in grid.cells[header].unique()]
    stated = _named_in(" ".join(column))
    if len(stated | ({given} if given else set())) > 1:
        message = "a run scores one cohort, and this names " + (
            "both." if len(stated) > 1 else f"another than {given}."
        )
        raise InputError(Problem(message, grid.file, column="cohort"))
    found = {given} if given else stated or _named_in(stem) or _named_in(output.stem)
    if len(found) != 1:
        raise InputError(Problem("could be CRC or cSCC patients. Say which, with --cohort crc or cscc.", grid.file))
    (cohort,) = found
    if column and not stated and not table_named(output.stem):
        message = f"says neither crc nor cscc, so the output needs the name {_COHORTS[cohort].file} to be recognised."
        raise InputError(Problem(message, grid.file, column="cohort"))
    return cohort


def _named_in(text: str) -> set[Cohort]:
    cohorts: tuple[Cohort, ...] = ("crc", "cscc")
    return {cohort for cohort in cohorts if cohort in fold(text).split("_")}
