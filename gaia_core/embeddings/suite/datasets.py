"""A suite's datasets: what a model embeds."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gaia_core.embeddings.suite import entries, scales, yaml_file
from gaia_core.embeddings.suite.entries import DatasetEntry
from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import fold

if TYPE_CHECKING:
    import pandas as pd

    from gaia_core.embeddings.suite.h5ad import Expression

_CELL_LEVELS = ("cell", "cells", "single_cell")


@dataclass(frozen=True)
class Dataset:
    """`has_expression` is false where the suite offers none, or where a download left this dataset out.

    `sample_column` names the column of `obs` that says whose cell a row is. `authored` marks one made by `suite add`.
    Only a suite that is not blind gives a `description`, since that tells which cohort a dataset is.
    """

    id: str
    modality: str
    path: Path = field(repr=False)
    normalization: str = ""
    declared_cells: bool = False
    sample_column: str = ""
    has_expression: bool = True
    authored: bool = False
    description: str = ""

    def expression(self) -> "Expression":
        """Its matrix, read anew. Raises InputError if that cannot be read, or has a gap."""
        from gaia_core.embeddings.suite import h5ad

        expression = h5ad.read_h5ad(self.path, self.sample_column)
        h5ad.check_finite(expression, self.path.name)
        return expression

    def logs(self, expression: "Expression") -> "pd.DataFrame":
        """Its matrix on a log scale, one row a sample. `logs.sample_logs` has the formulas."""
        from gaia_core.embeddings.suite.logs import sample_logs

        return sample_logs(expression, self.normalization, cells=self.cells)

    @cached_property
    def _row_samples(self) -> list[str]:
        from gaia_core.embeddings.suite.h5ad import row_samples

        try:
            return row_samples(self.path, self.sample_column) if self.has_expression else []
        except InputError:  # scoring needs no expression, and `suite check` names the fault
            return []

    @cached_property
    def samples(self) -> tuple[str, ...]:
        """The distinct samples of its expression file. There are none if that cannot be read."""
        return tuple(dict.fromkeys(self._row_samples))

    @property
    def cells(self) -> bool:
        """Whether a row of its file is a cell: as declared, or else because a sample has several rows."""
        return self.declared_cells or len(self.samples) < len(self._row_samples)

    @cached_property
    def logs_each_cell(self) -> bool:
        """Whether its gene baseline takes the logarithm cell by cell. Logs are only averaged."""
        scale = scales.declared(self.normalization)
        if scale is scales.AS_GIVEN or not self.cells:
            return False
        from gaia_core.embeddings.suite.h5ad import first_values

        try:
            return scale is not None or scales.are_counts(first_values(self.path))
        except InputError:
            return True


@dataclass(frozen=True)
class Catalogue:
    """All of `datasets.yaml`. A suite is `blind` unless it says that its labels are public."""

    datasets: dict[str, Dataset]
    simulated: bool
    blind: bool


def read_datasets(folder: Path) -> Catalogue:
    """Read a suite's `datasets.yaml`. Modalities that differ only in case are one."""
    path = folder / "datasets.yaml"
    if not path.is_file():
        raise InputError(Problem("is not a suite: there is no datasets.yaml in it.", str(folder)))
    listed, document = yaml_file.read_list(path, "datasets")
    datasets: dict[str, Dataset] = {}
    spellings: dict[str, str] = {}
    blind = document.get("blind") is not False
    for name, (parsed, entry) in entries.by_id(listed, DatasetEntry, "id").items():
        private = entry.values.get("private")
        datasets[name] = Dataset(
            id=name,
            modality=spellings.setdefault(fold(parsed.modality), parsed.modality),
            path=folder / (parsed.path or f"{name}/expression.h5ad"),
            normalization=parsed.input_normalization,
            declared_cells=fold(parsed.observation_level) in _CELL_LEVELS,
            sample_column=parsed.sample_id_column,
            has_expression=entry.values.get("expression") is not False,
            authored=isinstance(private, dict) and "sha256" in private,
            description="" if blind else parsed.description,
        )
    return Catalogue(datasets, document.get("simulated") is True, blind)
