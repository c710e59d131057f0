"""From a study, through specimen, slide, GSM and FOVs, to a score and the claims that it enters."""

import streamlit as st

from gaia_core.audit import trace
from gaia_core.audit.lineage import Subject
from gaia_core.text import phrases
from gaia_core.tissue.tables import SAMPLE_SHEET, cohort_name
from gaia_core.ui import page
from gaia_core.ui.tissue import lineage
from gaia_core.ui.widgets import params, show

MOST_OFFERED = 2000

view = page.start("Trace a patient")


def choose(subjects: list[Subject], default: str | None) -> Subject | None:
    """One of these, by its id and, where two cohorts use that id, by its cohort."""
    offered = subjects[:MOST_OFFERED] + [subject for subject in subjects if subject.id == params.get("patient")]
    kinds: dict[str, dict[str, Subject]] = {}
    for subject in offered:
        kinds.setdefault(subject.id, {})[subject.cohort or subject.kind] = subject
    names = {id: f"{id} ({', '.join(map(cohort_name, own))})" for id, own in kinds.items()}
    nouns = {subject.kind for subject in offered}
    label = phrases.capital(phrases.listing(sorted(nouns), joiner="or"))
    if not (id := params.select(label, "patient", names, default, clears=["cohort"], placeholder="Choose one")):
        return None
    if len(kinds[id]) == 1:
        return next(iter(kinds[id].values()))
    return kinds[id][params.segments("Cohort", "cohort", {kind: cohort_name(kind) for kind in kinds[id]})]


@params.part("patient", "cohort", "find")
def follow() -> None:
    left, right = st.columns(2)
    with right:
        label = "Or start from a sample, slide, GSM, study, target or row"
        text = params.text(label, "find", clears=("patient", "cohort"))
    subjects = view.get(trace.find, text) if text else view.get(trace.patients)
    if not subjects and not text:
        page.gap(
            "trace", f"This release names no patient: it has no cohort, study or {SAMPLE_SHEET.file}.", SAMPLE_SHEET
        )
        return
    if not subjects:
        if not lineage.candidate(view, text):
            params.unknown("sample, slide, GSM, study, patient, target or row", [text])
            show.say(view.get(trace.near, text), page.here("Clear the search", find=None, patient=None))
        return
    with left:
        subject = choose(subjects, None if text and subjects[1:] else subjects[0].id)
    lineage.holders(view, text)
    with page.pane("lineage"):
        if subject:
            lineage.whole(view, subject)
