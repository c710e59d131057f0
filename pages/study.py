"""Which score predicts the outcome best, or picks out who gains from a treatment; in whom; and patient by patient."""

import streamlit as st

from gaia_core.studies import reading
from gaia_core.studies.patients import patients_of
from gaia_core.ui import page
from gaia_core.ui.studies import controls, curves, patients, ranking, subgroups
from gaia_core.ui.widgets import params, show

view = page.start("Study")
studies = {study.name: study for study in view.release.manifest.studies}
if not studies:
    page.gap("study", "This release has no study: a table of patients with an outcome and scores.", "compass", "oak")
    st.stop()

answer, first = st.container(gap="xsmall"), next(iter(studies))
with st.container(horizontal=True, vertical_alignment="bottom"):
    if len(studies) > 1:
        titles, clears = {name: study.label for name, study in studies.items()}, (*controls.OF_A_STUDY, "patient")
        study = studies[params.select("Study", "study", titles, first, clears=clears, width=300) or first]
    else:
        study = studies[params.one("study", studies) or first]
    estimand, against = controls.choose(view, study)

if estimand.definition.compares_arms:
    with answer:
        ranking.lead(view, estimand, None)
    curves.section(view, estimand, against)
    ranking.reported(view, estimand)
    if len({score.column for score in study.scores}) > 1:
        show.heading("The scores ranked")
        show.say(*ranking.scores(view, estimand, against, has_figures=False).sentences)
else:
    ranked = ranking.scores(view, estimand, against)
    with answer:
        ranking.lead(view, estimand, ranked)
    ranking.reported(view, estimand)
    curves.section(view, estimand, against)
subgroups.section(view, estimand)
patients.section(view, estimand)


def how_it_is_read() -> None:
    show.note(view.release.note(study.table))
    show.facts(reading.HEADERS, view.memo(reading.roles, patients_of(view.release, study)))


controls.folded("Where the table is from, and how it is read", "table", how_it_is_read)
