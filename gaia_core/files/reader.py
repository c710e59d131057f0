"""A grid of text to a typed, checked table. Every fault is reported at once, by file, line and column."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import cells, numbers
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.schema import NUMERIC, Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import as_text
from gaia_core.release.tables.patients import PANEL, PANEL_RISKS
from gaia_core.text import phrases

_MOST_PROBLEMS = 1000  # a column; past this, more of the same helps nobody


@dataclass(frozen=True, eq=False)
class TableData:
    """A table as read. Missing numbers are NaN, missing text is "", and unknown columns are text as written."""

    table: Table
    frame: pd.DataFrame
    places: pd.DataFrame  # the file and line of each row
    headers: Mapping[str, str] = field(default_factory=dict)  # our name -> the file's name
    decimals: Mapping[str, pd.Series] = field(default_factory=dict)  # of each stored score
    notices: tuple[str, ...] = ()  # doubts that do not stop the table from being used


def read_table(source: Source, table: Table, mapping: Mapping[str, str] | None = None) -> TableData:
    """Read a file as this table. `mapping` gives the file's name for any of our columns."""
    known = table.spellings | {fold(name) for name in (mapping or {}).values()}
    return parse_grid(read_grid(source, known), table, mapping)


def match_columns(headers: list[str], table: Table, mapping: Mapping[str, str] | None = None) -> dict[str, str]:
    """The file's header for each of our columns that it has: by mapping, then name, then alias, then ending."""
    mapping = mapping or {}
    folded = {fold(header): header for header in reversed(headers)}
    found = {ours: theirs if theirs in headers else folded.get(fold(theirs)) for ours, theirs in mapping.items()}
    matched = {ours: theirs for ours, theirs in found.items() if theirs}
    for column in table.named.values():
        options = [folded[name] for name in (column.name, *column.aliases) if name in folded]
        options = [header for header in options if header not in matched.values()]
        if options and column.name not in mapping:
            matched[column.name] = options[0]
    for header in headers:
        if header not in matched.values() and fold(header) not in table.named and table.column(fold(header)):
            matched[fold(header)] = header
    return matched


def missing_columns(matched: Mapping[str, str], table: Table) -> list[str]:
    """The required columns that a header lacks."""
    missing = [column.name for column in table.columns if column.required and column.name not in matched]
    if table is PANEL and len(PANEL.matching("*_risk", matched)) != PANEL_RISKS and "panel_score" not in matched:
        missing.append("panel_score")
    return missing


def read_frame(frame: pd.DataFrame, table: Table, file: str) -> TableData:
    """Check rows that were built in memory as if they had been read from `file`."""
    text = as_text(frame).set_axis(range(2, len(frame) + 2))
    return parse_grid(Grid(file, text, header_line=1), table)


def parse_grid(grid: Grid, table: Table, mapping: Mapping[str, str] | None = None) -> TableData:
    """Type and check a grid as this table."""
    matched = match_columns(list(grid.cells.columns), table, mapping)
    problems = _header_problems(grid, table, matched, mapping or {})
    columns = {name: column for name in matched if (column := table.column(name))}
    text = pd.DataFrame({name: _each(grid.cells[matched[name]], cells.clean) for name in columns}, grid.cells.index)
    text = _without_margins(text, columns)
    if text.index.empty and not problems:
        raise InputError(Problem("has a header but no rows.", grid.file))
    numeric = [text[name].unique() for name, column in columns.items() if column.kind in NUMERIC]
    mark = numbers.decimal_mark([cell for unique in numeric for cell in unique], grid.separator)

    values = {}
    for name, column in columns.items():
        needed = column.required and (name in table.key or not column.is_float)
        values[name], faults = _parse_column(text[name], column, mark, needed)
        problems += [Problem(message, grid.file, line, matched[name]) for line, message in faults]
    frame = pd.DataFrame(values, text.index)
    if not missing_columns(matched, table):
        problems += _duplicates(frame, table, grid.file, matched)
    if problems:
        raise InputError(sorted(problems, key=lambda problem: problem.line or 0))

    decimals = {
        name: _each(text[name][frame[name].notna()], cells.given_decimals, column, mark).reindex(frame.index)
        for name, column in columns.items()
        if column.stored
    }
    return TableData(
        table,
        _with_unknown_columns(frame, grid, matched).reset_index(drop=True),
        pd.DataFrame({"file": grid.file, "line": frame.index}),
        matched,
        {name: digits.astype(float).reset_index(drop=True) for name, digits in decimals.items()},
        tuple(
            f"{grid.file}, {matched[name]}: no value is above 1. They are read as percentages; "
            "if they are fractions, multiply them by 100."
            for name, column in columns.items()
            if column.kind == "percent" and frame[name].count() > 2 and 0 < frame[name].max() <= 1
        ),
    )


def _each(text: pd.Series, function: Callable[..., object], *args: object) -> pd.Series:
    """Apply a function once for each distinct cell."""
    codes, unique = pd.factorize(text)
    results = np.array([function(cell, *args) for cell in unique], dtype=object)
    return pd.Series(results[codes], text.index, dtype=object)


def _header_problems(grid: Grid, table: Table, matched: Mapping[str, str], mapping: Mapping[str, str]) -> list[Problem]:
    headers = list(grid.cells.columns)
    faults = {
        name: f"this column is missing. The header has {phrases.listing(headers, 8)}."
        for name in missing_columns(matched, table)
    }
    if "panel_score" in faults:
        faults["panel_score"] = "the panel needs this column, or exactly four columns named *_risk."
    for ours, theirs in mapping.items():
        if table.column(ours) is None:
            faults[ours] = f"is mapped to {theirs}, but {table.name} has no such column."
        elif ours not in matched:
            faults[ours] = f"is mapped to {theirs}, which the header lacks."
    spellings = Counter(fold(header) for header in headers)
    for theirs in matched.values():
        if spellings[fold(theirs)] > 1 and theirs not in mapping.values():
            faults[theirs] = "two columns have this name, apart from case and spacing. Keep one."
    return [Problem(message, grid.file, grid.header_line, name) for name, message in faults.items()]


def _without_margins(text: pd.DataFrame, columns: Mapping[str, Column]) -> pd.DataFrame:
    """Drop a row of units under the header and a row of totals at the foot."""
    labels = [name for name, column in columns.items() if not column.is_float]
    if len(text) < 2 or not columns:
        return text
    first, last = text.iloc[0], text.iloc[-1]
    is_units = not "".join(first[labels]).strip("- ") and not re.search(r"\d", "".join(first))
    is_total = fold("".join(last[labels])) in ("total", "totals", "grand_total")
    return text.iloc[int(is_units) : len(text) - is_total]


def _parse_column(
    text: pd.Series, column: Column, mark: numbers.Mark, needed: bool
) -> tuple[pd.Series, list[tuple[int, str]]]:
    codes, unique = pd.factorize(text)
    values = np.full(len(unique), np.nan if column.is_float else "", dtype=float if column.is_float else object)
    messages = {}
    for index, cell in enumerate(unique):
        try:
            values[index] = value = cells.parse(cell, column, mark)
            if needed and (value == "" or value != value):
                messages[index] = "is empty, and every row needs one."
        except ValueError as error:
            messages[index] = str(error)
    if column.kind in ("group", "gene"):
        values = _one_spelling(values, np.bincount(codes, minlength=len(values)))
    wrong = np.flatnonzero(np.isin(codes, list(messages)))[:_MOST_PROBLEMS]
    return pd.Series(values[codes], text.index), [(int(text.index[row]), messages[codes[row]]) for row in wrong]


def _one_spelling(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Give names that differ only in case, width or a closing full stop their commonest spelling."""
    keys = [numbers.tidy(value).casefold().rstrip(".") for value in values]
    spelling: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable"):
        spelling.setdefault(keys[index], values[index])
    return np.array([spelling[key] for key in keys], dtype=object)


def _duplicates(frame: pd.DataFrame, table: Table, file: str, matched: Mapping[str, str]) -> list[Problem]:
    key = [name for name in table.key if name in frame]
    needed = frame[[name for name in key if table.named[name].required]]
    keys = frame.loc[(needed.notna() & (needed != "")).all(axis=1), key]
    if not key or not (again := keys.duplicated()).any():
        return []
    first = keys.index.to_series().groupby([keys[name] for name in key], dropna=False).transform("first")
    return [
        Problem(
            f"{' / '.join(f'{part:g}' if isinstance(part, float) else part for part in row if part != '')} "
            f"is already on line {first[line]}.",
            file,
            line,
            " + ".join(matched[name] for name in key),
        )
        for line, *row in keys[again].head(_MOST_PROBLEMS).itertuples()
    ]


def _with_unknown_columns(frame: pd.DataFrame, grid: Grid, matched: Mapping[str, str]) -> pd.DataFrame:
    """All columns in the file's order, less the row numbers that R and pandas write."""
    ours = {theirs: name for name, theirs in matched.items()}
    result = {}
    for position, header in enumerate(grid.cells.columns):
        if header in ours:
            result[ours[header]] = frame[ours[header]]
        elif position or header not in ("Unnamed: 0", "...1"):
            name = f"{header} (unmapped)" if header in matched else header
            result[name] = _each(grid.cells[header].loc[frame.index], cells.unguard)
    return pd.DataFrame(result, frame.index)
