"""One figure: its formula, rows, qualification and stress tests."""

import streamlit as st

from gaia_core.audit.ledger import MEANINGS
from gaia_core.audit.stress.analyses import resampling_groups
from gaia_core.audit.stress.answers import STRESS_TESTS, feature_tests
from gaia_core.audit.stress.influence import exclusion_sentence
from gaia_core.audit.stress.suite import claim_without, group_ids
from gaia_core.text import phrases
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.audit import pictures, stress
from gaia_core.ui.release import sources
from gaia_core.ui.state import background, releases, uploads
from gaia_core.ui.widgets import params, show, tables

view = page.start("Claims and stress tests")
titles = {id: declared.title for id, declared in view.ledger.declarations.items() if declared.headline}
if (asked := params.get("claim")) not in titles and asked in view.ledger:
    titles = {asked: view.ledger[asked].title} | titles
first = next((id for id in titles if view.ledger[id].value is not None), next(iter(titles)))
clears = ("row", "step", "exclude", "leave", "by")
id = params.select("Claim", "claim", titles, first, clears=clears, width=560) or first
claim = whole = view.ledger[id]

headline, summary, rows_place = st.container(gap="xsmall"), st.empty(), st.container()
opening = st.container(gap="xsmall")
places = {question: st.container(gap="xsmall") for question in (*STRESS_TESTS, *(test.id for test in feature_tests()))}

subset, earlier = "", None
if whole.value is not None:
    with places["influence"]:
        stress.heading("influence")
        options = view.memo(group_ids, whole) | pictures.offered(view, whole, *params.get_all("exclude"))
        if excluded := params.multi("Exclude rows or groups", "exclude", options, placeholder="None", clears=["row"]):
            claim = view.memo(claim_without, view.ledger, id, tuple(excluded))
            subset = exclusion_sentence(whole, claim)
        show.alert(subset, "warning")


def show_figures(interval: str) -> None:
    """Drawn first with a place kept for the interval, so that the plot does not move when that arrives."""
    figures: list[tuple[str, object, str]] = [
        (
            "With rows excluded" if subset else "Recomputed" if whole.figure else "Computed",
            claim.value_text,
            claim.n_text,
        )
    ]
    if whole.figure:
        figures.append(("Reported", whole.reported_text, f"on {whole.figure.n:,} rows" if whole.figure.n else ""))
        figures.append(("Status of the whole" if subset else "Status", badge(whole.status, MEANINGS[whole.status]), ""))
    if claim.value is not None:
        figures.append(("95% interval", interval, "our analysis"))
    show.figures(*figures)


with headline:
    with (figures_place := st.empty()):
        show_figures("…")
    if subset:
        show.alert(subset, "warning")
        page.link("claim", "Put every row back", "undo", claim=id)
    show.say(claim.declared.formula, claim.qualification)
    if whole.value is None:
        page.gap("claim", whole.detail, whole.data.tables[0], claim=id)
        show.note(LATER_PACKAGE if view.release.manifest.reported_from and not view.release.simulated else "")
    elif not subset and (not whole.data.caveats or whole.status == "differs"):
        show.note(whole.detail)
    for caveat in whole.data.caveats:
        show.alert(caveat)
if claim.value is not None:
    with summary:
        stress.summary(claim, None)

if claim.n:
    with rows_place:
        params.part("row", "step")(lambda: pictures.explore(view, claim))

show.heading("Rows left out, and files")
if len(claim.data.left_out):
    tables.table(claim.data.left_out, "left_out", view.mark, titles=claim.data.titles)
else:
    show.say("No row is left out.")
show.note(view.release.note(claim.data.tables[0]))
sources.origins(claim.origins)

if claim.value is None:
    st.stop()

with opening:  # the tests run last, so that nothing above or below waits on them
    show.heading("Stress tests")
    show.note("These are our analyses, apart from what was reported. Draws are seeded, so they repeat.")
    with st.container(horizontal=True, gap="large"):
        groups = {by: claim.data.title(by) for by in view.memo(resampling_groups, claim.data)}
        by = (
            params.segments("Resample by", "by", {"row": phrases.capital(claim.data.noun)} | groups)
            if groups
            else "row"
        )
        if others := stress.other_releases(view):
            key = params.select("Show what changed since", "earlier", others, noun="release", width=320)
            earlier = releases.view(key) if key else None
    # What is worked out from a visitor's rows is never kept with a release that others share.
    memory = earlier if earlier and earlier.key.startswith(uploads.PREFIX) else view
    tests = background.result(memory, stress.finished, claim, "" if by == "row" else by, earlier and earlier.release)
if tests:
    with figures_place:
        show_figures(claim.statistic.span(tests.interval) or "none")
    with summary:
        stress.summary(claim, tests)
    for question in tests.answers:
        with places[question]:
            if question != "influence":
                stress.heading(question)
            stress.answer(memory, tests, question)
