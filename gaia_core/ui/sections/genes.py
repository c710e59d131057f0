"""One row's genes on the audit page."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.charts import biology as charts
from gaia_core.levels.biology import genes
from gaia_core.levels.biology.browse import Statements
from gaia_core.levels.biology.results import EDITS, SIGNS
from gaia_core.levels.biology.shift import ShiftAudit, audit_shift
from gaia_core.levels.biology.tested import gene_tests
from gaia_core.release.tables.biology import GENE_DELTAS, WEIGHTS
from gaia_core.text import phrases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables


def _own(view: View, id: str) -> dict[str, pd.DataFrame]:
    every = view.get(genes.gene_rows)
    return dict(iter(every[every["row_id"] == id].groupby("edit")))


def _audit(view: View, id: str, edit: str, sign: float) -> tuple[ShiftAudit, list[str]]:
    own = view.memo(_own, view, id)[edit]
    return audit_shift(own["delta"].to_numpy(), own["weight"].to_numpy(), sign), genes.unmeasured_genes(
        view.release, id, own
    )


def gene_detail(view: View, id: str, side: DeltaGenerator) -> None:
    """Each gene's contribution, and whether the pass is more than a shift of all genes. The findings go in `side`."""
    if not (by_edit := view.memo(_own, view, id)) or id not in view.get(Statements).ids:
        return
    with side:
        show.heading("More than a global shift?", 3)
        edit = params.segments("Edit", "edit", {edit: EDITS[edit] for edit in by_edit}, label_visibility="collapsed")
    own, row = by_edit[edit], view.get(Statements).row(id)
    if own["weight"].isna().all():
        with side:
            show.alert(f"No gene of this row in {GENE_DELTAS.file} matches one of its readout's in {WEIGHTS.file}.")
        return
    if row[f"{edit}_expected"] not in SIGNS:
        with side:
            show.alert("No direction is expected of this edit, so there is no pass to test.")
        return
    audit, unmeasured = view.memo(_audit, view, id, edit, SIGNS[row[f"{edit}_expected"]])
    with side:
        test = gene_tests(view.release).test(id, edit)
        show.bullets([test.reading.meaning, *test.shift_sentences, "This is descriptive, not a p."] if test else [])
    show.heading(f"The genes of {id}, on {EDITS[edit]}")
    left, right = st.columns(2, gap="medium")
    with left:
        if audit.background:
            plots.chart(charts.random_sets(audit, audit.background.random_scores, view.mark), "random", "Random sets")
        count = phrases.count(len(unmeasured), "readout gene")
        missing = f"{count} not among the measured: {phrases.listing(unmeasured, 12)}."
        show.note(missing if unmeasured else "", genes.SCALE_NOTE)
    with right:
        plots.chart(charts.contributions(own, view.mark), "contributions", "The genes that weigh most in the delta")
        show.note(f"The {charts.MOST_GENES} largest of {audit.genes:,}." if audit.genes > charts.MOST_GENES else "")
        tables.download(own.drop(columns="symbol"), "gene_contributions", view.mark)
