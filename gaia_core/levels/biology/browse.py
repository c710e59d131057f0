"""Filtering BiologyBench. Text is coded once, so that a filter on 30,000 rows costs about what it does on 300."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from gaia_core.levels.biology.audited import audited, with_readings
from gaia_core.levels.biology.rates import Rate, both_rate, rate, trivial_sentence
from gaia_core.levels.biology.readings import READINGS
from gaia_core.levels.biology.results import EDITS, OUTCOMES
from gaia_core.levels.biology.tested import tested_rows
from gaia_core.levels.biology.text_filter import TextFilter
from gaia_core.release.model import Release

UPSTREAM = ("training_status", "corr_above_null")  # Gaia's own columns, which describe a statement and are no results
FACETS = {  # URL parameter -> the columns of which one must hold a chosen value
    "kind": ("kind",),
    "tissue": ("tissue",),
    "readout": ("receiver_readout",),
    "sender": ("sender_program",),
    "ko": ("ko_outcome",),
    "oe": ("oe_outcome",),
    "reading": ("ko_reading", "oe_reading"),
    "audited": ("audited",),
    **{name: (name,) for name in UPSTREAM},
}
_SEARCHED = (
    "row_id",
    "tissue",
    "sender_program",
    "receiver_readout",
    "ligands",
    "receptors",
    "readout_genes",
    "sender_cell_types",
    "receiver_cell_types",
    "references",
    "what_was_done",
)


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
    """A release's rows, ready to be filtered. `options` has each facet's values, and `present` those in use."""

    def __init__(self, release: Release) -> None:
        rows = with_readings(release)
        rows = rows.assign(audited=np.where(rows["row_id"].isin(audited(release).rows["row_id"]), "yes", "no"))
        self.facets = {name: columns for name, columns in FACETS.items() if columns[0] in rows}
        coded = {"ko_expected", "oe_expected", *chain(*self.facets.values()), *_SEARCHED} - {"row_id"}
        self.rows = rows.astype(dict.fromkeys(coded, "category"))
        self.ids = pd.Index(rows["row_id"])
        self.present = {name: self._values(columns) for name, columns in self.facets.items()}
        fixed = {"ko": list(OUTCOMES), "oe": list(OUTCOMES), "reading": list(READINGS), "audited": ["yes", "no"]}
        self.options = self.present | fixed
        self.has_results = bool(rows[["ko_pass", "oe_pass"]].notna().any(axis=None))
        self.has_pairs = both_rate(rows).n > 0
        self.has_genes = len(tested_rows(release)) > 0

    def _values(self, columns: Iterable[str]) -> list[str]:
        return sorted({value for column in columns for value in self.rows[column].cat.categories if value})

    @cached_property
    def _text(self) -> TextFilter:
        return TextFilter(self.rows[list(_SEARCHED)])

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
                keep &= np.any([self.rows[column].isin(values) for column in self.facets[name]], axis=0)
        if chosen.text:
            keep &= self._text.matches(chosen.text)
        if chosen.effect:
            keep &= np.abs(self.rows["ko_delta"].to_numpy()) >= chosen.effect
        return keep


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
