"""A table that is too large to hold as text, and is stored as Parquet."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import BinaryIO

import pandas as pd

from gaia_core.files.reader import TableData


@dataclass(frozen=True, eq=False)
class LargeTable(TableData, ABC):
    """Its `frame` only sums the rows up. They are read when they are asked for."""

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
