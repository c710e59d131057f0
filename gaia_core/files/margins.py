"""Rows that sit among the data but are none: units, totals, hidden rows and the header again."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gaia_core.errors import Option, Problem, Question
from gaia_core.files.asking import Draft
from gaia_core.files.columns import each
from gaia_core.files.grid import Grid
from gaia_core.files.receipt import lines_text
from gaia_core.files.schema import Column, fold
from gaia_core.text import phrases

_TOTAL = re.compile(r"(grand_)?totals?")
_SUMMARY = re.compile(
    r"((grand_|sub_?)?totals?|sum|mean|average|avg|median|overall|sd|stdev|gesamt|summe|mittelwert)"
    r"(_(all|overall))?(_n_\d+)?"
)
_SUBTOTAL = re.compile(r".+ (sub-?)?total", re.IGNORECASE)
_ALL = re.compile(r"(?i:all[ _](patients|subjects|cases|samples|rows))\b.*|[Aa]ll( ?\(.*)?")  # ALL is a leukaemia
_AS_TOTAL = "as a total or summary of other rows"
_FEWEST_SUMMED = 4  # rows
_CLOSE = 0.005  # as a mean is, when rounded to three digits
_MAY_BE_SUMMARY = r"(?i)tota|sum|me[ad]|av[eg]|overall|sd|stdev|gesamt|mittel"


def margins(
    text: pd.DataFrame,
    columns: Mapping[str, Column],
    headers: Mapping[str, str],
    key: str,
    verbatim: bool,
    is_stored: bool,
) -> dict[str, pd.Index]:
    """The lines to leave out, by reason. `text` has cleaned cells under our names, and `key` names the rows."""
    if len(text) < 2 or not columns:
        return {}
    labels = [name for name, column in columns.items() if not column.is_float]
    first, last = text.iloc[0], text.iloc[-1]
    is_units = bool(labels) and not "".join(first[labels]).strip("- ") and not re.search(r"\d", "".join(first))
    is_empty = (text == "").all(axis=1)
    if is_stored:  # whose patients may be known by their number
        is_empty.iloc[1:] = False
    is_total = pd.Series(False, text.index)
    is_total.iloc[-1] = bool(_TOTAL.fullmatch(fold("".join(last[labels]))))
    is_header = pd.Series(False, text.index)
    if not verbatim:
        if key in columns and columns[key].kind == "id":
            is_total |= _summary_rows(text, labels, key)
        is_header = (text == pd.Series(headers)[text.columns]).all(axis=1) & (len(columns) > 1)
    return {
        "as a row of units": text.index[: int(is_units and bool("".join(first)))],
        "as empty in every column that is used": text.index[is_empty],
        _AS_TOTAL: text.index[is_total],
        "as a repeat of the header": text.index[is_header],
    }


def _summary_rows(text: pd.DataFrame, labels: list[str], key: str) -> pd.Series:
    """Which rows are called Total, Mean or the like: by their id or, if they have none, by their other text."""
    names = text[key].copy()
    if (unnamed := names == "").any():
        names[unnamed] = text.loc[unnamed, labels].agg(" ".join, axis=1).str.strip()
    candidates = names[names.str.contains(_MAY_BE_SUMMARY)]
    return each(candidates, is_summary).astype(bool).reindex(text.index, fill_value=False)


def is_summary(name: str) -> bool:
    """Whether a row's name says that it sums others up, as "Total", "Mean (n = 8)" and "Lung total" do."""
    return bool(_SUMMARY.fullmatch(fold(name)) or _SUBTOTAL.fullmatch(name))


def unnamed_totals(draft: Draft, numeric: list[str], key: str) -> None:
    """The doubt that the first or last row sums up the others, under a name such as "All" or in another language."""
    for line in draft.values.index[[0, -1]] if len(draft.values) > _FEWEST_SUMMED else ():
        name = draft.values.at[line, key] if key in draft.values else ""
        if _sums_up(draft.values[numeric], line):
            cause = f"{name or 'this row'} has the sums or means of the other rows."
        elif isinstance(name, str) and _ALL.fullmatch(name):
            cause = f"{name} could be the name of a summary of the other rows."
        else:
            continue
        options = [Option("row", "It is a row like the others."), Option("total", "It is a total: leave it out.")]
        end = "first" if line < draft.values.index[-1] else "last"
        if draft.ask(f"{end}-row:{name}".rstrip(":"), cause, options, line=line) == "total":
            draft.leave_out([line], _AS_TOTAL)


def _sums_up(numbers: pd.DataFrame, line: int) -> bool:
    """Whether each number on a line is the sum or the mean of its column's others. One mean alone can be chance.

    >>> _sums_up(pd.DataFrame({"n": [10, 20, 30, 45, 105], "rate": [1, 2, 4, 9, 4]}), 4)
    True
    """
    others = numbers.drop(line)
    row = numbers.loc[line, others.head(1000).nunique() >= _FEWEST_SUMMED].dropna()
    others = others[row.index]
    is_sum, is_mean = (np.isclose(row, whole, _CLOSE, 0) for whole in (others.sum(), others.mean()))
    is_plain_sum = is_sum & (others.min() >= 0) & (row > 2 * others.max())
    by_chance = np.prod(np.where(is_sum, 0.01, np.minimum(_CLOSE * row.abs() / others.std(), 1)))
    return bool((is_sum | is_mean).all() and (is_plain_sum.any() or (len(row) > 1 and by_chance < 0.002)))


def without_hidden_rows(grid: Grid) -> Grid:
    """The doubt that the rows which a filter hides in a workbook are no part of the table."""
    lines = grid.cells.index[grid.cells.index.isin(grid.hidden)]
    if not len(lines):
        return grid
    cause = f"{phrases.count(len(lines), 'row is', 'rows are')} hidden or filtered out ({lines_text(lines)})."
    options = [
        Option("use", f"Use all {len(grid.cells):,} rows."),
        Option("skip", f"Use only the {len(grid.cells) - len(lines):,} that are shown."),
    ]
    answer, grid = grid.settle(Question(Problem(cause, grid.file), "hidden-rows", options))
    if answer == "use":
        return replace(grid, hidden=frozenset())
    return replace(grid, cells=grid.cells.drop(lines), receipt=grid.receipt.leaving_out(lines, "as hidden"))
