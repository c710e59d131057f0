"""Reading and checking cells. Names are read once for each distinct value, and coordinates a batch at a time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gaia_core.errors import InputError, Problem
from gaia_core.files import numbers
from gaia_core.files.columns import read_column
from gaia_core.files.formats import cell_text
from gaia_core.files.grid import Grid
from gaia_core.files.matching import header_problems, match_columns
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.text import phrases
from gaia_core.tissue.regions.cell_files import Batch, CellFile, open_cells
from gaia_core.tissue.regions.cells import (
    MOST_CELLS,
    MOST_REGIONS,
    MOST_TYPES,
    PLACED,
    ROW_GROUP,
    Cells,
    InMemory,
    OnDisk,
    Store,
)
from gaia_core.tissue.regions.tables import CELLS, COSMX_X, KEY, SAMPLE, region_name

_PROGRESS_STEPS = 100
_OF_A_REGION = [*KEY, *SAMPLE, "simulated"]
_INSTRUMENTS_ENDING = re.compile(r"[_\- .]*(metadata([_\- ]*file)?|cells)$", re.IGNORECASE)


def is_cell_file(source: Source, mapping: Mapping[str, str]) -> bool:
    """Whether a file has coordinates, and something that a file of FOV positions never has."""
    try:
        file = open_cells(source, mapping)
    except InputError:
        return False
    matched = _matched(file, mapping)
    if "x" not in matched or "y" not in matched:
        return False
    words = {*fold(source.stem).split("_"), *map(fold, file.headers)}
    return fold(matched["x"]) != "x" or bool({"cell_type", "patient_id"} & {*matched} or {"cells", "cell_id"} & words)


def read_cells(source: Source, mapping: Mapping[str, str], progress: Progress | None = None) -> Cells:
    """The cells of a file. A release's own Parquet file is checked and counted, and then stays on disk."""
    file = open_cells(source, mapping)
    is_stored = source.name == f"{CELLS.name}.parquet" and not mapping and {*KEY, *PLACED} <= {*file.headers}
    if is_stored and source.path and file.group_ends is not None:
        on_disk = OnDisk(source.path.resolve(), OnDisk.stamp_of(source.path) or (0, 0), file.group_ends)
        reading = _Reading(file, mapping, is_stored=True, keeps_coordinates=False).read(progress)
        if reading.is_as_we_write and np.diff(file.group_ends, prepend=0).max() <= ROW_GROUP:
            return reading.cells([], on_disk)
    folder = [source.path.resolve().parent.name] if source.path else []
    names = [source.stem, _INSTRUMENTS_ENDING.sub("", source.stem), source.name, *folder]
    return _Reading(file, mapping, is_stored=is_stored).read(progress).cells(names)


def read_cell_frame(file: CellFile, mapping: Mapping[str, str], progress: Progress | None = None) -> Cells:
    """Cells that are in memory already."""
    return _Reading(file, mapping).read(progress).cells(["cells"])


def _matched(file: CellFile, mapping: Mapping[str, str]) -> dict[str, str]:
    return match_columns(file.headers, CELLS, {**(file.coordinates or {}), **mapping})


class _Distinct:
    """Numbers the distinct rows of some columns in the order that they come, batch after batch."""

    def __init__(self, headers: Sequence[str], most: int, too_many: InputError) -> None:
        self.headers, self._most, self._too_many = headers, most, too_many
        self._numbers: dict[tuple[str, ...], int] = {}
        self._first_lines: list[int] = []
        self._batches: list[np.ndarray] = []

    def add(self, batch: Batch) -> None:
        columns = [batch.columns[header] for header in self.headers]
        key, width = np.zeros(len(batch.lines), np.int64), 1
        for column in columns:
            codes, size = _coded(column)
            if width * size > 2**62:
                key, width = pd.factorize(key)[0], len(key)
            key *= size
            key += codes
            width *= size
        local, firsts = _first_of_each(key, width)
        if len(firsts) > self._most:
            raise self._too_many
        texts = [map(_text, column.take(firsts).to_pylist()) for column in columns]
        numbers_here = []
        for line, *row in zip(batch.lines[firsts].tolist(), *texts, strict=True):
            numbers_here.append(self._numbers.setdefault(tuple(row), len(self._numbers)))
            if len(self._numbers) > len(self._first_lines):
                self._first_lines.append(line)
        if len(self._numbers) > self._most:
            raise self._too_many
        self._batches.append(np.array(numbers_here, np.min_scalar_type(len(self._numbers)))[local])

    def rows(self) -> pd.DataFrame:
        """Each distinct row as text, under the line that it is first on."""
        return pd.DataFrame(list(self._numbers), self._first_lines, list(self.headers), dtype=object)

    def codes(self, renumbered: np.ndarray) -> np.ndarray:
        """For every cell, what `renumbered` has for its row."""
        renumbered = renumbered.astype(np.min_scalar_type(renumbered.max()))
        return np.concatenate([renumbered[codes] for codes in self._batches])


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else cell_text(value)


def _coded(column: pa.Array) -> tuple[np.ndarray, int]:
    """A number for each value, with the last for none, and how many numbers there are."""
    coded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    size = len(coded.dictionary)
    indices = coded.indices.cast(pa.int32()).fill_null(size) if coded.null_count else coded.indices
    return indices.to_numpy(), size + 1


def _first_of_each(key: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Each key's number in the order that keys first come, and where each first comes."""
    if width > len(key):
        key, distinct = pd.factorize(key)
        width = len(distinct)
    first = np.full(width, len(key))
    first[key[::-1]] = np.arange(len(key) - 1, -1, -1)  # the last assignment stands
    order = np.argsort(first)[: np.count_nonzero(first < len(key))]
    number = np.zeros(width, np.int32)
    number[order] = np.arange(len(order))
    return number[key], first[order]


class _Reading:
    """One pass over a file of cells."""

    def __init__(
        self, file: CellFile, mapping: Mapping[str, str], *, is_stored: bool = False, keeps_coordinates: bool = True
    ) -> None:
        self.file, self.is_stored, self.keeps_coordinates = file, is_stored, keeps_coordinates
        self.matched = _matched(file, mapping)
        self.receipt: Receipt = replace(file.receipt, read_as=CELLS.title, columns=self.matched)
        repeated = frozenset(header for header in self.matched.values() if file.headers.count(header) > 1)
        header = Grid(self.place, pd.DataFrame(columns=file.headers), self.receipt.header_line or 1, repeated=repeated)
        if problems := header_problems(header, CELLS, self.matched, mapping):
            raise InputError(problems)
        self.coordinates: dict[str, list[pa.Array]] = {"x": [], "y": []}
        self.mark: numbers.Mark | None = None

    @property
    def place(self) -> str:
        return self.receipt.place

    def _error(self, message: str, line: int | None = None, name: str = "") -> InputError:
        return InputError(Problem(message, self.place, line, self.matched.get(name, "")))

    def _past_limit(self, most: int, nouns: str, name: str = "") -> InputError:
        return self._error(f"has more than the limit of {most:,} {nouns}.", name=name)

    def read(self, progress: Progress | None) -> "_Reading":
        if self.file.count > MOST_CELLS:
            raise self._past_limit(MOST_CELLS, "cells")
        of_region = [self.matched[name] for name in _OF_A_REGION if name in self.matched]
        of_type = [self.matched[name] for name in ["cell_type"] if name in self.matched]
        regions = _Distinct(of_region, MOST_REGIONS, self._past_limit(MOST_REGIONS, "regions", "fov"))
        types = _Distinct(of_type, MOST_TYPES, self._past_limit(MOST_TYPES, "cell types", "cell_type"))
        count = 0
        for batch in self.file.batches([*of_region, *of_type, self.matched["x"], self.matched["y"]]):
            if not len(batch.lines):
                continue
            if (count := count + len(batch.lines)) > MOST_CELLS:
                raise self._past_limit(MOST_CELLS, "cells")
            if nested := [header for header, column in batch.columns.items() if pa.types.is_nested(column.type)]:
                raise InputError(
                    Problem("holds lists or records, and not one value a cell.", self.place, None, nested[0])
                )
            self._add_coordinates(batch)
            regions.add(batch)
            types.add(batch)
            if progress and (batch.done < 1 or count > len(batch.lines)):
                progress(int(batch.done * _PROGRESS_STEPS), _PROGRESS_STEPS)
        if not count:
            raise self._error("has a header but no rows.")
        self.receipt = replace(self.receipt, rows_used=count)
        self.regions, renumbered = self._regions(self._names(regions.rows(), _OF_A_REGION))
        self.region_of = regions.codes(renumbered)
        type_names = self._names(types.rows(), ["cell_type"])["cell_type"]
        renumbered, self.types = pd.factorize(type_names)
        self.type_of = types.codes(renumbered)
        self.is_grouped = bool((self.region_of[1:] >= self.region_of[:-1]).all())
        self.is_as_we_write = self.is_grouped and list(type_names) == list(types.rows().sum(axis=1))
        return self

    def _add_coordinates(self, batch: Batch) -> None:
        problems = []
        for axis, kept in self.coordinates.items():
            column = batch.columns[self.matched[axis]]
            values = self._plain_numbers(column, batch)
            if values is None:
                text = pd.Series(map(_text, column.to_pylist()), batch.lines, dtype=object)
                typed = read_column(text, CELLS.named[axis], self.file.separator, mark=self.mark or "", needed=True)
                problems += [Problem(cause, self.place, line, self.matched[axis]) for line, cause in typed.faults]
                values = pa.array(typed.values.to_numpy(float))
            if self.keeps_coordinates:
                kept.append(values)
        if problems:
            raise InputError(sorted(problems, key=lambda problem: problem.line or 0))

    def _plain_numbers(self, column: pa.Array, batch: Batch) -> pa.Array | None:
        """The column as floats, unless a value is missing, wrong, or written in a way that needs a closer look."""
        from pyarrow import compute

        if pa.types.is_string(column.type):
            if self.mark is None:
                heads = (batch.columns[self.matched[axis]][:1000].to_pylist() for axis in self.coordinates)
                self.mark = numbers.decimal_mark((_text(cell) for head in heads for cell in head), self.file.separator)
            if self.mark in (",", "?") and compute.any(compute.match_substring(column, ".")).as_py():
                return None
            column = compute.replace_substring(column, ",", ".") if self.mark == "," else column
        elif not (pa.types.is_floating(column.type) or pa.types.is_integer(column.type)):
            return None
        try:
            values = column.cast(pa.float64())
        except pa.ArrowInvalid:
            return None
        return values if not values.null_count and np.isfinite(values.to_numpy()).all() else None

    def _names(self, distinct: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        """Distinct rows as any table's text would be read. A column that the file lacks is empty."""
        typed, problems = pd.DataFrame("", distinct.index, names, dtype=object), []
        for name in (name for name in names if name in self.matched):
            is_needed = name == "slide_id" and not self.is_stored
            text = distinct[self.matched[name]]
            column = read_column(text, CELLS.named[name], needed=is_needed, verbatim=self.is_stored)
            problems += [Problem(cause, self.place, line, self.matched[name]) for line, cause in column.faults]
            typed[name] = column.values
            self.receipt = self.receipt.detailing(*(f"in {self.matched[name]}, {fact}" for fact in column.notices))
        if problems:
            raise InputError(problems)
        return typed

    def _regions(self, distinct: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        """A row a region, and the region of each distinct row."""
        numbered = distinct.groupby(KEY, sort=False).ngroup()
        on_split_slides = distinct["slide_id"].isin(distinct.loc[distinct["fov"] != "", "slide_id"])
        for line in distinct.index[on_split_slides & (distinct["fov"] == "")]:
            raise self._error("is empty, and other cells of this slide have a FOV.", line, "fov")
        for name in SAMPLE:
            stated = distinct[name][distinct[name] != ""]
            by_region = stated.index.to_series().groupby(numbered).transform("first")
            for line, first in by_region[stated.to_numpy() != stated[by_region].to_numpy()].items():
                region = region_name(*distinct.loc[line, KEY]) if "slide_id" in self.matched else "this region"
                hint = "" if "slide_id" in self.matched else " The file has no slide_id, so it is read as one slide."
                message = f"{region} is under {stated[line]} here, and under {stated[first]} on line {first}.{hint}"
                raise self._error(message, line, name)
        first_values = distinct.where(distinct != "").assign(line=distinct.index).groupby(numbered).first()
        regions = first_values.astype(dict.fromkeys([*KEY, *SAMPLE], object))
        return regions.where(regions.notna(), ""), numbered.to_numpy()

    def cells(self, file_names: list[str], on_disk: OnDisk | None = None) -> Cells:
        """What was read, region by region. `file_names` are what a slide that is named by its file may be called."""
        order = None if self.is_grouped else np.argsort(self.region_of, kind="stable")
        type_of = self.type_of if order is None else self.type_of[order]
        in_order = self.region_of if order is None else self.region_of[order]
        starts = np.searchsorted(in_order, np.arange(len(self.regions), dtype=in_order.dtype))
        counts = [np.bincount(codes) for codes in np.split(type_of, starts[1:])]
        present = [np.flatnonzero(count) for count in counts]
        by_type = {
            "region": np.repeat(self.regions.index, [len(types) for types in present]),
            "cell_type": self.types.to_numpy()[np.concatenate(present)],
            "cells": np.concatenate([count[types] for count, types in zip(counts, present, strict=True)]),
        }
        regions = self.regions.assign(
            store=0,
            start=starts,
            cells=np.diff(starts, append=len(type_of)),
            file=self.place,
            is_new=not self.is_stored,
        )
        regions = self._with_slide_names(regions, file_names)
        summary = f"{phrases.count(len(regions), 'region')} and {phrases.count(sum(self.types != ''), 'cell type')}."
        others = tuple(header for header in self.file.headers if header not in self.matched.values())
        receipt = replace(self.receipt, other_columns=others).detailing(summary)
        return Cells.of(regions, pd.DataFrame(by_type), (on_disk or self._in_memory(order, type_of),), (receipt,))

    def _with_slide_names(self, regions: pd.DataFrame, file_names: list[str]) -> pd.DataFrame:
        """A CosMx file is named for its slide, and numbers the slide too, from 1 in every run."""
        is_cosmx = fold(self.matched["x"]) == COSMX_X
        names = [name for name in dict.fromkeys([*file_names[1:2] * is_cosmx, *file_names]) if name]
        if "slide_id" not in self.matched:
            return regions.assign(slide_id=names[0], other_names=[tuple(names[1:])] * len(regions))
        is_numbered = is_cosmx and regions["slide_id"].nunique() == 1 and regions["slide_id"].iloc[0].isdigit()
        return regions.assign(other_names=[tuple(names) if is_numbered else ()] * len(regions))

    def _in_memory(self, order: np.ndarray | None, type_of: np.ndarray) -> Store:
        columns = {}
        for axis in ("x", "y"):
            values = pa.chunked_array(self.coordinates.pop(axis))
            columns[axis] = values if order is None else pa.array(values.to_numpy()[order])
        names = pa.array(self.types, pa.string())
        columns["cell_type"] = pa.DictionaryArray.from_arrays(type_of.astype(np.int32), names, safe=False)
        return InMemory(pa.table(columns))
