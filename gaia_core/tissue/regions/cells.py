"""Cells, kept region by region so that one region can be read without the others."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from gaia_core.errors import InputError, Problem
from gaia_core.files.reader import TableData
from gaia_core.files.receipt import Receipt
from gaia_core.release.model import LargeTable, Release
from gaia_core.tissue.regions.tables import CELLS, KEY

MOST_CELLS = 30_000_000
MOST_REGIONS = 100_000
MOST_TYPES = 1_000
ROW_GROUP = 1 << 17  # cells that a Parquet file gives at once
PLACED = ["x", "y", "cell_type"]


@dataclass(frozen=True)
class InMemory:
    """The `PLACED` columns of cells that are in the order of their regions."""

    table: pa.Table

    @property
    def bytes_held(self) -> int:
        return int(self.table.nbytes)

    def rows(self, start: int, count: int) -> pa.Table:
        return self.table.slice(start, count)


@dataclass(frozen=True)
class OnDisk:
    """The same, in a Parquet file of small row groups."""

    path: Path
    stamp: tuple[int, int]
    group_ends: np.ndarray
    bytes_held = 0

    @staticmethod
    def stamp_of(path: Path) -> tuple[int, int] | None:
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None

    def rows(self, start: int, count: int) -> pa.Table:
        import pyarrow.parquet as pq

        if self.stamp_of(self.path) != self.stamp:
            raise InputError(Problem("has changed since the release was opened. Open it again.", self.path.name))
        first, last = np.searchsorted(self.group_ends, [start, start + count - 1], side="right")
        with pq.ParquetFile(self.path, read_dictionary=["cell_type"]) as file:
            table = file.read_row_groups(range(first, last + 1), PLACED, use_threads=False)
        return table.slice(start - (self.group_ends[first - 1] if first else 0), count)


Store = InMemory | OnDisk


@dataclass(frozen=True, eq=False)
class Cells(LargeTable):
    """The cells of one or more files. `frame` counts them by region and type, with "" for no type.

    `regions` has a row a region: its `KEY`; the `store`, `start` and number of its `cells`; its first `file` and
    `line`; what the file says under `SAMPLE` and `simulated`; and its `other_names` for the slide. A region `is_new`
    until it is joined to a patient. `counts` has `region`, a label of that frame's index, `cell_type` and `cells`.
    """

    regions: pd.DataFrame = field(kw_only=True)
    counts: pd.DataFrame = field(kw_only=True)
    stores: tuple[Store, ...] = field(kw_only=True)

    @classmethod
    def of(
        cls, regions: pd.DataFrame, counts: pd.DataFrame, stores: tuple[Store, ...], receipts: tuple[Receipt, ...]
    ) -> "Cells":
        counts = counts[counts["region"].isin(regions.index)].reset_index(drop=True)
        each = regions.loc[counts["region"]].reset_index(drop=True)
        frame = each[KEY].join(counts[["cell_type", "cells"]])
        if (each["simulated"] == 1).any():
            frame["simulated"] = (each["simulated"] == 1).astype(float)
        return cls(
            CELLS, frame, each[["file", "line"]], receipts=receipts, regions=regions, counts=counts, stores=stores
        )

    def with_regions(self, regions: pd.DataFrame, receipts: tuple[Receipt, ...]) -> "Cells":
        """These cells, with their regions renamed or some of them left out."""
        return self.of(regions, self.counts, self.stores, receipts)

    def after(self, earlier: TableData) -> "Cells":
        assert isinstance(earlier, Cells)
        shift = earlier.regions.index.max() + 1
        regions = self.regions.assign(store=self.regions["store"] + len(earlier.stores))
        return self.of(
            pd.concat([earlier.regions, regions.set_axis(regions.index + shift)]),
            pd.concat([earlier.counts, self.counts.assign(region=self.counts["region"] + shift)]),
            (*earlier.stores, *self.stores),
            (*earlier.receipts, *self.receipts),
        )

    @property
    def bytes_held(self) -> int:
        return sum(store.bytes_held for store in self.stores)

    @cached_property
    def types(self) -> list[str]:
        """Every cell type, the commonest first."""
        totals = self.counts.groupby("cell_type")["cells"].sum().sort_values(ascending=False, kind="stable")
        return [name for name in totals.index if name]

    @cached_property
    def _by_key(self) -> pd.DataFrame:
        return self.regions.set_index(KEY)[["store", "start", "cells"]].sort_index()

    def in_region(self, slide: str, fov: str) -> pd.DataFrame:
        """The `PLACED` columns of one region's cells."""
        store, start, count = self._by_key.loc[slide, fov]
        return self.stores[store].rows(start, count).to_pandas(use_threads=False)

    def all_rows(self) -> pd.DataFrame:
        rows = pa.concat_tables(self._row_groups()).to_pandas()
        names = rows.select_dtypes("category")
        return rows.assign(
            **{name: rows[name].cat.reorder_categories(sorted(rows[name].cat.categories)) for name in names}
        )

    def write(self, file: BinaryIO, simulated: bool) -> None:
        import pyarrow.parquet as pq

        names = [*KEY, "cell_type", *(["simulated"] if simulated else [])]
        writer = None
        for group in self._row_groups():
            if simulated:
                group = group.append_column("simulated", _repeated(pd.Series(["yes"]), np.array([len(group)])))
            writer = writer or pq.ParquetWriter(file, group.schema, use_dictionary=names, write_statistics=False)
            writer.write_table(group)
        if writer:
            writer.close()

    def _row_groups(self) -> Iterator[pa.Table]:
        """All the cells in order, at most `ROW_GROUP` at a time."""
        regions = self.regions
        ends = regions["start"] + regions["cells"]
        is_break = (regions["store"] != regions["store"].shift()) | (regions["start"] != ends.shift())
        for _, run in regions.groupby(is_break.cumsum()):
            starts, stops = run["start"].to_numpy(), (run["start"] + run["cells"]).to_numpy()
            for start in range(starts[0], stops[-1], ROW_GROUP):
                stop = min(start + ROW_GROUP, stops[-1])
                within = slice(np.searchsorted(stops, start, side="right"), np.searchsorted(starts, stop))
                sizes = np.minimum(stops[within], stop) - np.maximum(starts[within], start)
                placed = self.stores[run["store"].iloc[0]].rows(start, stop - start)
                columns = {name: _repeated(run[name].iloc[within], sizes) for name in KEY}
                yield pa.table(columns | {name: placed[name] for name in PLACED})


def _repeated(names: pd.Series, times: np.ndarray) -> pa.Array:
    codes, distinct = pd.factorize(names)
    return pa.DictionaryArray.from_arrays(
        codes.astype(np.int32).repeat(times), pa.array(distinct, pa.string()), safe=False
    )


def cells_of(release: Release) -> Cells | None:
    """A release's cells, if it has any."""
    data = release.data.get(CELLS.name)
    return data if isinstance(data, Cells) else None
