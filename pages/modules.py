"""Which genes, and does predicted change match measured change?"""

import streamlit as st
from markupsafe import Markup

from gaia_core.biology.statement import items
from gaia_core.text import phrases
from gaia_core.tissue.alignment import NO_COSINE, alignment, alignment_sentence, cosine_rows, mean_cosines
from gaia_core.tissue.charts import modules as charts
from gaia_core.tissue.modules import genes_like, modules
from gaia_core.tissue.tables import MODULES, VECTORS
from gaia_core.ui import page
from gaia_core.ui.widgets import params, plots, show, tables

MOST_SIMILAR = 12


def pick(id: str) -> None:
    step, patient = charts.step_and_patient(id)
    params.put(step=step, patient=patient or params.get("patient"))


def show_alignment() -> None:
    vectors, rows = view.get(alignment), view.get(cosine_rows)
    best, claim = view.ledger["crc.best_step"].value, view.ledger["crc.best_cosine"]
    show.lead(view.get(alignment_sentence))
    picture, detail, listing = page.split()
    with detail:
        with st.container(horizontal=True):
            patient = params.select("Patient", "patient", vectors.patients, vectors.patients[0]) or ""
            first = str(vectors.steps[0] if best is None else int(best))
            step = int(params.select("Rollout step", "step", map(str, vectors.steps), first) or first)
        chosen = rows[(rows["patient_id"] == patient) & (rows["step"] == step)].iloc[0]
        show.figures(
            ("Cosine", phrases.defined(chosen["cosine"]), chosen["response"]),
            ("Baseline's cosine", phrases.defined(chosen["baseline"]), "uses treated tissue"),
        )
        show.note(NO_COSINE if chosen[["cosine", "baseline"]].isna().any() else "")
        changes = vectors.changes(patient, step)
        plots.chart(charts.changes(changes, view.mark), "changes", "Predicted and measured change of each module")
        tables.download(changes, "module_changes", view.mark, subject=f"{patient} at step {step}")
        page.link("trace", f"Trace {patient} to their samples", "account_tree", patient=patient, cohort="crc")
    with picture:
        figure = view.memo(charts.cosines, rows, view.mark)
        plots.plot(figure, "cosines", "Cosine by rollout step", pick, chosen=[charts.point_id(step, patient)])
        show.note(
            claim.qualification,
            f"Thin lines are the first {charts.MOST_LINES} patients."
            if len(vectors.patients) > charts.MOST_LINES
            else "",
            f"{NO_COSINE} Such patients are left out of that step's mean." if rows["cosine"].isna().any() else "",
        )
        page.link("claim", "How much can this figure bear?", "balance", claim=claim.id)
    with listing:
        titles = {"cosine": "Mean cosine", "baseline": "Baseline's mean cosine", "n": "Patients"}
        tables.table(
            view.memo(mean_cosines, rows),
            "cosine_by_step",
            view.mark,
            titles=titles,
            on_click=lambda row: params.put(step=f"{row['step']:.0f}"),
        )


def show_genes() -> None:
    show.heading("Genes and roles")
    left, right = st.columns(2)
    with left:
        gene = params.text("Find a gene", "gene", clears=["module"], placeholder="One symbol or several, such as DUSP6")
    with right:
        names = {name: phrases.spaced(name) for name in view.get(modules)["module"]}
        module = params.select("Module", "module", names, clears=["gene"], placeholder="All")
    if gene or module:
        page.scroll_here_on_load()
    rows = view.get(modules, gene)
    rows = rows[rows["module"] == module] if module else rows
    show.note(view.release.note(MODULES), view.release.absence(MODULES))
    cells = (
        (phrases.spaced(row.module), row.role or phrases.MISSING, items(row.genes, 500))
        for row in rows.head(200).itertuples()
    )
    show.facts(("Module", "Role", "Genes"), cells)
    show.say(f"No listed module has the gene “{gene}”." if gene and rows.empty else "")
    if similar := view.get(genes_like, gene)[:MOST_SIMILAR]:
        links = Markup(", ").join(page.here(symbol, gene=symbol) for symbol in similar)
        show.note(Markup("Other genes that start that way: {}.").format(links))
    if len(rows):
        tables.download(rows, "modules", view.mark, subject=gene or module or "")


view = page.start("Gene modules")
if page.lacks(view, "modules", VECTORS, MODULES):
    st.stop()
if not page.lacks(view, "modules", VECTORS):
    params.part("patient", "step")(show_alignment)
with page.pane("genes"):
    show_genes()
