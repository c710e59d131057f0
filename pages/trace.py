"""From a study, through specimen, slide, GSM, regions and cells, to a score and the claims that it enters."""

import streamlit as st

from gaia_core.audit import trace
from gaia_core.audit.lineage import Subject
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue.regions.lineage import regions_named
from gaia_core.tissue.regions.tables import REGIONS
from gaia_core.tissue.tables import SAMPLE_SHEET, cohort_name
from gaia_core.ui import page
from gaia_core.ui.tissue import lineage
from gaia_core.ui.tissue.regions import section as regions
from gaia_core.ui.tissue.regions.shown import OF_A_PATIENT
from gaia_core.ui.widgets import params, show

view = page.start("Trace a patient")


def offered(release: Release, text: str, also: str) -> tuple[dict[str, dict[str, Subject]], dict[str, str]]:
    """What a search finds, or else every patient, by id and then by cohort; and each id's label."""
    subjects = trace.find(release, text) if text else trace.patients(release)
    by_id: dict[str, dict[str, Subject]] = {}
    for subject in [*subjects, *(subject for subject in trace.subjects(release) if subject.id == also)]:
        by_id.setdefault(subject.id, {})[subject.cohort or subject.kind] = subject
    return by_id, {id: f"{id} ({', '.join(map(cohort_name, cohorts))})" for id, cohorts in by_id.items()}


def choose(text: str, subjects: list[Subject]) -> Subject | None:
    """One of these, by its id and, where two cohorts use that id, by its cohort. A link may name any other."""
    by_id, labels = view.get(offered, text, "")
    if params.get("patient") and params.get("patient") not in by_id:
        by_id, labels = view.get(offered, text, params.get("patient"))
    label = phrases.capital(phrases.listing(sorted({subject.kind for subject in subjects[:100]}), joiner="or"))
    default = None if text and subjects[1:] else subjects[0].id
    clears = ["cohort", *OF_A_PATIENT]
    if not (id := params.select(label, "patient", labels, default, clears=clears, placeholder="Choose one")):
        return None
    if len(by_id[id]) == 1:
        return next(iter(by_id[id].values()))
    return by_id[id][params.segments("Cohort", "cohort", {cohort: cohort_name(cohort) for cohort in by_id[id]})]


@params.part("patient", "cohort", "find", *regions.PARAMETERS)
def follow() -> None:
    first, *between, last = st.columns(4 if view.release.manifest.regions else 2)
    with last:
        label = "Or find a slide, GSM or region" if between else "Or find a sample, slide, GSM, study, target or row"
        text = params.text(label, "find", clears=("patient", "cohort", "versus", *OF_A_PATIENT))
    subjects = view.get(trace.find, text) if text else view.get(trace.patients)
    if not subjects and not text:
        page.gap("trace", f"This release names no patient: it has no cohort, study or {SAMPLE_SHEET.file}.", REGIONS)
        return
    if not subjects:
        if not lineage.candidate(view, text):
            params.unknown("sample, slide, GSM, region, study, patient, target or row", [text])
            show.say(view.get(trace.near, text), page.here("Clear the search", find=None, patient=None))
        return
    with first:
        subject = choose(text, subjects)
    lineage.holders(view, text)
    if subject and subject.cohort in view.release.manifest.regions:
        named = view.get(regions_named, text)
        with page.pane("tissue"):
            regions.tissue(view, subject, between, named["id"].iloc[0] if len(named) == 1 else "")
    with page.pane("lineage"):
        if subject:
            lineage.whole(view, subject)
