"""A file of cells as batches of the few columns that we use, whatever its format and however large it is."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from gaia_core.errors import InputError, Problem
from gaia_core.files import workbook
from gaia_core.files.grid import grid_of
from gaia_core.files.matching import match_columns, missing_columns
from gaia_core.files.receipt import Receipt
from gaia_core.files.rows import Rows, open_rows
from gaia_core.files.schema import fold
from gaia_core.files.source import MB, Source
from gaia_core.tissue.regions.tables import CELLS

if TYPE_CHECKING:
    import h5py

BATCH = 1 << 20  # cells
_HEAD_BYTES = MB  # of text. A longer file is streamed, in the layout that its head shows
_PARQUET = (".parquet", ".pq")
_SPATIAL = {"x": 'obsm["spatial"][:, 0]', "y": 'obsm["spatial"][:, 1]'}


@dataclass(frozen=True)
class Batch:
    """Some cells, under the file's headers. `done` is the share of the file that has now been read."""

    lines: np.ndarray
    columns: Mapping[str, pa.Array]
    done: float


@dataclass(frozen=True)
class CellFile:
    """A file whose header has been read. Rows of a file without lines are numbered as they would be in a CSV file.

    `batches` takes the headers to read. `count` is the number of cells, if the file states it.
    """

    receipt: Receipt
    headers: list[str]
    batches: Callable[[list[str]], Iterator[Batch]]
    count: int = 0
    separator: str = ""
    coordinates: Mapping[str, str] | None = None  # the headers of x and y, if the format fixes them
    group_ends: np.ndarray | None = None  # of a Parquet file's row groups


def open_cells(source: Source, mapping: Mapping[str, str]) -> CellFile:
    """Parquet, `.h5ad`, or a table in any format that other tables may have."""
    if source.suffix in _PARQUET:
        return _parquet(source)
    if source.suffix == ".h5ad":
        return _h5ad(source)
    known = CELLS.spellings | {fold(header) for header in mapping.values() if header}
    if not (head := _head_of_long_text(source)):
        rows = open_rows(
            source, known, fits=lambda names: not missing_columns(match_columns(names, CELLS, mapping), CELLS)
        )
        return _whole(source, rows)
    return _streamed(source, head, open_rows(Source(source.name, head), known))


def frame_cells(cells: Any, name: str) -> CellFile:
    """A DataFrame, or an AnnData object."""
    frame, coordinates = cells, None
    if not isinstance(cells, pd.DataFrame):
        if "spatial" not in cells.obsm:
            return frame_cells(cells.obs, name)
        frame, coordinates = cells.obs.assign(**_axes(cells.obsm["spatial"], name)), _SPATIAL
    if named := [level for level in frame.index.names if level is not None and level not in frame]:
        frame = frame.reset_index(named)
    frame = frame.rename(columns=lambda header: str(header).strip())

    def batches(headers: list[str]) -> Iterator[Batch]:
        return _sliced({header: _arrow(frame[header]) for header in headers})

    return CellFile(Receipt(name, header_line=1), list(frame), batches, len(frame), coordinates=coordinates)


def _arrow(values: Any) -> pa.Array:
    try:
        array = pa.array(values, from_pandas=True)
    except pa.ArrowException:  # numbers among text
        array = pa.array(pd.Series(values).map(str, na_action="ignore"), pa.string(), from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _sliced(columns: Mapping[str, pa.Array]) -> Iterator[Batch]:
    count = len(next(iter(columns.values())))
    for start in range(0, count, BATCH):
        stop = min(start + BATCH, count)
        part = {header: values[start:stop] for header, values in columns.items()}
        yield Batch(np.arange(start + 2, stop + 2), part, stop / count)


def _whole(source: Source, rows: Rows) -> CellFile:
    def batches(headers: list[str]) -> Iterator[Batch]:
        grid = grid_of(source, rows)
        columns = {header: pa.array(grid.cells[header], pa.string()) for header in headers}
        yield Batch(grid.cells.index.to_numpy(), columns, 1)

    return CellFile(rows.receipt, [header.strip() for header in rows.header], batches, separator=rows.separator)


@contextmanager
def _unpacked(source: Source) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The file's text as a stream of bytes, and the file itself."""
    with source.open() as file:
        is_packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        try:
            yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if is_packed else file, file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise source.error("is not a whole gzip file. It may have been cut short.") from error


def _head_of_long_text(source: Source) -> bytes:
    """The first whole lines, or nothing if the file is short or is no delimited text."""
    if source.suffix in (".jsonl", ".ndjson", *workbook.SUFFIXES):
        return b""
    with _unpacked(source) as (text, _):
        head = text.read(_HEAD_BYTES)
    if len(head) < _HEAD_BYTES:
        return b""
    end = max(head.rfind(b"\n"), head.rfind(b"\r")) + 1
    return head[: end + end % 2 * head.startswith(b"\xff\xfe")] or head


def _streamed(source: Source, head: bytes, rows: Rows) -> CellFile:
    from bs4 import UnicodeDammit
    from pyarrow import compute, csv

    names = [header.strip() for header in rows.header]
    encoding = UnicodeDammit(head, user_encodings=["utf-8", "cp1252"]).original_encoding or "utf-8"

    def batches(headers: list[str]) -> Iterator[Batch]:
        places = [str(names.index(header)) for header in headers]
        uneven: list[Any] = []
        line = rows.header_line + 1

        def refuse(row: Any) -> str:
            uneven.append(row)
            return "error"

        numbered = [str(place) for place in range(len(names))]
        reading = csv.ReadOptions(
            column_names=numbered, skip_rows=rows.header_line, encoding=encoding, use_threads=False, block_size=4 * MB
        )
        parsing = csv.ParseOptions(rows.separator, ignore_empty_lines=False, invalid_row_handler=refuse)
        converting = csv.ConvertOptions(include_columns=places, column_types=dict.fromkeys(places, pa.string()))
        with _unpacked(source) as (text, file):
            try:
                for part in csv.open_csv(text, reading, parsing, converting):
                    is_filled = np.any([compute.binary_length(column).to_numpy() for column in part.columns], axis=0)
                    lines, line = line + np.flatnonzero(is_filled), line + len(part)
                    columns = part.columns if is_filled.all() else part.filter(is_filled).columns
                    yield Batch(lines, dict(zip(headers, columns, strict=True)), file.tell() / source.size)
            except (pa.ArrowInvalid, UnicodeError) as error:
                if uneven:
                    message = f"has {uneven[0].actual_columns} cells where the header has {len(names)}."
                    raise source.error(message, uneven[0].number) from error
                raise source.error(f"cannot be read past line {line - 1:,}. Save it in UTF-8. ({error})") from error

    return CellFile(rows.receipt, names, batches, separator=rows.separator)


@contextmanager
def _parquet_file(source: Source, **options: Any) -> Iterator[Any]:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(source.path or pa.BufferReader(source.data), pre_buffer=False, **options) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise source.error("is not a whole Parquet file. It may have been cut short.") from error


def _parquet(source: Source) -> CellFile:
    with _parquet_file(source) as file:
        meta, headers = file.metadata, file.schema_arrow.names
    texts = {column.path for column in meta.schema if column.physical_type == "BYTE_ARRAY"}

    def batches(wanted: list[str]) -> Iterator[Batch]:
        with _parquet_file(source, read_dictionary=list(texts.intersection(wanted))) as file:
            done = 0
            for part in file.iter_batches(BATCH, columns=wanted):
                start, done = done, done + len(part)
                yield Batch(np.arange(start + 2, done + 2), {name: part[name] for name in wanted}, done / meta.num_rows)

    ends = np.cumsum([meta.row_group(group).num_rows for group in range(meta.num_row_groups)])
    return CellFile(Receipt(source.name), headers, batches, meta.num_rows, group_ends=ends)


@contextmanager
def _h5ad_file(source: Source) -> Iterator["h5py.File"]:
    import h5py

    try:
        with source.open() as stream, h5py.File(stream, "r") as file:
            yield file
    except (InputError, MemoryError):
        raise
    except Exception as error:  # neither h5py nor anndata has an error type of its own for a damaged file
        raise source.error("is not a whole .h5ad file. It is in another format, or has been cut short.") from error


def _h5ad(source: Source) -> CellFile:
    """Only the wanted columns of `obs` are read, and never the expression."""
    with _h5ad_file(source) as file:
        obs = file["obs"]
        headers, index = [str(name) for name in obs.attrs["column-order"]], obs[obs.attrs["_index"]]
        count = len(index if hasattr(index, "shape") else index.get("values", index.get("codes")))
        has_spatial = "obsm/spatial" in file

    def batches(wanted: list[str]) -> Iterator[Batch]:
        from anndata.io import read_elem

        with _h5ad_file(source) as file:
            axes = _axes(read_elem(file["obsm/spatial"]), source.name) if has_spatial else {}
            columns = {name: _arrow(axes[name] if name in axes else read_elem(file["obs"][name])) for name in wanted}
        return _sliced(columns)

    receipt = Receipt(source.name, details=("its expression values are not read.",))
    cells = CellFile(receipt, headers, batches, count)
    return replace(cells, headers=[*headers, *_SPATIAL.values()], coordinates=_SPATIAL) if has_spatial else cells


def _axes(spatial: Any, file: str) -> dict[str, np.ndarray]:
    points = np.asarray(spatial)
    if points.ndim != 2 or points.shape[1] < 2:
        raise InputError(Problem("needs a column for x and one for y.", file, column='obsm["spatial"]'))
    return {header: points[:, axis] for axis, header in enumerate(_SPATIAL.values())}
