"""Gaia's cohorts as studies: do the scores separate responders, and which gate decides?"""

import streamlit as st

from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import claim_of
from gaia_core.tissue.gated import gated_studies
from gaia_core.tissue.tables import LABELS
from gaia_core.ui import page
from gaia_core.ui.studies import patients, ranking
from gaia_core.ui.studies.choices import choose
from gaia_core.ui.tissue import gates, patient
from gaia_core.ui.widgets import params, show

view = page.start("Patients")
studies = gated_studies(view.release)
if page.lacks(view, "patients", *(study.table for study in studies.values())):
    st.stop()
present = [key for key, study in studies.items() if view.release.has(study.table)]
has_gaps = view.release.manifest.reported_from  # set against Gaia's figures, an absent cohort is a finding
offered = {key: study for key, study in studies.items() if key in present or has_gaps or key == params.get("cohort")}
gates.overview(view, list(offered.values()))

holding = [
    key for key in present if patients_of(view.release, studies[key]).position(params.get("patient")) is not None
]
titles = {key: study.title for key, study in offered.items()}
clears = ["score", "against", "threshold"]
study = studies[params.segments("Evidence", "cohort", titles, default=[*holding, *present][0], clears=clears)]
if page.lacks(view, "patients", study.table):
    st.stop()
figure, against = choose(study)
claim = claim_of(view.ledger, figure)


def under_the_plot() -> None:
    show.note(study.formulas[figure.score.name].text + ".", view.release.note(study.table), *claim.data.caveats)
    page.link("claim", "How much can this figure bear?", "balance", claim=claim.id)
    gates.heatmap(view, study, figure.score)


@params.part("patient")
def explore() -> None:
    patients.plot(view, figure, None, lambda id: patient.scored(view, study, figure.score, id), under_the_plot)


show.heading("How much the formula matters")
ranking.ranking(view, figure, against, st.container(gap="xsmall"), has_contents=False)


@params.part("threshold")
def curves() -> None:
    patients.all_curves(view, figure, against)


with st.expander("Every patient's values"):
    patients.table(view, figure, LABELS.label)
