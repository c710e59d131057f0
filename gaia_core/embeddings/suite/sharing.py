"""Tasks that are made from one expression file share a dataset, and so their samples' and patients' opaque ids."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gaia_core.embeddings.suite import checks, scales
from gaia_core.embeddings.suite.expression import GivenMatrix
from gaia_core.embeddings.suite.h5ad import Expression, read_h5ad
from gaia_core.embeddings.suite.label_table import LabelTable
from gaia_core.embeddings.suite.pseudonyms import Pseudonyms, key_path
from gaia_core.embeddings.suite.recipe import Recipe
from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import fold
from gaia_core.text import phrases


@dataclass(frozen=True, eq=False)
class Earlier:
    """A dataset that was made from the same file. `entry` is its entry in `datasets.yaml`."""

    id: str
    entry: dict[str, Any] = field(repr=False)
    key: Pseudonyms = field(repr=False)
    expression: Expression = field(repr=False)

    @property
    def left_out(self) -> list[str]:
        """The features that were found to be no genes when it was made."""
        return list(self.entry["private"].get("left_out", ()))


def earlier_datasets(folder: Path, entries: list[dict[str, Any]], sha256: str) -> list[Earlier]:
    """The suite's datasets that were made from the file with this hash."""
    found = []
    for entry in entries:
        if isinstance(entry.get("private"), dict) and entry["private"].get("sha256") == sha256:
            name = str(entry["id"])
            path = folder / entry.get("path", f"{name}/expression.h5ad")
            found.append(Earlier(name, entry, Pseudonyms.read(key_path(folder, name)), read_h5ad(path)))
    return found


def check_no_leak(earlier: Earlier, table: LabelTable) -> None:
    """Refuse a label that an earlier dataset has given out as a gene."""
    samples = [earlier.key.samples.get(name, "") for name in table.rows.sample_id]
    means = checks.named_means(earlier.expression)
    for fault in checks.leaked(means, samples, table.y, bool(table.classes), "this label").faults:
        remedy = "Make the suite anew, and leave it out of every task with --drop."
        raise InputError(Problem(f"was made from the same file, {fault.message} {remedy}", f"dataset {earlier.id}"))


def difference(earlier: Earlier, given: GivenMatrix, table: LabelTable, recipe: Recipe) -> str:
    """Why a new task cannot share this dataset, or else ""."""
    if fold(str(earlier.entry.get("modality"))) != fold(recipe.modality):
        return "is of another modality"
    if absent := sorted(set(table.rows.sample_id) - set(earlier.key.samples)):
        return f"lacks {phrases.listing(absent, 3)}"
    if list(earlier.expression.genes.index) != list(given.expression.genes.index):
        return "has other genes"
    sample = table.rows.sample_id.iloc[0]
    then, now = _total(earlier.expression, earlier.key.samples[sample]), _total(given.expression, sample)
    return "" if np.allclose(then, now, rtol=1e-4, atol=1e-6) else "has another layer or sheet of it"


def check_same_scale(earlier: Earlier, recipe: Recipe) -> None:
    """A dataset has one scale, so a second task cannot declare another."""
    stored, values = str(earlier.entry.get("input_normalization", "")), earlier.expression.values
    if recipe.normalization and scales.scale_of(values, recipe.normalization) is not scales.scale_of(values, stored):
        raise InputError(
            f"This file is already dataset {earlier.id}, as {stored}, and --normalization says {recipe.normalization}. "
            "Leave the option out, or first change the dataset's input_normalization in datasets.yaml."
        )


def _total(expression: Expression, sample: str) -> np.ndarray:
    return np.ravel(expression.values[expression.samples == sample].sum(axis=0, dtype=float))
