"""The BiologyBench page's view of all rows: its filters, its figures, its pictures and its table."""

import pandas as pd
import streamlit as st

from gaia_core.biology import statement
from gaia_core.biology.browse import UPSTREAM, Filter, Filtered, statements_of
from gaia_core.biology.charts import statements as charts
from gaia_core.biology.gene_tests import score_text
from gaia_core.biology.measured.experiments import counterparts
from gaia_core.biology.results import EDITS, FAIL, PASS, edit_names
from gaia_core.biology.shift import LABELS
from gaia_core.biology.tables import BIOLOGY, listed_genes
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui import page
from gaia_core.ui.biology.statement import experiment_links
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables
from gaia_core.ui.widgets.spots import others_at

_MOST_SENDERS = 100
_UPSTREAM = "Gaia's own column {}. It describes the statement, and is not a result."
_UPSTREAM_LABELS = {"training_status": "Training status", "corr_above_null": "Correlation above null"}


def _names(view: View) -> dict[str, str]:
    return {edit: phrases.capital(name) for edit, name in edit_names(view.release).items()}


def _sender(view: View) -> str:
    return "Treatment" if view.release.experiments else "Sender"


def pick(id: str) -> None:
    """Choose a statement."""
    params.put(row=id)


def filters(view: View) -> Filter:
    """The filters in which the release's rows differ, and any other that a link has set."""
    statements, names = view.get(statements_of), _names(view)
    labels = {"tissue": "Tissue", "readout": "Pathway or program", "sender": _sender(view), "kind": "Kind"}
    labels |= {edit: f"{name} outcome" for edit, name in names.items()} | {"audited": "Audited"}
    labels |= {"reading": f"{names['ko']} reading" if statements.has_pairs else "Reading"}
    labels |= {name: label for name, label in _UPSTREAM_LABELS.items() if name in statements.options}
    labels = {name: label for name, label in labels.items() if name in statements.telling or params.get(name)}
    has_effect = "ko" in statements.edits or bool(params.get("effect"))
    has_gene = bool(params.get("gene"))  # which a search sets
    boxes, facets, effect, genes = 1 + len(labels) + has_effect + has_gene, [], None, []
    with st.grid(boxes if boxes <= 6 else (boxes + 1) // 2, min_column_width=140, gap="xsmall"):
        text = params.text("Gene or text", "q", clears=["row"], placeholder="TGF-beta, IL6, an id…")
        if has_gene:
            genes = params.multi("Lists the gene", "gene", view.memo(listed_genes, statements.rows), clears=["row"])
        for name, label in labels.items():
            words = LABELS if name == "reading" else {id: phrases.spaced(id) for id in statements.options[name]}
            tip = _UPSTREAM.format(markdown(name)) if name in UPSTREAM else None
            facets.append((name, tuple(params.multi(label, name, words, clears=["row"], help=tip))))
        if has_effect:
            effect = params.number(
                f"{names['ko']} score at least (size)", "effect", 0, 1e9, step=0.1, placeholder="Any"
            )
    return Filter(tuple(facets), text, effect, tuple(genes))


def headline(view: View, shown: Filtered) -> None:
    """The pass rates of the rows that are shown."""
    statements, names, is_subset = view.get(statements_of), _names(view), len(shown.rows) < shown.total
    noun = "Experiments" if view.release.experiments else "Statements"
    count = (noun, f"{len(shown.rows):,}", f"subset of {shown.total:,}" if is_subset else "all of this release")
    if not statements.edits:
        _without_results(view, count)
        return
    rates = {edit: f"{names[edit]} pass rate" for edit in statements.edits}
    rates |= {"both": "Pass both"} if statements.has_pairs else {}
    figures = [count]
    for key, name in rates.items():
        value, claim = shown.rates[key].text, f"biology.{key}_pass_rate"
        if claim in view.ledger and not is_subset:
            value = page.anchor("claim", value, claim=claim)
        figures.append((name, value, shown.rates[key].basis))
        if wrong := shown.wrong_pathways.get(key):
            figures.append((f"{names[key]}: a wrong pathway passes", wrong.percent, wrong.counts))
    show.lead(shown.answer)
    show.figures(*figures)
    outside = [
        f"{names[edit]} leaves out {n:,} with the outcome “{outcome}”."
        for edit, counts in shown.outcomes.items()
        for outcome, n in counts.items()
        if n and outcome not in (PASS, FAIL)
    ]
    is_reported = any(view.ledger[f"biology.{edit}_pass_rate"].figure for edit in EDITS)
    subset = "A subset, not the reported figure." if is_reported else "A subset of the rows."
    of_a_model = [] if view.release.experiments else [*shown.trivial, *outside]  # an experiment gives no answers
    show.note(subset if is_subset else "", *of_a_model)


def _without_results(view: View, count: tuple[str, str, str]) -> None:
    claims = {name: view.ledger[f"biology.{edit}_pass_rate"] for edit, name in EDITS.items()}
    reported = phrases.listing(f"{name} {claim.reported_text}" for name, claim in claims.items() if claim.figure)
    show.lead("These statements say which way each pathway should move. The release gives no result for any of them.")
    show.figures(count, ("With a result", "0", "so there is no pass rate to compute"))
    show.note(f"Pass rates as reported only, and not computed from these rows: {reported}." if reported else "")
    page.gap("biology", view.release.note(BIOLOGY) or "These statements have no results.", "measured")


def introduction(view: View, shown: Filtered) -> None:
    """What a row is, and the rows to look at first, while none is chosen."""
    names = edit_names(view.release)
    if view.release.experiments:
        show.say("Each row is a loss or a gain of a signal. It passes if its pathway falls or rises as expected.")
    else:
        show.say("Each row edits a sender program in one tissue, and passes if the readout moves as biology expects.")
    if len(shown.misses):
        show.heading("Furthest the wrong way", 3)
        misses = (
            (
                page.here(row["row_id"], row=row["row_id"]),
                statement.summary(row),
                names[row["edit"]],
                score_text(row["delta"]),
            )
            for _, row in shown.misses.iterrows()
        )
        show.facts(("Row", "Statement", "Edit", "Score"), misses)
    if view.get(statements_of).edits:
        show.note(view.release.note(BIOLOGY))
        page.link("ko_audit", "Is a pass more than a shift of all genes?", "rule")
    elif not view.release.simulated:
        _counterparts(shown.rows)


def _counterparts(rows: pd.DataFrame) -> None:
    """Where statements have no results, the real experiments on their ligands."""
    senders = rows.drop_duplicates(["sender_program", "receiver_readout"])
    linked = [
        (row, counterparts(row.ligands, row.receiver_readout)) for row in senders.head(_MOST_SENDERS).itertuples()
    ]
    lines = [
        (phrases.spaced(row.sender_program), row.receiver_readout, experiment_links(experiments))
        for row, experiments in linked
        if experiments
    ]
    if lines:
        show.heading("The same ligands in real experiments", 3)
        show.facts(("Sender", "Readout", "Experiments"), lines)
        show.note(f"The release “measured” covers {len(lines)} of {phrases.count(len(linked), 'sender')} here.")


def picture(view: View, shown: Filtered, chosen: str | None) -> None:
    """The filtered rows in one of the views that the release allows."""
    statements, names = view.get(statements_of), _names(view)
    views = {"scores": "Every score"} if view.release.experiments and not statements.has_pairs else {}
    views |= {edit: f"{names[edit]} passes" for edit in statements.edits}
    views |= {"deltas": f"{names['ko']} against {names['oe']}"} if statements.has_pairs else {}
    views |= {name: label for name, label in _UPSTREAM_LABELS.items() if name in statements.options}
    kind = params.segments("Plot", "view", views, label_visibility="collapsed") if views else "rows"
    if shown.rows.empty:
        show.alert("No statement passes these filters.")
    elif kind == "scores":
        plots.plot(view.memo(charts.scores, shown.rows, view.mark), "scores", views[kind], pick, chosen=[chosen])
        show.note("A score grows with a pathway's weights and its measured genes, so compare signs rather than sizes.")
    elif kind == "deltas":
        figure, pairs = view.memo(charts.deltas, shown.rows, view.mark), shown.rates["both"].n
        plots.plot(figure, "deltas", views[kind], pick, chosen=[chosen], zoom=True)
        others_at(view, figure, chosen or "", "row")
        sampled = f"A random {charts.MOST_POINTS} are drawn." if pairs > charts.MOST_POINTS else ""
        show.note(f"Both results are given for {phrases.count(pairs, 'row')}.", sampled)
    else:
        _heatmap(view, shown.cells, kind)


def _heatmap(view: View, cells: pd.DataFrame, counted: str) -> None:
    def narrow(cell: dict[str, str]) -> None:
        params.put(tissue=cell["tissue"], readout=cell["readout"], row=None)

    plots.chart(view.memo(charts.heatmap, cells, counted, view.mark), "heatmap", "Rows by tissue and readout", narrow)
    meanings = dict.fromkeys(EDITS, "passes over rows with a result; orange is mostly failing")
    meanings |= {
        name: f"the statements whose “{_UPSTREAM_LABELS[name]}” is {value}, which is no result"
        for name, value in UPSTREAM.items()
    }
    show.note(
        f"Each cell counts {meanings.get(counted, 'statements')}.",
        "Click one to filter to it.",
        f"Only {charts.MOST_CELLS:,} cells are drawn." if len(cells) > charts.MOST_CELLS else "",
    )


def listing(view: View, rows: pd.DataFrame) -> None:
    """The rows that are shown, as a table."""
    statements, names = view.get(statements_of), _names(view)
    extra = view.release.unknown_columns(BIOLOGY)
    columns = ["tissue", "sender_program", "receiver_readout"]
    if not statements.edits:
        columns += ["ligands", *extra]
    elif view.release.experiments:
        columns = ["row_id", "tissue", "receiver_readout", "reading", *(f"{edit}_delta" for edit in statements.edits)]
    else:
        columns = [
            "row_id",
            *columns,
            *(f"{edit}_{part}" for part in ("outcome", "delta") for edit in statements.edits),
        ]
    if statements.has_counts:
        columns += ["reading", "genes_decreased", "genes_observed"]
    titles = {"sender_program": _sender(view), "genes_decreased": "Genes down", "genes_observed": "Of genes"}
    titles |= {f"{edit}_delta": f"{name} score" for edit, name in names.items()} | _UPSTREAM_LABELS
    tables.table(
        rows.assign(reading=rows["reading"].cat.rename_categories(LABELS)),
        "biology_rows",
        view.mark,
        columns=list(dict.fromkeys([*columns, *extra])),
        titles=titles,
        missing="–",
        on_click=lambda row: pick(row["row_id"]),
    )
