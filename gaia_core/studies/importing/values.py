"""Telling a column of numbers from one of classes, and saying on the receipt how it was read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from gaia_core.files.cells import value_key
from gaia_core.files.grid import Grid

FEW_VALUES = 5  # an outcome with no more may be coded classes, so the receipt says that it is read as a measurement
NUMBER = re.compile(r"[-+−]?[\d.,' ]*\d(e[-+]?\d+)?\s*%?", re.IGNORECASE)


def is_measurement(counts: Mapping[str, int]) -> bool:
    """Whether a column with these values is a number with more than two values, apart from a few slips."""
    numeric = {value: n for value, n in counts.items() if NUMBER.fullmatch(value)}
    return len(set(map(value_key, numeric))) > 2 and 2 * sum(numeric.values()) > sum(counts.values())


def noting(grid: Grid, header: str, facts: Iterable[str]) -> Grid:
    """The grid with these facts about one column on its receipt."""
    return replace(grid, receipt=grid.receipt.noting(*(f"in {header}, {fact}" for fact in facts)))
