"""One figure: its verdict, its rows, and the stress tests behind that verdict."""

import streamlit as st

from gaia_core.audit.ledger import MEANINGS
from gaia_core.audit.stress.analyses import resampling_groups
from gaia_core.audit.stress.influence import exclusion_sentence
from gaia_core.audit.stress.suite import Stress, claim_without, group_ids
from gaia_core.audit.verdict import opening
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
clears = ("row", "step", "exclude", "leave", "by", "question")
id = params.select("Claim", "claim", titles, first, clears=clears, width=560) or first
claim = whole = view.ledger[id]


groups = view.memo(group_ids, whole) if whole.value is not None else {}
excludable = groups | pictures.offered(view, whole) if whole.value is not None else {}
subset = ""
if excluded := params.known("exclude", excludable, "row or group"):
    claim = view.memo(claim_without, view.ledger, id, tuple(excluded))
    subset = exclusion_sentence(whole, claim)


def show_headline(tests: Stress | None) -> None:
    """Drawn first with places kept for what the tests find, so that the plot hardly moves when that arrives."""
    show.lead(tests.verdict.sentence if tests else opening(claim))
    label = "With rows excluded" if subset else "Recomputed" if whole.figure else "Computed"
    figures: list[tuple[str, object, str]] = [(label, claim.value_text, claim.n_text)]
    if whole.figure:
        figures.append(("Reported", whole.reported_text, f"on {whole.figure.n:,} rows" if whole.figure.n else ""))
        figures.append(("Status of the whole" if subset else "Status", badge(whole.status, MEANINGS[whole.status]), ""))
    if claim.value is not None:
        figures.append(
            ("95% interval", claim.statistic.span(tests.interval) or "none" if tests else "…", "our analysis")
        )
    show.figures(*figures, *stress.rulings(tests))


with st.container(gap="xsmall", key="verdict"):
    with (headline := st.empty()), st.container(gap="xsmall"):
        show_headline(None)
    if subset:
        show.alert(subset, "warning")
        page.link("claim", "Put every row back", "undo", claim=id)
    show.note(claim.declared.formula, claim.qualification)
    if whole.value is None:
        page.gap("claim", "Another release may have these rows.", whole.data.tables[0], claim=id)
        show.note(LATER_PACKAGE if view.release.manifest.reported_from and not view.release.simulated else "")
    elif not subset:
        show.alert(whole.detail if whole.status == "differs" else whole.statistic.caution(whole.data), "warning")
    for caveat in whole.data.caveats:
        show.alert(caveat)

if claim.n:
    params.part("row", "step")(lambda: pictures.explore(view, claim))

tests_place = st.container(gap="xsmall")

left_out = len(claim.data.left_out)
with st.expander(f"{phrases.count(left_out, 'row')} left out, and the source files" if left_out else "Source files"):
    if len(claim.data.left_out):
        tables.table(claim.data.left_out, "left_out", view.mark, titles=claim.data.titles)
    show.note(view.release.note(claim.data.tables[0]))
    sources.origins(claim.origins)

if claim.value is None:
    st.stop()

with tests_place:  # the tests run last, so that nothing above or below waits on them
    show.heading("Stress tests")
    earlier = None
    with st.container(horizontal=True, gap="large"):
        params.multi(
            "Exclude rows or groups", "exclude", excludable, placeholder="None", clears=["row"], checked=True, width=420
        )
        units = {
            by: claim.data.title(by) for by in view.memo(resampling_groups, claim.data) if not claim.statistic.is_fitted
        }
        by = params.segments("Resample by", "by", {"row": phrases.capital(claim.data.noun)} | units) if units else "row"
        if others := stress.other_releases(view):
            key = params.select("Show what changed since", "earlier", others, noun="release", width=320)
            earlier = releases.view(key) if key else None
    show.alert(subset, "warning")
    # What is worked out from a visitor's rows is never kept with a release that others share.
    memory = earlier if earlier and earlier.key.startswith(uploads.PREFIX) else view
    waiting, answers = st.container(), st.container(gap=None)
    show.note("These are our analyses, apart from what was reported. Draws are seeded, so they repeat.")
    with waiting:
        tests = background.result(
            memory, stress.finished, claim, "" if by == "row" else by, earlier and earlier.release
        )

with headline, st.container(gap="xsmall"):
    show_headline(tests)
with answers:
    usual = "influence" if params.get("leave") else "changes" if earlier else stress.pictured(tests)
    opened = params.get("question") or usual
    stress.questions(memory, claim, tests, opened)
