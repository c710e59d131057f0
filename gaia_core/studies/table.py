"""Reading a study's table, by the roles that its record gives the columns."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import cells, numbers
from gaia_core.files.columns import each, no_value_notice
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.metrics.weighted import Array
from gaia_core.release.study import Study


def read_study(source: Source, study: Study) -> TableData:
    """The rows of `study_<name>.csv`."""
    return parse_study(grid_with(source, study.columns), study)


def grid_with(source: Source, headers: Iterable[str]) -> Grid:
    """The table in a file. The headers that are expected of it find its header line, and its sheet."""
    known = set(map(fold, headers))
    return read_grid(source, known, fits=(lambda header: known <= set(map(fold, header))) if known else None)


def parse_study(grid: Grid, study: Study) -> TableData:
    """Type and check a grid as a study's table. Columns keep their own headers."""
    grid = without_missing(grid, study)
    data = parse_grid(grid, study.table, {header: header for header in study.columns})
    if study.time and len(negative := data.frame.index[data.frame[study.time] < 0]):
        lines, times = data.places["line"], data.frame[study.time]
        raise InputError(
            Problem(f"{times[row]:g} is below zero, and so is no time.", grid.file, int(lines[row]), study.time)
            for row in negative
        )
    return data


def without_missing(grid: Grid, study: Study) -> Grid:
    """The grid with the study's own codes for no value emptied. Its receipt counts them, column by column."""
    codes = set(map(_code_key, study.missing)) - {""}
    for header in grid.headers if codes else ():
        if header in study.columns and header != study.id:
            text = grid.cells[header]
            if (is_code := each(text, _code_key).isin(codes)).any():
                receipt = grid.receipt.noting(f"in {header}, {no_value_notice(each(text[is_code], cells.clean))}")
                grid = replace(grid, cells=grid.cells.assign(**{header: text.mask(is_code, "")}), receipt=receipt)
    return grid


def _code_key(cell: str) -> str:
    """-999 is also -999.000 and −999,0."""
    key = value_key(cells.clean(cell))
    return repr(float(key.replace(",", "."))) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", key) else key


def value_key(value: str) -> str:
    """What two spellings of one class share: "cr" is "CR" and "1.0" is "1", while "ER+" is not "ER-"."""
    text = " ".join(numbers.tidy(value).casefold().split())
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", text)


def coded(values: pd.Series, ones: Iterable[str], zeros: Iterable[str]) -> Array:
    """1 or 0 for each value that is named as one, and NaN for any other.

    >>> coded(pd.Series(["CR", "pd", "NE"]), ["CR"], ["PD"]).tolist()
    [1.0, 0.0, nan]
    """
    meanings = dict.fromkeys(map(value_key, zeros), 0.0) | dict.fromkeys(map(value_key, ones), 1.0)
    codes, distinct = pd.factorize(values)
    return np.array([meanings.get(value_key(value), np.nan) for value in distinct])[codes]
