"""Rows of text out of Parquet and JSONL, and the limits on any table's shape."""

import datetime
import io
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gaia_core.files.source import MAX_BYTES, Source, check_size

if TYPE_CHECKING:
    import pyarrow as pa

MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000
MAX_COLUMNS = 200_000

Row = tuple[int, list[str]]  # its line in the file, and its cells


def check_shape(source: Source, rows: int, columns: int) -> None:
    """Refuse a table past the limit of rows or cells."""
    if rows > MAX_ROWS:
        raise source.error(f"has more than the limit of {MAX_ROWS:,} rows.")
    if rows * columns > MAX_CELLS:
        raise source.error(f"has more than the limit of {MAX_CELLS:,} cells.")


def cell_text(value: Any) -> str:
    """A typed value as the text that a CSV file would have."""
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, list):
        return ";".join(cell_text(item) for item in value)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def arrow_table(source: Source, limit: int = MAX_BYTES, most_cells: int = MAX_CELLS) -> "pa.Table":
    """A Parquet file's table, refused by its own metadata if it is past a limit. Text comes as dictionaries."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        data = pa.BufferReader(source.unpacked(limit))
        meta = pq.read_metadata(data)
        check_shape(source, meta.num_rows, 1)
        groups = map(meta.row_group, range(meta.num_row_groups))
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        if max(sum(chunk.num_values for chunk in chunks), meta.num_rows * meta.num_columns) > most_cells:
            raise source.error(f"has more than the limit of {most_cells:,} cells.")
        fixed = sum(column.length for column in meta.schema if column.physical_type == "FIXED_LEN_BYTE_ARRAY")
        unpacked = sum(chunk.total_uncompressed_size for chunk in chunks)
        check_size(source.name, max(unpacked, fixed * meta.num_rows), limit)
        # As a dictionary, a long text that is repeated a million times is held once.
        texts = [column.path for column in meta.schema if column.physical_type == "BYTE_ARRAY"]
        return _with_range_index(pq.ParquetFile(data, read_dictionary=texts).read())
    except (pa.ArrowException, OSError, KeyError, TypeError, json.JSONDecodeError) as error:
        raise source.error("is not a whole Parquet file. It may have been cut short.") from error


def _with_range_index(table: "pa.Table") -> "pa.Table":
    """pandas keeps an index of evenly spaced numbers in the file's metadata, and not as a column."""
    import pyarrow as pa

    for index in (table.schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and (index["name"] or index["start"]) and index["name"] not in table.column_names:
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == table.num_rows:
                table = table.add_column(0, str(index["name"] or "__index_level_0__"), pa.array(numbers))
    return table


def parquet_rows(source: Source, limit: int = MAX_BYTES) -> list[Row]:
    """The header and the rows, numbered as in a CSV file. pandas' unnamed index comes first, as it would there."""
    table = arrow_table(source, limit)
    names = ["" if name.startswith("__index_") else name for name in table.column_names]
    order = sorted(range(len(names)), key=lambda index: names[index] != "")
    try:
        columns = [_arrow_text(table.column(index)) for index in order]
    except (ValueError, OverflowError) as error:
        raise source.error(f"holds a value that cannot be read ({error}).") from error
    check_size(source.name, sum(sum(map(len, cells)) for cells in columns), limit)
    return [(1, [names[index] for index in order]), *enumerate(map(list, zip(*columns, strict=True)), start=2)]


def _arrow_text(column: Any) -> list[str]:
    cells: list[str] = []
    for chunk in column.chunks:
        if hasattr(chunk, "dictionary"):
            words = [cell_text(value) for value in chunk.dictionary.to_pylist()]
            cells += ["" if index is None else words[index] for index in chunk.indices.to_pylist()]
        else:
            cells += map(cell_text, (chunk.cast("string") if chunk.type == "float" else chunk).to_pylist())
    return cells


def jsonl_rows(source: Source, limit: int = MAX_BYTES) -> list[Row]:
    """The keys of all objects as a header, then one row an object."""
    names: dict[str, None] = {}
    records: list[tuple[int, dict[str, str]]] = []
    for line, record in _json_objects(source, limit):
        names.update(dict.fromkeys(record))
        records.append((line, record))
        check_shape(source, len(records), len(names))
    if not names:
        raise source.error("is empty.")
    return [(1, list(names)), *((line, [record.get(name, "") for name in names]) for line, record in records)]


def _json_objects(source: Source, limit: int) -> Iterator[tuple[int, dict[str, str]]]:
    for line, text in enumerate(io.StringIO(source.text(limit), newline=None), start=1):
        if not text.strip():
            continue
        try:
            record = json.loads(text, parse_float=str, parse_int=str)  # numbers keep their digits
            if not isinstance(record, dict):
                raise source.error("each line must be one JSON object.", line)
            yield line, {name: cell_text(value) for name, value in record.items()}
        except json.JSONDecodeError as error:
            raise source.error(
                f"is not one whole JSON object on a line: {error.msg}.", line, f"character {error.colno}"
            ) from error
        except RecursionError as error:
            raise source.error("is nested too deeply to be a table row.", line) from error
