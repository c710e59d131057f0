"""Numbers such as -999, which statistics packages and registries write where there is no value."""

import re

import pandas as pd

from gaia_core.files.reader import TableData
from gaia_core.files.receipt import lines_text

_CODE = re.compile(r"-?(9+(\.9+)?|9{2,}[78]|8{3,}|7{3,})|-1")
_FEWEST_OTHERS = 5  # rows, below which nothing is far from the rest


def likely_codes(values: pd.Series) -> list[float]:
    """The usual codes that lie further from the other values than those span, or are alone in being negative.

    >>> likely_codes(pd.Series([0, 10, 40, 60, 80, 95, 99, -9, 999]))
    [-9.0, 999.0]
    """
    values = values.dropna()
    codes = [float(value) for value in values.unique() if _CODE.fullmatch(f"{value:.15g}")]
    others = values[~values.isin(codes)]
    if len(others) < _FEWEST_OTHERS or others.nunique() < 2:
        return []
    low, high = others.min(), others.max()
    is_unsigned = low >= 0 and others.nunique() >= _FEWEST_OTHERS  # so not a scale of -1, 0 and 1
    return [code for code in codes if max(low - code, code - high) > high - low or (is_unsigned and code < 0)]


def code_remarks(data: TableData, header: str) -> list[str]:
    """A remark on each number in a column that may stand for no value."""
    values = data.frame[header]
    codes = likely_codes(values)
    others = values[~values.isin(codes)]
    return [
        f"in {header}, {code:.15g} on {lines_text(data.places['line'][values == code])} is used as a number, though "
        f"the others run from {others.min():g} to {others.max():g}. If it means no value, name it with --missing."
        for code in codes
    ]
