"""The parts of the trace page: who is behind a name, and one lineage with its slides."""

from dataclasses import asdict

import pandas as pd
import streamlit as st
from markupsafe import Markup

from gaia_core.audit import trace
from gaia_core.audit.charts import lineage as charts
from gaia_core.audit.lineage import TIMEPOINTS, Lineage, Subject
from gaia_core.text import phrases
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.text.markup import link, reference
from gaia_core.tissue import samples
from gaia_core.tissue.sample_lineage import candidates
from gaia_core.tissue.tables import cohort_name
from gaia_core.ui import page
from gaia_core.ui.audit.row import section
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables

MOST_LISTED = 200
MOST_SLIDES = 6


def holders(view: View, name: str) -> None:
    """The patients, timepoints and FOVs behind a specimen, slide, GSM or study, each leading to its lineage."""
    if (rows := view.get(samples.holding, name)).empty:
        return
    patients = len(rows.drop_duplicates(["cohort", "patient_id"]))
    show.say(f"{name} leads to {phrases.count(patients, 'patient')}. Choose one for their whole lineage.")
    cells = (
        (
            page.here(row["patient_id"], patient=row["patient_id"], cohort=row["cohort"]),
            cohort_name(row["cohort"]),
            TIMEPOINTS[row["timepoint"]] if row["timepoint"] else phrases.MISSING,
            *(_onward(view, row[column], column) for column in samples.LINKS),
        )
        for row in rows.head(MOST_LISTED).to_dict("records")
    )
    show.facts(("Patient", "Cohort", "Timepoint", *map(phrases.capital, samples.LINKS.values())), cells)
    show.note(f"These are the first {MOST_LISTED} of {len(rows):,} rows." if len(rows) > MOST_LISTED else "")
    if (rows["study_basis"] == "inferred").any():
        show.note("That these patients belong to this study is our inference.")
    tables.download(rows[["cohort", "patient_id", "timepoint", *samples.LINKS, "study"]], "samples", view.mark)


def _onward(view: View, name: str, column: str) -> object:
    if name and column in samples.NAMED_BY:
        return page.here(name, find=name, patient=None, cohort=None)
    return name or phrases.MISSING


def candidate(view: View, name: str) -> bool:
    """Say so, if the name is a GSM of some patients' study that is assigned to none of them."""
    if studies := view.get(samples.studies_listing, name):
        sentence = Markup("{} is a sample of {}, and is assigned to no patient: it is not known whose tissue it holds.")
        links = Markup(" and ").join(page.here(study, find=study) for study in studies)
        show.say(sentence.format(reference(name.upper(), simulated=view.release.simulated), links))
    return bool(studies)


def whole(view: View, subject: Subject) -> None:
    """One lineage: the diagram, its slides, where to go on to, and every link as a table."""
    lineage = view.get(trace.lineage, view.ledger, subject)
    diagram, beside = st.columns([3, 2], gap="medium")
    with diagram, st.container(gap="xsmall"):
        st.html(charts.diagram(lineage, simulated=view.release.simulated))
        is_gaias = view.release.manifest.reported_from and not view.release.simulated
        show.note(charts.LEGEND)
        show.note(LATER_PACKAGE if is_gaias and any(step.basis == "missing" for step in lineage.steps) else "")
    with beside, st.container(gap="xsmall"):
        if subject.cohort:
            _tissue(view, subject)
        show.heading("Go on to", 3)
        section(trace.subjects(view.release)[subject].id).onward(subject)
        for step in lineage.steps:
            if step.claim:
                page.link("claim", step.label, "balance", claim=step.claim, row=lineage.id)
    _every_link(view, lineage)


def _tissue(view: View, patient: Subject) -> None:
    problems = view.get(samples.problems)
    for problem in problems[problems["id"] == patient.id].itertuples():
        show.alert(f"{problem.file}, line {problem.line}: {problem.problem}", "warning")
    slides = [name for name in view.get(samples.samples_of, patient.cohort, patient.id)["slide_id"].unique() if name]
    for place, slide in enumerate(slides[:MOST_SLIDES]):
        _slide(view, patient, slide, f"slide_{place}")
    if not slides:
        show.alert("No slide is reported for this patient, so there is no map of their FOVs.")
        page.link("data", "Add a sample sheet, a GEO series or FOV positions", "upload")
        if not view.release.simulated:
            page.link(
                "trace", "See a full lineage on the simulated example", "science", release="example", patient=None
            )
    if found := view.get(candidates, patient.cohort, patient.id):
        show.heading("Candidate samples", 3)
        show.note(
            f"The study's {phrases.count(len(found), 'GSM')}, assigned to nobody: we do not know which holds whom."
        )
        show.say(Markup(", ").join(link(gsm, url) for gsm, url in list(found.items())[:MOST_LISTED]))


def _slide(view: View, patient: Subject, slide: str, key: str) -> None:
    def clicked(id: str) -> None:
        params.put(patient=id, cohort=fields.loc[fields["patient_id"] == id, "cohort"].iloc[0])

    show.heading(f"Slide {slide}", 3)
    if len(fields := view.get(samples.slide_map, slide)):
        plots.plot(charts.slide(fields, (patient.cohort, patient.id), view.mark), key, "The slide's FOVs", clicked)
    else:
        show.note("No FOV position file is loaded for this slide.")
    page.link("trace", "Every patient on this slide", "search", find=slide, patient=None)


def _every_link(view: View, lineage: Lineage) -> None:
    show.heading("Every link")
    cells = (
        (step.stage, step.lane, charts.named(step, simulated=view.release.simulated), step.basis, step.detail)
        for step in lineage.steps[:MOST_LISTED]
    )
    show.facts(("Stage", "Timepoint", "What", "Basis", "Detail"), cells)
    tables.download(pd.DataFrame(map(asdict, lineage.steps)), "lineage", view.mark)
