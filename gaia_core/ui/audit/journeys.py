"""The cards on the overview, each of which starts a reader on one way through the release."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from markupsafe import Markup

from gaia_core.biology.tables import BIOLOGY
from gaia_core.built_in import BUILT_IN
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.ui import page, site
from gaia_core.ui.site import PAGES
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show

MOST_JOURNEYS = 3
PUBLISHED_STUDY = "compass"
REAL_TISSUE = "crc-codex"


def _statements(release: Release) -> str:
    return f"Or browse the {phrases.count(len(release.rows(BIOLOGY)), 'statement')}" if release.has(BIOLOGY) else ""


def _real_tissue(view: View) -> str:
    """Gaia's public files stop at the specimen."""
    if view.key != "published":
        return ""
    cells = page.anchor("trace", "See another cohort's, cell by cell.", release=REAL_TISSUE, patient=None)
    return Markup("Gaia's files stop at the specimen. {}").format(cells)


@dataclass(frozen=True)
class _Journey:
    """A release that lacks the rows starts it on the built-in release `instead`, if that can be had."""

    page: str
    label: str
    text: str
    instead: str = releases.LAST_RESORT
    level: str = ""  # whose figures it is about, if a page's rows can come without them
    anyway: Callable[[Release], str] = lambda release: ""  # the label of a link to the little that such a release has
    more: Callable[[View], str] = lambda view: ""  # added to the text


_JOURNEYS = (
    _Journey("study", "Rank the scores", "See which predicts best, and in which subgroups."),
    _Journey("cohort", "Open the ORR plot", "Click any drug and disease to reach its trials.", "published"),
    _Journey(
        "biology", "Filter BiologyBench", "See which edits move the wrong way.", "measured", "biology", _statements
    ),
    _Journey(
        "trace", "Trace a patient", "Follow a score back to the tissue behind it.", "published", more=_real_tissue
    ),
    _Journey("ko_audit", "Audit the knock-outs", "Tell a real effect from a shift of every gene.", "measured"),
)


def cards(view: View) -> None:
    """The first journeys whose pages the release is offered, and then the way to audit a study of one's own."""
    offered = site.listed(view.release)
    journeys = [journey for journey in _JOURNEYS if journey.page in offered][:MOST_JOURNEYS]
    with st.container(key="cards"):
        for journey in journeys:
            with st.container(border=True, gap="xxsmall", height="stretch"):
                _card(view, journey)
        with st.container(border=True, gap="xxsmall", height="stretch"):
            page.link("data", "Audit your own study", "upload", load="study")
            example = page.anchor("study", "Or see a published one.", release=PUBLISHED_STUDY, patient=None)
            show.note("Start from one table of patients and scores.", "" if view.key == PUBLISHED_STUDY else example)


def _card(view: View, journey: _Journey) -> None:
    target = PAGES[journey.page]
    has_results = not journey.level or any(claim.value is not None for claim in view.ledger.of_level(journey.level))
    if has_results and target.has_rows(view.release):
        page.link(journey.page, journey.label, target.icon)
        show.note(journey.text, journey.more(view))
        return
    is_out = releases.has_failed(journey.instead) or journey.instead == view.key
    other = BUILT_IN[releases.LAST_RESORT if is_out else journey.instead]
    page.link(journey.page, journey.label, target.icon, release=other.name)
    rows = "the simulated example" if other.simulated else f"the real release “{other.name}”"
    download = "" if other.at_hand() else ", after a download"
    label = journey.anyway(view.release)
    show.note(
        f"No results here, so it opens {rows}{download}.",
        page.anchor(journey.page, f"{label}.") if label else "",
    )
