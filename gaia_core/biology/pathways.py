"""Is a pass specific? One row's genes scored on every pathway that has weights."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.biology.genes import CANCELLED
from gaia_core.biology.shift import FEWEST_BACKGROUND
from gaia_core.metrics.kernels.weighted import Array, Codes

Z_FORMULA = (
    "z = Σ w(d − m) / (s √Σw²), where d is a gene's change, w its weight, and m and s the mean and standard "
    "deviation of the genes outside that pathway."
)
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class PathwayScores:
    """For each pathway: its measured `genes`, its `score` Σ w·d, and `z`, signed so that the expected way is up.

    A pathway with no measured gene has neither, and one with too few genes outside it has no z.
    """

    names: list[str]
    genes: Array
    score: Array
    z: Array
    sign: float
    expected: int | None  # the place in `names` of the row's own readout

    @property
    def ranked(self) -> int:
        """How many pathways have a z."""
        return int(np.sum(~np.isnan(self.z)))

    @property
    def rank(self) -> int | None:
        """The expected pathway's place by z, from 1. Tied pathways share the better place."""
        if self.expected is None or np.isnan(self.z[self.expected]):
            return None
        return 1 + int(np.sum(self.z > self.z[self.expected] + _TIE))

    @property
    def others(self) -> int:
        """How many other pathways have a score."""
        return int(np.sum(self._is_other & (self.genes > 0)))

    @property
    def others_passing(self) -> int:
        """How many of those would pass too, had they been the one expected."""
        return int(np.sum(self._is_other & (self.sign * self.score > 0)))

    @property
    def _is_other(self) -> np.ndarray:
        return np.arange(len(self.names)) != self.expected

    def frame(self) -> pd.DataFrame:
        """A row for each pathway that has a score, with the highest z first."""
        columns = {"pathway": self.names, "expected": ~self._is_other, "genes_observed": self.genes}
        rows = pd.DataFrame(columns).assign(score=self.score, passes=self.sign * self.score > 0, z=self.z)
        return rows[self.genes > 0].sort_values("z", ascending=False, kind="stable", ignore_index=True)


class Pathways:
    """Weights, coded once against the symbols that were measured, so that scoring a row is a few sums."""

    def __init__(self, weights: pd.DataFrame, symbols: pd.Index) -> None:
        pathway, keys = pd.factorize(weights["readout"])
        self._places = {key: place for place, key in enumerate(keys)}
        self._names = weights.drop_duplicates("readout")["pathway"].tolist()
        symbol = symbols.get_indexer(weights["symbol"])
        known = symbol >= 0
        self._pathway, self._symbol, self._weight = pathway[known], symbol[known], weights["weight"].to_numpy()[known]
        self._symbols = len(symbols)

    def scores(self, symbols: Codes, changes: Array, expected: str, sign: float) -> PathwayScores:
        """Score one row's genes, given by their places among the symbols. `expected` is its readout's `pathway_key`.

        z = sign × Σ w(d − m) / (s √Σw²), with the sums over the pathway's measured genes, and with m and s the mean
        and the sample standard deviation of the measured genes outside it.
        """
        by_symbol = np.full(self._symbols, np.nan)
        by_symbol[symbols] = changes
        change = by_symbol[self._symbol]
        measured = ~np.isnan(change)
        pathway, weight, change = self._pathway[measured], self._weight[measured], change[measured]

        def total(terms: Array) -> Array:
            return np.bincount(pathway, terms, minlength=len(self._names)).astype(float)

        genes, score = total(np.ones(len(change))), total(weight * change)
        score[np.abs(score) <= CANCELLED * total(np.abs(weight * change))] = 0
        score[genes == 0] = np.nan

        # The genes outside a pathway are all genes less its own. Centring first keeps the subtraction accurate.
        centred, outside = change - changes.mean(), len(changes) - genes
        squares = np.sum((changes - changes.mean()) ** 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            mean = -total(centred) / outside
            spread = squares - total(centred**2) - outside * mean**2
            z = (total(weight * centred) - mean * total(weight)) / np.sqrt(spread / (outside - 1) * total(weight**2))
        has_z = (outside >= FEWEST_BACKGROUND) & (spread > CANCELLED * (changes @ changes))
        z = np.where(has_z, sign * z, np.nan)
        return PathwayScores(self._names, genes, score, z, sign, self._places.get(expected))
