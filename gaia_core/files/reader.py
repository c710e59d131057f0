"""A grid of text to a typed, checked table. Every fault is reported at once, by file, line and column."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import cells, numbers
from gaia_core.files.columns import MOST_FAULTS, ColumnData, each, read_column
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.margins import margins, sums_up
from gaia_core.files.matching import header_problems, match_columns, match_grid, missing_columns, rivals
from gaia_core.files.receipt import Receipt, lines_text
from gaia_core.files.schema import NUMERIC, Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import as_text
from gaia_core.text import phrases

__all__ = ["TableData", "match_columns", "missing_columns", "parse_grid", "read_frame", "read_table"]


@dataclass(frozen=True, eq=False)
class TableData:
    """A table as read. Missing numbers are NaN, missing text is "", and unknown columns are text as written."""

    table: Table
    frame: pd.DataFrame
    places: pd.DataFrame  # the file and line of each row
    headers: Mapping[str, str] = field(default_factory=dict)  # our name -> the file's name
    decimals: Mapping[str, pd.Series] = field(default_factory=dict)  # of each stored score
    receipts: tuple[Receipt, ...] = ()  # one for each file that gave it rows

    @property
    def receipt(self) -> Receipt:
        """Of the file that was read last."""
        return self.receipts[-1]

    @property
    def notices(self) -> tuple[str, ...]:
        """Doubts that do not stop the table from being used."""
        return tuple(notice for receipt in self.receipts for notice in receipt.notices)


def read_table(source: Source, table: Table, mapping: Mapping[str, str] | None = None) -> TableData:
    """Read a file as this table. `mapping` gives the file's name for any of our columns.

    >>> table = Table("scores", "Scores", ("id",), (Column("id", "Id", "id"), Column("score", "Score", "fraction")))
    >>> read_table(Source("a.csv", b"ID;Score\\n007;0,5\\n"), table).frame.to_dict("records")
    [{'id': '007', 'score': 0.5}]
    """
    known = table.spellings | {fold(name) for name in (mapping or {}).values() if name}
    grid = read_grid(
        source, known, fits=lambda header: not missing_columns(match_columns(header, table, mapping), table)
    )
    return parse_grid(grid, table, mapping)


def read_frame(frame: pd.DataFrame, table: Table, file: str) -> TableData:
    """Check rows that we built in memory as if they had been read from `file`. A user's go through `frame_grid`."""
    text = as_text(frame).set_axis(range(2, len(frame) + 2))
    return parse_grid(Grid(file, text, header_line=1, receipt=Receipt(file)), table, verbatim=True)


def parse_grid(
    grid: Grid, table: Table, mapping: Mapping[str, str] | None = None, *, verbatim: bool = False
) -> TableData:
    """Type and check a grid as this table. In a `verbatim` grid, one that we wrote, ids and text stay as they are."""
    mapping = mapping or {}
    matched = match_grid(grid, table, mapping)
    problems = header_problems(grid, table, matched, mapping)
    receipt = replace(grid.receipt, read_as=table.title, columns=matched)
    for name, others in rivals(grid, table, matched, mapping).items():
        if table.named[name].required and fold(matched[name]) != name:
            message = f"could be {phrases.listing([matched[name], *others], joiner='or')}. Name the right one {name}."
            problems.append(Problem(message, grid.file, grid.header_line, name))
        elif not verbatim:
            receipt = receipt.noting(f"{name} is read from {matched[name]}, not from {phrases.listing(others)}.")

    columns = {name: column for name in matched if (column := table.column(name))}
    text = pd.DataFrame({name: each(grid.cells[matched[name]], cells.clean) for name in columns}, grid.cells.index)
    for reason, lines in margins(text, columns, matched, "".join(table.key[:1]), verbatim).items():
        text, receipt = text.drop(lines, errors="ignore"), receipt.leaving_out(lines, reason)
    if text.index.empty and not problems:
        raise grid.error("has a header but no rows.")

    read = _read_columns(grid, text, table, matched, verbatim)
    for name, data in read.items():
        problems += [Problem(message, grid.file, line, matched[name]) for line, message in data.faults]
        receipt = receipt.noting(*(f"in {matched[name]}, {notice}" for notice in data.notices))
    frame = pd.DataFrame({name: data.values for name, data in read.items()}, text.index)
    if not missing_columns(matched, table):
        problems += _duplicates(frame, table, grid.file, matched)
    if problems:
        raise InputError(sorted(problems, key=lambda problem: problem.line or 0))

    measured = [name for name, column in columns.items() if column.kind in NUMERIC]
    if not verbatim and len(lines := sums_up(frame[measured])):
        doubt = "has the sums or means of the other rows. It is used as a row; if it is a total, remove it."
        receipt = receipt.noting(f"{lines_text(lines)} {doubt}")
    decimals = {name: _decimals(text[name], read[name], column) for name, column in columns.items() if column.stored}
    whole, receipt = _with_unknown_columns(frame, grid, table, matched, receipt)
    gaps = (name for name, column in columns.items() if column.required and frame[name].isna().any())
    receipt = receipt.detailing(
        *(f"{matched[name]} has no value on {lines_text(frame.index[frame[name].isna()])}." for name in gaps)
    )
    places = pd.DataFrame({"file": grid.file, "line": frame.index})
    receipts = (replace(receipt, rows_used=len(frame)),)
    return TableData(table, whole.reset_index(drop=True), places, matched, decimals, receipts)


def _read_columns(
    grid: Grid, text: pd.DataFrame, table: Table, matched: Mapping[str, str], verbatim: bool
) -> dict[str, ColumnData]:
    """The decimal mark is the whole file's, if its number cells agree on one."""
    columns = {name: column for name in text if (column := table.column(name))}
    numeric = [text[name].unique() for name, column in columns.items() if column.kind in NUMERIC]
    mark = numbers.decimal_mark([cell for unique in numeric for cell in unique], grid.separator)
    return {
        name: read_column(
            grid.cells.loc[text.index, matched[name]],
            column,
            grid.separator,
            mark=mark,
            needed=column.required and (name in table.key or not column.is_float),
            verbatim=verbatim,
        )
        for name, column in columns.items()
    }


def _decimals(text: pd.Series, data: ColumnData, column: Column) -> pd.Series:
    given = each(text[data.values.notna()], cells.given_decimals, column, data.mark)
    return given.reindex(text.index).astype(float).reset_index(drop=True)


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
        for line, *row in keys[again].head(MOST_FAULTS).itertuples()
    ]


def _with_unknown_columns(
    frame: pd.DataFrame, grid: Grid, table: Table, matched: Mapping[str, str], receipt: Receipt
) -> tuple[pd.DataFrame, Receipt]:
    """All columns in the file's order, less the row names that R and pandas write."""
    ours = {theirs: name for name, theirs in matched.items()}
    result = {}
    for header in grid.headers:
        if header in ours:
            result[ours[header]] = frame[ours[header]]
        elif header != grid.row_names:
            text = each(grid.cells[header].loc[frame.index], cells.unguard)
            if (unstored := text == cells.UNSTORED).any():
                lines = lines_text(text.index[unstored])
                receipt = receipt.noting(f"in {header}, formulas with no stored value are left empty ({lines}).")
            result[f"{header} (unmapped)" if table.column(header) else header] = text.mask(unstored, "")
    others = tuple(header for header in grid.headers if header not in ours)
    return pd.DataFrame(result, frame.index), replace(receipt, other_columns=others)
