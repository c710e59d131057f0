"""The parts of the trace page: who is behind a name, and one lineage with its slides."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from gaia_core.audit import trace
from gaia_core.audit.charts import lineage as charts
from gaia_core.audit.lineage import Lineage, Subject
from gaia_core.built_in import BUILT_IN
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.text.markup import link, reference
from gaia_core.tissue import samples
from gaia_core.tissue.regions.lineage import lane_of, regions_named
from gaia_core.tissue.regions.tables import REGIONS
from gaia_core.tissue.regions.values import regions_of_patient
from gaia_core.tissue.sample_lineage import candidates
from gaia_core.tissue.tables import cohort_name
from gaia_core.ui import page
from gaia_core.ui.audit.row import section
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables

MOST_LISTED = 200
MOST_UNSCROLLED = 6  # rows
MOST_SLIDES = 6


def _samples_named(release: Release, name: str) -> pd.DataFrame:
    """The sample sheet's rows of that name, and a row like them for each other patient's regions on a slide."""
    rows, regions = samples.holding(release, name), regions_named(release, name)
    regions = regions[~regions["patient_id"].isin(rows["patient_id"])]
    by_slide = regions.groupby(["cohort", "patient_id", "timepoint", "sample_id", "slide_id"], sort=False)
    listed = by_slide[["gsm", "fov"]].agg(lambda names: phrases.listing(filter(None, names.unique()), 3))
    return pd.concat([rows, listed.reset_index().rename(columns={"fov": "fovs"})]).fillna("") if len(listed) else rows


def holders(view: View, name: str) -> None:
    """The patients, timepoints and FOVs behind a specimen, slide, GSM, region or study, each with its link."""
    if not name or (rows := view.get(_samples_named, name)).empty:
        return
    patients = len(rows.drop_duplicates(["cohort", "patient_id"]))
    choose = "Choose one for their whole lineage." if patients > 1 else ""
    show.say(f"{name} leads to {phrases.count(patients, 'patient')}.", choose, page.here("Clear the search", find=None))
    links = [column for column in samples.LINKS if (rows[column] != "").any()]
    cells = (
        (
            page.here(row["patient_id"], patient=row["patient_id"], cohort=row["cohort"], region=None, versus=None),
            cohort_name(row["cohort"]),
            lane_of(row["timepoint"]) or phrases.MISSING,
            *(_onward(view, row[column], column) for column in links),
        )
        for row in rows.head(MOST_LISTED).to_dict("records")
    )
    with st.container(height=230 if len(rows) > MOST_UNSCROLLED else "content", border=False):
        show.facts(("Patient", "Cohort", "Timepoint", *(phrases.capital(samples.LINKS[link]) for link in links)), cells)
    show.note(f"These are the first {MOST_LISTED} of {len(rows):,} rows." if len(rows) > MOST_LISTED else "")
    if (rows["study_basis"] == "inferred").any():
        show.note("That these patients belong to this study is our inference.")
    if len(rows) > 1:
        columns = ["cohort", "patient_id", "timepoint", *samples.LINKS, "study"]
        tables.download(rows[columns], "samples", view.mark, subject=name)


def _onward(view: View, name: str, column: str) -> object:
    if name and column in samples.NAMED_BY and " and " not in name:
        return page.here(name, find=name, patient=None, cohort=None, region=None)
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
    if subject.cohort in view.release.manifest.regions:
        show.heading("Lineage")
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
    if regions_of_patient(view.release, patient.cohort, patient.id).empty:
        _gap(view, has_slide=bool(slides))
    if gsms := view.get(candidates, patient.cohort, patient.id):
        show.heading("Candidate samples", 3)
        show.note(
            f"The study's {phrases.count(len(gsms), 'GSM')}, assigned to nobody: we do not know which holds whom."
        )
        show.say(Markup(", ").join(link(gsm, url) for gsm, url in list(gsms.items())[:MOST_LISTED]))


def _gap(view: View, *, has_slide: bool) -> None:
    """Real tissue comes before the simulated example."""
    lacking = "No cells are" if has_slide else "No slide, region or cell is"
    show.alert(f"{lacking} reported for this patient, so their tissue cannot be drawn.")
    for key, built_in in BUILT_IN.items():
        if REGIONS.name in built_in.tables and key != view.key:
            label = f"See real tissue of other patients: {phrases.uncapital(built_in.title)}"
            page.link("trace", label, "biotech", release=key, patient=None)
    page.link("data", "Add a sample sheet, regions or cells", "upload")
    if not has_slide and not view.release.simulated:
        page.link("trace", "See a full lineage on the simulated example", "science", release="example", patient=None)


def _slide(view: View, patient: Subject, slide: str, key: str) -> None:
    def clicked(id: str) -> None:
        params.put(patient=id, cohort=fields.loc[fields["patient_id"] == id, "cohort"].iloc[0], find=None, region=None)

    show.heading(f"Slide {slide}", 3)
    if len(fields := view.get(samples.slide_map, slide)):
        plots.plot(charts.slide(fields, (patient.cohort, patient.id), view.mark), key, "The slide's FOVs", clicked)
    else:
        show.note("No FOV position file is loaded for this slide.")
    page.link("trace", "Every patient on this slide", "search", find=slide, patient=None)


def _every_link(view: View, lineage: Lineage) -> None:
    cells = (
        (step.stage, step.lane, charts.named(step, simulated=view.release.simulated), step.basis, step.detail)
        for step in lineage.steps[:MOST_LISTED]
    )
    with st.expander("Every link, as a table"):
        show.facts(("Stage", "Timepoint", "What", "Basis", "Detail"), cells)
        tables.download(view.memo(_table, lineage), "lineage", view.mark, subject=f"{lineage.kind} {lineage.id}")


def _table(lineage: Lineage) -> pd.DataFrame:
    return lineage.table.assign(**{lineage.kind: lineage.id})
