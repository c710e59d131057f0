"""Rows that sit among the data but are none: units, totals, and the header again."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from gaia_core.files.columns import each
from gaia_core.files.schema import Column, fold

_TOTAL = re.compile(r"(grand_)?totals?")
_SUMMARY = re.compile(
    r"((grand_|sub_?)?totals?|sum|mean|average|avg|median|overall|sd|stdev|gesamt|summe|mittelwert)"
    r"(_(all|overall))?(_n_\d+)?"
)
_SUBTOTAL = re.compile(r".+ (sub-?)?total", re.IGNORECASE)
_FEWEST_SUMMED = 4  # rows
_CLOSE = 0.005  # as a mean is, when rounded to three digits
_MAY_BE_SUMMARY = r"(?i)tota|sum|me[ad]|av[eg]|overall|sd|stdev|gesamt|mittel"


def margins(
    text: pd.DataFrame, columns: Mapping[str, Column], headers: Mapping[str, str], key: str, verbatim: bool
) -> dict[str, pd.Index]:
    """The lines to leave out, by reason. `text` has cleaned cells under our names, and `key` names the rows."""
    if len(text) < 2 or not columns:
        return {}
    labels = [name for name, column in columns.items() if not column.is_float]
    first, last = text.iloc[0], text.iloc[-1]
    is_units = bool(labels) and not "".join(first[labels]).strip("- ") and not re.search(r"\d", "".join(first))
    is_total = pd.Series(False, text.index)
    is_total.iloc[-1] = bool(_TOTAL.fullmatch(fold("".join(last[labels]))))
    is_header = pd.Series(False, text.index)
    if not verbatim:
        if key in columns and columns[key].kind == "id":
            is_total |= _summary_rows(text, labels, key)
        is_header = (text == pd.Series(headers)[text.columns]).all(axis=1) & (len(columns) > 1)
    return {
        "as a row of units": text.index[: int(is_units and bool("".join(first)))],
        "as empty in every column that is used": text.index[: int(is_units and not "".join(first))],
        "as a total or summary of other rows": text.index[is_total],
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


def sums_up(numbers: pd.DataFrame) -> pd.Index:
    """The first or last line, if each of two or more numbers on it is the sum or the mean of its column's others.

    No name need say so, as pandas' "All" and a total in another language do not.

    >>> sums_up(pd.DataFrame({"n": [10, 20, 30, 45, 105], "rate": [1, 2, 4, 9, 4]})).tolist()
    [4]
    """
    if len(numbers) <= _FEWEST_SUMMED:
        return numbers.index[:0]
    found = []
    for line in numbers.index[[0, -1]]:
        others = numbers.drop(line)
        own = numbers.loc[line, others.head(1000).nunique() >= _FEWEST_SUMMED].dropna()
        is_close = [np.isclose(own, whole[own.index], _CLOSE, 0) for whole in (others.sum(), others.mean())]
        if len(own) > 1 and np.logical_or(*is_close).all():
            found.append(line)
    return pd.Index(found)
