"""Rows of text out of the formats that are not delimited text: xlsx, Parquet and JSONL."""

import datetime
import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

from gaia_core.errors import InputError
from gaia_core.files.source import MAX_BYTES, Source, check_size

MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000

Row = tuple[int, list[str]]  # its line in the file, and its cells


def check_shape(source: Source, rows: int, columns: int) -> None:
    """Refuse a table past the limit of rows or cells."""
    if rows > MAX_ROWS:
        raise source.error(f"has more than the limit of {MAX_ROWS:,} rows.")
    if rows * columns > MAX_CELLS:
        raise source.error(f"has more than the limit of {MAX_CELLS:,} cells.")


def _text(value: Any) -> str:
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, list):
        return ";".join(_text(item) for item in value)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _sheet_text(cell: Any) -> str:
    """A cell that shows 47.8% holds 0.478, so the percent sign has to be put back."""
    if type(cell.value) in (int, float) and "%" in cell.number_format.replace('"%"', "").replace("\\%", ""):
        return f"{cell.value * 100:.15g}%"
    return _text(cell.value)


def xlsx_sheets(source: Source, limit: int = MAX_BYTES) -> list[list[Row]]:
    """The rows of each visible sheet."""
    import openpyxl

    data = io.BytesIO(source.unpacked(limit))
    sheets, cells = [], 0
    try:
        check_size(source.name, sum(member.file_size for member in zipfile.ZipFile(data).infolist()), limit)
        for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()
            rows: list[Row] = []
            for line, row in enumerate(sheet.iter_rows(), start=1):
                cells += len(row)
                check_shape(source, line - 1, cells // line)
                rows.append((line, [_sheet_text(cell) for cell in row]))
            sheets.append(rows)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise source.error("is not a whole xlsx workbook. It may have been cut short.") from error
    return sheets


def parquet_rows(source: Source, limit: int = MAX_BYTES) -> list[Row]:
    """The header and the rows, numbered as they would be in a CSV file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        data = pa.BufferReader(source.unpacked(limit))
        meta = pq.read_metadata(data)
        check_shape(source, meta.num_rows, 1)
        groups = [meta.row_group(index) for index in range(meta.num_row_groups)]
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        check_shape(source, 1, sum(chunk.num_values for chunk in chunks))
        check_size(source.name, sum(chunk.total_uncompressed_size for chunk in chunks), limit)
        # Read as dictionaries, a long text that is repeated a million times is held once until it has been counted.
        table = pq.ParquetFile(data, read_dictionary=[column.path for column in meta.schema]).read()
        columns = {name: _arrow_text(table[name]) for name in table.column_names if not name.startswith("__index_")}
    except (pa.ArrowException, OSError, KeyError) as error:
        raise source.error("is not a whole Parquet file. It may have been cut short.") from error
    check_size(source.name, sum(sum(map(len, cells)) for cells in columns.values()), limit)
    return [(1, list(columns)), *enumerate(map(list, zip(*columns.values(), strict=True)), start=2)]


def _arrow_text(column: Any) -> list[str]:
    cells: list[str] = []
    for chunk in column.chunks:
        if hasattr(chunk, "dictionary"):
            words = [_text(value) for value in chunk.dictionary.to_pylist()]
            cells += ["" if index is None else words[index] for index in chunk.indices.to_pylist()]
        else:
            cells += map(_text, (chunk.cast("string") if chunk.type == "float" else chunk).to_pylist())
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
            yield line, {name: _text(value) for name, value in record.items()}
        except json.JSONDecodeError as error:
            raise source.error(
                f"is not one whole JSON object on a line: {error.msg}.", line, f"character {error.colno}"
            ) from error
        except RecursionError as error:
            raise source.error("is nested too deeply to be a table row.", line) from error
