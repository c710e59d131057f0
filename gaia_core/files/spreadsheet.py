"""Frames as CSV that a spreadsheet opens safely and that our reader reads back the same."""

import re
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-](\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?%?")


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def _guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text, with numbers unrounded and missing values empty."""
    return frame.astype(object).map(_cell).astype(object)


def to_csv(frame: pd.DataFrame, *, header: bool = True) -> bytes:
    """UTF-8 CSV in which text that would run as a formula has an apostrophe before it, and numbers stay numbers."""
    text = as_text(frame).map(_guard).rename(columns=lambda name: _guard(str(name)))
    return text.to_csv(index=False, header=header, lineterminator="\n").encode()
