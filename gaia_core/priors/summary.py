"""A prior file as a reader looks at it: by drug and dose, by size of shift, and by gene module."""

import math
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gaia_core.priors import doses
from gaia_core.priors.table import log_scale
from gaia_core.release.model import is_marked

TOP = 10  # genes in each direction


@dataclass(frozen=True, eq=False)
class Prior:
    """One drug at one dose. `rows` are ordered by the size of the shift, and indexed by upper-case gene name."""

    rows: pd.DataFrame

    def fact(self, column: str) -> float:
        """A number from the row with the largest shift, or NaN if the file has no such column."""
        return float(self.rows[column].iloc[0]) if column in self.rows else math.nan

    @property
    def scale(self) -> str:
        return self.rows["scale"].iloc[0]

    @cached_property
    def moved(self) -> tuple[int, int]:
        """How many genes go up, and how many down."""
        return int((self.rows["delta"] > 0).sum()), int((self.rows["delta"] < 0).sum())

    def genes(self, among: list[str] | None = None, containing: str = "") -> pd.DataFrame:
        """The rows of these genes, or of all, whose name contains some text."""
        rows = self.rows if among is None else self.rows.iloc[np.sort(self._find(among))]
        return rows[rows.index.str.contains(containing.upper(), regex=False)] if containing else rows

    def module_means(self, modules: dict[str, list[str]]) -> pd.DataFrame:
        """The plain mean shift of each module's genes. A gene that the prior lacks is left out, not taken as zero."""
        deltas, means = self.rows["delta"].to_numpy(), []
        for module, genes in modules.items():
            shifts = deltas[self._find(genes)]
            absent = ";".join(gene for gene in genes if gene not in self.rows.index)
            means.append((module, shifts.mean() if len(shifts) else math.nan, len(shifts), len(genes), absent))
        return pd.DataFrame(means, columns=["module", "mean_delta", "genes_found", "genes_listed", "genes_absent"])

    def _find(self, genes: list[str]) -> np.ndarray:
        positions = self.rows.index.get_indexer_for(genes)
        return positions[positions >= 0]


@dataclass(frozen=True, eq=False)
class PriorFile:
    name: str
    simulated: bool
    priors: dict[str, dict[str, Prior]]  # by drug, then by dose from low to high


def arrange(rows: pd.DataFrame, name: str) -> PriorFile:
    """Split and sort once, so that choosing a drug costs nothing."""
    ranked = rows.sort_values("delta", key=abs, ascending=False, kind="stable")
    ranked = ranked.set_axis(pd.Index(ranked["gene"].str.upper(), name=None))
    priors: dict[str, dict[str, Prior]] = {}
    for (drug, dose), prior_rows in sorted(ranked.groupby(["drug", "dose"]), key=lambda item: _order(*item[0])):
        priors.setdefault(drug, {})[_label(dose, priors.get(drug, {}))] = Prior(prior_rows)
    return PriorFile(name, is_marked(rows, "simulated"), priors)


def _label(dose: str, taken: Container[str]) -> str:
    return dose if doses.in_words(dose) in taken else doses.in_words(dose)


def _order(drug: str, dose: str) -> tuple[str, float, str]:
    amount = doses.amount(dose)
    return drug.casefold(), amount.number if amount else math.inf, dose


def top_genes(rows: pd.DataFrame) -> pd.DataFrame:
    """Of rows in order of size, the largest rises and falls, from the highest shift to the lowest."""
    deltas = rows["delta"].to_numpy()
    return rows.iloc[[*np.flatnonzero(deltas > 0)[:TOP], *np.flatnonzero(deltas < 0)[:TOP][::-1]]]


def simulated_file(module_genes: Iterable[str]) -> PriorFile:
    """Random shifts of two made-up drugs, over made-up genes and those of any gene modules, to try the page with."""
    genes = list(dict.fromkeys([*module_genes, *(f"SIMG{number:03}" for number in range(1, 301))]))
    rows = pd.MultiIndex.from_product([["SIM-drug-01", "SIM-drug-02"], genes], names=["drug", "gene"]).to_frame(False)
    deltas = np.random.default_rng(0).laplace(0, 0.1, len(rows)).round(4)
    return arrange(rows.assign(delta=deltas, dose="", scale=log_scale(10_000), simulated=1.0), "a simulated file")
