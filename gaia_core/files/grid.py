"""The one way that a file becomes a header and cells of text, however it was saved."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import formats
from gaia_core.files.formats import Row
from gaia_core.files.schema import fold
from gaia_core.files.source import MAX_BYTES, Source

SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".xlsx", ".parquet", ".pq", ".jsonl", ".ndjson")
HEADER_WITHIN = 50  # rows


@dataclass(frozen=True)
class Grid:
    """Cells of text under the file's own headers, indexed by their line in the file."""

    file: str
    cells: pd.DataFrame
    header_line: int
    separator: str = ""


@dataclass(frozen=True)
class Layout:
    """Where the header of delimited text is, and what separates its cells."""

    separator: str
    header_line: int
    header: list[str]


def read_grid(source: Source, known: Collection[str] = (), limit: int = MAX_BYTES) -> Grid:
    """Read CSV, TSV, xlsx, Parquet or JSONL. `known` folded column names help to tell the header from a title."""
    if source.suffix in (".parquet", ".pq"):
        return _grid(source, formats.parquet_rows(source, limit), 0)
    if source.suffix in (".jsonl", ".ndjson"):
        return _grid(source, formats.jsonl_rows(source, limit), 0)
    if source.suffix == ".xlsx":
        rows = _best_sheet(source, [_filled(sheet) for sheet in formats.xlsx_sheets(source, limit)], known)
        return _grid(source, rows, _find_header(rows, known)[1])
    if source.suffix in (".xls", ".ods", ".numbers", ".json", ".h5ad", ".npz", ".pdf", ".zip"):
        raise source.error("is not a format that tables are read from. Use CSV, TSV, xlsx, Parquet or JSONL.")
    text = source.text(limit)
    layout = find_layout(source, text, known)
    rows = []
    for row in split_rows(source, text, layout.separator, first_line=layout.header_line):
        if len(rows) > formats.MAX_ROWS:
            formats.check_shape(source, len(rows), 1)
        rows.append(row)
    return _grid(source, rows, 0, layout.separator)


def find_layout(source: Source, text: str, known: Collection[str] = ()) -> Layout:
    """Try each separator on the first rows, and keep the one that gives the most convincing header."""
    found = []
    for separator in (",", ";", "\t", "|", " "):
        rows = list(islice(split_rows(source, text, separator, strict=False), HEADER_WITHIN))
        if not rows:
            raise source.error("is empty.")
        matches, index = _find_header(rows, known)
        line, header = rows[index]
        if separator != " " or matches > 1:
            even = len(header) > 1 and all(len(cells) - len(header) in (0, 1) for _, cells in rows[index:][:5])
            found.append(((matches, even, len(header)), Layout(separator, line, header)))
        if matches == len(header) > 1:
            break
    return max(found, key=lambda candidate: candidate[0])[1]


def split_rows(source: Source, text: str, separator: str, first_line: int = 1, strict: bool = True) -> Iterator[Row]:
    """The rows that hold anything, each with the line on which it starts."""
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))
    reader = csv.reader(islice(lines, first_line - 1, None), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if strict and cells and cells[-1].endswith(("\n", "\r")) and text.count('"') % 2:
                raise source.error("a quotation mark opens here and never closes.", line)
            if "".join(cells).strip() and not (len(cells) == 1 and cells[0].startswith(("#", "```", "sep="))):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        if strict:
            raise source.error(f"cannot be split into cells ({error}). Is a quotation mark left open?", line) from error
        yield line, [""]


def _filled(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if "".join(row[1]).strip()]


def _find_header(rows: list[Row], known: Collection[str]) -> tuple[int, int]:
    """The number of known names in the header, and its index: the row with most, or else the first full row."""
    head = [cells for _, cells in rows[:HEADER_WITHIN]]
    matches = [len({fold(cell) for cell in cells[:200]}.intersection(known)) for cells in head]
    if max(matches) > 1:
        return max(matches), matches.index(max(matches))
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in head]
    usual = Counter(widths).most_common(1)[0][0]
    index = next(index for index, width in enumerate(widths) if width >= max(usual - 1, min(usual, 2)))
    return matches[index], index


def _best_sheet(source: Source, sheets: list[list[Row]], known: Collection[str]) -> list[Row]:
    scored = sorted(((_find_header(rows, known)[0], rows) for rows in sheets if rows), key=lambda pair: -pair[0])
    if not scored:
        raise source.error("is empty.")
    if len(scored) > 1 and scored[0][0] == scored[1][0]:
        raise source.error("has several sheets that could be the table. Save each as a file of its own.")
    return scored[0][1]


def _grid(source: Source, rows: list[Row], header_index: int, separator: str = "") -> Grid:
    header_line, header = rows[header_index]
    body = rows[header_index + 1 :] if separator else _filled(rows[header_index + 1 :])
    if separator and _has_row_names(header, body):
        header = ["", *header]
    formats.check_shape(source, len(body), len(header))
    if separator:
        _check_widths(source, header, body, separator)
    cells = pd.DataFrame([cells for _, cells in body], index=[line for line, _ in body], dtype=object)
    width = max(len(header), cells.shape[1])
    cells = cells.reindex(columns=range(width), fill_value="")
    if any(len(row) != width for _, row in body):
        cells = cells.where(cells.notna(), "")
    names = [name.strip() for name in header] + [""] * (width - len(header))
    keep = [index for index, name in enumerate(names) if name or (cells[index].str.strip() != "").any()]
    cells = cells[keep].set_axis([names[index] or f"Unnamed: {index}" for index in keep], axis=1)
    if twice := [name for name, times in Counter(cells.columns).items() if times > 1]:
        raise source.error("this column name is used twice.", header_line, twice[0])
    return Grid(source.name, cells, header_line, separator)


def _has_row_names(header: list[str], body: list[Row]) -> bool:
    """R's write.table numbers the rows and gives that column no header cell."""
    if not body or any(len(cells) != len(header) + 1 for _, cells in body):
        return False
    return all(cells[0].isdigit() for _, cells in body) and any(cells[-1] for _, cells in body)


def _check_widths(source: Source, header: list[str], body: list[Row], separator: str) -> None:
    """A row of another length may have its values under the wrong headers, so it is never guessed at."""
    named = max((index + 1 for index, name in enumerate(header) if name.strip()), default=0)
    hint = " A decimal comma or a comma in a name needs quotation marks." if separator == "," else ""
    problems = [
        Problem(
            f"has {len(cells)} cells where the header has {named}."
            + (hint if len(cells) > named else " Write every cell, even an empty one, and remove footnotes."),
            source.name,
            line,
        )
        for line, cells in body
        if len(cells) < named or "".join(cells[len(header) :]).strip()
    ]
    if problems:
        raise InputError(problems)
