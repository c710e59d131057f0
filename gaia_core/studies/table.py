"""Reading a study's table, by the roles that its record gives the columns."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.cells import value_key
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.metrics.weighted import Array
from gaia_core.release.study import Study
from gaia_core.studies.importing.doubts import row_doubts


def read_study(source: Source, study: Study) -> TableData:
    """The rows of `study_<name>.csv`."""
    return parse_study(grid_with(source, study.columns), study)


def grid_with(source: Source, headers: Iterable[str]) -> Grid:
    """The table in a file. The headers that are expected of it find its header line, and its sheet."""
    known = set(map(fold, headers))
    return read_grid(source, known, fits=(lambda header: known <= set(map(fold, header))) if known else None)


def parse_study(grid: Grid, study: Study) -> TableData:
    """Type and check a grid as a study's table. Columns keep their own headers."""
    mapping = {header: header for header in study.columns}
    data = parse_grid(grid, study.table, mapping, missing=study.missing, row_doubts=row_doubts(study))
    if study.time and len(negative := data.frame.index[data.frame[study.time] < 0]):
        lines, times = data.places["line"], data.frame[study.time]
        cause = f"is below zero, and so is no time. If it means no value, name it with {setting('missing')}."
        raise InputError(Problem(f"{times[row]:g} {cause}", grid.file, int(lines[row]), study.time) for row in negative)
    return data


def coded(values: pd.Series, ones: Iterable[str], zeros: Iterable[str]) -> Array:
    """1 or 0 for each value that is named as one, and NaN for any other.

    >>> coded(pd.Series(["CR", "pd", "NE"]), ["CR"], ["PD"]).tolist()
    [1.0, 0.0, nan]
    """
    meanings = dict.fromkeys(map(value_key, zeros), 0.0) | dict.fromkeys(map(value_key, ones), 1.0)
    codes, distinct = pd.factorize(values)
    return np.array([meanings.get(value_key(value), np.nan) for value in distinct])[codes]
