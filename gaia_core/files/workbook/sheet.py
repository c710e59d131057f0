"""What the three workbook formats have in common."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from gaia_core.files.formats import Row, cell_text, check_shape
from gaia_core.files.source import Source, check_size

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # the parts of a number format that are shown as they stand


class Merge(NamedTuple):
    """A merged cell: its first and last line, and the index of its first column."""

    first: int
    last: int
    column: int


@dataclass(frozen=True)
class Sheet:
    """The rows that hold anything. `merges` are the merged cells whose value was given to each of their rows."""

    name: str
    hidden: bool
    rows: list[Row]
    merges: list[Merge]
    hidden_rows: frozenset[int]


@dataclass
class Budget:
    """Counts a workbook's cells and text as they are made, since a small file can declare any amount of both."""

    source: Source
    limit: int
    cells: int = 0
    characters: int = 0

    def spend(self, line: int, cells: int, characters: int = 0) -> None:
        self.cells += cells
        self.characters += characters
        check_shape(self.source, line - 1, 0)
        check_shape(self.source, 1, self.cells)
        check_size(self.source.name, self.characters, self.limit)


def shown(value: Any, number_format: str) -> str:
    """A cell that shows 47.8% holds 0.478, so the percent sign has to be put back. One in quotes does not scale."""
    if type(value) not in (int, float):
        return cell_text(value)
    if "%" not in number_format:
        return cell_text(value).removesuffix(".0")
    return f"{value * 100 if '%' in _LITERAL.sub('', number_format) else value:.15g}%"


def make_sheet(
    name: str, hidden: bool, rows: Iterable[Row], merges: Iterable[Merge], hidden_rows: Iterable[int], budget: Budget
) -> Sheet:
    """A cell merged down several rows belongs to each of them. One merged across stays in its first column."""
    filled = {}
    for line, cells in rows:
        is_filled = any(cell.strip() for cell in cells)
        budget.spend(line if is_filled else 1, len(cells), sum(map(len, cells)))
        if is_filled:
            while not cells[-1].strip():  # a stray space far to the right would widen every row
                cells.pop()
            filled[line] = cells
    spread, end = [], max(filled, default=0)
    for merge in merges:
        value = "".join(filled.get(merge.first, [])[merge.column : merge.column + 1])
        below = range(merge.first + 1, min(merge.last, end) + 1)
        budget.spend(1, len(below) * (merge.column + 1), len(below) * len(value))
        if value and (others := [filled[line] for line in below if line in filled]):
            spread.append(merge)
            for cells in others:
                cells += [""] * (merge.column + 1 - len(cells))
                cells[merge.column] = value
    return Sheet(name, hidden, list(filled.items()), sorted(spread), frozenset(hidden_rows))
