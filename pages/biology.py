"""Which BiologyBench statements pass, and where do they fail?"""

import streamlit as st

from gaia_core.charts import biology as charts
from gaia_core.levels.biology.browse import Filter, Statements
from gaia_core.levels.biology.results import EDITS, FAIL, PASS
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.sections.statement import statement_detail
from gaia_core.ui.widgets import params, plots, show, tables

FACETS = {
    "tissue": "Tissue",
    "readout": "Pathway or program",
    "sender": "Sender",
    "kind": "Kind",
    "ko": "KO outcome",
    "oe": "OE outcome",
    "audited": "Audited",
}

view = page.start("BiologyBench")
if page.lacks(view, "biology", BIOLOGY):
    st.stop()
statements = view.get(Statements)
headline = st.container(gap="xsmall")
with st.grid(5, min_column_width=150, gap="xsmall"):
    facets = tuple(
        (
            name,
            tuple(
                params.multi(
                    label, name, {value: phrases.spaced(value) for value in statements.options[name]}, clears=["row"]
                )
            ),
        )
        for name, label in FACETS.items()
    )
    effect = params.number("KO delta at least (size)", "effect", 0, 1e9, step=0.1, placeholder="Any")
    text = params.text("Gene or text", "q", clears=["row"], placeholder="Such as TGFB1")
shown = view.memo(statements.filtered, Filter(facets, text, effect))
rows, is_subset = shown.rows, len(shown.rows) < shown.total

with headline:
    count = ("Statements", f"{len(rows):,}", f"subset of {shown.total:,}" if is_subset else "all of this release")
    if statements.has_results:
        names = {"ko": "KO pass rate", "oe": "OE pass rate", "both": "Pass both"}
        show.figures(count, *((name, shown.rates[key].text, shown.rates[key].basis) for key, name in names.items()))
        outside = [
            f"{EDITS[edit]} leaves out {n:,} with the outcome “{outcome}”."
            for edit, counts in shown.outcomes.items()
            for outcome, n in counts.items()
            if n and outcome not in (PASS, FAIL)
        ]
        show.note("A subset, not the reported figure." if is_subset else "", *shown.trivial, *outside)
    else:
        claims = {name: view.ledger[f"biology.{edit}_pass_rate"] for edit, name in EDITS.items()}
        reported = phrases.listing(f"{name} {claim.reported_text}" for name, claim in claims.items() if claim.figure)
        show.figures(count, ("With a result", "0", "so there is no pass rate to compute"))
        show.note(f"Pass rates as reported only, and not computed from these rows: {reported}." if reported else "")
        page.gap("biology", view.release.note(BIOLOGY) or "These statements have no results.")


@params.part("row", "view")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        asked = params.get("row")
        ids = [*rows["row_id"].head(tables.MOST_ROWS), *([asked] if asked in statements.ids else [])]
        row = params.select("Row", "row", ids, placeholder="Click a point or a row, or choose here")
        if row:
            show.alert("" if (rows["row_id"] == row).any() else "This row is outside the filters.")
            statement_detail(view, row)
        else:
            show.say(
                "Each row edits a sender program in one tissue, and passes if the readout moves as biology expects."
            )
    with picture:
        views = {"ko": "KO passes", "oe": "OE passes", "deltas": "KO against OE"}
        kind = params.segments("Plot", "view", views, label_visibility="collapsed") if statements.has_results else None
        if rows.empty:
            show.alert("No statement passes these filters.")
        elif kind == "deltas":
            figure = view.memo(charts.deltas, rows, view.mark)
            plots.plot(figure, "deltas", views[kind], lambda id: params.put(row=id), chosen=[row])
            sampled = (
                f"A random {charts.MOST_POINTS} rows are drawn." if shown.rates["both"].n > charts.MOST_POINTS else ""
            )
            show.note(f"{phrases.count(shown.rates['both'].n, 'row')} have both results.", sampled)
        else:
            spec = view.memo(charts.heatmap, shown.cells, kind, view.mark)
            plots.chart(
                spec,
                "heatmap",
                "Rows by tissue and readout",
                lambda cell: params.put(tissue=cell["tissue"], readout=cell["readout"], row=None),
            )
            show.note(
                "Each cell counts passes over rows with a result; orange is mostly failing."
                if kind
                else "Each cell counts statements.",
                "Click one to filter to it.",
                f"Only {charts.MOST_CELLS:,} cells are drawn." if len(shown.cells) > charts.MOST_CELLS else "",
            )
        if is_subset:
            page.link("biology", "Clear the filters", "filter_alt_off")
    with listing:
        results = (
            ["ko_outcome", "oe_outcome", "ko_delta", "oe_delta"] if statements.has_results else ["ligands", "receptors"]
        )
        columns = [
            "tissue",
            "sender_program",
            "receiver_readout",
            *results,
            "row_id",
            *view.release.unknown_columns(BIOLOGY),
        ]
        tables.table(
            rows, "biology_rows", view.mark, columns=columns, on_click=lambda row: params.put(row=row["row_id"])
        )
