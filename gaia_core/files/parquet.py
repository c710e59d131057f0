"""A Parquet table of numbers, read a column at a time and never through text."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gaia_core.errors import Problem
from gaia_core.files import cells
from gaia_core.files.matrix import MAX_BYTES, Line, check_shape, parse_numbers
from gaia_core.files.source import Source, check_size


class ParquetSheet:
    """Rows are numbered as they would be in a CSV file."""

    header_line: int | None = None

    def __init__(self, source: Source) -> None:
        self._source = source
        try:
            data = pa.BufferReader(source.unpacked(MAX_BYTES))
            meta = pq.read_metadata(data)
            check_shape(source, meta.num_rows, meta.num_columns)
            if nested := [field.name for field in meta.schema.to_arrow_schema() if pa.types.is_nested(field.type)]:
                raise source.error("holds lists or records. Give each dimension a column of its own.", column=nested[0])
            groups = map(meta.row_group, range(meta.num_row_groups))
            unpacked = sum(g.column(i).total_uncompressed_size for g in groups for i in range(g.num_columns))
            fixed = sum(column.length for column in meta.schema if column.physical_type == "FIXED_LEN_BYTE_ARRAY")
            check_size(source.name, max(unpacked, fixed * meta.num_rows), MAX_BYTES)
            # As a dictionary, a long text that is repeated a million times is held once.
            texts = [column.path for column in meta.schema if column.physical_type == "BYTE_ARRAY"]
            self._table = pq.ParquetFile(data, read_dictionary=texts).read()
        except (pa.ArrowException, OSError, KeyError) as error:
            raise source.error("is not a whole Parquet file. It may have been cut short.") from error
        self.header = ["" if name.startswith("__index_") else cells.clean(name) for name in self._table.column_names]

    def lines(self, ids: Sequence[int], values: Sequence[int]) -> Iterator[Line]:
        matrix = np.empty((self._table.num_rows, len(values)), order="F")
        faults: dict[int, Problem] = {}
        for place, index in enumerate(values):
            column = self._table.column(index)
            if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
                matrix[:, place] = column.to_numpy()
                continue
            codes, texts = _coded(column)
            parsed = [parse_numbers([text], ".") for text in texts]
            matrix[:, place] = np.array([number[0] for number, _ in parsed])[codes]
            causes = {code: fault[1] for code, (_, fault) in enumerate(parsed) if fault}
            for row in np.flatnonzero(np.isin(codes, list(causes))).tolist():
                if row not in faults:
                    faults[row] = Problem(causes[codes[row]], self._source.name, row + 2, self.header[index])
        keys = [_coded(self._table.column(index)) for index in ids]
        for row, vector in enumerate(matrix):
            yield Line(row + 2, tuple(texts[codes[row]] for codes, texts in keys), vector, faults.get(row))


def _coded(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """Each row's index into the column's distinct texts, of which the last is the empty one."""
    if pa.types.is_null(column.type):
        return np.full(len(column), -1), [""]
    coded = column.dictionary_encode().unify_dictionaries().combine_chunks()
    texts = ["" if value is None else cells.clean(str(value)) for value in coded.dictionary.to_pylist()]
    return coded.indices.fill_null(-1).to_numpy(), [*texts, ""]
