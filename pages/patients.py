"""Gaia's cohorts as studies: do the scores separate responders, and which gate decides?"""

import streamlit as st

from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import claim_of
from gaia_core.tissue.gated import gated_studies
from gaia_core.tissue.tables import LABELS
from gaia_core.ui import page
from gaia_core.ui.studies import controls, curves, patients, ranking
from gaia_core.ui.tissue import gates, patient
from gaia_core.ui.widgets import params, show

view = page.start("Patients")
studies = gated_studies(view.release)
if page.lacks(view, "patients", *(study.table for study in studies.values())):
    st.stop()

present = [key for key, study in studies.items() if view.release.has(study.table)]
has_gaps = view.release.manifest.reported_from  # set against Gaia's figures, an absent cohort is a finding
offered = {key: study for key, study in studies.items() if key in present or has_gaps or key == params.get("cohort")}
holding = [
    key for key in present if patients_of(view.release, studies[key]).position(params.get("patient")) is not None
]
answer = st.container(gap="xsmall")
titles = {key: gates.title(view, study) for key, study in offered.items()}
study = studies[
    params.segments("Evidence", "cohort", titles, default=[*holding, *present][0], clears=controls.OF_A_STUDY)
]
if page.lacks(view, "patients", study.table):
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    estimand, against = controls.choose(view, study)
claim = claim_of(view.ledger, estimand)
with answer:
    gates.lead(view, study, claim)


def under_the_plot() -> None:
    gates.heatmap(view, study, estimand.score)


@params.part("patient")
def explore() -> None:
    with st.container(gap="xsmall"):
        patients.plot(view, estimand, lambda id: patient.scored(view, study, estimand.score, id), under_the_plot)
        patients.table(view, estimand, LABELS.label)


show.note(
    f"The score is {study.formulas[estimand.score.name].text}.", view.release.note(study.table), *claim.data.caveats
)
show.heading("How much the formula matters")
sentences = st.container()
ranked = ranking.scores(view, estimand, against)
with sentences:
    show.say(*ranked.sentences)
curves.section(view, estimand, against)
