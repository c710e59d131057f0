"""The parts of the overview page. Each follows the release, which may hold nothing of Gaia's."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.audit.ledger import MEANINGS, Claim, Ledger, as_frame, summary, tally
from gaia_core.audit.search import Index
from gaia_core.audit.stress.highlights import Span, highlights, spans
from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import reported_summary
from gaia_core.text import phrases
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.audit import ledger
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import downloads, params, show, tables

MOST_HITS = 12

_ABOUT_GAIA = (
    "Gaia is Aluna's model of tumour tissue. Its makers report how well it predicts the objective response rate (ORR) "
    "of trials, the response of single patients, and the direction of known biology. This independent tool recomputes "
    "each figure from its rows, and shows how much it can bear."
)
_KEY = (
    "A dot is the figure, its bar the 95% interval, and the upright line chance or the baseline that is named. "
    "Figures of one statistic share a scale."
)


def _is_gaias(view: View) -> bool:
    return bool(view.release.manifest.reported_from) and not view.release.simulated


def introduction(view: View) -> None:
    """What this release is about."""
    release = view.release
    if _is_gaias(view):
        show.lead(_ABOUT_GAIA)
        return
    does = "recomputes each reported figure" if release.manifest.reported else "works out each figure"
    show.lead(f"This independent tool {does} of “{release.name}” from its rows, and shows how much it can bear.")
    for study in release.manifest.studies:
        about = f"{study.label}: {patients_of(release, study).summary()}."
        show.say(about, view.memo(reported_summary, view.ledger, study))


def search(view: View) -> None:
    """The search box, and its hits."""
    hint = "Search for a drug, trial, patient, sample, GSM, gene or row"
    if view.release.manifest.studies:
        hint = "Search for a score, subgroup, patient or sample"
    text = params.text("Search", "q", placeholder=hint, icon=":material/search:", label_visibility="collapsed")
    if not text:
        return
    hits = view.get(Index).search(text)
    with st.container(border=True, gap="xxsmall", key="hits"):
        more = f", of which the first {MOST_HITS} are shown. Add a word to narrow them" if len(hits) > MOST_HITS else ""
        show.note(f"{phrases.count(len(hits), 'match', 'matches')} for “{text}” in this release{more}.")
        for hit in hits[:MOST_HITS]:
            page.link(hit.page, f"{hit.kind}: {hit.label}", None, **hit.query)


def _tested(claims: Ledger, shown: tuple[Claim, ...]) -> tuple[list[tuple[str, str]], dict[str, Span]]:
    return highlights(claims), spans(shown)


def tallied(view: View) -> DeltaGenerator:
    """How the figures came out. Returns the place for the findings."""
    show.heading(f"{phrases.count(len(view.ledger), 'figure')}: {view.memo(summary, view.ledger)}", 3)
    show.note("What our own stress tests find. These are not reported figures.")
    found = st.container(gap="small")
    downloads.report(view)
    return found


def figures(view: View) -> DeltaGenerator:
    """The ledger and its key. Returns where to draw it again, once its intervals are known."""
    shown, counts = view.memo(ledger.chosen, view.ledger), view.memo(tally, view.ledger)
    with st.container(gap="xsmall"):
        place = st.html(ledger.tables(view.ledger, shown, {}))
        if any(claim.value is not None for claim in shown):
            show.note(_KEY)
        if len(shown) < len(view.ledger):
            _others(view, shown)
        if any(claim.figure for claim in shown):
            show.facts(("Status", "Meaning"), ((badge(status), MEANINGS[status]) for status in counts))
        show.note(LATER_PACKAGE if _is_gaias(view) and "unavailable" in counts else "")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        tables.download(view.memo(as_frame, view.ledger), "ledger", view.mark, "Download the ledger")
        page.link("data", "Which files is this, and does it pass its checks?", "folder_open")
    weights = "The explorer has Gaia's exported results, never its weights." if _is_gaias(view) else ""
    show.note(weights, "Nothing here estimates clinical utility.")
    return place


def _unshown(claims: Ledger, shown: tuple[Claim, ...]) -> str:
    rest = {id: claim for id, claim in claims.items() if claim not in shown}
    return f"Not listed: {phrases.count(len(rest), 'more figure')}, {summary(rest)}. The download has them all."


def _others(view: View, shown: tuple[Claim, ...]) -> None:
    show.say(view.memo(_unshown, view.ledger, shown))
    if view.release.manifest.studies:
        page.link("study", "Browse all figures by score and subgroup", "grid_on")


def stress_tests(view: View, place: DeltaGenerator) -> None:
    """The most telling findings here, and the ledger with its intervals in its `place`."""
    shown = view.memo(ledger.chosen, view.ledger)
    if not (tested := background.result(view, _tested, view.ledger, shown)):
        return
    found, intervals = tested
    for claim in dict(found):
        with st.container(gap=None):
            page.link("claim", view.ledger[claim].title, claim=claim)
            show.bullets(sentence for id, sentence in found if id == claim)
    if not found:
        show.say("No figure of this release has enough rows to be tested.")
    place.html(ledger.tables(view.ledger, shown, intervals))
