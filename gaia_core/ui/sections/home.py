"""The parts of the overview page."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.claims.ledger import Ledger
from gaia_core.claims.search import Index
from gaia_core.claims.stress.highlights import highlights, spans
from gaia_core.levels.patients.lineage import known_patients
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.release.tables.trials import COHORT
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.sections import ledger
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show

MOST_HITS = 12


def search(view: View) -> None:
    placeholder = "Search for a drug, trial, patient, sample, GSM, gene or row"
    text = params.text("Search", "q", placeholder=placeholder, icon=":material/search:", label_visibility="collapsed")
    if not text:
        return
    hits = view.get(Index).search(text)
    with st.container(border=True, gap=None, key="hits"):
        more = f", of which the first {MOST_HITS} are shown. Add a word to narrow them" if len(hits) > MOST_HITS else ""
        show.note(f"{phrases.count(len(hits), 'match', 'matches')} for “{text}” in this release{more}.")
        for hit in hits[:MOST_HITS]:
            page.link(hit.page, f"{hit.kind}: {hit.label}", None, **hit.query)


def journeys(view: View) -> None:
    """Each card starts on the release on screen if that has the rows, and otherwise on the example."""
    release, passes = view.release, view.ledger.get("biology.ko_pass_rate")
    has_results = passes is not None and passes.value is not None
    cards = (
        ("cohort", release.has(COHORT), "Open the ORR plot", "Click any drug and disease to reach its trials."),
        ("biology", has_results, "Filter BiologyBench", "See where edits to the tissue move the wrong way."),
        ("trace", bool(view.get(known_patients)), "Trace a patient", "Follow a score back to its specimen and study."),
    )
    for column, (name, has_rows, label, text) in zip(st.columns(3, border=True), cards, strict=True):
        with column.container(gap="xxsmall"):
            page.link(name, label, page.PAGES[name].icon, **({} if has_rows else {"release": "example"}))
            show.note(text, "" if has_rows else "This release lacks the rows, so it opens the simulated example.")
            if name == "biology" and not has_rows and release.has(BIOLOGY):
                page.link(name, f"Or browse its {phrases.count(len(release.rows(BIOLOGY)), 'statement')}")


def _tested(claims: Ledger) -> tuple[list[tuple[str, str]], dict[str, str]]:
    return highlights(claims), {id: span.text for id, span in spans(claims.headlines()).items()}


def stress_tests(view: View, places: dict[str, DeltaGenerator]) -> None:
    """The most telling findings here, and each interval in its place in the ledger."""
    if not (tested := background.result(view, _tested, view.ledger)):
        return
    found, intervals = tested
    for claim in dict(found):
        with st.container(gap=None):
            page.link("claim", view.ledger[claim].title, claim=claim)
            show.bullets(sentence for id, sentence in found if id == claim)
    if not found:
        show.say("No figure of this release has enough rows to be tested.")
    for claim, interval in intervals.items():
        places[claim].html(ledger.entry(view.ledger[claim], interval))
