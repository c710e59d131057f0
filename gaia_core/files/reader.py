"""A grid of text to a typed, checked table. Every fault is reported at once, by file, line and column."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files import cells, numbers
from gaia_core.files.asking import Draft
from gaia_core.files.codes import without_codes
from gaia_core.files.columns import MOST_FAULTS, ColumnData, each, read_column
from gaia_core.files.doubts import OF_KIND
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.margins import margins, unnamed_totals, without_hidden_rows
from gaia_core.files.matching import header_problems, match_columns, match_grid, missing_columns, rivals
from gaia_core.files.receipt import Receipt, lines_text
from gaia_core.files.schema import NUMERIC, Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import as_text
from gaia_core.text import phrases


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
        """What is unusual in its receipts."""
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
    grid: Grid,
    table: Table,
    mapping: Mapping[str, str] | None = None,
    *,
    verbatim: bool = False,
    missing: Iterable[str] | None = None,
    row_doubts: Sequence[Callable[[Draft], None]] = (),
) -> TableData:
    """Type and check a grid as this table. Raises a `Question` that the grid's answers do not settle.

    A `verbatim` grid is one that we wrote: its ids and text stay as they are, and it is not doubted. `missing` has the
    user's codes for no value, if the caller has that setting. `row_doubts` follow the doubts of each column.
    """
    mapping = mapping or {}
    matched = _with_rivals_settled(grid, table, match_grid(grid, table, mapping), mapping)
    problems = header_problems(grid, table, matched, mapping)
    columns = {name: column for name in matched if (column := table.column(name))}
    if not problems:
        coded = [matched[name] for name, column in columns.items() if column.kind != "id"]
        grid = without_codes(without_hidden_rows(grid), coded, missing or ())
    receipt = replace(grid.receipt, read_as=table.title, columns=matched)
    if not verbatim:
        passed_over = rivals(grid, table, matched, mapping).items()
        receipt = receipt.noting(
            *(f"{name} is read from {matched[name]}, not from {phrases.listing(rest)}." for name, rest in passed_over)
        )

    key = "".join(table.key[:1])
    text = pd.DataFrame({name: each(grid.cells[matched[name]], cells.clean) for name in columns}, grid.cells.index)
    for reason, lines in margins(text, columns, matched, key, verbatim, grid.answers.is_stored).items():
        text, receipt = text.drop(lines, errors="ignore"), receipt.leaving_out(lines, reason)
    if text.index.empty and not problems:
        raise grid.error("has a header but no rows.")

    read = _read_columns(grid, text, table, matched, verbatim)
    for name, data in read.items():
        problems += [Problem(cause, grid.file, line, matched[name]) for line, cause in data.faults]
        receipt = receipt.noting(*(f"in {matched[name]}, {notice}" for notice in data.notices))
    frame = pd.DataFrame({name: data.values for name, data in read.items()}, text.index)
    if missing is not None:
        problems = [_with_remedy(problem, grid) for problem in problems]
    if not problems and not verbatim:
        draft = Draft(grid.cells, matched, frame, receipt, grid.answers, takes_codes=missing is not None)
        _settle_doubts(draft, columns, key, row_doubts)
        frame, receipt = draft.values, draft.receipt
    if not missing_columns(matched, table) and not (problems and row_doubts):
        problems += _duplicates(frame, table, grid.file, matched)
    if problems:
        raise InputError(sorted(problems, key=lambda problem: problem.line or 0))

    stored = {name: column for name, column in columns.items() if column.stored}
    decimals = {name: _decimals(text[name], read[name], frame[name], column) for name, column in stored.items()}
    whole, receipt = _with_unknown_columns(frame, grid, table, matched, receipt)
    gaps = (name for name, column in columns.items() if column.required and frame[name].isna().any())
    receipt = receipt.detailing(
        *(f"{matched[name]} has no value on {lines_text(frame.index[frame[name].isna()])}." for name in gaps)
    )
    places = pd.DataFrame({"file": grid.file, "line": frame.index})
    receipts = (replace(receipt, rows_used=len(frame)),)
    return TableData(table, whole.reset_index(drop=True), places, matched, decimals, receipts)


def _with_rivals_settled(
    grid: Grid, table: Table, matched: dict[str, str], mapping: Mapping[str, str]
) -> dict[str, str]:
    """Where a required column is there under two of its other names, with different values, the user is asked."""
    for name, others in rivals(grid, table, matched, mapping).items():
        if table.named[name].required and fold(matched[name]) != name:
            headers = [matched[name], *others]
            cause = Problem(f"could be {phrases.listing(headers, joiner='or')}.", grid.file, grid.header_line, name)
            matched = {**matched, name: grid.answers.to(Question(cause, f"{name}:column", map(Option, headers)))}
    return matched


def _with_remedy(problem: Problem, grid: Grid) -> Problem:
    """A cell that cannot be read may be a code of the user's own."""
    if problem.line not in grid.cells.index or problem.column not in grid.cells:
        return problem
    cell = cells.clean(grid.cells.at[problem.line, problem.column])
    if cell == cells.UNSTORED or cells.is_missing(cell) or numbers.is_limit_or_grouped(cell):
        return problem
    return replace(problem, message=f"{problem.message} If it means no value, name it with {setting('missing')}.")


def _settle_doubts(
    draft: Draft, columns: Mapping[str, Column], key: str, row_doubts: Sequence[Callable[[Draft], None]]
) -> None:
    """A total comes first, since it would pass for a code or another unit."""
    unnamed_totals(draft, [name for name, column in columns.items() if column.kind in NUMERIC], key)
    for name, column in columns.items():
        for doubt in (*OF_KIND.get(column.kind, ()), *column.doubts):
            doubt(draft, name)
    for row_doubt in row_doubts:
        row_doubt(draft)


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


def _decimals(text: pd.Series, typed: ColumnData, values: pd.Series, column: Column) -> pd.Series:
    """The decimal places of each value, which are two fewer where a fraction became a percentage."""
    places = each(text[typed.values.notna()], cells.decimals_of, column, typed.mark).reindex(values.index)
    shift = np.log10(values / typed.values[values.index]).round().fillna(0)
    return (places.astype(float) - shift).reset_index(drop=True)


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
