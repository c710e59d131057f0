"""From a study, through specimen, slide, GSM and FOVs, to a score and the claims that it enters."""

from dataclasses import asdict

import pandas as pd
import streamlit as st

from gaia_core.charts import lineage as charts
from gaia_core.claims import trace
from gaia_core.levels.patients import samples
from gaia_core.levels.patients.cohorts import NAMES
from gaia_core.levels.patients.lineage import known_patients, samples_of
from gaia_core.release.tables.patients import CRC, SAMPLE_SHEET
from gaia_core.text import phrases
from gaia_core.text.markup import link
from gaia_core.ui import page
from gaia_core.ui.widgets import params, plots, show, tables

view = page.start("Trace a patient")
patients = view.get(known_patients)


@params.part("patient", "cohort", "find")
def follow() -> None:
    choose, search = st.columns(2)
    with search:
        text = params.text("Or start from a sample, slide, GSM, target or row", "find", clears=("patient", "cohort"))
    found = view.get(trace.find, text) if text else []
    if text and not found:
        params.unknown("sample, slide, GSM, patient, target or row", [text])
    elif text:
        show.say(f"{text} leads to {phrases.listing((id for _, id in found), 20)}.")
    subjects = found or patients
    if not subjects:
        page.gap("trace", f"This release names no patient: it has no {CRC.file} or {SAMPLE_SHEET.file}.")
        return

    with choose:
        names = {id: f"{id} ({NAMES.get(kind, kind)})" for kind, id in reversed(subjects)}
        id = params.select(
            "Patient", "patient", {id: names[id] for _, id in subjects}, subjects[0][1], clears=["cohort"]
        )
    kinds = [kind for kind, other in subjects if other == id]
    kind = (
        params.segments("Cohort", "cohort", {kind: NAMES.get(kind, kind) for kind in kinds}) if kinds[1:] else kinds[0]
    )
    lineage = view.get(trace.lineage, view.ledger, kind, id)

    diagram, beside = st.columns([3, 2], gap="medium")
    with diagram:
        st.html(charts.diagram(lineage))
        show.note(charts.LEGEND)
    with beside, st.container(gap="xsmall"):
        problems = view.get(samples.problems)
        for problem in problems[problems["id"] == id].itertuples():
            show.alert(f"{problem.file}, line {problem.line}: {problem.problem}", "warning")
        slides = [name for name in view.get(samples_of, kind, id)["slide_id"].unique() if name]
        for slide in slides[:6]:
            show.heading(f"Slide {slide}", 3)
            if len(fields := view.get(samples.slide_map, slide)):
                figure = charts.slide(fields, (kind, lineage.id), view.mark)
                plots.plot(
                    figure,
                    f"slide_{slides.index(slide)}",
                    "The slide's FOVs",
                    lambda id: params.put(patient=id, find=None) if id else None,
                )
            else:
                show.note("No FOV position file is loaded for this slide.")
            page.link("trace", "Every patient on this slide", "search", find=slide)
        if lineage.kind == "patient" and not slides:
            show.alert("No slide is reported for this patient, so there is no map of their FOVs.")
            page.link("data", "Add a sample sheet, a GEO series or FOV positions", "upload")
            if not view.release.simulated:
                page.link("trace", "See a full lineage on the simulated example", "science", release="example")
        show.heading("Go on to", 3)
        if lineage.kind == "patient":
            page.link("patients", "Their gates among the cohort's", "groups", patient=lineage.id, cohort=kind)
        else:
            page.link("cohort" if kind == "target" else "biology", lineage.id, None, **{kind: lineage.id})
        for step in lineage.steps:
            if step.claim:
                page.link("claim", step.label, "balance", claim=step.claim, row=lineage.id)

    show.heading("Every link")
    cells = (
        (step.stage, step.lane, link(step.label, step.url), step.basis, step.detail) for step in lineage.steps[:200]
    )
    show.facts(("Stage", "Timepoint", "What", "Basis", "Detail"), cells)
    tables.download(pd.DataFrame(map(asdict, lineage.steps)), "lineage", view.mark)
