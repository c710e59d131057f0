"""Codes such as -999, which statistics packages and registries write where there is no value."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gaia_core.errors import Option, Problem, Question, setting
from gaia_core.files import cells
from gaia_core.files.asking import Draft
from gaia_core.files.columns import each, no_value_notice
from gaia_core.files.grid import Grid
from gaia_core.files.receipt import lines_text
from gaia_core.files.schema import fold

_USUAL = re.compile(r"-?(9+(\.9+)?|9+[78]|8{2,}|7{2,})|-[178]")
_FEWEST_OTHERS = 5  # rows, below which nothing is far from the rest
_BEYOND_THE_TAIL = 7  # the top value of a skewed marker lies this far out about once in a thousand
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


def code_texts(missing: object) -> list[str]:
    """The `missing` argument of a public function as `VALUE` or `COLUMN=VALUE` texts.

    >>> code_texts(-999), code_texts({"model": [98, 99]})
    (['-999'], ['model=98', 'model=99'])
    """
    if isinstance(missing, Mapping):
        return [f"{column}={code}" for column, codes in missing.items() for code in code_texts(codes)]
    is_several = isinstance(missing, Iterable) and not isinstance(missing, str)
    return [str(code) for code in (missing if is_several else [missing])]  # type: ignore[attr-defined]


def without_codes(grid: Grid, headers: Collection[str], missing: Iterable[str]) -> Grid:
    """The grid with the user's codes for no value emptied in these columns. Its receipt counts them.

    A code is `VALUE`, or `COLUMN=VALUE` for one column. Where a code for all is a usual value in one of several
    columns that hold it, as 99 is among days, the user is asked about that column.
    """
    codes = [code_for(grid, text) for text in missing]
    keys = {header: each(grid.cells[header], _key) for header in headers} if codes else {}
    for column, code in filter(lambda pair: pair[1], codes):
        holders = [header for header in keys if column in ("", header) and (keys[header] == code).any()]
        for header in holders:
            text, is_code = grid.cells[header], keys[header] == code
            question = _if_usual_value(grid, header, keys[header], code) if not column else None
            if question and (len(holders) > 1 or question.key in grid.answers.by_key):
                answer, grid = grid.settle(question)
                if answer == "number":
                    continue
            receipt = grid.receipt.noting(f"in {header}, {no_value_notice(each(text[is_code], cells.clean))}")
            grid = replace(grid, cells=grid.cells.assign(**{header: text.mask(is_code, "")}), receipt=receipt)
    return grid


def code_for(grid: Grid, text: str) -> tuple[str, str]:
    """The header that a code is for, or "" if it is for all, and the code's key."""
    column, _, code = text.rpartition("=")
    if fold(column) and (_NUMBER.fullmatch(_key(code)) or fold(column) in map(fold, grid.headers)):
        return grid.header(column.strip()), _key(code)
    return "", _key(text)


def _key(cell: str) -> str:
    """-999 is also -999.000 and −999,0."""
    key = cells.value_key(cells.clean(cell))
    return f"{float(key.replace(',', '.')):z.15g}" if _NUMBER.fullmatch(key) else key


def _if_usual_value(grid: Grid, header: str, keys: pd.Series, code: str) -> Question | None:
    others = pd.to_numeric(keys[keys != code], errors="coerce").dropna()
    if not _NUMBER.fullmatch(code) or others.nunique() < _FEWEST_OTHERS:
        return None
    if not others.min() < float(code) < others.max():
        return None
    lines = keys.index[keys == code]
    cause = (
        f"{code} is named as a code for no value, but here, on {lines_text(lines)}, it lies among the other values, "
        f"which run from {others.min():g} to {others.max():g}. A code for one column is named as COLUMN={code}."
    )
    options = [Option("missing", f"In {header} too, it means no value."), Option("number", "Here it is a real value.")]
    return Question(Problem(cause, grid.file, int(lines[0]), header), f"{header}:{code}", options)


def likely_codes(values: pd.Series) -> list[float]:
    """The usual codes that lie further out than the other values reach, or are alone in being negative.

    >>> likely_codes(pd.Series([0, 10, 40, 60, 80, 95, 99, -9, 999]))
    [-9.0, 999.0]
    >>> likely_codes(pd.Series([0.4, 0.9, 1, 1.5, 2, 2.5, 4, 6, 9, 17, 35, 99]))
    []
    """
    counts = values.value_counts(sort=False)
    candidates = counts.index[(counts.index < 0) | (counts.index >= 9)]
    candidates = candidates[np.isin(np.floor(np.abs(candidates)) % 10, (1, 7, 8, 9))]
    codes = [float(value) for value in candidates if _USUAL.fullmatch(f"{value:.15g}")]
    others = values[~values.isin(codes)].dropna()
    if not codes or len(others) < _FEWEST_OTHERS or others.nunique() < 2:
        return []
    return [code for code in codes if _stands_out(code, counts[code], others)]


def _stands_out(code: float, times: int, others: pd.Series) -> bool:
    low, high = others.min(), others.max()
    if code < 0 <= low and others.nunique() >= _FEWEST_OTHERS:  # so not a scale of -1, 0 and 1
        return True
    is_far = max(low - code, code - high) > high - low
    is_spike = times >= max(3, 3 * others[others != 0].value_counts().max())
    if is_spike and (abs(code) > 100 or not low < code < high):  # few true values are exactly 999 again and again
        return True
    if not is_far or low < 0 or not 10 < code < 100:
        return is_far
    tail = np.log1p(others.nlargest(max(len(others) // 4, _FEWEST_OTHERS)))
    return times**2 * (np.log1p(code) - tail.max()) > _BEYOND_THE_TAIL * (tail.mean() - tail.min())


def codes(draft: Draft, name: str) -> None:
    """The doubt that a number is a code for no value."""
    values = draft.values[name]
    likely = likely_codes(values)
    others = values[~values.isin(likely)]
    for code in likely:
        text, lines = f"{code:.15g}", values.index[values == code]
        cause = (
            f"{text} on {lines_text(lines)} looks like a code for no value. "
            f"The other values run from {others.min():g} to {others.max():g}."
        )
        shortcut = setting("missing", f"{draft.headers[name]}={text}") if draft.takes_codes else ""
        options = [Option("number", f"{text} is a real value."), Option("missing", "It means no value.", shortcut)]
        if draft.ask(f"{name}:{text}", cause, options, name, lines[0]) == "missing":
            draft.note(name, no_value_notice(draft.text(name)[lines]))
            draft.values.loc[lines, name] = np.nan
