"""One figure: its formula, rows, qualification and stress tests."""

import streamlit as st

from gaia_core import labels, words
from gaia_core.claims.ledger import MEANINGS, Claim
from gaia_core.claims.stress.influence import moves
from gaia_core.claims.stress.intervals import resampling_groups
from gaia_core.claims.stress.suite import Stress, claim_without, group_ids
from gaia_core.markup import badge
from gaia_core.ui import page, params, pictures, show, sources, stress, tables

view = page.start("Claims and stress tests")
titles = {id: claim.title for id, claim in view.ledger.items()}
first = next((id for id, claim in view.ledger.items() if claim.value is not None), "cohort.pearson")
id = params.select("Claim", "claim", titles, first, clears=("row", "exclude", "leave", "by"), width=480) or first
whole: Claim = view.ledger[id]
headline = st.container(gap="xsmall")

if whole.n:
    excludable = pictures.offered(view, whole, *params.get_all("exclude")) | view.memo(group_ids, whole)
    excluded = tuple(params.multi("Exclude rows or groups", "exclude", excludable, placeholder="None", clears=["row"]))
else:
    excluded = ()
claim = view.get(claim_without, id, excluded) if excluded else whole

with headline:
    show.figures(
        ("Without your exclusions" if excluded else "Recomputed", claim.value_text, claim.n_text),
        (
            "Reported by others",
            whole.reported_text,
            f"on {whole.figure.n:,} rows" if whole.figure and whole.figure.n else "",
        ),
        ("Status of the whole", badge(whole.status, MEANINGS[whole.status]), "")
        if excluded
        else ("Status", badge(whole.status), ""),
    )
    if excluded and whole.value is not None:
        effect = moves(whole.statistic, whole.value, claim.value) if claim.value is not None else "leaves no value"
        rows = words.count(whole.n - claim.n, whole.sample.noun)
        show.alert(f"Subset, not the reported figure. Excluding {rows} {effect}.", "warning")
    show.say(claim.qualification)
    if claim.value is None:
        page.gap("claim", claim.detail, claim=id)
    elif not whole.sample.caveats or whole.status == "differs":
        show.note(whole.detail)
    for caveat in whole.sample.caveats:
        show.alert(caveat)
    show.formula(claim.declared.formula)

if claim.n:
    picture, detail, listing = page.split()
    with detail:
        names = pictures.offered(view, claim, params.get("row"))
        row = params.select(
            words.capital(claim.sample.noun), "row", names, placeholder="Click a point or a row, or choose here"
        )
        if row:
            pictures.detail(view, claim, row)
        else:
            show.say(f"Choose a {claim.sample.noun} to see what is behind it.")
    with picture:
        pictures.draw(view, claim, row)
    with listing:
        show.heading(f"{words.capital(claim.n_text)} enter it", 3)
        columns = [name for name in claim.sample.rows if name not in ("name", "target_id")]
        tables.table(
            claim.sample.rows,
            "claim_rows",
            view.mark,
            columns=columns,
            on_click=lambda row: params.put(row=row.iloc[0]),
        )

tests_place = st.container()
show.heading("Rows left out, and sources")
if len(claim.sample.left_out):
    tables.table(claim.sample.left_out, "left_out", view.mark)
else:
    show.say("No row is left out.")
show.note(view.release.note(claim.sample.tables[0]))
sources.origins(claim.origins)

if claim.value is not None:
    with tests_place:  # drawn last, so that nothing above or below waits on it
        show.heading("Stress tests")
        show.note("These are our analyses, apart from what was reported. Draws are seeded, so they repeat.")
        groups = {by: labels.label(by) for by in view.memo(resampling_groups, claim.sample)}
        by = (
            params.segments("Resample by", "by", {"row": words.capital(claim.sample.noun)} | groups)
            if groups
            else "row"
        )
        tests = view.memo(Stress, claim, "" if by == "row" else by)
        show.lead(tests.estimate.sentence)
        stress.nulls(view, tests)
        stress.influence(view, tests)
        stress.alternatives(view, tests)
