"""Do the scores separate responders, and which gate decides?"""

import streamlit as st

from gaia_core.charts.patients import ranked
from gaia_core.levels.patients import cohorts
from gaia_core.levels.patients.evidence import EVIDENCE, rows_of, separations
from gaia_core.levels.patients.scores import GATES
from gaia_core.ui import page
from gaia_core.ui.sections import patient, separation
from gaia_core.ui.widgets import params, plots, show, tables

view = page.start("Patients")
if page.lacks(view, "patients", *(evidence.table for evidence in EVIDENCE.values())):
    st.stop()
separation.overview(view)

holds = [kind for kind in EVIDENCE if (view.get(rows_of, kind)["patient_id"] == params.get("patient")).any()]
present = [kind for kind, evidence in EVIDENCE.items() if view.release.has(evidence.table)]
with st.container(horizontal=True):
    titles = {kind: evidence.title for kind, evidence in EVIDENCE.items()}
    kind = params.segments("Evidence", "cohort", titles, default=[*holds, *present][0], clears=("patient", "score"))
    evidence, rows, found = EVIDENCE[kind], view.get(rows_of, kind), view.get(separations, kind)
    scores = {column: name for column, name in evidence.scores.items() if column == "score" or rows[column].count()}
    column = params.segments("Score", "score", scores)
if page.lacks(view, "patients", evidence.table):
    st.stop()

claim = view.ledger[evidence.claim]


@params.part("patient")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        chosen = params.select("Patient", "patient", rows["patient_id"], placeholder="Click a point, or choose here")
        if not chosen:
            show.say("Choose a patient to see the formula with their own numbers, and the tissue that it is about.")
        elif kind == "panel":
            patient.risks(view, chosen)
        else:
            patient.gates(view, kind, chosen)
        if chosen:
            patient.tissue(view, evidence.cohort, chosen)
    with picture:
        if column in found:
            auc, interval, p, n = found[column].texts
            show.figures(
                (f"AUC of the {scores[column].lower()}", auc, f"{n} patients; 95% {interval}"),
                ("Exact p", p, "one-sided"),
            )
        else:
            show.alert(f"There is no AUC. {claim.detail}")
        figure = view.memo(
            ranked, rows, column, f"{scores[column]} ({cohorts.NAMES[evidence.cohort]} scale)", view.mark
        )
        plots.plot(
            figure, "patients", "Each patient's score and outcome", lambda id: params.put(patient=id), chosen=[chosen]
        )
        show.note(claim.qualification, view.release.note(evidence.table), *claim.data.caveats)
        page.link("claim", "How much can this figure bear?", "balance", claim=claim.id)
    with listing:
        separation.heatmap(view, kind)


if column in found:
    separation.ranking(view, found[column])
show.heading("How much the formula matters")
separation.formulas(view, kind)
inputs = cohorts.risk_columns(view.release) if kind == "panel" else GATES
columns = ["patient_id", "response", *scores, *inputs, *view.release.unknown_columns(evidence.table)]
tables.table(
    rows,
    f"{kind}_patients",
    view.mark,
    columns=columns,
    titles=evidence.scores,
    on_click=lambda row: params.put(patient=row["patient_id"]),
)
