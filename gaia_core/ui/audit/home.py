"""The parts of the overview page. Each follows the release, which may hold nothing of Gaia's."""

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.audit import ledger_html, overview
from gaia_core.audit.ledger import MEANINGS, Claim, as_frame, summary, tally
from gaia_core.audit.overview import Tested
from gaia_core.audit.search import Index
from gaia_core.audit.stress.analyses import Analyses
from gaia_core.audit.verdict import HEADINGS, KEY, RULES
from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import reported_summary
from gaia_core.text import phrases
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import downloads, params, show, tables

MOST_HITS = 12

_ABOUT_GAIA = (
    "Gaia is Aluna's model of tumour tissue. This independent tool recomputes its reported figures from their rows, "
    "and says how far each holds."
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
        show.say(_ABOUT_GAIA)
        return
    does = "recomputes each reported figure" if release.manifest.reported else "works out each figure"
    show.say(f"This independent tool {does} of “{release.name}” from its rows, and says how far it holds.")
    for study in release.manifest.studies if len(release.manifest.studies) == 1 else ():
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


def _link(claim: Claim) -> Markup:
    return page.anchor("claim", claim.title, claim=claim.id)


def _tested(shown: tuple[Claim, ...]) -> dict[str, Tested]:
    return overview.tested(Analyses(claim) for claim in shown if claim.value is not None)


def conclusions(view: View) -> DeltaGenerator:
    """One sentence for each level. Returns where to draw them again, once the stress tests are done."""
    return st.html(ledger_html.conclusions(view.ledger, {}, _link))


def figures(view: View) -> DeltaGenerator:
    """The ledger and its key. Returns where to draw it again, once its intervals and verdicts are known."""
    shown, counts = view.memo(overview.shown, view.ledger), view.memo(tally, view.ledger)
    with st.container(gap="xsmall"):
        show.heading(f"{phrases.count(len(view.ledger), 'figure')}: {view.memo(summary, view.ledger)}")
        place = st.html(ledger_html.tables(view.ledger, shown, {}, _link))
        if len(shown) < len(view.ledger):
            _others(view, shown)
        show.note(LATER_PACKAGE if _is_gaias(view) and "unavailable" in counts else "")
    with st.expander("How to read the ledger"):
        show.say(_KEY)
        statuses = [(badge(status), MEANINGS[status]) for status in counts if any(claim.figure for claim in shown)]
        show.facts(("Word", "Meaning"), [*statuses, *((heading, RULES[key]) for key, heading in HEADINGS.items())])
        show.say(KEY, "Intervals and verdicts are our own analyses, not reported figures.")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        downloads.report(view)
        tables.download(view.memo(as_frame, view.ledger), "ledger", view.mark, "Download the ledger")
        page.link("data", "Which files is this, and does it pass its checks?", "folder_open")
    weights = "The explorer has Gaia's exported results, never its weights." if _is_gaias(view) else ""
    show.note(weights, "Nothing here estimates clinical utility.")
    return place


def _others(view: View, shown: tuple[Claim, ...]) -> None:
    show.say(view.memo(overview.unlisted, view.ledger, shown), "The download has them all.")
    if view.release.manifest.studies:
        page.link("study", "Browse all figures by score and subgroup", "grid_on")


def stress_tests(view: View, conclusions_place: DeltaGenerator, ledger_place: DeltaGenerator) -> None:
    """Draw both again, with what the stress tests find."""
    shown = view.memo(overview.shown, view.ledger)
    if results := background.result(view, _tested, shown):
        conclusions_place.html(ledger_html.conclusions(view.ledger, results, _link))
        ledger_place.html(ledger_html.tables(view.ledger, shown, results, _link))
