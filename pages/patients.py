"""Do the scores separate responders, and which gate decides?"""

import streamlit as st

from gaia_core.tissue.charts.gates import ranked
from gaia_core.tissue.evidence import evidence_of, rows_of, separations
from gaia_core.tissue.tables import cohort_name
from gaia_core.ui import page
from gaia_core.ui.tissue import patient, separation
from gaia_core.ui.widgets import params, plots, show, tables

view = page.start("Patients")
every = evidence_of(view.release)
if page.lacks(view, "patients", *(evidence.table for evidence in every.values())):
    st.stop()
present = [kind for kind, evidence in every.items() if view.release.has(evidence.table)]
has_gaps = view.release.manifest.reported_from  # set against Gaia's figures, an absent cohort is a finding
offered = [kind for kind in every if kind in present or has_gaps or kind == params.get("cohort")]
separation.overview(view, offered)

holds = [kind for kind in present if (view.get(rows_of, kind)["patient_id"] == params.get("patient")).any()]
with st.container(horizontal=True):
    titles = {kind: every[kind].title for kind in offered}
    kind = params.segments("Evidence", "cohort", titles, default=[*holds, *present][0], clears=["score"])
    evidence, rows, found = every[kind], view.get(rows_of, kind), view.get(separations, kind)
    scores = {name: score.name for name, score in evidence.scores.items() if name == "score" or rows[name].count()}
    column = params.segments("Score", "score", scores)
if page.lacks(view, "patients", evidence.table):
    st.stop()

claim = view.ledger[evidence.scores[column].claim]


def pick(id: str) -> None:
    params.put(patient=id)


@params.part("patient")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        chosen = params.select("Patient", "patient", rows["patient_id"], placeholder="Click a point, or choose here")
        if chosen:
            patient.score(view, evidence, column, chosen)
            patient.tissue(view, evidence.cohort, chosen, evidence.timepoint)
        else:
            show.say("Choose a patient to see the formula with their own numbers, and the tissue that it is about.")
    with picture:
        if column in found:
            auc, interval, p, n = found[column].texts
            show.figures(
                (f"AUC of the {scores[column].lower()}", auc, f"{n} patients; 95% {interval}"),
                ("Exact p", p, "one-sided"),
            )
        else:
            show.alert(f"There is no AUC. {claim.detail}")
        figure = view.memo(ranked, rows, column, f"{scores[column]} ({cohort_name(evidence.cohort)} scale)", view.mark)
        plots.plot(figure, "patients", "Each patient's score and outcome", pick, chosen=[chosen])
        is_claimed = claim.data.x == column
        show.note(claim.qualification, view.release.note(evidence.table), *(claim.data.caveats if is_claimed else ()))
        label = "How much can this figure bear?" if is_claimed else "Set this score against the main one"
        page.link("claim", label, "balance", claim=claim.id)
    with listing:
        separation.heatmap(view, kind, column)


if column in found:
    separation.ranking(view, found[column])
show.heading("How much the formula matters")
separation.formulas(view, kind)
tables.table(
    rows,
    f"{kind}_patients",
    view.mark,
    columns=["patient_id", "response", *scores, *evidence.inputs, *view.release.unknown_columns(evidence.table)],
    titles=scores,
    on_click=lambda row: pick(row["patient_id"]),
)
