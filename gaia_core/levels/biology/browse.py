"""Filtering BiologyBench. Text is coded once, so that a filter on 30,000 rows costs about what it does on 300."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.levels.biology.rates import Rate, both_rate, rate, trivial_sentence
from gaia_core.levels.biology.results import EDITS, OUTCOMES, results
from gaia_core.release.model import Release

FACETS = {  # URL parameter -> column
    "kind": "kind",
    "tissue": "tissue",
    "readout": "receiver_readout",
    "sender": "sender_program",
    "ko": "ko_outcome",
    "oe": "oe_outcome",
    "audited": "audited",
}
_SEARCHED = ("ligands", "receptors", "readout_genes", "sender_program", "receiver_readout", "tissue")
_CODED = ("ko_expected", "oe_expected", *FACETS.values(), *_SEARCHED)


@dataclass(frozen=True)
class Filter:
    """The values chosen in each facet, words that must all occur, and the least size of the KO delta."""

    facets: tuple[tuple[str, tuple[str, ...]], ...] = ()
    text: str = ""
    effect: float | None = None


@dataclass(frozen=True, eq=False)
class Filtered:
    """The rows that pass a filter, with their rates. `cells` has each tissue and readout's counts."""

    rows: pd.DataFrame
    total: int
    rates: dict[str, Rate]  # ko, oe and both
    outcomes: dict[str, dict[str, int]]  # by edit
    trivial: list[str]
    cells: pd.DataFrame


class Statements:
    """A release's rows, ready to be filtered."""

    def __init__(self, release: Release) -> None:
        rows = results(release)
        rows = rows.assign(audited=np.where(rows["audited"], "yes", "no"))
        self.rows = rows.astype(dict.fromkeys(_CODED, "category"))
        self.ids = pd.Index(rows["row_id"])
        self.options = {name: self.rows[column].cat.categories.tolist() for name, column in FACETS.items()}
        self.options |= {"ko": list(OUTCOMES), "oe": list(OUTCOMES), "audited": ["yes", "no"]}
        self.has_results = bool(rows[["ko_pass", "oe_pass"]].notna().any(axis=None))

    def row(self, id: str) -> pd.Series:
        return self.rows.iloc[self.ids.get_loc(id)]

    def filtered(self, chosen: Filter) -> Filtered:
        rows = self.rows[self._mask(chosen)]
        return Filtered(
            rows,
            len(self.rows),
            {edit: rate(rows[f"{edit}_pass"]) for edit in EDITS} | {"both": both_rate(rows)},
            {edit: rows[f"{edit}_outcome"].value_counts().to_dict() for edit in EDITS},
            [found[1] for edit in EDITS if (found := trivial_sentence(rows, edit))],
            _cells(rows),
        )

    def _mask(self, chosen: Filter) -> np.ndarray:
        keep = np.ones(len(self.rows), bool)
        for name, values in chosen.facets:
            if values:
                keep &= self._where(FACETS[name], self.rows[FACETS[name]].cat.categories.isin(values))
        for word in chosen.text.casefold().replace("_", " ").replace(",", " ").split():
            found = [self._where(column, _holding(self.rows[column].cat.categories, word)) for column in _SEARCHED]
            keep &= np.any(found, axis=0)
        if chosen.effect:
            keep &= np.abs(self.rows["ko_delta"].to_numpy()) >= chosen.effect
        return keep

    def _where(self, column: str, of_categories: Iterable[bool]) -> np.ndarray:
        return np.fromiter(of_categories, bool)[self.rows[column].cat.codes.to_numpy()]


def _holding(texts: Iterable[str], word: str) -> Iterable[bool]:
    return (word in text.casefold() for text in texts)


def _cells(rows: pd.DataFrame) -> pd.DataFrame:
    tissue, readout = rows["tissue"].cat, rows["receiver_readout"].cat
    width = len(readout.categories)
    cell, codes = pd.factorize(tissue.codes.to_numpy(int) * width + readout.codes.to_numpy(int))
    counts = {"rows": np.bincount(cell)}
    for edit in EDITS:
        passes = rows[f"{edit}_pass"].to_numpy()
        counts |= {f"{edit}_n": np.bincount(cell, ~np.isnan(passes)), f"{edit}_passed": np.bincount(cell, passes == 1)}
    return pd.DataFrame(
        {"tissue": tissue.categories[codes // width], "readout": readout.categories[codes % width], **counts}
    )
