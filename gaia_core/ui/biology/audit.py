"""The audit page's view of all rows: its figures, its pictures, its findings and its tables."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from gaia_core.biology.audit import SCOPE, WORKED_EXAMPLE, gene_audit
from gaia_core.biology.charts import audit as charts
from gaia_core.biology.charts.statements import MOST_LINES, MOST_POINTS
from gaia_core.biology.findings import findings
from gaia_core.biology.gene_tests import gene_tests, wrong_pathway_rate
from gaia_core.biology.genes import one_gene
from gaia_core.biology.results import edit_count, edit_names
from gaia_core.biology.shift import LABELS, READINGS
from gaia_core.biology.tables import AUDIT, GENE_DELTAS
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.ui import page
from gaia_core.ui.biology import genes
from gaia_core.ui.biology.statement import verdict
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, reading, show, tables
from gaia_core.ui.widgets.spots import others_at

_COUNT, _MEDIAN = "biology.ko_all_decreased", "biology.ko_median_decreased"
_TITLES = {
    "receiver_readout": "Readout",
    "delta": "Score",
    "genes_decreased": "Decreased",
    "genes_observed": "Of genes",
    "share_decreased": "Share",
    "score_without_shift": "Without shift",
}


def pick(id: str) -> None:
    """Choose a row."""
    params.put(row=id, edit=None)


def nothing_audited(view: View) -> None:
    """What the audit is, what was reported of it, and where to see it on rows."""
    names = {"Rows where every gene decreased": _COUNT, "Median share decreased": _MEDIAN}
    claims = {name: view.ledger[id] for name, id in names.items() if id in view.ledger}
    show.lead("The audit asks whether a knock-out passed only because every gene went down.")
    page.gap("ko_audit", view.release.absence(AUDIT) or view.ledger[_MEDIAN].detail, "measured")
    show.figures(
        *(
            (name, claim.reported_text, f"reported only, on {claim.figure.n} rows")
            for name, claim in claims.items()
            if claim.figure
        )
    )
    show.note(WORKED_EXAMPLE if view.release.manifest.reported_from else "", SCOPE)
    show.note(LATER_PACKAGE if view.release.manifest.reported_from and not view.release.simulated else "")


def headline(view: View) -> None:
    """The audit's two figures."""
    audit, count, median = view.get(gene_audit), view.ledger[_COUNT], view.ledger[_MEDIAN]
    if median.value is None:
        return
    rows = edit_count(view.release, "ko", count.n)
    figures: list[tuple[str, str, str]] = [
        ("Rows where every gene decreased", page.anchor("claim", count.value_text, claim=_COUNT), f"of {rows} audited"),
        ("Median share decreased", page.anchor("claim", median.value_text, claim=_MEDIAN), rows),
    ]
    if len(audit.unaudited):
        figures.append(("Not audited", f"{len(audit.unaudited):,}", "no conclusion about these"))
    show.figures(*figures)
    show.note("These figures are of all rows, whatever their reading." if params.get("reading") else "")
    show.note(f"Every gene decreased in {phrases.listing(audit.all_decreased, 12)}." if audit.all_decreased else "")


def legend(view: View) -> None:
    """What each reading means, while no row is chosen."""
    audit = view.get(gene_audit)
    show.say("A row passes if its pathway moves the expected way. A shift, in which all genes drift, can do that too.")
    for id, n in audit.readings.items():
        first, _ = audit.examples[id]
        heading = Markup("{} ({:,}), such as {}").format(LABELS[id], n, page.here(first, row=first, edit=None))
        verdict(READINGS[id], heading)


def _has_other_pathways(release: Release) -> bool:
    return wrong_pathway_rate(release) is not None


def _every_pathway(view: View, rows: pd.DataFrame) -> dict[str, object] | None:
    rows = rows[rows["has_genes"]].head(MOST_LINES).sort_values(["edit", "receiver_readout"], kind="stable")
    scores = gene_tests(view.release).all_pathways(rows)
    return charts.every_pathway(scores, view.mark) if len(scores) else None


def _changes_of(release: Release, gene: str, rows: pd.DataFrame) -> pd.DataFrame:
    return one_gene(release, gene).merge(rows[["row_id", "edit"]]).head(MOST_LINES)


def gene_lookup(view: View, rows: pd.DataFrame, chosen: str | None) -> None:
    """How a gene that the reader names moved in each of these rows."""
    if not (gene := params.text("Gene symbol", "gene", placeholder="Such as MYC")):
        show.note("Type a symbol to see how that gene moved in each row.")
    elif (changes := view.memo(_changes_of, view.release, gene, rows)).empty:
        show.alert(f"“{gene}” was measured in none of these rows.")
    else:
        plots.plot(view.memo(charts.one_gene, changes, view.mark), "gene", f"{gene} in each row", pick, chosen=[chosen])
        is_cut = len(changes) == MOST_LINES
        measured = f"It was measured in {len(changes):,} of {phrases.count(len(rows), 'row')}."
        show.note(f"The first {MOST_LINES} rows are drawn." if is_cut else measured)


def picture(view: View, rows: pd.DataFrame, chosen: str | None) -> None:
    """The audited rows in one of the views that the release allows."""
    median = view.ledger[_MEDIAN].value
    views = {"rows": "Score and count"}
    views |= {"pathways": "Every pathway"} if view.get(_has_other_pathways) else {}
    views |= {"shares": "Shares decreased"} if median is not None else {}
    views |= {"gene": "One gene"} if view.release.has(GENE_DELTAS) else {}
    kind = params.segments("Plot", "view", views, clears=["gene"], label_visibility="collapsed")
    if rows.empty:
        show.alert("No audited row has this reading.")
    elif kind == "pathways":
        if spec := view.memo(_every_pathway, view, rows):
            plots.chart(spec, "every_pathway", "Each row on every pathway", lambda cell: pick(cell["row_id"]))
        show.note(
            "A box marks the pathway that was expected to move, and ✓ each that would pass in its place.",
            f"The first {MOST_LINES} rows are drawn." if rows["has_genes"].sum() > MOST_LINES else "",
        )
    elif kind == "gene":
        gene_lookup(view, rows, chosen)
    elif kind == "shares" and median is not None:
        spec = view.memo(charts.shares, view.get(gene_audit).rows, median, view.mark)
        plots.chart(spec, "shares", "Distribution of the share decreased")
        show.note(f"All {edit_count(view.release, 'ko', view.ledger[_MEDIAN].n)}, whatever their reading.", SCOPE)
    else:
        figure = view.memo(charts.share_against_delta, rows, view.mark)
        plots.plot(figure, "audit", "Share decreased against pathway score", pick, chosen=[chosen], zoom=True)
        others_at(view, figure, chosen or "", "row", edit=None)
        unscored = int(rows["delta"].isna().sum())
        show.note(
            "A loss should lie below the line, and a gain above it." if view.release.experiments else "",
            f"A random {MOST_POINTS} rows are drawn." if len(rows) > MOST_POINTS else "",
            f"Without a score, and so not drawn: {phrases.count(unscored, 'row')}." if unscored else "",
        )


def what_the_rows_show(view: View) -> None:
    """The findings, as sentences."""
    if not (shown := view.get(findings)):
        return
    show.heading("What all the rows show")
    with st.grid(2, min_column_width=320, gap="small"):
        for finding in shown:
            example = page.here(f"See {finding.row}", row=finding.row, edit=None) if finding.row else ""
            show.say(Markup("<b>{}.</b>").format(finding.title), finding.text, example)


def _in_words(view: View, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(reading=rows["reading"].map(LABELS), edit=rows["edit"].map(edit_names(view.release)))


def row_tables(view: View, rows: pd.DataFrame) -> None:
    """The audited rows, as they are filtered."""
    audit = view.get(gene_audit)
    is_subset = len(rows) < len(audit.rows)
    show.heading(f"Audited rows: a subset, {len(rows):,} of {len(audit.rows):,}" if is_subset else "Audited rows")
    about = ["edit"] if view.release.experiments else ["tissue", "sender_program"]
    columns = ["row_id", "reading", *about, "receiver_readout", "delta"]
    columns += ["genes_decreased", "genes_observed", "share_decreased"]
    columns += ["score_without_shift", "rank"] if view.release.experiments else []
    shown = view.memo(_in_words, view, rows)
    tables.table(shown, "audited_rows", view.mark, columns=columns, titles=_TITLES, on_click=_pick_row)
    if len(audit.unaudited):
        show.heading("Rows that are not audited")
        tables.table(audit.unaudited, "unaudited_rows", view.mark, on_click=_pick_row)


def _pick_row(row: pd.Series) -> None:
    pick(row["row_id"])


def one_experiment(view: View) -> None:
    """A release of one experiment, which needs no picture of all rows."""
    audit = view.get(gene_audit)
    (id,) = audit.ids
    reading.receipts(view.release.data[GENE_DELTAS.name].receipts, view.release.notices)
    detail, picture = st.columns([45, 55], gap="large")
    with detail, page.pane("reading"):
        evidence = genes.row_summary(view, id)
    if evidence:
        with picture:
            genes.gene_groups(evidence)
        genes.gene_evidence(view, evidence)
        with st.expander("Look up one gene", expanded=params.get("view") == "gene"):
            gene_lookup(view, audit.rows, None)
