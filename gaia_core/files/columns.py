"""One column of text to typed values. What a cell means can depend on its neighbours, and that is settled here."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gaia_core.files import cells, numbers
from gaia_core.files.asking import counted
from gaia_core.files.receipt import lines_text
from gaia_core.files.schema import NUMERIC, Column, fold
from gaia_core.text import phrases

MOST_FAULTS = 1000  # a column; past this, more of the same helps nobody
_FLOAT_ID = re.compile(r"\d+[.,]0")
_DECIMAL = re.compile(r"\d+[.,]\d+")
_SHORT_WORDS = frozenset({"y", "n", "no", "m", "f", "r", "nr", "cr", "pr", "sd", "pd", "ne", "wt"})

Fault = tuple[int, str]  # a line, and what is wrong on it


@dataclass
class ColumnData:
    """Typed values under the text's own index, which is the line in the file. `notices` may quote values."""

    values: pd.Series
    faults: list[Fault] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    mark: numbers.Mark = ""


def each(text: pd.Series, function: Callable[..., object], *args: object) -> pd.Series:
    """Apply a function once for each distinct cell."""
    codes, unique = pd.factorize(text)
    results = np.array([function(cell, *args) for cell in unique], dtype=object)
    return pd.Series(results[codes], text.index, dtype=object)


def read_column(
    text: pd.Series,
    column: Column,
    separator: str = "",
    *,
    mark: numbers.Mark = "",
    needed: bool = False,
    verbatim: bool = False,
) -> ColumnData:
    """Type a column of a grid. `mark` is the decimal mark if the rest of the file has settled it.

    A `needed` column has no empty cell. `verbatim` is for a file that we wrote, whose text is not second-guessed.

    >>> read_column(pd.Series(["+", "-", "[Not Available]"]), Column("her2", "HER2", "label")).values.tolist()
    ['+', '-', '']
    """
    text = each(text, cells.clean)
    codes, unique = pd.factorize(text)
    distinct = unique.tolist()
    if column.kind in NUMERIC and mark not in (".", ","):
        mark = numbers.decimal_mark(distinct, separator)
    missing = _missing(distinct, column, needed, verbatim)
    values = np.full(len(distinct), np.nan if column.is_float else "", dtype=float if column.is_float else object)
    messages = {}
    for index, cell in enumerate(distinct):
        try:
            if cell not in missing:
                values[index] = cells.value_of(cell, column, mark)
            if needed and (cell in missing or values[index] == ""):
                messages[index] = f"{f'{cell} means no value' if cell else 'is empty'}, and every row needs one."
        except ValueError as error:
            messages[index] = str(error)
    wrong = np.flatnonzero(np.isin(codes, list(messages)))[:MOST_FAULTS]
    faults = [(int(text.index[row]), messages[codes[row]]) for row in wrong]
    data = ColumnData(pd.Series(values[codes], text.index), faults, mark=mark)
    if cells.UNSTORED in distinct:
        _count_formulas(data, text)
    if column.kind in ("group", "label", "gene"):
        _one_spelling(data, column)
    if column.kind == "id" and not verbatim:
        _check_ids(data)
    if not verbatim:
        _note_missing(data, text, missing, column)
    if column.kind in ("id", "group", "label") and not verbatim:
        _note_kept(data, distinct, missing)
    return data


def _missing(distinct: list[str], column: Column, needed: bool, verbatim: bool) -> set[str]:
    """The cells that stand for no value."""
    if column.is_float or column.kind == "choice":
        declared = {*column.choices, *column.words}
        gaps = (cell for cell in distinct if cells.is_missing(cell, column.kind))
        return {cell for cell in gaps if cell not in declared and fold(cell) not in declared}
    is_as_typed = verbatim or (needed and column.kind != "id")
    if is_as_typed:
        missing = set(filter(cells.is_plainly_missing, distinct))
    else:
        missing = {cell for cell in distinct if cells.is_missing(cell, column.kind)}
    is_signed = column.kind in ("group", "label") and any(cell.endswith("+") or cell == "+/-" for cell in distinct)
    return missing - cells.DASHES - {"--"} if is_signed else missing


def _note_missing(data: ColumnData, text: pd.Series, missing: set[str], column: Column) -> None:
    """Name the text that is dropped. NA surprises nobody."""
    dropped = {cell for cell in missing if not cells.is_plainly_missing(cell)}
    if column.kind in ("id", "label", "group"):
        dropped |= missing & cells.DASHES
    elif column.kind not in NUMERIC:
        return
    if dropped:
        data.notices.append(no_value_notice(text[text.isin(dropped)]))


def no_value_notice(dropped: pd.Series) -> str:
    """Which cells were read as missing, how many of each, and where. The index holds their lines."""
    return f"{counted(dropped)} read as no value, on {lines_text(dropped.index)}."


def _note_kept(data: ColumnData, distinct: list[str], missing: set[str]) -> None:
    """Name the text that looks as if it should be dropped, and is not."""
    doubtful = (cell for cell in distinct if cell not in missing and cells.is_missing(cell, "group"))
    if kept := [cell for cell in doubtful if cell.strip("-–—")]:
        data.notices.append(f"{phrases.listing(kept)} kept as a value, since every row needs one.")


def _count_formulas(data: ColumnData, text: pd.Series) -> None:
    """One fault for all of a column's formulas, since one step mends them."""
    lines = text.index[text == cells.UNSTORED]
    message = (
        f"{phrases.count(len(lines), 'formula has', 'formulas have')} no stored value ({lines_text(lines)}). "
        "Open the workbook in a spreadsheet and save it again."
    )
    data.faults = [(int(lines[0]), message), *(fault for fault in data.faults if fault[0] not in lines)]


def spellings(values: pd.Series) -> list[list[str]]:
    """The sets of values that differ only in case, width or a closing full stop, each with its commonest first."""
    alike: dict[str, list[str]] = {}
    for value in values.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        alike.setdefault(numbers.tidy(value).casefold().rstrip("."), []).append(value)
    return [names for names in alike.values() if len(names) > 1]


def _is_one_word(names: list[str]) -> bool:
    """Whether case can mean nothing here, as in Lung and LUNG. It can in the genotypes Aa and AA."""
    names = [numbers.tidy(name).rstrip(".") for name in names]
    if len(set(names)) == 1 or names[0].lower() in _SHORT_WORDS:
        return True
    is_usual = all(name in (name.lower(), name.upper(), name.title(), name.capitalize()) for name in names)
    letters = re.sub(r"(.)\1", "", names[0].lower())  # less the pairs of alleles
    return bool(re.search(r"[^\W\d]{5}" if not is_usual else r"[^\W\d]{2}", letters)) and len(names[0]) > 2


def _one_spelling(data: ColumnData, column: Column) -> None:
    """Give each word its commonest spelling, and say so."""
    alike = [names for names in spellings(data.values) if column.kind == "gene" or _is_one_word(names)]
    if changes := {other: first for first, *others in alike for other in others}:
        data.values = each(data.values, lambda value: changes.get(value, value))
        data.notices.append(f"{phrases.listing(f'{old} read as {new}' for old, new in changes.items())}.")


def _check_ids(data: ColumnData) -> None:
    """A column of floats saves the id 12 as 12.0."""
    ids = data.values.unique().tolist()
    decimals = [id for id in ids if _DECIMAL.fullmatch(id)]
    whole = {id: id[:-2] for id in decimals if _FLOAT_ID.fullmatch(id)}
    if whole and len(whole) == len(decimals) and set(whole.values()).isdisjoint(ids):
        data.values = each(data.values, lambda id: whole.get(id, id))
        saved, read = next(iter(whole.items()))
        data.notices.append(f"{phrases.count(len(whole), 'id')} saved as a decimal, such as {saved}, read as {read}.")
