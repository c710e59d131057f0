"""One figure: its formula, rows, qualification and stress tests."""

import streamlit as st

from gaia_core.claims.ledger import MEANINGS
from gaia_core.claims.stress.influence import exclusion_sentence
from gaia_core.claims.stress.intervals import resampling_groups
from gaia_core.claims.stress.suite import claim_without, group_ids
from gaia_core.release import labels
from gaia_core.text import phrases
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.sections import pictures, sources, stress
from gaia_core.ui.state import background
from gaia_core.ui.widgets import params, show, tables

view = page.start("Claims and stress tests")
titles = {id: claim.title for id, claim in view.ledger.items()}
first = next((id for id, claim in view.ledger.items() if claim.value is not None), "cohort.pearson")
id = params.select("Claim", "claim", titles, first, clears=("row", "exclude", "leave", "by"), width=480) or first
claim = whole = view.ledger[id]
noun = whole.data.noun
headline = st.container(gap="xsmall")
rows_place = st.container()
against_chance, leaning, against_others = st.container(), st.container(), st.container()

subset = ""
if whole.value is not None:
    with leaning:
        show.heading("What it leans on", 3)
        options = view.memo(group_ids, whole) | pictures.offered(view, whole, *params.get_all("exclude"))
        if excluded := params.multi("Exclude rows or groups", "exclude", options, placeholder="None", clears=["row"]):
            claim = view.get(claim_without, id, tuple(excluded))
            subset = exclusion_sentence(whole, claim)
        show.alert(subset, "warning")


def show_figures(interval: str) -> None:
    """Drawn first with a place kept for the interval, so that the plot does not move when that arrives."""
    reported_on = f"on {whole.figure.n:,} rows" if whole.figure and whole.figure.n else ""
    show.figures(
        ("With rows excluded" if subset else "Recomputed", claim.value_text, claim.n_text),
        ("Reported", whole.reported_text, reported_on),
        ("Status of the whole" if subset else "Status", badge(whole.status, MEANINGS[whole.status]), ""),
        *([] if claim.value is None else [("95% interval", interval, "our analysis; see the stress tests")]),
    )


with headline:
    with (figures_place := st.empty()):
        show_figures("…")
    if subset:
        show.alert(subset, "warning")
        page.link("claim", "Put every row back", "undo", claim=id)
    show.say(claim.declared.formula, claim.qualification)
    if whole.value is None:
        page.gap("claim", whole.detail, claim=id)
    elif not subset and (not whole.data.caveats or whole.status == "differs"):
        show.note(whole.detail)
    for caveat in whole.data.caveats:
        show.alert(caveat)

if claim.n:
    with rows_place:
        params.part("row")(lambda: pictures.explore(view, claim))

show.heading("Rows left out, and sources")
if len(claim.data.left_out):
    tables.table(claim.data.left_out, "left_out", view.mark)
else:
    show.say("No row is left out.")
show.note(view.release.note(claim.data.tables[0]))
sources.origins(claim.origins)

if claim.value is not None:  # run last, so that nothing above or below waits on the tests
    with against_chance:
        show.heading("Stress tests")
        show.note("These are our analyses, apart from what was reported. Draws are seeded, so they repeat.")
        groups = {by: labels.label(by) for by in view.memo(resampling_groups, claim.data)}
        by = params.segments("Resample by", "by", {"row": phrases.capital(noun)} | groups) if groups else "row"
        tests = background.result(view, stress.finished, claim, "" if by == "row" else by)
        if tests:
            show.lead(tests.estimate.sentence)
            stress.nulls(view, tests)
    if tests:
        with figures_place:
            show_figures(claim.statistic.span(tests.interval) or "none")
        with leaning:
            stress.influence(view, tests)
        with against_others:
            stress.alternatives(view, tests)
