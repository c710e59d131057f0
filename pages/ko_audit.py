"""Did a row pass only because every gene went down?"""

import streamlit as st

from gaia_core.charts import biology as charts
from gaia_core.levels.biology import statement
from gaia_core.levels.biology.audited import SCOPE, WORKED_EXAMPLE, audited
from gaia_core.levels.biology.browse import Statements
from gaia_core.release.tables.biology import AUDIT, GENE_DELTAS
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.sections.genes import gene_detail
from gaia_core.ui.widgets import params, plots, show, tables


def pick(id: str) -> None:
    params.put(row=id)


def show_row(id: str) -> None:
    own = found.rows[found.rows["row_id"] == id]
    for audit in own.itertuples():
        show.figures(
            (
                "Genes decreased",
                f"{audit.genes_decreased:,.0f}",
                f"{phrases.percent(audit.share_decreased)} of {audit.genes_observed:,.0f}",
            ),
            ("Not decreased", f"{audit.genes_not_decreased:,.0f}", ""),
            ("Pathway delta", phrases.precise(audit.ko_delta), "on KO"),
        )
    for reason in found.unaudited.loc[found.unaudited["row_id"] == id, "reason"]:
        show.alert(f"Not audited. {reason}")
    if id in statements.ids:
        show.say(statement.sentence(statements.row(id)))
        page.link("biology", "Open the statement", "biotech", row=id)
    if id not in found.with_genes:
        show.note(f"A global shift cannot be tested: that needs this row's genes, in {GENE_DELTAS.file}.")


view = page.start("Knock-out audit")
found, statements = view.get(audited), view.get(Statements)
count, median = view.ledger["biology.ko_all_decreased"], view.ledger["biology.ko_median_decreased"]
if median.value is None and not found.with_genes:
    names = {"Rows where every gene decreased": count, "Median share decreased": median}
    show.figures(
        *(
            (name, claim.reported_text, f"reported only, on {claim.figure.n} rows")
            for name, claim in names.items()
            if claim.figure
        )
    )
    show.say("The audit asks whether a knock-out passed only because every gene went down.", SCOPE)
    show.note(WORKED_EXAMPLE if view.release.manifest.reported_from else "")
    page.gap("ko_audit", view.release.absence(AUDIT) or median.detail)
    st.stop()

show.figures(
    ("Rows where every gene decreased", count.value_text, f"of {count.n:,} audited"),
    ("Median share of pathway genes decreased", median.value_text, median.n_text),
    ("Not audited", f"{len(found.unaudited):,}", "no conclusion about these"),
)
show.note(SCOPE, f"Every gene decreased in {phrases.listing(found.all_decreased, 12)}." if found.all_decreased else "")


@params.part("row", "edit")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        asked = params.get("row")
        known = asked in statements.ids or (found.rows["row_id"] == asked).any()
        ids = {id: f"{id} (with genes)" for id in found.with_genes[: tables.MOST_ROWS]}
        ids |= {id: id for id in [*found.rows["row_id"].head(tables.MOST_ROWS), *[asked] * int(known)] if id not in ids}
        row = params.select("Row", "row", ids, placeholder="Click a point or a row, or choose here")
        if row:
            show_row(row)
        else:
            show.say("Choose a row to see its counts.")
            show.note(
                f"{phrases.count(len(found.with_genes), 'row')} also have every gene's change; they head the list."
                if found.with_genes
                else ""
            )
    with picture:
        figure = view.memo(charts.share_against_delta, found.rows, view.mark)
        plots.plot(figure, "audit", "Share decreased against pathway delta", pick, chosen=[row])
        show.note(f"A random {charts.MOST_POINTS} rows are drawn." if len(found.rows) > charts.MOST_POINTS else "")
    with listing:
        if median.value is not None:
            plots.chart(
                view.memo(charts.shares, found.rows, median.value, view.mark),
                "shares",
                "Distribution of the share decreased",
            )
            page.link("claim", "How much can this figure bear?", "balance", claim=median.id)

    if row and row in found.with_genes:
        gene_detail(view, row, detail)


show.heading("Audited rows")
tables.table(found.rows, "audited_rows", view.mark, on_click=lambda row: pick(row["row_id"]))
if len(found.unaudited):
    show.heading("Rows that are not audited")
    tables.table(found.unaudited, "unaudited_rows", view.mark, on_click=lambda row: pick(row["row_id"]))
