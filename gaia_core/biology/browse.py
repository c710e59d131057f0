"""Filtering BiologyBench. Text is coded once, so that a filter on 30,000 rows costs about what it does on 300."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gaia_core.biology.audit import COUNTS, gene_audit
from gaia_core.biology.gene_tests import WrongPathwayRate, wrong_pathway_rate
from gaia_core.biology.results import EDITS, OUTCOMES, Rate, both_rate, edit_count, rate, results, trivial_sentence
from gaia_core.biology.shift import FAILS, READINGS, UNTESTED
from gaia_core.biology.tables import GENE_LISTS
from gaia_core.biology.text_filter import TextFilter
from gaia_core.release.model import Release, once
from gaia_core.text import phrases

# Gaia's own columns, which describe a statement and are no results, each with the value that a picture counts.
UPSTREAM = {"training_status": "OK", "corr_above_null": "True"}
FACETS = {  # URL parameter -> column
    "tissue": "tissue",
    "readout": "receiver_readout",
    "sender": "sender_program",
    "kind": "kind",
    "ko": "ko_outcome",
    "oe": "oe_outcome",
    "reading": "reading",
    "audited": "audited",
    **{name: name for name in UPSTREAM},
}
MOST_MISSES = 5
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
    """The values chosen in each facet, words that must all occur, the least size of the KO delta, and genes.

    A row must list one of the `genes` as a ligand, a receptor or a gene of its program.
    """

    facets: tuple[tuple[str, tuple[str, ...]], ...] = ()
    text: str = ""
    effect: float | None = None
    genes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Filtered:
    """The rows that pass a filter, with their rates. `cells` has each tissue and readout's counts."""

    rows: pd.DataFrame
    total: int
    rates: dict[str, Rate]  # ko, oe and both
    wrong_pathways: dict[str, WrongPathwayRate | None]  # by edit
    outcomes: dict[str, dict[str, int]]  # by edit
    trivial: list[str]
    cells: pd.DataFrame
    answer: str  # the pass rates in plain words

    @cached_property
    def misses(self) -> pd.DataFrame:
        """The rows that went furthest the wrong way, with the `edit` and `delta` of each."""
        signed = self.rows[[f"{edit}_signed_score" for edit in EDITS]].to_numpy()
        places, edits = np.nonzero(signed <= 0)
        worst = np.argsort(signed[places, edits], kind="stable")[:MOST_MISSES]
        rows, edit = self.rows.iloc[places[worst]], np.array(list(EDITS))[edits[worst]]
        return rows.assign(edit=edit, delta=rows["ko_delta"].where(edit == "ko", rows["oe_delta"]))


class Statements:
    """A release's rows, with their readings and gene counts, ready to be filtered.

    `options` has each facet's values, and `telling` names the facets in which the rows differ.
    """

    def __init__(self, release: Release) -> None:
        rows, self._release = results(release), release
        audits = gene_audit(release).rows.set_index("row_id").reindex(rows["row_id"])
        rows = rows.assign(
            audited=np.where(audits["reading"].notna(), "yes", "no"),
            reading=np.where(audits["reading"].notna(), audits["reading"], _reading_without_genes(rows)),
            **{name: audits[name].to_numpy() for name in COUNTS},
        )
        self._facets = {name: column for name, column in FACETS.items() if column in rows}
        coded = {"ko_expected", "oe_expected", *self._facets.values(), *_SEARCHED} - {"row_id"}
        self.rows = rows.astype(dict.fromkeys(coded, "category"))
        self.ids = pd.Index(rows["row_id"])
        present = {name: self.rows[column].cat.categories for name, column in self._facets.items()}
        fixed = {"ko": list(OUTCOMES), "oe": list(OUTCOMES), "reading": list(READINGS), "audited": ["yes", "no"]}
        self.options = {
            name: sorted(filter(None, values), key=str.casefold) for name, values in present.items()
        } | fixed
        self.telling = {name for name, values in present.items() if len(values) > 1}
        self.edits = [edit for edit in EDITS if rows[f"{edit}_pass"].notna().any()]  # those that have any result
        self.has_pairs = both_rate(rows).n > 0
        self.has_counts = bool(audits["reading"].notna().any())

    @cached_property
    def _text(self) -> TextFilter:
        return TextFilter(self.rows[list(_SEARCHED)])

    def row(self, id: str) -> pd.Series:
        return self.rows.iloc[self.ids.get_loc(id)]

    def filtered(self, chosen: Filter) -> Filtered:
        rows = self.rows[self._mask(chosen)]
        rates = {edit: rate(rows[f"{edit}_pass"]) for edit in EDITS}
        passing = [
            f"{passes.passed:,} of {edit_count(self._release, edit, passes.n)}"
            for edit, passes in rates.items()
            if passes.n
        ]
        return Filtered(
            rows,
            len(self.rows),
            rates | {"both": both_rate(rows)},
            {edit: wrong_pathway_rate(self._release, edit, rows["row_id"]) for edit in EDITS},
            {edit: rows[f"{edit}_outcome"].value_counts().to_dict() for edit in EDITS},
            [trivial[1] for edit in EDITS if (trivial := trivial_sentence(rows, edit))],
            _cells(rows),
            f"The readout moves the expected way in {phrases.listing(passing)}." if passing else "",
        )

    def _mask(self, chosen: Filter) -> np.ndarray:
        keep = np.ones(len(self.rows), bool)
        for name, values in chosen.facets:
            if values:
                keep &= self.rows[self._facets[name]].isin(values).to_numpy()
        if chosen.text:
            keep &= self._text.matches(chosen.text)
        if chosen.genes:
            keep &= self._listing(set(chosen.genes))
        if chosen.effect:
            keep &= np.abs(self.rows["ko_delta"].to_numpy()) >= chosen.effect
        return keep

    def _listing(self, genes: set[str]) -> np.ndarray:
        keep = np.zeros(len(self.rows), bool)
        for name in GENE_LISTS:
            lists = self.rows[name]
            keep |= lists.isin(
                [text for text in lists.cat.categories if genes.intersection(text.split(";"))]
            ).to_numpy()
        return keep


@once
def statements_of(release: Release) -> Statements:
    """A release's `Statements`, coded once."""
    return Statements(release)


def _reading_without_genes(rows: pd.DataFrame) -> np.ndarray:
    """As in the audit, a row is read by its KO, or by its OE where it has only that."""
    passes = rows["ko_pass"].fillna(rows["oe_pass"])
    return np.select([passes == 0, passes == 1], [FAILS.id, UNTESTED.id], "")


def _cells(rows: pd.DataFrame) -> pd.DataFrame:
    tissue, readout = rows["tissue"].cat, rows["receiver_readout"].cat
    width = len(readout.categories)
    cell, codes = pd.factorize(tissue.codes.to_numpy(int) * width + readout.codes.to_numpy(int))
    counts = {"rows": np.bincount(cell)}
    for edit in EDITS:
        passes = rows[f"{edit}_pass"].to_numpy()
        counts |= {f"{edit}_n": np.bincount(cell, ~np.isnan(passes)), f"{edit}_passed": np.bincount(cell, passes == 1)}
    for name in UPSTREAM.keys() & set(rows):
        counts[name] = np.bincount(cell, rows[name] == UPSTREAM[name])
    return pd.DataFrame(
        {"tissue": tissue.categories[codes // width], "readout": readout.categories[codes % width], **counts}
    )
