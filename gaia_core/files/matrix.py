"""Big tables of numbers, a row at a time. Layout and number spelling are the shared reader's."""

import math
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol

import numpy as np
import pyarrow as pa

from gaia_core.errors import Problem
from gaia_core.files import cells, formats, numbers, workbook
from gaia_core.files.receipt import Receipt
from gaia_core.files.rows import Rows, open_rows, text_rows
from gaia_core.files.schema import Column
from gaia_core.files.source import MB, Source

MAX_BYTES = 500 * MB
MAX_VALUES = 125_000_000  # 500 MB in single precision
HEAD_ROWS = 50  # by which a column's kind and the decimal mark are told
_LONGEST_LINE = 8 * MB
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", "")
_NUMBER_LIKE = re.compile(r"[+-]?([\d.,][\d.,' ]*(e[+-]?\d+)?%?|inf(inity)?)", re.IGNORECASE)
_NUMBER = Column("value", "Value", "number")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+") for mark in ".,"}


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
    receipt: Receipt

    def head(self, index: int) -> list[str]:
        """A column's first cells."""

    def lines(self, ids: Sequence[int], values: Sequence[int], *, counts: bool = False) -> Iterator[Line]:
        """The rows, with the columns at `ids` as text and those at `values`, which ascend, as numbers.

        If they are known to be `counts`, a 2.362 or 2,362 that is otherwise in doubt is 2362.
        """


def open_sheet(source: Source, known: Collection[str], comment: str = "") -> Sheet:
    """Open any table. `known` folded column names tell the header from a title.

    In delimited text, lines that start with `comment` are no part of the table.
    """
    if source.suffix in (".parquet", ".pq") and not source.sheet:
        return _ParquetSheet(source)
    if source.suffix not in _TEXT_SUFFIXES or source.sheet or workbook.is_workbook(source):
        return _TextSheet(source, open_rows(source, known))
    text = source.text(MAX_BYTES)
    for start in range(0, len(text) - _LONGEST_LINE, _LONGEST_LINE):
        if all(text.find(end, start, start + _LONGEST_LINE) < 0 for end in "\n\r"):
            raise source.error(f"has a line longer than the limit of {_LONGEST_LINE // MB} MB.")
    if comment and text.startswith(comment):
        text = re.sub(rf"(?m)^{re.escape(comment)}.*", "", text)  # emptied, so that lines keep their numbers
    return _TextSheet(source, text_rows(source, text, known))


def is_text(head: Sequence[str]) -> bool:
    """Whether a column that starts with these cells holds words and no number."""
    filled = (cell for cell in head if not cells.is_missing(cell, "number") and cell != cells.UNSTORED)
    first = next(filled, None)
    return first is not None and not any(_NUMBER_LIKE.fullmatch(numbers.tidy(cell)) for cell in chain([first], filled))


def check_shape(source: Source, rows: int, columns: int, values: int | None = None) -> None:
    """Refuse a matrix past the limit of rows, columns or numbers."""
    formats.check_shape(source, rows, 1)
    if columns > formats.MAX_COLUMNS:
        raise source.error(f"has more than the limit of {formats.MAX_COLUMNS:,} columns.")
    if (rows * columns if values is None else values) > MAX_VALUES:
        raise source.error(f"has more than the limit of {MAX_VALUES:,} numbers.")


def parse_numbers(row: Sequence[str], mark: numbers.Mark) -> tuple[np.ndarray, tuple[int, ValueError] | None]:
    """The cells as numbers, and the place and cause of the first that is none."""
    joined = "\0".join(row)
    if "_" not in joined and not (mark in (",", "?") and "." in joined):  # NumPy would read 1_0, and 1.234 as a decimal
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
            return values, (index, error)
    return values, None


def _problem(error: ValueError, file: str, line: int, column: str) -> Problem:
    code = "thousands_in_doubt" if isinstance(error, numbers.ThousandsInDoubt) else ""
    return Problem(str(error), file, line, column, code)


class _TextSheet:
    def __init__(self, source: Source, rows: Rows) -> None:
        self._head = list(islice(rows.body, HEAD_ROWS))
        self._rest, self._source, self._separator = rows.body, source, rows.separator
        self.header = [cells.clean(name) for name in rows.header]
        self.receipt = rows.receipt
        check_shape(source, 1, len(self.header))
        if not self._head:
            raise source.error("has a header but no rows.")

    def head(self, index: int) -> list[str]:
        return [cells.clean(row[index]) if index < len(row) else "" for _, row in self._head]

    def lines(self, ids: Sequence[int], values: Sequence[int], *, counts: bool = False) -> Iterator[Line]:
        seen = [row[index].strip() for _, row in self._head for index in values[:500] if index < len(row)]
        mark, is_settled = numbers.decimal_mark(seen, self._separator), _has_marks(seen)
        total = 0
        for count, (line, row) in enumerate(chain(self._head, self._rest), start=1):
            while not row[-1]:
                row.pop()
            names = tuple(cells.clean(row[index]) if index < len(row) else "" for index in ids)
            total += len(row)
            check_shape(self._source, count, 1, total)
            texts = [row[index] for index in values[: bisect_left(values, len(row))]]
            if not is_settled and _has_marks(texts):  # all were whole numbers so far
                mark, is_settled = numbers.decimal_mark([*seen, *map(str.strip, texts)], self._separator), True
            vector, fault = parse_numbers(_ungrouped(texts, mark) if counts else texts, mark)
            problem = _problem(fault[1], self.receipt.place, line, self.header[values[fault[0]]]) if fault else None
            yield Line(line, names, vector, self._too_long(line, row) or problem)

    def _too_long(self, line: int, row: list[str]) -> Problem | None:
        if not "".join(row[len(self.header) :]).strip():
            return None
        hint = " A decimal comma needs quotation marks." if self._separator == "," else ""
        return Problem(f"has {len(row)} cells where the header has {len(self.header)}.{hint}", self._source.name, line)


def _has_marks(row: Sequence[str]) -> bool:
    joined = "".join(row)
    return "." in joined or "," in joined


def _ungrouped(row: list[str], mark: numbers.Mark) -> list[str]:
    """The row without the signs between thousands, which are whichever the decimal mark is not."""
    sign = "." if mark in (",", "?") else ","
    if sign not in "".join(row):
        return row
    return [cell.replace(sign, "") if _GROUPED[sign].fullmatch(cell.strip()) else cell for cell in row]


class _ParquetSheet:
    """Read a column at a time, never through text. Lines and pandas' unnamed index are as in a CSV file."""

    def __init__(self, source: Source) -> None:
        table = formats.arrow_table(source, MAX_BYTES, MAX_VALUES)
        check_shape(source, table.num_rows, table.num_columns)
        if nested := [field.name for field in table.schema if pa.types.is_nested(field.type)]:
            raise source.error("holds lists or records. Give each dimension a column of its texts.", column=nested[0])
        names = ["" if name.startswith("__index_") else cells.clean(name) for name in table.column_names]
        order = sorted(range(len(names)), key=lambda index: names[index] != "")
        self._source, self._table = source, table.select(order)
        self.header = [names[index] for index in order]
        self.receipt = Receipt(source.name)

    def head(self, index: int) -> list[str]:
        return [cells.clean(formats.cell_text(value)) for value in self._table[index][:HEAD_ROWS].to_pylist()]

    def lines(self, ids: Sequence[int], values: Sequence[int], *, counts: bool = False) -> Iterator[Line]:
        numbers = np.empty((self._table.num_rows, len(values)), order="F")
        faults: dict[int, Problem] = {}
        for place, index in enumerate(values):
            column = self._table.column(index)
            if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
                numbers[:, place] = column.to_numpy()
                continue
            codes, texts = _coded(column)
            parsed = [parse_numbers([text], ".") for text in texts]
            numbers[:, place] = np.array([number[0] for number, _ in parsed])[codes]
            causes = {code: fault[1] for code, (_, fault) in enumerate(parsed) if fault}
            for row in np.flatnonzero(np.isin(codes, list(causes))).tolist():
                if row not in faults:
                    faults[row] = _problem(causes[codes[row]], self._source.name, row + 2, self.header[index])
        keys = [_coded(self._table.column(index)) for index in ids]
        for row, vector in enumerate(numbers):
            yield Line(row + 2, tuple(texts[codes[row]] for codes, texts in keys), vector, faults.get(row))


def _coded(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """Each row's index into the column's distinct texts, of which the last is the empty one."""
    if pa.types.is_null(column.type):
        return np.full(len(column), -1), [""]
    coded = column.dictionary_encode().unify_dictionaries().combine_chunks()
    texts = ["" if value is None else cells.clean(str(value)) for value in coded.dictionary.to_pylist()]
    return coded.indices.fill_null(-1).to_numpy(), [*texts, ""]
