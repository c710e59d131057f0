"""Which score predicts the outcome best, in whom, and patient by patient."""

import streamlit as st

from gaia_core.studies import reading
from gaia_core.studies.patients import patients_of
from gaia_core.ui import page
from gaia_core.ui.studies import patients as study_patients
from gaia_core.ui.studies import ranking, subgroups
from gaia_core.ui.studies.choices import choose
from gaia_core.ui.widgets import params, show

OF_A_STUDY = ("statistic", "against", "score", "by", "subgroup", "threshold", "patient")

view = page.start("Study")
studies = {study.name: study for study in view.release.manifest.studies}
if not studies:
    page.gap("study", "This release has no study: a table of patients with an outcome and scores.", "compass")
    st.stop()

first = next(iter(studies))
if len(studies) > 1:
    titles = {name: study.label for name, study in studies.items()}
    study = studies[params.select("Study", "study", titles, first, clears=OF_A_STUDY, width=420) or first]
else:
    study = studies[params.one("study", studies) or first]
patients = patients_of(view.release, study)
answer = st.container(gap="xsmall")

figure, against = choose(study)

ranking.ranking(view, figure, against, answer)
figure = subgroups.subgroups(view, figure)
params.part("threshold", "patient")(lambda: study_patients.curves_and_patients(view, figure, against))

with st.expander("How the table is read"):
    show.note(view.release.note(study.table))
    show.facts(reading.HEADERS, view.memo(reading.roles, patients))
