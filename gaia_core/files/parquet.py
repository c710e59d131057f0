"""A Parquet table of numbers, read a column at a time and never through text."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from gaia_core.errors import Problem
from gaia_core.files import cells, formats, matrix
from gaia_core.files.matrix import Line, parse_numbers
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source


class ParquetSheet:
    """Rows are numbered as they would be in a CSV file, and pandas' unnamed index comes first, as it would there."""

    def __init__(self, source: Source) -> None:
        table = formats.arrow_table(source, matrix.MAX_BYTES, matrix.MAX_VALUES)
        matrix.check_shape(source, table.num_rows, table.num_columns)
        if nested := [field.name for field in table.schema if pa.types.is_nested(field.type)]:
            raise source.error("holds lists or records. Give each dimension a column of its own.", column=nested[0])
        names = ["" if name.startswith("__index_") else cells.clean(name) for name in table.column_names]
        order = sorted(range(len(names)), key=lambda index: names[index] != "")
        self._source, self._table = source, table.select(order)
        self.header = [names[index] for index in order]
        self.receipt = Receipt(source.name)

    def head(self, index: int) -> list[str]:
        return [cells.clean(formats.cell_text(value)) for value in self._table[index][: matrix.HEAD_ROWS].to_pylist()]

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
                    faults[row] = Problem(causes[codes[row]], self._source.name, row + 2, self.header[index])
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
