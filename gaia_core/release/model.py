"""The Release: typed tables, and what is known of where they came from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import BinaryIO, TypeVar, TypeVarTuple

import numpy as np
import pandas as pd

from gaia_core.files.reader import TableData
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Table
from gaia_core.memo import Memo
from gaia_core.release.manifest import Inference, Manifest, Origin
from gaia_core.text import phrases

Choices = TypeVarTuple("Choices")  # from a small fixed set, such as a cohort: a result is kept for each
T = TypeVar("T")

WARNINGS = {  # by mark
    "simulated": "Simulated data: every drug, trial, patient and result of this release is made up.",
    "replay": "Replay: these are stored outputs played back to test the plumbing, not fresh inference.",
    "experiments": "Real experiments: these results were measured. "
    "They are no model’s predictions, and none is a figure of Gaia’s.",
}


@dataclass(frozen=True, eq=False)
class LargeTable(TableData, ABC):
    """A table that is stored as Parquet. Its `frame` only sums the rows up; they are read when asked for."""

    @property
    def file(self) -> str:
        return f"{self.table.name}.parquet"

    @property
    @abstractmethod
    def bytes_held(self) -> int:
        """The memory that its rows take."""

    @abstractmethod
    def all_rows(self) -> pd.DataFrame:
        """Every row, in memory."""

    @abstractmethod
    def write(self, file: BinaryIO, simulated: bool) -> None:
        """Write every row as Parquet."""

    @abstractmethod
    def after(self, earlier: TableData) -> "LargeTable":
        """These rows together with those of a file that was read before."""


@dataclass(frozen=True, eq=False, repr=False)
class Release:
    """One set of benchmark results. Get one from `open_release`; only `name`, `simulated` and `tables` are public."""

    manifest: Manifest
    data: Mapping[str, TableData] = field(default_factory=dict)
    notices: tuple[str, ...] = ()  # files that were passed over or could not be had, and doubts about values
    earlier: "Callable[[], Release] | None" = None  # opens the release that this one replaced, if that is known
    holders: tuple[Receipt, ...] = field(default=(), kw_only=True)  # of the folders and zips that its files were in
    _memo: Memo = field(default_factory=Memo, init=False)

    def __repr__(self) -> str:
        return f"<Release {self.name!r}: {', '.join(self.data)}>"

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def simulated(self) -> bool:
        """Whether the rows are made up."""
        return self.manifest.simulated

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """A copy of each table, by name, under our column names. Missing text is "", a missing number NaN."""
        return {
            name: data.all_rows() if isinstance(data, LargeTable) else data.frame.copy()
            for name, data in self.data.items()
        }

    @property
    def bytes_held(self) -> int:
        """The memory that its tables take."""
        summaries = sum(int(data.frame.memory_usage(deep=True).sum()) for data in self.data.values())
        return summaries + sum(data.bytes_held for data in self.data.values() if isinstance(data, LargeTable))

    @property
    def receipts(self) -> tuple[Receipt, ...]:
        """What was read from each file or sheet. All that is unusual in them is also among the `notices`."""
        return (*(receipt for data in self.data.values() for receipt in data.receipts), *self.holders)

    @property
    def model(self) -> str:
        """What to call the model whose predictions these are."""
        if self.manifest.model:
            return self.manifest.model
        if self.manifest.reported_from and not self.simulated:
            return "Gaia"
        return "Experiment" if self.experiments else "Model"

    @cached_property
    def experiments(self) -> bool:
        """Whether its only results were measured in real experiments, not predicted."""
        frames = {name: data.frame for name, data in self.data.items()}
        return any(data.table.are_experiments and data.table.are_experiments(frames) for data in self.data.values())

    @cached_property
    def replay(self) -> bool:
        """Whether any rows are stored outputs played back, not fresh inference."""
        return any(is_marked(data.frame, "replay") for data in self.data.values())

    @property
    def marks(self) -> list[str]:
        """What must be said wherever its numbers are shown: those of the keys of `WARNINGS` that hold."""
        holds = {
            "simulated": self.simulated,
            "replay": self.replay,
            "experiments": self.experiments and not self.simulated,
        }
        return [mark for mark in WARNINGS if holds[mark]]

    @property
    def mark(self) -> str:
        return ", ".join(self.marks)

    @property
    def label(self) -> str:
        """The name with its mark, such as "example (simulated)"."""
        return f"{self.name} ({self.mark})" if self.mark else self.name

    def has(self, table: Table, column: str = "") -> bool:
        """Whether the table, or that column of it, is present."""
        return table.name in self.data and (not column or column in self.data[table.name].frame)

    def absence(self, *tables: Table) -> str:
        """A sentence that names those of these tables that are absent, with their files. Empty if none is."""
        names = [f"“{table.title}” ({table.file})" for table in tables if not self.has(table)]
        return f"This release has no table {phrases.listing(names, joiner='or')}." if names else ""

    def rows(self, table: Table) -> pd.DataFrame:
        """The table with every declared column: absent columns are empty, and an absent table has no rows.

        The frame is shared between callers, and so is never changed in place.
        """
        return self._memo(self._fill, table)

    def _fill(self, table: Table) -> pd.DataFrame:
        frame = self.data[table.name].frame if self.has(table) else pd.DataFrame()
        absent = {
            name: np.full(len(frame), np.nan) if column.is_float else np.full(len(frame), "", dtype=object)
            for name, column in table.named.items()
            if name not in frame
        }
        as_given = {name: f"{name} (as given)" for name in table.computed}
        return pd.concat([frame.rename(columns=as_given), pd.DataFrame(absent, frame.index)], axis=1)

    def unknown_columns(self, table: Table) -> list[str]:
        """The file's own columns, which are kept and shown."""
        return [name for name in self.rows(table) if not table.column(name)]

    def origins(self, table: Table) -> list[Origin]:
        return [origin for origin in self.manifest.origins if origin.table == table.name]

    def inferences(self, table: Table) -> list[Inference]:
        return [inference for inference in self.manifest.inferences if inference.table == table.name]

    def note(self, table: Table) -> str:
        return self.manifest.notes.get(table.name, "")

    def tolerance(self, table: Table, column: str) -> pd.Series:
        """How far each stored score may be from the recomputed one: the digits given, and 1e-6 at the finest."""
        decimals = self.data[table.name].decimals[column].clip(lower=0)
        return np.maximum(0.5 * 10.0**-decimals, 1e-6) + 1e-12


def once(derive: Callable[[Release, *Choices], T]) -> Callable[[Release, *Choices], T]:
    """Keep a derived result with its release. Like `Release.rows`, it is then shared, and never changed in place."""

    @wraps(derive)
    def derived(release: Release, *choices: *Choices) -> T:
        return release._memo(derive, release, *choices)

    return derived


def is_marked(frame: pd.DataFrame, mark: str) -> bool:
    """Whether any row carries the `simulated` or `replay` mark."""
    return mark in frame and bool((frame[mark] == 1).any())
