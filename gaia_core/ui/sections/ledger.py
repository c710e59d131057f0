"""The ledger and the checks on a page."""

from collections.abc import Iterable

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.claims.checks import TITLES
from gaia_core.claims.ledger import MEANINGS, Claim, Ledger
from gaia_core.levels.check import Check
from gaia_core.text.markup import badge, prose
from gaia_core.ui import page
from gaia_core.ui.widgets import show

_HEADERS = ("Reported", "Recomputed", "95% interval (ours)", "n", "Status")
_ENTRY = Markup(
    '<div class="gx-entry"><span><i>Reported </i>{}</span><b><i>Recomputed </i>{}</b><span>{}</span><span>{}</span>'
    '<span>{}</span><span class="gx-note">{}</span></div>'
)


def entry(claim: Claim, interval: str = "") -> Markup:
    reported = claim.reported_text if claim.figure else "–"
    value, n = (claim.value_text, claim.n_text) if claim.value is not None else ("–", "")
    remark = (
        claim.qualification
        if claim.status not in ("unavailable", "differs")
        else f"{claim.detail} {claim.qualification}"
    )
    span = Markup("<i>95% </i>{}").format(interval) if interval else ""
    return _ENTRY.format(reported, value, span, n, badge(claim.status, MEANINGS[claim.status]), prose(remark))


def ledger(claims: Ledger) -> dict[str, DeltaGenerator]:
    """Draw each claim. Returns where to draw its entry again, once its interval is known."""
    places = {}
    for level in claims.levels:
        with st.container(gap=None):
            st.html(Markup('<h2>{}</h2><p class="gx-text">{}</p>').format(level.title, prose(level.question)))
            with st.container(horizontal=True, key=f"ledger_head_{level.id}"):
                st.html("<span>Figure</span>")
                st.html(
                    Markup('<div class="gx-entry">{}</div>').format(
                        Markup("").join(Markup("<span>{}</span>").format(h) for h in _HEADERS)
                    )
                )
            for claim in claims.of_level(level.id):
                with st.container(horizontal=True, key=f"ledger_{claim.id}"):
                    page.link("claim", claim.title, claim=claim.id)
                    places[claim.id] = st.html(entry(claim))
    return places


def checks(found: Iterable[Check]) -> None:
    show.facts(
        ("Check", "Status", "Detail"), ((TITLES[check.id], badge(check.status), check.detail) for check in found)
    )
