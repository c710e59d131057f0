"""Sample headers of a GEO series matrix or SOFT file. Expression values are never read."""

import csv
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from gaia_core.files.reader import TableData, read_frame
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.tissue.tables import GEO_SAMPLES

_STARTS = (b"!Series_", b"!Sample_", b"^DATABASE", b"^SERIES", b"^SAMPLE")
_VALUES = "!series_matrix_table_begin"

Fields = list[tuple[str, str]]


def is_geo(source: Source) -> bool:
    """Whether this is a GEO file, by its name or its first words."""
    named = source.suffix == ".soft" or "series_matrix" in source.name.lower()
    with source.open() as file:
        head = file.read(1000)
    with suppress(zlib.error):
        head = zlib.decompressobj(wbits=31).decompress(head, 20)  # if it is gzip
    return named or any(start in head[:20] for start in _STARTS)


def read_geo(source: Source) -> TableData:
    """Each GSM with its series, title and characteristics."""
    series = ""
    samples: list[Fields] = []
    matrix: list[tuple[int, str, list[str]]] = []
    for line, text in _header_lines(source):
        key, is_soft, value = (part.strip() for part in text.partition("="))
        if not is_soft or "\t" in key:
            key, _, rest = text.partition("\t")
            key, value = key.strip('"'), rest.partition("\t")[0].strip('"')
            if key.startswith("!Sample_"):
                matrix.append((line, key, _values(source, rest, line)))
        elif key == "^SAMPLE":
            samples.append([("!Sample_geo_accession", value)])
        elif samples:
            samples[-1].append((key, value))
        if key in ("^SERIES", "!Series_geo_accession"):
            series = value
    samples += _matrix_samples(source, matrix)
    if not samples:
        raise source.error("holds no GEO sample headers. Use a series matrix or a family SOFT file.")
    data = read_frame(pd.DataFrame([_row(fields, series) for fields in samples]), GEO_SAMPLES, source.name)
    details = ("only the samples' headers are read, never their expression values.",)
    receipt = Receipt(source.name, read_as=GEO_SAMPLES.title, rows_used=len(data.frame), details=details)
    return replace(data, receipts=(receipt,))


def _values(source: Source, text: str, line: int) -> list[str]:
    try:
        return next(csv.reader([text], delimiter="\t"), [])
    except csv.Error as error:
        raise source.error(f"cannot be split into values ({error}). Is a quotation mark left open?", line) from error


def _row(fields: Fields, series: str) -> dict[str, str]:
    single = dict(fields)
    traits = [value for key, value in fields if key.startswith("!Sample_characteristics") and value]
    return {
        "gsm": single.get("!Sample_geo_accession", ""),
        "series": series or single.get("!Sample_series_id", ""),
        "title": single.get("!Sample_title", ""),
        "characteristics": "; ".join(traits),
    }


def _matrix_samples(source: Source, matrix: list[tuple[int, str, list[str]]]) -> list[Fields]:
    """A series matrix has a line a field and a column a sample."""
    width = max((sum(map(bool, values)) for _, key, values in matrix if key == "!Sample_geo_accession"), default=0)
    for line, key, values in matrix:
        if len(values) < width:
            raise source.error(f"has {len(values)} values for {width} samples. The file may be cut short.", line, key)
    return [[(key, values[index]) for _, key, values in matrix] for index in range(width)]


def _header_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The numbered header lines. A gzipped matrix is unpacked only up to its values, so any size will do."""
    text = source.text(until=_VALUES.encode())
    end = "\n" if "\n" in text.rstrip() else "\r"  # among line feeds, a lone carriage return is part of a value
    for line, match in enumerate(re.finditer(f"[^{end}]*{end}?", text), start=1):
        content = match[0]
        if content.startswith(_VALUES):
            return
        if content.lstrip('" ').startswith(("!", "^")):
            yield line, content.strip(" \r\n").replace("\r", " ")
