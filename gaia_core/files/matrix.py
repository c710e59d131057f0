"""Big tables of numbers, a row at a time. Layout and number spelling are the shared reader's."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol

import numpy as np

from gaia_core.errors import Problem
from gaia_core.files import cells, formats, grid, numbers
from gaia_core.files.schema import Column
from gaia_core.files.source import MB, Source

MAX_BYTES = 500 * MB
MAX_VALUES = 125_000_000  # 500 MB in single precision
MAX_COLUMNS = 200_000
_LONGEST_LINE = 8 * MB
_SAMPLED_ROWS = 50  # to settle the decimal mark
_NUMBER = Column("value", "Value", "number")


@dataclass(frozen=True, eq=False)
class Line:
    """One row: its ids, and its numbers, which are NaN where a cell is empty and from any text that `fault` names."""

    number: int | None
    ids: tuple[str, ...]
    values: np.ndarray
    fault: Problem | None = None


class Sheet(Protocol):
    """A table whose header has been read. Its rows can be gone through once."""

    header: list[str]
    header_line: int | None

    def lines(self, ids: Sequence[int], values: Sequence[int]) -> Iterator[Line]:
        """The rows, with the columns at `ids` as text and those at `values`, which ascend, as numbers."""


def open_sheet(source: Source, known: Collection[str]) -> Sheet:
    """Open CSV, TSV, Parquet, xlsx or JSONL. `known` folded column names help to tell the header from a title."""
    if source.suffix in (".parquet", ".pq"):
        from gaia_core.files.parquet import ParquetSheet

        return ParquetSheet(source)
    if source.suffix not in (".csv", ".tsv", ".txt", ".tab", ""):
        table = grid.read_grid(source, known)
        rows = zip(table.cells.index, table.cells.to_numpy().tolist(), strict=True)
        return _TextSheet(source, grid.Layout(table.separator, table.header_line, list(table.cells.columns)), rows)
    text = source.text(MAX_BYTES)
    for start in range(0, len(text) - _LONGEST_LINE, _LONGEST_LINE):
        if all(text.find(end, start, start + _LONGEST_LINE) < 0 for end in "\n\r"):
            raise source.error(f"has a line longer than the limit of {_LONGEST_LINE // MB} MB.")
    if not text.strip():
        raise source.error("is empty.")
    layout = grid.find_layout(source, text, known)
    return _TextSheet(
        source, layout, islice(grid.split_rows(source, text, layout.separator, layout.header_line), 1, None)
    )


def check_shape(source: Source, rows: int, columns: int, values: int | None = None) -> None:
    """Refuse a matrix past the limit of rows, columns or numbers."""
    formats.check_shape(source, rows, 1)
    if columns > MAX_COLUMNS:
        raise source.error(f"has more than the limit of {MAX_COLUMNS:,} columns.")
    if (rows * columns if values is None else values) > MAX_VALUES:
        raise source.error(f"has more than the limit of {MAX_VALUES:,} numbers.")


def parse_numbers(row: Sequence[str], mark: numbers.Mark) -> tuple[np.ndarray, tuple[int, str] | None]:
    """The cells as numbers, and the place and cause of the first that is none."""
    joined = "\0".join(row)
    if "_" not in joined and not (mark == "," and "." in joined):  # NumPy would read 1_0, and 1.234 as a decimal
        try:
            plain = joined.replace(",", ".").split("\0") if mark == "," else row
            if len(plain) == len(row):
                return np.array(plain, dtype=float), None
        except ValueError:
            pass
    values = np.full(len(row), math.nan)
    for index, cell in enumerate(row):
        try:
            values[index] = cells.parse(cells.clean(cell), _NUMBER, mark) if cell else math.nan
        except ValueError as error:
            return values, (index, str(error))
    return values, None


class _TextSheet:
    def __init__(self, source: Source, layout: grid.Layout, rows: Iterable[formats.Row]) -> None:
        rows = iter(rows)
        self._head = list(islice(rows, _SAMPLED_ROWS))
        self._rest, self._source, self._separator = rows, source, layout.separator
        self.header = [cells.clean(name) for name in layout.header]
        self.header_line: int | None = layout.header_line
        check_shape(source, 1, len(self.header))
        if not self._head:
            raise source.error("has a header but no rows.")
        if all(len(row) == len(self.header) + 1 for _, row in self._head) and any(row[-1] for _, row in self._head):
            self.header.insert(0, "")  # R gives its row names no header cell

    def lines(self, ids: Sequence[int], values: Sequence[int]) -> Iterator[Line]:
        sample = (row[index].strip() for _, row in self._head for index in values[:500] if index < len(row))
        mark = numbers.decimal_mark(sample, self._separator)
        total = 0
        for count, (line, row) in enumerate(chain(self._head, self._rest), start=1):
            while not row[-1]:
                row.pop()
            names = tuple(cells.clean(row[index]) if index < len(row) else "" for index in ids)
            total += len(row)
            check_shape(self._source, count, 1, total)
            vector, fault = parse_numbers([row[index] for index in values[: bisect_left(values, len(row))]], mark)
            problem = Problem(fault[1], self._source.name, line, self.header[values[fault[0]]]) if fault else None
            yield Line(line, names, vector, self._too_long(line, row) or problem)

    def _too_long(self, line: int, row: list[str]) -> Problem | None:
        if not "".join(row[len(self.header) :]).strip():
            return None
        hint = " A decimal comma needs quotation marks." if self._separator == "," else ""
        return Problem(f"has {len(row)} cells where the header has {len(self.header)}.{hint}", self._source.name, line)
